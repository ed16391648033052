"""The datasets, the runs, and their means with 95% intervals."""

import numpy as np
import pandas as pd
import scipy  # its submodules load on first use

from calboost.analysis import Results, table
from calboost.analysis.metrics import METRICS

KEY = ["dataset", "method", "c"]
COUNTS = ["tp", "fp", "tn", "fn"]


@table()
def datasets(results: Results) -> pd.DataFrame:
    """Table 1. Classes are counted before balancing, and instances after."""
    rows = results["infos"][["dataset", "rows_read", "rows_dropped", "positives", "negatives"]]
    counts, balanced = rows[["positives", "negatives"]], results.config.balance == "undersample"
    instances = 2 * counts.min(axis=1) if balanced else counts.sum(axis=1)
    return rows.assign(instances=instances, features=results["infos"]["features"])


@table()
def runs(results: Results) -> pd.DataFrame:
    """A metric is empty where it is undefined, or does not apply to the method."""
    columns = [*KEY, "repeat", *COUNTS, "n_learners", *METRICS]
    return results["scores"].reindex(columns=columns).sort_values(columns[:4], ignore_index=True)


def half_width(deviation: pd.Series, n: pd.Series, overlap: pd.Series | float = 0.0) -> pd.Series:
    """Half of a Student-t 95% interval.

    With `overlap` as test rows over training rows, it is corrected for the rows that repeats share
    (Nadeau and Bengio, 2003).
    """
    return scipy.special.stdtrit(n - 1, 0.975) * deviation * np.sqrt(1 / n + overlap)


def intervals(long: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    """The mean of `value` in each group, its interval, and how many values were defined."""
    stats = long.groupby(key)["value"].agg(["mean", "std", "count"])
    half = half_width(stats["std"].round(14), stats["count"])
    bounds = {"ci_low": stats["mean"] - half, "ci_high": stats["mean"] + half}
    return stats[["mean"]].assign(**bounds, n=stats["count"]).reset_index()


@table()
def summary(results: Results) -> pd.DataFrame:
    """With the paper's intervals."""
    long = results["runs"].melt(KEY, list(METRICS), "metric")
    always = [name for name, metric in METRICS.items() if metric.needs == "decisions"]
    return intervals(long[long["metric"].isin(always) | long["value"].notna()], [*KEY, "metric"])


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
