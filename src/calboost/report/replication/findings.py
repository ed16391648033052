"""The sentences that say how the papers' claims and numbers fare."""

import pandas as pd

from calboost.evaluation.experiment import BASE
from calboost.evaluation.results import Results
from calboost.replication.claims import OURS
from calboost.replication.published import rank_correlation, score
from calboost.replication.sensitivity import leads
from calboost.report.words import count, series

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
WAYS = {"training": "trained on the costs", "threshold": "with only its threshold moved"}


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


def claims(results: Results) -> list[str]:
    papers = results["claims"][results["claims"]["source"] != OURS]
    holds, partly, noise, fails = ((papers["verdict"] == word).sum() for word in VERDICTS)
    return [
        f"Of the paper's {len(papers)} claims, {holds} hold, {partly} hold in part, {noise} are "
        f"within the noise and {fails} do not hold."
    ]


def agreement(results: Results) -> list[str]:
    points, agree, _ = score(results["agreement"])
    return [
        f"Of the paper's {points} plotted points, {agree} ({agree / points:.0%}) agree with ours."
    ]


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
    distance = (areas["area"] - areas["published"]).abs().mean()
    finding = (
        f"On {count(areas['dataset'].nunique(), 'dataset')}, our areas under the Brier curve lie "
        f"{distance:.3f} from the published ones on average."
    )
    correlation = rank_correlation(areas)
    if pd.notna(correlation):
        finding += f" The two orders of the methods have a rank correlation of {correlation:.2f}."
    return [finding]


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
