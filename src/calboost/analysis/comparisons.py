"""Which method is cheaper: on one dataset, allowing for shared rows, and across datasets."""

from itertools import combinations

import numpy as np
import pandas as pd
import scipy

from calboost.analysis import LEVEL, Results, table
from calboost.analysis.published import areas
from calboost.analysis.summary import COUNTS, KEY, half_width
from calboost.config.model import varied


@table()
def ranking(results: Results) -> pd.DataFrame:
    return cheapest_first(results.unvaried, results.config.split.overlap)


@table()
def comparisons(results: Results) -> pd.DataFrame:
    return pairwise(results.unvaried, results.config.split.overlap)


@table()
def ranks(results: Results) -> pd.DataFrame:
    if "brier_curves" in results:
        return mean_ranks(areas(results["brier_curves"]).unstack())
    return mean_ranks(overall_costs(results.unvaried))


@table(when=lambda config: bool(config.variations))
def sensitivity(results: Results) -> pd.DataFrame:
    gains = {
        name: advantage(
            results["runs"], {varied(m, name): m for m in results.methods}, p.split.overlap
        )
        for name, p in sorted(results.config.protocols.items())
    }
    return pd.concat(gains, names=["variation"]).reset_index(level=0)


def cheapest_first(runs: pd.DataFrame, overlap: float) -> pd.DataFrame:
    """Average costs with corrected intervals, cheapest first."""
    rows = runs[COUNTS].sum(axis=1)
    groups = runs.assign(
        all_positive=runs["tn"] + runs["fn"] == 0,
        positive_rate=(runs["tp"] + runs["fn"]) / rows,
    ).groupby(KEY)
    cost, rate = groups["average_cost"], groups["positive_rate"].mean()
    half = half_width(cost.std().round(14), cost.count(), overlap)
    found = pd.DataFrame(
        {
            "mean": cost.mean().round(12),
            "ci_low": (cost.mean() - half).clip(lower=0),
            "ci_high": cost.mean() + half,
            "constant": np.minimum(1 - rate, rate * rate.index.get_level_values("c")),
            "all_positive": groups["all_positive"].mean(),
        }
    )
    return found.reset_index().sort_values(["dataset", "c", "mean", "method"], ignore_index=True)


def corrected_test(differences: np.ndarray, overlap: float) -> np.ndarray:
    """Two-sided p-values of the corrected resampled t-test, one per column of differences."""
    n = len(differences)
    if n < 2:
        return np.ones(differences.shape[1])
    mean = np.abs(differences.mean(axis=0)).round(12)
    error = np.sqrt(differences.var(axis=0, ddof=1) * (1 / n + overlap))
    return np.asarray(2 * scipy.special.stdtr(n - 1, -mean / np.maximum(error, 1e-100)))


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's step-down adjustment."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def pairwise(runs: pd.DataFrame, overlap: float) -> pd.DataFrame:
    """Every pair of methods, Holm-adjusted within each dataset and cost."""
    records = []
    costs = runs.pivot(index=["dataset", "c", "repeat"], columns="method", values="average_cost")
    pairs = list(combinations(costs.columns, 2))
    for key, block in costs.groupby(["dataset", "c"]) if pairs else ():
        first, second = (block[list(names)].to_numpy() for names in zip(*pairs))
        p = corrected_test(first - second, overlap)
        rows = zip(pairs, (first - second).mean(axis=0).round(12), p, holm(p))
        records += [(*key, *pair, *values) for pair, *values in rows]
    columns = ["dataset", "c", "method", "other", "difference", "p", "p_holm"]
    return pd.DataFrame(records, columns=columns)


def overall_costs(runs: pd.DataFrame) -> pd.DataFrame:
    """Datasets by methods: average cost over 1 + c, so that no ratio dominates the mean."""
    scaled = runs.assign(value=runs["average_cost"] / (1 + runs["c"]))
    return scaled.pivot_table("value", "dataset", "method")


def mean_ranks(scores: pd.DataFrame) -> pd.DataFrame:
    """From datasets by methods: Friedman's test and Nemenyi's critical difference."""
    ranks = scores.round(10).rank(axis=1)
    n, k = ranks.shape
    p = critical = np.nan
    if n > 1 and k > 1:
        centred = ranks - (k + 1) / 2
        spread = (centred**2).sum().sum()  # less with ties, which this form corrects for
        p = (
            scipy.special.chdtrc(k - 1, (k - 1) * (centred.sum() ** 2).sum() / spread)
            if spread
            else 1.0
        )
        critical = range_quantile(k) * np.sqrt(k * (k + 1) / (12 * n))
    means = ranks.mean().rename("mean_rank").rename_axis("method").reset_index()
    means = means.assign(datasets=n, friedman_p=p, critical_difference=critical)
    return means.sort_values(["mean_rank", "method"], ignore_index=True)


def range_quantile(k: int) -> float:
    """The 95% point of the range of k standard normals, without scipy.stats' second of import."""
    z, q = np.linspace(-8, 8, 321), np.linspace(2, 8, 1201)
    inside = (scipy.special.ndtr(z) - scipy.special.ndtr(z - q[:, None])) ** (k - 1)
    below = k * np.trapezoid(np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) * inside, z)
    return float(np.interp(1 - LEVEL, below, q))


def advantage(runs: pd.DataFrame, names: dict[str, str], overlap: float) -> pd.DataFrame:
    """How much less `calibrated` costs than the cheapest other method, averaged over c.

    `names` maps the methods in `runs` to their names without the variation.
    """
    chosen = runs[runs["method"].isin(list(names))]
    chosen = chosen[(chosen["c"] != 1) | (chosen["c"] == 1).all()]
    costs = chosen.pivot_table("average_cost", ["dataset", "repeat"], "method").rename(
        columns=names
    )
    records = []
    for dataset, block in costs.groupby("dataset"):
        other = block.drop(columns="calibrated").mean().round(12).idxmin()
        gain = block[other] - block["calibrated"]
        half = half_width(gain.std(), len(gain), overlap)
        records.append((dataset, other, gain.mean(), gain.mean() - half, gain.mean() + half))
    return pd.DataFrame(records, columns=["dataset", "other", "advantage", "ci_low", "ci_high"])
