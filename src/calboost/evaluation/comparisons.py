"""Which method is cheaper on one dataset, allowing for the rows that repeats share."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from calboost.evaluation.dependence import Dependence
from calboost.evaluation.metrics import CONSTANTS
from calboost.evaluation.results import LEVEL, Results, table
from calboost.evaluation.summary import KEY, half_widths


@table()
def ranking(results: Results) -> pd.DataFrame:
    return cheapest_first(results.unvaried, results.dependence())


@table()
def comparisons(results: Results) -> pd.DataFrame:
    return pairwise(results.unvaried, results.dependence())


def cheapest_first(runs: pd.DataFrame, shared: Mapping[str, Dependence]) -> pd.DataFrame:
    """Average costs with corrected intervals, cheapest first.

    A method that failed on a split comes last, since its mean is over other rows.
    """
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
    found["failed"] = groups.size() - cost["count"]
    order = ["dataset", "c", "failed", "mean", "method"]
    return found.reset_index().sort_values(order, ignore_index=True)


def _against_constant(runs: pd.DataFrame, shared: Mapping[str, Dependence]) -> pd.Series:
    """Each method's p for beating the cheaper constant answer, Holm-adjusted over the methods."""
    found: dict[tuple[object, ...], float] = {}
    for (dataset, c), block in runs.groupby(["dataset", "c"]):
        constant = block[block[CONSTANTS].mean().idxmin()]
        savings = block.assign(saving=constant - block["average_cost"])
        savings = savings.pivot(index="repeat", columns="method", values="saving")
        p = p_of_saving(savings, shared[dataset])
        found |= {(dataset, method, c): adjusted for method, adjusted in p.items()}
    return pd.Series(found, name="p_constant").rename_axis(KEY)


def p_of_saving(savings: pd.DataFrame, shared: Dependence) -> pd.Series:
    """From repeats by methods. One that failed on a split is not said to save anything."""
    saves = savings.mean(skipna=False) > 0
    p = np.where(saves, shared.test(savings.to_numpy()), 1.0)
    return pd.Series(holm(p), savings.columns)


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
    costs = runs.pivot(index=["dataset", "c", "repeat"], columns="method", values="average_cost")
    pairs = list(combinations(costs.columns, 2))
    firsts = [first for first, _ in pairs]
    seconds = [second for _, second in pairs]
    records = []
    for (dataset, c), block in costs.groupby(level=["dataset", "c"]):
        differences = block[firsts].to_numpy() - block[seconds].to_numpy()
        p = shared[dataset].test(differences)
        rows = zip(firsts, seconds, pd.DataFrame(differences).mean().round(12), p, holm(p))
        records += [(dataset, c, *row) for row in rows]
    columns = ["dataset", "c", "method", "other", "difference", "p", "p_holm"]
    return pd.DataFrame(records, columns=columns)


def wins(comparisons: pd.DataFrame) -> pd.DataFrame:
    """The winner and the loser of each comparison that is significant."""
    clear = comparisons[comparisons["p_holm"] < LEVEL]
    first_won = clear["difference"] < 0
    won = clear["method"].where(first_won, clear["other"])
    lost = clear["other"].where(first_won, clear["method"])
    return pd.DataFrame({"won": won, "lost": lost})


def beaten_by(method: str, comparisons: pd.DataFrame, c: float) -> list[str]:
    """On one dataset, the methods that are clearly dearer at this ratio."""
    clear = wins(comparisons[comparisons["c"] == c])
    return list(clear["lost"][clear["won"] == method])


def unequal(runs: pd.DataFrame) -> pd.DataFrame:
    """The runs at c other than 1, where the paper's variants are AdaBoost, if a dataset has any."""
    equal = runs["c"] == 1
    has_no_other = equal.groupby(runs["dataset"]).transform("all")
    return runs[~equal | has_no_other]
