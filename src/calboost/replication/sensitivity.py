"""Whether calibration keeps its lead when the protocol is varied."""

from collections.abc import Mapping

import pandas as pd

from calboost.evaluation.comparisons import unequal
from calboost.evaluation.experiment import BASE, Experiment
from calboost.evaluation.intervals import Dependence
from calboost.evaluation.results import Results, under


def can_be_judged(experiment: Experiment) -> bool:
    names = [method.name for method in experiment.methods]
    return bool(experiment.other_protocols) and "calibrated" in names and len(names) > 1


def sensitivity(results: Results) -> pd.DataFrame:
    gains = {}
    for variation in sorted([BASE, *results.experiment.other_protocols]):
        runs = under(variation, results["runs"], results.methods)
        gains[variation] = advantage(runs, results.dependence(variation))
    return pd.concat(gains, names=["variation"]).reset_index(level=0)


def advantage(runs: pd.DataFrame, shared: Mapping[str, Dependence]) -> pd.DataFrame:
    """How much less `calibrated` costs than the cheapest other method, averaged over c."""
    costs = unequal(runs).pivot_table("average_cost", ["dataset", "repeat"], "method")
    records = []
    for dataset, block in costs.groupby("dataset"):
        other = block.drop(columns="calibrated").mean().round(12).idxmin()
        gain = block[other] - block["calibrated"]
        records.append((dataset, other, *map(float, shared[dataset].interval(gain.to_numpy()))))
    return pd.DataFrame(records, columns=["dataset", "other", "advantage", "ci_low", "ci_high"])


def leads(sensitivity: pd.DataFrame) -> pd.DataFrame:
    """By variation, on how many datasets `calibrated` costs less or more than its best rival."""
    signs = {
        "lower": sensitivity["advantage"] > 0,
        "clearly_lower": sensitivity["ci_low"] > 0,
        "clearly_higher": sensitivity["ci_high"] < 0,
    }
    return pd.DataFrame(signs).groupby(sensitivity["variation"]).sum()
