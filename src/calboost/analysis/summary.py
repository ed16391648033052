"""Metrics, and their means with 95% intervals."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

KEY = ["dataset", "method", "c"]
COUNTS = ["tp", "fp", "tn", "fn"]
METRICS = ["average_cost", "precision", "recall", "f_measure"]
PROBABILISTIC = ["brier", "log_loss"]


def with_metrics(counts: pd.DataFrame) -> pd.DataFrame:
    """runs.csv. A metric whose denominator is zero is left empty."""
    tp, fp, tn, fn = (counts[name] for name in COUNTS)
    runs = counts.assign(
        average_cost=(fp + counts["c"] * fn) / (tp + fp + tn + fn),
        precision=tp / (tp + fp),
        recall=tp / (tp + fn),
        f_measure=2 * tp / (2 * tp + fp + fn),
    )
    columns = [*KEY, "repeat", *COUNTS, "n_learners", *METRICS, *PROBABILISTIC]
    return runs.reindex(columns=columns).sort_values([*KEY, "repeat"], ignore_index=True)


def half_width(deviation: pd.Series, n: pd.Series, overlap: pd.Series | float = 0.0) -> pd.Series:
    """Half of a Student-t 95% interval.

    With `overlap` as test rows over training rows, it is corrected for the rows that repeats share
    (Nadeau and Bengio, 2003).
    """
    return stdtrit(n - 1, 0.975) * deviation * np.sqrt(1 / n + overlap)


def intervals(long: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    """The mean of `value` in each group, its interval, and how many values were defined."""
    stats = long.groupby(key)["value"].agg(["mean", "std", "count"])
    half = half_width(stats["std"].round(14), stats["count"])
    bounds = {"ci_low": stats["mean"] - half, "ci_high": stats["mean"] + half}
    return stats[["mean"]].assign(**bounds, n=stats["count"]).reset_index()


def summarise(runs: pd.DataFrame) -> pd.DataFrame:
    """summary.csv, with the paper's intervals."""
    long = runs.melt(KEY, METRICS + PROBABILISTIC, "metric")
    applies = long["metric"].isin(METRICS) | long["value"].notna()
    return intervals(long[applies], [*KEY, "metric"])


def reliability(bins: pd.DataFrame) -> pd.DataFrame:
    """reliability.csv: each bin's mean prediction and positive rate, pooled over the repeats."""
    sums = bins.groupby(["dataset", "method", "stage", "bin"])[["rows", "total", "positives"]].sum()
    means = {
        "predicted": sums["total"] / sums["rows"],
        "observed": sums["positives"] / sums["rows"],
    }
    return sums[["rows"]].assign(**means).reset_index()
