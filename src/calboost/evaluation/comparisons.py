"""Which method is cheaper on one dataset, and whether any beats the baselines.

The mean over the cases is the average cost. All the methods and baselines have the same cases, so
their gaps are paired.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.evaluation.intervals import LEVEL, Cases, Dependence, Drifting, InTime, describe, holm
from calboost.evaluation.metrics import BASELINES, CONSTANTS, COST, FEATURELESS
from calboost.evaluation.predictions import TestPredictions
from calboost.evaluation.results import BY_BLOCKS, BY_DRIFTING_BLOCKS, Results
from calboost.evaluation.summary import KEY

IN_TIME = {BY_BLOCKS: InTime(), BY_DRIFTING_BLOCKS: Drifting()}


class Losses(NamedTuple):
    dataset: str
    c: float
    methods: list[str]
    costs: np.ndarray  # cases by methods, with NaN where a fit failed
    baselines: dict[str, np.ndarray]
    shared: Dependence

    @property
    def cheaper_constant(self) -> str:
        return min(CONSTANTS, key=lambda name: self.baselines[name].mean().round(12))

    @property
    def constant(self) -> np.ndarray:
        return self.baselines[self.cheaper_constant]

    @property
    def featureless(self) -> np.ndarray:
        return self.baselines[FEATURELESS]

    def saved_over(self, baseline: np.ndarray) -> np.ndarray:
        return baseline[:, np.newaxis] - self.costs


def losses_in(results: Results, c: float | None = None) -> Iterator[Losses]:
    """For each dataset, at one ratio or at each in turn."""
    runs = results.unvaried
    if c is not None:
        runs = runs[runs["c"] == c]
    if not results.by_rows:
        yield from of_splits(runs, results.dependence())
        return
    [dataset] = results.experiment.datasets
    for ratio in np.unique(runs["c"]):
        tested = {
            method: list(results.lone.tested(method, ratio)) for method in sorted(results.methods)
        }
        yield of_rows(dataset, tested, cases_in(results, next(iter(tested.values()))))


def of_splits(
    runs: pd.DataFrame, shared: Mapping[str, Dependence], metric: str = COST
) -> Iterator[Losses]:
    """With another metric, its values stand in place of the costs."""
    key = ["dataset", "c", "repeat"]
    costs = runs.pivot(index=key, columns="method", values=metric)
    baselines = runs.groupby(key)[BASELINES].first().to_numpy()
    for (dataset, c), rows in costs.groupby(level=["dataset", "c"]).indices.items():
        of_case = dict(zip(BASELINES, baselines[rows].T))
        yield Losses(dataset, c, list(costs), costs.to_numpy()[rows], of_case, shared[dataset])


def of_rows(dataset: str, tested: Mapping[str, Sequence[TestPredictions]], cases: Cases) -> Losses:
    """From out-of-fold losses (Bayle et al., 2020). A row's repeats, and a group, are one case."""
    splits = next(iter(tested.values()))
    costs = [cases.of(np.concatenate(list(map(_paid, by_split)))) for by_split in tested.values()]
    baselines = {}
    for k, name in enumerate(BASELINES):
        paid = [one.costs.paid(one.y, one.baselines[k]) for one in splits]
        baselines[name] = cases.of(np.concatenate(paid))
    c = splits[0].c
    return Losses(dataset, c, list(tested), np.column_stack(costs), baselines, cases.shared)


def cases_in(results: Results, tested: Sequence[TestPredictions]) -> Cases:
    """For any mean over one table's test rows, so that all their intervals are made alike."""
    splits = [one.rows for one in tested]
    intervals = results["splits"]["intervals"].iloc[0]
    if intervals in IN_TIME:
        return Cases.of_blocks(splits, IN_TIME[intervals])
    if results.by_rows:
        return Cases.of_rows(splits)
    [shared] = results.dependence().values()
    return Cases.of_splits(splits, shared)


def _paid(tested: TestPredictions) -> np.ndarray:
    if tested.prediction.failure:
        return np.full(len(tested.y), np.nan)
    return tested.costs.paid(tested.y, tested.decisions)


def ranking(results: Results) -> pd.DataFrame:
    return cheapest_first(results.unvaried, losses_in(results))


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
    return found.sort_values(order, ignore_index=True)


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


def pairwise(losses: Iterable[Losses]) -> pd.DataFrame:
    """Every pair of methods, Holm-adjusted within each dataset and cost."""
    records = []
    for one in losses:
        means = []
        p = []
        for i in range(len(one.methods) - 1):  # a method at a time, since cases may be rows
            differences = one.costs[:, [i]] - one.costs[:, i + 1 :]
            mean, _, _ = describe(differences)
            means += list(mean)
            p += list(one.shared.test(differences))
        rows = zip(combinations(one.methods, 2), means, p, holm(np.array(p)))
        records += [(one.dataset, one.c, *pair, *numbers) for pair, *numbers in rows]
    columns = ["dataset", "c", "method", "other", "difference", "p", "p_holm"]
    return pd.DataFrame(records, columns=columns)


def gaps_from(baseline: str, pairs: pd.DataFrame) -> dict[str, tuple[float, float]]:
    """From the pairs of one case: each other method's value less the baseline's, and its p."""
    gaps = {}
    for pair in pairs.itertuples():
        if pair.other == baseline:
            gaps[pair.method] = pair.difference, pair.p_holm
        elif pair.method == baseline:
            gaps[pair.other] = -pair.difference, pair.p_holm
    return gaps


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
