"""Each claim's numbers on each dataset, and its verdict."""

import pandas as pd

from calboost.analysis import Results, table
from calboost.analysis.claims import ALL, CLAIMS
from calboost.analysis.evidence import FAIL, NOISE, OUTCOMES, PASS, Evidence, Numbers
from calboost.config.papers import is_2015


@table(when=is_2015)
def claim_numbers(results: Results) -> pd.DataFrame:
    runs, bins = results.unvaried, results["bins"]
    bins = bins[bins["method"] == "calibrated"]
    evidence = {d: Evidence(runs[runs["dataset"] == d], bins[bins["dataset"] == d]) for d in ALL}
    records = []
    for claim in CLAIMS:
        for dataset in claim.datasets:
            numbers = Numbers(claim.measure.of(evidence[dataset]), results.dependence()[dataset])
            outcome = OUTCOMES[claim.test(numbers)]
            records += [(claim.name, dataset, outcome, *item) for item in numbers.means.items()]
    return pd.DataFrame(records, columns=["name", "dataset", "outcome", "of", "value"])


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
    for claim in CLAIMS:
        found = {dataset: outcome[claim.name, dataset] for dataset in claim.datasets}
        groups = ([PASS], [NOISE, FAIL], [NOISE])
        lists = [", ".join(d for d in found if found[d] in group) for group in groups]
        records.append((*claim[:3], verdict(list(found.values())), *lists, claim.source))
    columns = ["name", "claim", "rule", "verdict", "passes", "fails", "within_noise", "source"]
    return pd.DataFrame(records, columns=columns)
