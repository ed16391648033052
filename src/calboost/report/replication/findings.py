"""The sentences that say how the papers' claims and numbers fare."""

from collections.abc import Iterator

import pandas as pd

from calboost.evaluation.experiment import BASE
from calboost.evaluation.results import Results
from calboost.replication.balancing import pooled
from calboost.replication.published import rank_correlation, score, under_other_seeds
from calboost.replication.sensitivity import leads
from calboost.report.words import count, number, series

VERDICTS = {
    "holds": "holds",
    "partly": "holds in part",
    "within the noise": "is within the noise",
    "does not hold": "does not hold",
}
LEADS = {
    "passes": "clearly costs less than all three variants",
    "within the noise": "leads only within the noise",
    "fails": "does not lead",
}
WAYS = {
    "training": "trained on the costs",
    "threshold": "with only its threshold moved",
    "nothing": "ignoring the costs",
}
MOSTLY = 0.5
DEPARTS = 2  # times the mean distance from the published areas
# By whether a balanced start lowers the balanced error, and whether it lowers the plain one.
BALANCED_START = {
    (True, True): "Yes, it helps",
    (True, False): "Only if the two classes' error rates count equally",
    (False, True): "Only if every row counts equally",
    (False, False): "No",
}


def main_claim(results: Results) -> list[str]:
    rows = results["claim_numbers"].query("name == 'main'").drop_duplicates("dataset")
    clauses = []
    for outcome, words in LEADS.items():
        if datasets := list(rows["dataset"][rows["outcome"] == outcome]):
            clauses.append(f"{words} on {series(datasets)}")
    found, *exceptions = clauses
    if exceptions:
        found += f", but {', and '.join(exceptions)}"
    verdict = VERDICTS[results["claims"].set_index("name")["verdict"]["main"]]
    reconstructed = results.experiment.protocol.boosting.reconstructed
    opening = "Under the reconstruction, the" if reconstructed else "The"
    return [
        f"{opening} paper's main claim {verdict}. Over c > 1, on the four datasets with many "
        f"features, calibrated AdaBoost {found}."
    ]


def best_of_family(results: Results) -> list[str]:
    rows = results["claim_numbers"].query("name == 'best_of_family'")
    if rows.empty:
        return []
    costs = rows.pivot(index="dataset", columns="of", values="value")
    chosen = ["csb2", "adac2"]
    cheaper_on = costs.drop(columns=chosen).lt(costs[chosen].min(axis=1), axis=0).sum()
    most = cheaper_on.index[cheaper_on == cheaper_on.max()]
    verdict = VERDICTS[results["claims"].set_index("name")["verdict"]["best_of_family"]]
    return [
        f"The claim of its section 5, that it picked the most successful variants, {verdict}. "
        f"Both CSB2 and AdaC2 cost more than {series(most.map(results.labels))} on "
        f"{cheaper_on.max()} of the {len(costs)} datasets."
    ]


def claims(results: Results) -> list[str]:
    papers = results["claims"]
    holds, partly, noise, fails = ((papers["verdict"] == word).sum() for word in VERDICTS)
    return [
        f"Of the paper's {len(papers)} claims, {holds} hold, {partly} hold in part, {noise} are "
        f"within the noise and {fails} do not hold."
    ]


def agreement(results: Results) -> list[str]:
    points, agree, _ = score(results["agreement"])
    sentence = (
        f"Of the paper's {points} plotted points, {agree} ({agree / points:.0%}) agree with ours."
    )
    if results.experiment.protocol.boosting.reconstructed:
        others = under_other_seeds(results)
        sentence += (
            f" The reconstruction was fitted to those points. Under {len(others)} seeds that "
            f"played no part in that, {others.mean():.0f} agree on average."
        )
    return [sentence]


