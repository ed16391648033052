"""The sentences that answer the report's question, the chief ones first."""

import pandas as pd

from calboost.analysis import LEVEL, Results
from calboost.analysis.claims import OURS
from calboost.analysis.comparisons import beaten_by, has_winner, leads
from calboost.analysis.evidence import OUTCOMES
from calboost.analysis.published import rank_correlation, score
from calboost.config.model import BASE
from calboost.report.decisions import advice
from calboost.report.words import count, number, p_is, series

VERDICTS = {
    "holds": "holds",
    "partly": "holds in part",
    "within the noise": "is within the noise",
    "does not hold": "does not hold",
}


def findings(results: Results) -> list[str]:
    writers = [
        ("savings", advice),
        ("claims", verdict),
        ("brier_areas", _areas),
        ("readings", _seeds),
        ("sensitivity", _sensitivity),
        ("advice", _advice),
        ("ranks", _cheapest),
        ("claims", _claims),
        ("agreement", _agreement),
    ]
    return [sentence for name, write in writers if name in results for sentence in write(results)]


def verdict(results: Results) -> list[str]:
    rows = results["claim_numbers"].query("name == 'main'").drop_duplicates("dataset")
    says = [
        "does not lead",
        "leads only within the noise",
        "clearly costs less than all three variants",
    ]
    clauses = [
        f"{words} on {series(datasets)}"
        for outcome, words in reversed([*zip(OUTCOMES, says)])
        if (datasets := list(rows["dataset"][rows["outcome"] == outcome]))
    ]
    word = VERDICTS[results["claims"].set_index("name")["verdict"]["main"]]
    opening = "Under the reconstruction, the" if results.config.preset else "The"
    but = f", but {', and '.join(clauses[1:])}" if clauses[1:] else ""
    return [
        f"{opening} paper's main claim {word}. Over c > 1, on the four datasets with many "
        f"features, calibrated AdaBoost {clauses[0]}{but}."
    ]


def _claims(results: Results) -> list[str]:
    claims = results["claims"][results["claims"]["source"] != OURS]
    holds, partly, noise, fails = ((claims["verdict"] == word).sum() for word in VERDICTS)
    return [
        f"Of the paper's {len(claims)} claims, {holds} hold, {partly} hold in part, {noise} are "
        f"within the noise and {fails} do not hold."
    ]


def _agreement(results: Results) -> list[str]:
    points, agree, _ = score(results["agreement"])
    return [
        f"Of the paper's {points} plotted points, {agree} ({agree / points:.0%}) agree with ours."
    ]


def _seeds(results: Results) -> list[str]:
    if any(change.model_fields_set != {"seed"} for change in results.config.variations.values()):
        return []
    rows = results["readings"].set_index("variation").drop(BASE)
    return [
        f"Under {count(len(rows), 'other seed')}, {rows['agree'].min()} to {rows['agree'].max()} "
        f"of the {rows['points'].max()} published points agree with ours, "
        f"{rows['agree'].mean():.0f} on average. Average costs are off by "
        f"{rows['cost_error'].mean():.3f}."
    ]


def _areas(results: Results) -> list[str]:
    if (areas := results["brier_areas"]).empty:
        return ["None of these methods has a published area under the Brier curve."]
    distance, order = (areas["area"] - areas["published"]).abs().mean(), rank_correlation(areas)
    alike = f" The two orders of the methods have a rank correlation of {order:.2f}."
    return [
        f"On {count(areas['dataset'].nunique(), 'dataset')}, our areas under the Brier curve lie "
        f"{distance:.3f} from the published ones on average." + (alike if pd.notna(order) else "")
    ]


def _sensitivity(results: Results) -> list[str]:
    table = results["sensitivity"]
    found = leads(table)
    counts = found["clearly_lower"]
    others = counts.drop(BASE)
    return [
        f"As configured, calibrated AdaBoost is clearly cheaper than the best other method on "
        f"{counts[BASE]} of {count(table['dataset'].nunique(), 'dataset')}; under the "
        f"{count(len(others), 'variation')}, on {others.min()} to {others.max()}. It is clearly "
        f"dearer in {found['clearly_higher'].sum()} of all {len(table)} cases."
    ]


