"""Which method is cheaper across cost ratios and datasets."""

from itertools import combinations

import numpy as np
import pandas as pd

from calboost.evaluation.brier import areas
from calboost.evaluation.comparisons import unequal
from calboost.evaluation.results import LEVEL, Results, table
from calboost.evaluation.summary import half_widths

SHUFFLES = 20_000  # a p near 0.05 is then good to about 0.003


@table()
def overall(results: Results) -> pd.DataFrame:
    """Average cost over the ratios other than 1, with corrected intervals."""
    costs = unequal(results.unvaried).groupby(["dataset", "method", "repeat"])["average_cost"]
    found = costs.mean().groupby(["dataset", "method"]).agg(["mean", "std", "count"])
    half = half_widths(found, results.dependence())
    mean = found["mean"].round(12)
    bounds = {"ci_low": (mean - half).clip(lower=0), "ci_high": mean + half}
    return pd.DataFrame({"mean": mean, **bounds}).reset_index()


@table()
def ranks(results: Results) -> pd.DataFrame:
    return mean_ranks(_ranked_by(results))


@table()
def rank_pairs(results: Results) -> pd.DataFrame:
    return pairs_of_ranks(_ranked_by(results))


def _ranked_by(results: Results) -> pd.DataFrame:
    if "brier_curves" in results:
        return areas(results["brier_curves"]).unstack()
    return scaled_costs(results.unvaried)


def scaled_costs(runs: pd.DataFrame) -> pd.DataFrame:
    """Datasets by methods: average cost over 1 + c, so that no ratio dominates the mean."""
    runs = unequal(runs)
    scaled = runs.assign(value=runs["average_cost"] / (1 + runs["c"]))
    return scaled.pivot_table("value", "dataset", "method")


def _rank_sums(scores: pd.DataFrame) -> tuple[pd.Series, np.ndarray]:
    """The methods' sums of ranks, as found and with each dataset's ranks shuffled."""
    ranks = scores.round(10).rank(axis=1)
    random = np.random.RandomState(0)
    shuffled = np.zeros((SHUFFLES, ranks.shape[1]))
    for row in np.sort(ranks.to_numpy()):
        shuffled += row[random.rand(*shuffled.shape).argsort()]
    return ranks.sum(), shuffled


def _p(by_chance: np.ndarray, found: float) -> float:
    return float((1 + (by_chance >= found).sum()) / (1 + len(by_chance)))


def mean_ranks(scores: pd.DataFrame) -> pd.DataFrame:
    """From datasets by methods: Friedman's test and Nemenyi's critical difference.

    Both go by permutation, since their usual approximations are poor with few datasets.
    """
    n, k = scores.shape
    sums, shuffled = _rank_sums(scores)
    p = critical = np.nan
    if n > 1 and k > 1:
        p = _p((shuffled**2).sum(axis=1), (sums**2).sum())
        widest = np.ptp(shuffled, axis=1)
        critical = max(gap for gap in np.unique(widest) if _p(widest, gap) >= LEVEL) / n
    means = (sums / n).rename("mean_rank").rename_axis("method").reset_index()
    means = means.assign(datasets=n, friedman_p=p, critical_difference=critical)
    return means.sort_values(["mean_rank", "method"], ignore_index=True)


def pairs_of_ranks(scores: pd.DataFrame) -> pd.DataFrame:
    """Each pair, the better first. `p` is the chance that any pair would lie so far apart."""
    sums, shuffled = _rank_sums(scores)
    widest = np.ptp(shuffled, axis=1)
    records = [
        (a, b, (sums[a] - sums[b]) / len(scores), _p(widest, sums[b] - sums[a]))
        for a, b in combinations(sums.sort_values(kind="stable").index, 2)
    ]
    return pd.DataFrame(records, columns=["method", "other", "difference", "p"])