def seeds(results: Results) -> list[str]:
    """Only where the variations change nothing but the seed."""
    base = results.experiment.protocol
    for protocol in results.experiment.protocols.values():
        if protocol.with_seed(base.splitting.seed) != base:
            return []
    rows = results["readings"].set_index("variation").drop(BASE)
    return [
        f"Under {count(len(rows), 'other seed')}, {rows['agree'].min()} to {rows['agree'].max()} "
        f"of the {rows['points'].max()} published points agree with ours, "
        f"{rows['agree'].mean():.0f} on average. Average costs are off by "
        f"{rows['cost_error'].mean():.3f}."
    ]


def brier_areas(results: Results) -> list[str]:
    areas = results["brier_areas"]
    if areas.empty:
        return ["None of these methods has a published area under the Brier curve."]
    distances = (areas["area"] - areas["published"]).abs()
    distance = distances.mean()
    finding = (
        f"On {count(areas['dataset'].nunique(), 'dataset')}, our areas under the Brier curve lie "
        f"{distance:.3f} from the published ones on average."
    )
    correlation = rank_correlation(areas)
    if pd.notna(correlation):
        finding += f" The two orders of the methods have a rank correlation of {correlation:.2f}."
    sentences = [finding]
    by_method = distances.groupby(areas["method"]).mean().sort_values(ascending=False)
    far = by_method[by_method > DEPARTS * distance]
    if len(far):
        named = series(f"{results.labels[method]} ({gap:.3f})" for method, gap in far.items())
        sentences.append(f"These depart from theirs by over twice as much: {named}.")
        sentences += _all_negative(results, list(far.index))
    if results.experiment.protocol.boosting.reconstructed:
        sentences.append(
            "This runs our reconstruction of the authors' code, in which the threshold of CGAda "
            "and AsymAda is inferred from their curves. So it is no wholly independent test."
        )
    return sentences


def _all_negative(results: Results, methods: list[str]) -> Iterator[str]:
    runs = results.unvaried
    flags_nothing = (runs["tp"] + runs["fp"] == 0).groupby(runs["method"]).mean()
    for method in methods:
        if flags_nothing[method] > MOSTLY:
            yield (
                f"{results.labels[method]} departs because it calls every row negative, in "
                f"{flags_nothing[method]:.0%} of its runs."
            )


def class_balancing(results: Results) -> str:
    """At the largest skew, as a mean over the datasets and the two learners."""
    outcomes = pooled(results["class_balancing"])
    if outcomes.empty:
        return "No dataset has enough rows to tell."
    skew = outcomes["skew"].max()
    means = outcomes[outcomes["skew"] == skew].groupby(["metric", "setting"])["mean"].mean()
    balanced = means["balanced_error"]
    plain = means["error"]
    weights = pooled(results["class_balancing_weights"])
    weights = weights[(weights["skew"] == skew) & (weights["setting"] == "uniform")]
    share = weights.groupby("round")["positive_share"].mean().reindex([0, 1])
    lowers = balanced["balanced"] < balanced["uniform"], plain["balanced"] < plain["uniform"]
    return (
        f"{BALANCED_START[lowers]}. At K = {skew}, AdaBoost's first round takes the positives' "
        f"share of the weight from {number(share[0], 2)} to {number(share[1], 2)} by itself. "
        "Starting from balanced weights takes the mean of the two classes' error rates from "
        f"{balanced['uniform']:.3f} to {balanced['balanced']:.3f}, and the share of rows that it "
        f"gets wrong from {plain['uniform']:.3f} to {plain['balanced']:.3f}."
    )


def sensitivity(results: Results) -> list[str]:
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


def advice(results: Results) -> list[str]:
    totals = results["advice"].groupby("other_uses").sum().sort_index(ascending=False)
    return [
        f"Against the same learner {WAYS[way]}, calibration costs less in {found['lower_on']} of "
        f"{found['datasets']} cases of a pair and a dataset. It is clearly cheaper in "
        f"{found['clearly_lower']}, and clearly dearer in {found['clearly_higher']}."
        for way, found in totals.iterrows()
    ]