def _advice(results: Results) -> list[str]:
    ways = {"training": "trained on the costs", "threshold": "with only its threshold moved"}
    return [
        f"Against the same learner {ways[way]}, calibration costs less in {found['lower_on']} of "
        f"{found['datasets']} cases of a pair and a dataset. It is clearly cheaper in "
        f"{found['clearly_lower']}, and clearly dearer in {found['clearly_higher']}."
        for way, found in results["advice"].groupby("other_uses").sum()[::-1].iterrows()
    ]


def _cheapest(results: Results) -> list[str]:
    ranks, labels = results["ranks"], results.labels
    best = results["ranking"].drop_duplicates(["dataset", "c"])
    if len(results.config.datasets) == 1:
        places = {0, len(best) // 2, len(best) - 1} - (
            {len(best) // 2} if "savings" in results else set()
        )
        shown = best.iloc[sorted(places)]
        return [_cheapest_at(row, results) for _, row in shown.iterrows()]
    first = ranks.iloc[0]
    if not has_winner(results["ranking"]):
        return [
            "No method clearly beats the constant answer on any dataset, so there is no winner."
        ]
    if len(ranks) == 1:
        wins = (best["p_constant"] < LEVEL).sum()
        return [
            f"{labels[first['method']]} clearly beats the constant answer in {wins} of "
            f"{len(best)} cases."
        ]
    leaders = series(ranks["method"][ranks["mean_rank"] == first["mean_rank"]].map(labels))
    behind = [labels[method] for method in clearly_behind(results, first["method"])]
    rivals = series(behind) if len(behind) <= 3 else f"{len(behind)} of the others"
    return [
        f"Across {first['datasets']} datasets, the best mean rank is {first['mean_rank']:.2f} "
        f"among {len(ranks)} methods, for {leaders}. That is clearly ahead of "
        f"{rivals if behind else 'no other method'} (Friedman's test of all the ranks: "
        f"{p_is(first['friedman_p'])})."
    ]


def _cheapest_at(row: pd.Series, results: Results) -> str:
    if not has_winner(results["ranking"][results["ranking"]["c"] == row["c"]]):
        return (
            f"At c = {row['c']:g}, no method clearly beats the constant answer, which costs "
            f"{number(row['constant'])}. So there is no winner."
        )
    beaten = beaten_by(row["method"], results["comparisons"], row["c"])
    rivals = len(results.methods) - 1
    interval = f" (95% interval {number(row['ci_low'])} to {number(row['ci_high'])})"
    clear = f" It is clearly cheaper than {len(beaten)} of the {count(rivals, 'other method')}."
    return (
        f"At c = {row['c']:g}, {results.labels[row['method']]} has the lowest average cost, "
        f"{number(row['mean'])}{interval if pd.notna(row['ci_low']) else ''}."
        f"{clear if rivals else ''} "
        f"The cheaper constant answer costs {number(row['constant'])}."
    )


def clearly_behind(results: Results, method: str) -> list[str]:
    """The methods whose mean rank is significantly worse, once Friedman's test has rejected."""
    pairs, differ = results["rank_pairs"], results["ranks"]["friedman_p"].iloc[0] < LEVEL
    return list(pairs["other"][(pairs["method"] == method) & (pairs["p"] < LEVEL) & differ])


def all_positive(results: Results) -> list[str]:
    """A warning about the methods that give up and call every row positive."""
    cases = results["ranking"].query("method != 'constant'")
    counts = (cases["all_positive"] > 0.5).groupby(cases["method"]).agg(["sum", "size"])
    named = [f"{results.labels[m]} in {n}" for m, n in counts["sum"].items() if n]
    if not named:
        return []
    return [
        "Some methods give up, and call every row positive in most repeats. Of the "
        f"{count(counts['size'].iloc[0], 'case')} of a dataset and a ratio, that is so for "
        f"{series(named)}."
    ]
