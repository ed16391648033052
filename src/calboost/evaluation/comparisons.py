"""Which method is cheaper on one dataset, and whether any beats the baselines."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np
import pandas as pd

from calboost.evaluation.dependence import LEVEL, Dependence, describe
from calboost.evaluation.losses import Losses, losses_in
from calboost.evaluation.metrics import COST
from calboost.evaluation.results import Results, table
from calboost.evaluation.summary import KEY

RANKING = [*KEY, "mean", "ci_low", "ci_high", "constant", "all_positive", "p_constant", "failed"]
RANKING += ["featureless", "p_gain"]


@table()
def ranking(results: Results) -> pd.DataFrame:
    return cheapest_first(results.unvaried, losses_in(results))


@table()
def comparisons(results: Results) -> pd.DataFrame:
    return pairwise(losses_in(results))


def cheapest_first(runs: pd.DataFrame, losses: Iterable[Losses]) -> pd.DataFrame:
    """Average costs with their intervals, cheapest first.

    A method that failed on a split comes last, since its mean is over other rows.
    """
    groups = runs.assign(all_positive=runs["tn"] + runs["fn"] == 0).groupby(KEY)
    of_runs = {
        "mean": groups[COST].mean().round(12),
        "all_positive": groups["all_positive"].mean(),
        "failed": groups.size() - groups[COST].count(),
    }
    found = pd.DataFrame([row for one in losses for row in against_baselines(one)])
    found = found.drop(columns="mean").join(pd.DataFrame(of_runs), on=KEY)
    order = ["dataset", "c", "failed", "mean", "method"]
    return found[RANKING].sort_values(order, ignore_index=True)


def against_baselines(losses: Losses) -> list[dict[str, object]]:
    """A record for each method."""
    mean, low, high = losses.shared.interval(losses.costs)
    by_method = {
        "method": losses.methods,
        "mean": mean,
        "ci_low": np.maximum(low, 0),
        "ci_high": high,
        "p_constant": p_of_saving(losses.saved_over(losses.constant), losses.shared),
        "p_gain": p_of_saving(losses.saved_over(losses.featureless), losses.shared),
    }
    of_all = {"dataset": losses.dataset, "c": losses.c, "constant": losses.constant.mean()}
    of_all["featureless"] = losses.featureless.mean()
    return [of_all | dict(zip(by_method, row)) for row in zip(*by_method.values())]


def p_of_saving(savings: np.ndarray, shared: Dependence) -> np.ndarray:
    """From cases by methods, Holm-adjusted. One that failed is not said to save anything."""
    saves = savings.mean(axis=0) > 0
    return holm(np.where(saves, shared.test(savings), 1.0))


def has_winner(ranking: pd.DataFrame) -> bool:
    """Whether any of these rows clearly beats the featureless rule."""
    return bool((ranking["p_gain"] < LEVEL).any())


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's step-down adjustment."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def pairwise(losses: Iterable[Losses]) -> pd.DataFrame:
    """Every pair of methods, Holm-adjusted within each dataset and cost."""
    records = []
    for one in losses:
        means = []
        p = []
        for i in range(len(one.methods) - 1):  # a method at a time, since cases may be rows
            differences = one.costs[:, [i]] - one.costs[:, i + 1 :]
            mean, deviation, n = describe(differences)
            means += list(mean)
            p += list(one.shared.p(mean, deviation, n))
        rows = zip(combinations(one.methods, 2), means, p, holm(np.array(p)))
        records += [(one.dataset, one.c, *pair, *numbers) for pair, *numbers in rows]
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
