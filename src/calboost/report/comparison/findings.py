"""The sentences that say which method is best."""

import pandas as pd

from calboost.evaluation.comparisons import beaten_by, has_winner
from calboost.evaluation.intervals import LEVEL
from calboost.evaluation.metrics import COST, Metric
from calboost.evaluation.results import Results
from calboost.report.words import cases, count, in_a_sentence, number, p_is, series

MOST_NAMED = 3  # rivals in one sentence


def best(results: Results) -> list[str]:
    cheapest = results["ranking"].drop_duplicates(["dataset", "c"])
    if len(results.experiment.datasets) > 1:
        return [_across_datasets(results, cheapest)]
    middle = len(cheapest) // 2
    places = {0, middle, len(cheapest) - 1}
    sentences = [_at_one_ratio(results, cheapest.iloc[place]) for place in sorted(places)]
    if metric := other_metric(results):
        leader = results.labels[results["ranks"]["method"].iloc[0]]
        sentences.append(f"{metric.label} ranks {leader} first.")
    return sentences


def other_metric(results: Results) -> Metric | None:
    """The one that ranks the methods, unless it is their cost."""
    name = results.experiment.rank_by
    return results.metric(name) if name and name != COST else None


def _across_datasets(results: Results, best: pd.DataFrame) -> str:
    metric = other_metric(results)
    beats_the_rule = has_winner(results["ranking"])
    can_be_tested = any(shared.freedom for shared in results.dependence().values())
    if can_be_tested and not beats_the_rule and not metric:
        return "No method clearly beats the featureless rule on any dataset, so there is no winner."
    ranks = results["ranks"]
    labels = results.labels
    first = ranks.iloc[0]
    if len(ranks) == 1:
        wins = (best["p_gain"] < LEVEL).sum()
        return (
            f"{labels[first['method']]} clearly beats the featureless rule in {wins} of "
            f"{len(best)} cases."
        )
    leaders = series(ranks["method"][ranks["mean_rank"] == first["mean_rank"]].map(labels))
    by = f" by {in_a_sentence(metric.label)}" if metric else ""
    finding = (
        f"Across {cases(results.experiment)}, the best mean rank{by} is {first['mean_rank']:.2f} "
        f"among {len(ranks)} methods, for {leaders}."
    )
    if not ranks_decide(results) or pd.isna(first["friedman_p"]):
        return finding

    behind = clearly_behind(results, first["method"])
    if not behind:
        rivals = "no other method"
    elif len(behind) <= MOST_NAMED:
        rivals = series(labels[method] for method in behind)
    else:
        rivals = f"{len(behind)} of the others"
    test = f"Friedman's test of all the ranks: {p_is(first['friedman_p'])}"
    finding += f" That is clearly ahead of {rivals} ({test})."
    if not behind or not beats_the_rule or results.experiment.replicates:
        return finding

    level = [labels[method] for method in ranks["method"] if method not in behind]
    if len(level) == 1:
        return f"Use {level[0]}. {finding}"
    return f"Use one of {series(level)}, which the test cannot tell apart. {finding}"


def _at_one_ratio(results: Results, best: pd.Series) -> str:
    c = best["c"]
    ranking = results["ranking"]
    if not has_winner(ranking[ranking["c"] == c]):
        return (
            f"At c = {c:g}, no method clearly beats the featureless rule, which costs "
            f"{number(best['featureless'])}. So there is no winner."
        )
    cost = number(best["mean"])
    if pd.notna(best["ci_low"]):
        cost += f" (95% interval {number(best['ci_low'])} to {number(best['ci_high'])})"
    label = results.labels[best["method"]]
    sentences = [f"At c = {c:g}, {label} has the lowest average cost, {cost}."]
    if len(results.methods) > 1:
        beaten = beaten_by(best["method"], results["comparisons"], c)
        rivals = count(len(results.methods) - 1, "other method")
        sentences.append(f"It is clearly cheaper than {len(beaten)} of the {rivals}.")
    sentences.append(f"The featureless rule costs {number(best['featureless'])}.")
    return " ".join(sentences)


def ranks_decide(results: Results) -> bool:
    """One test decides each question. Where pairs were planned, it is not the test of ranks."""
    return not results.experiment.questions


def ranks_differ(results: Results) -> bool:
    return bool(results["ranks"]["friedman_p"].iloc[0] < LEVEL)


def clearly_behind(results: Results, method: str) -> list[str]:
    """The methods whose mean rank is significantly worse, once Friedman's test has rejected."""
    if not ranks_differ(results):
        return []
    pairs = results["rank_pairs"]
    return list(pairs["other"][(pairs["method"] == method) & (pairs["p"] < LEVEL)])


def all_positive(results: Results) -> list[str]:
    """A warning about the methods that give up and call every row positive."""
    ranking = results["ranking"].query("method != 'constant'")
    in_most_repeats = ranking["all_positive"] > 0.5
    counts = in_most_repeats.groupby(ranking["method"]).agg(["sum", "size"])
    named = [f"{results.labels[method]} in {n}" for method, n in counts["sum"].items() if n]
    if not named:
        return []
    return [
        "Some methods give up, and call every row positive in most repeats. Of the "
        f"{count(counts['size'].iloc[0], 'case')} of a dataset and a ratio, that is so for "
        f"{series(named)}."
    ]
