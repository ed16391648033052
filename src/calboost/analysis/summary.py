"""The datasets, the runs, and their means with 95% intervals."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from calboost.analysis import Results, table
from calboost.analysis.dependence import Dependence
from calboost.analysis.metrics import CONSTANTS, METRICS
from calboost.config.model import varied

KEY = ["dataset", "method", "c"]
COUNTS = ["tp", "fp", "tn", "fn"]


@table()
def datasets(results: Results) -> pd.DataFrame:
    """Table 1. Classes are counted before balancing, and instances after."""
    rows = results["infos"][["dataset", "rows_read", "rows_dropped", "positives", "negatives"]]
    counts, balance = rows[["positives", "negatives"]], results["infos"]["balance"]
    balanced = balance.fillna(results.config.balance) == "undersample"
    instances = np.where(balanced, 2 * counts.min(axis=1), counts.sum(axis=1))
    return rows.assign(instances=instances, features=results["infos"]["features"])


@table()
def runs(results: Results) -> pd.DataFrame:
    """A metric is empty where it is undefined, or does not apply to the method."""
    columns = [*KEY, "repeat", *COUNTS, "n_learners", *METRICS, *CONSTANTS]
    return results["scores"].reindex(columns=columns).sort_values(columns[:4], ignore_index=True)


@table()
def splits(results: Results) -> pd.DataFrame:
    return results["dependence"]


def half_widths(stats: pd.DataFrame, shared: Mapping[str, Dependence]) -> np.ndarray:
    """From each row's `std` and `count`, under the dependence of the dataset in its index."""
    half, datasets = np.empty(len(stats)), stats.index.get_level_values("dataset")
    for name in datasets.unique():
        rows = stats[datasets == name]
        found = shared.get(name, Dependence()).half_width(rows["std"].round(14), rows["count"])
        half[datasets == name] = found
    return half


def intervals(long: pd.DataFrame, key: list[str], shared: Mapping[str, Dependence]) -> pd.DataFrame:
    """The mean of `value` in each group, its interval, and how many values were defined."""
    stats = long.groupby(key)["value"].agg(["mean", "std", "count"])
    half = half_widths(stats, shared)
    bounds = {"ci_low": stats["mean"] - half, "ci_high": stats["mean"] + half}
    return stats[["mean"]].assign(**bounds, n=stats["count"]).reset_index()


@table()
def summary(results: Results) -> pd.DataFrame:
    """With the paper's intervals, which take repeats as independent, where splits are random."""
    long = results["runs"].melt(KEY, list(METRICS), "metric")
    always = [name for name, metric in METRICS.items() if metric.needs == "decisions"]
    long = long[long["metric"].isin(always) | long["value"].notna()]
    tied = results["splits"].query("split != 'random'")["dataset"].tolist()
    parts = []
    for variation in results.config.protocols:
        shared = {name: d for name, d in results.dependence(variation).items() if name in tied}
        rows = long["method"].isin([varied(method, variation) for method in results.methods])
        parts.append(intervals(long[rows], [*KEY, "metric"], shared))
    return pd.concat(parts).sort_values([*KEY, "metric"], ignore_index=True)


@table()
def reliability(results: Results) -> pd.DataFrame:
    """Each bin's mean prediction and positive rate, pooled over the repeats."""
    bins = results["bins"]
    sums = bins.groupby(["dataset", "method", "stage", "bin"])[["rows", "total", "positives"]].sum()
    means = {
        "predicted": sums["total"] / sums["rows"],
        "observed": sums["positives"] / sums["rows"],
    }
    return sums[["rows"]].assign(**means).reset_index()
