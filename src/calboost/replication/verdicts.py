"""Each claim's numbers on each dataset, and its verdict."""

import pandas as pd

from calboost.evaluation.results import Results, table
from calboost.replication.claims import ALL, claims_for
from calboost.replication.measures import FAIL, NOISE, OUTCOMES, PASS, Numbers, Runs
from calboost.replication.published import is_2015


@table(when=is_2015)
def claim_numbers(results: Results) -> pd.DataFrame:
    runs = results.unvaried
    bins = results["bins"].query("method == 'calibrated'")
    runs_on = {d: Runs(runs[runs["dataset"] == d], bins[bins["dataset"] == d]) for d in ALL}
    shared = results.dependence()
    records = []
    for claim in claims_for(results.experiment):
        for dataset in claim.datasets:
            numbers = Numbers(claim.measure.of(runs_on[dataset]), shared[dataset])
            outcome = OUTCOMES[claim.test(numbers)]
            for name, mean in numbers.means.items():
                half = numbers.half_width(name)
                records.append((claim.name, dataset, outcome, name, mean, mean - half, mean + half))
    columns = ["name", "dataset", "outcome", "of", "value", "ci_low", "ci_high"]
    return pd.DataFrame(records, columns=columns)


def verdict(outcomes: list[int]) -> str:
    if min(outcomes) == PASS:
        return "holds"
    median = sorted(outcomes)[len(outcomes) // 2]  # at least half of the datasets do this well
    return {PASS: "partly", NOISE: "within the noise", FAIL: "does not hold"}[median]


@table(when=is_2015)
def claims(results: Results) -> pd.DataFrame:
    """`fails` lists every dataset that does not pass, and `within_noise` some of those."""
    rows = results["claim_numbers"][["name", "dataset", "outcome"]].to_numpy()
    outcome = {(name, dataset): OUTCOMES.index(word) for name, dataset, word in rows}
    records = []
    for claim in claims_for(results.experiment):
        found = {dataset: outcome[claim.name, dataset] for dataset in claim.datasets}
        records.append(
            {
                "name": claim.name,
                "claim": claim.text,
                "rule": claim.rule,
                "verdict": verdict(list(found.values())),
                "passes": ", ".join(dataset for dataset in found if found[dataset] == PASS),
                "fails": ", ".join(dataset for dataset in found if found[dataset] != PASS),
                "within_noise": ", ".join(dataset for dataset in found if found[dataset] == NOISE),
                "source": claim.source,
            }
        )
    return pd.DataFrame(records)
