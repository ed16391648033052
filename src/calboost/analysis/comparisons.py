"""Which method is cheaper on one dataset, allowing for the rows that repeats share."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from calboost.analysis import LEVEL, Results, table
from calboost.analysis.dependence import Dependence
from calboost.analysis.metrics import CONSTANTS
from calboost.analysis.summary import KEY, half_widths
from calboost.config.model import varied


@table()
def ranking(results: Results) -> pd.DataFrame:
    return cheapest_first(results.unvaried, results.dependence())


@table()
def comparisons(results: Results) -> pd.DataFrame:
    return pairwise(results.unvaried, results.dependence())


@table(when=lambda config: bool(config.variations))
def sensitivity(results: Results) -> pd.DataFrame:
    gains = {
        name: advantage(
            results["runs"], {varied(m, name): m for m in results.methods}, results.dependence(name)
        )
        for name in sorted(results.config.protocols)
    }
    return pd.concat(gains, names=["variation"]).reset_index(level=0)


def cheapest_first(runs: pd.DataFrame, shared: Mapping[str, Dependence]) -> pd.DataFrame:
    """Average costs with corrected intervals, cheapest first."""
    groups = runs.assign(all_positive=runs["tn"] + runs["fn"] == 0).groupby(KEY)
    cost = groups["average_cost"].agg(["mean", "std", "count"])
    half = half_widths(cost, shared)
    found = pd.DataFrame(
        {
            "mean": cost["mean"].round(12),
            "ci_low": (cost["mean"] - half).clip(lower=0),
            "ci_high": cost["mean"] + half,
            "constant": groups[CONSTANTS].mean().min(axis=1),
            "all_positive": groups["all_positive"].mean(),
        }
    )
    found = found.join(_against_constant(runs, shared))
    return found.reset_index().sort_values(["dataset", "c", "mean", "method"], ignore_index=True)


def _against_constant(runs: pd.DataFrame, shared: Mapping[str, Dependence]) -> pd.Series:
    """Each method's p for beating the cheaper constant answer, Holm-adjusted over the methods."""
    found: dict[tuple[object, ...], float] = {}
    for (dataset, c), block in runs.groupby(["dataset", "c"]):
        constant = block[block[CONSTANTS].mean().idxmin()]
        savings = block.assign(saving=constant - block["average_cost"])
        savings = savings.pivot(index="repeat", columns="method", values="saving")
        p = np.where(savings.mean() > 0, shared[dataset].test(savings.to_numpy()), 1.0)
        found |= {(dataset, method, c): adjusted for method, adjusted in zip(savings, holm(p))}
    return pd.Series(found, name="p_constant").rename_axis(KEY)


def has_winner(ranking: pd.DataFrame) -> bool:
    """Whether any of these rows clearly beats the constant answer."""
    return bool((ranking["p_constant"] < LEVEL).any())


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's step-down adjustment."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def pairwise(runs: pd.DataFrame, shared: Mapping[str, Dependence]) -> pd.DataFrame:
    """Every pair of methods, Holm-adjusted within each dataset and cost."""
    records = []
    costs = runs.pivot(index=["dataset", "c", "repeat"], columns="method", values="average_cost")
    pairs = list(combinations(costs.columns, 2))
    for key, block in costs.groupby(["dataset", "c"]) if pairs else ():
        first, second = (block[list(names)].to_numpy() for names in zip(*pairs))
        p = shared[key[0]].test(first - second)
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
    """The runs at c other than 1, where the paper's variants are AdaBoost, if a dataset has any."""
    return runs[(runs["c"] != 1) | (runs["c"] == 1).groupby(runs["dataset"]).transform("all")]


def advantage(
    runs: pd.DataFrame, names: dict[str, str], shared: Mapping[str, Dependence]
) -> pd.DataFrame:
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
        half = float(shared[dataset].half_width(gain.std(), len(gain)))
        records.append((dataset, other, gain.mean(), gain.mean() - half, gain.mean() + half))
    return pd.DataFrame(records, columns=["dataset", "other", "advantage", "ci_low", "ci_high"])
