"""Whether calibration keeps its lead when the protocol is varied."""

from collections.abc import Mapping

import pandas as pd

from calboost.evaluation.comparisons import unequal
from calboost.evaluation.experiment import varied
from calboost.evaluation.intervals import Dependence
from calboost.evaluation.results import Results


def sensitivity(results: Results) -> pd.DataFrame:
    gains = {}
    for variation in sorted(results.experiment.protocols):
        names = {varied(method, variation): method for method in results.methods}
        gains[variation] = advantage(results["runs"], names, results.dependence(variation))
    return pd.concat(gains, names=["variation"]).reset_index(level=0)


def advantage(
    runs: pd.DataFrame, names: dict[str, str], shared: Mapping[str, Dependence]
) -> pd.DataFrame:
    """How much less `calibrated` costs than the cheapest other method, averaged over c.

    `names` maps the methods in `runs` to their names without the variation.
    """
    chosen = unequal(runs[runs["method"].isin(list(names))])
    costs = chosen.pivot_table("average_cost", ["dataset", "repeat"], "method")
    records = []
    for dataset, block in costs.rename(columns=names).groupby("dataset"):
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
