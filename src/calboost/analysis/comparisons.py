"""Which method is cheaper on one dataset, allowing for the rows that repeats share."""

from itertools import combinations

import numpy as np
import pandas as pd
import scipy

from calboost.analysis import LEVEL, Results, table
from calboost.analysis.summary import COUNTS, KEY, half_width
from calboost.config.model import varied


@table()
def ranking(results: Results) -> pd.DataFrame:
    return cheapest_first(results.unvaried, results.config.split.overlap)


@table()
def comparisons(results: Results) -> pd.DataFrame:
    return pairwise(results.unvaried, results.config.split.overlap)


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


def wins(comparisons: pd.DataFrame) -> pd.DataFrame:
    """The winner and the loser of each comparison that is significant."""
    clear = comparisons[comparisons["p_holm"] < LEVEL]
    first, method, other = clear["difference"] < 0, clear["method"], clear["other"]
    return pd.DataFrame({"won": method.where(first, other), "lost": other.where(first, method)})


def beaten_by(method: str, comparisons: pd.DataFrame, c: float) -> list[str]:
    """On one dataset, the methods that are clearly dearer at this ratio."""
    clear = wins(comparisons[comparisons["c"] == c])
    return list(clear["lost"][clear["won"] == method])


def leads(sensitivity: pd.DataFrame) -> pd.DataFrame:
    """By variation, on how many datasets `calibrated` costs less or more than its best rival."""
    signs = {
        "lower": sensitivity["advantage"] > 0,
        "clearly_lower": sensitivity["ci_low"] > 0,
        "clearly_higher": sensitivity["ci_high"] < 0,
    }
    return pd.DataFrame(signs).groupby(sensitivity["variation"]).sum()


def unequal(runs: pd.DataFrame) -> pd.DataFrame:
    """The runs at c other than 1, where the paper's variants are all AdaBoost, if there are any."""
    return runs[(runs["c"] != 1) | (runs["c"] == 1).all()]


def advantage(runs: pd.DataFrame, names: dict[str, str], overlap: float) -> pd.DataFrame:
    """How much less `calibrated` costs than the cheapest other method, averaged over c.

    `names` maps the methods in `runs` to their names without the variation.
    """
    chosen = unequal(runs[runs["method"].isin(list(names))])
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
