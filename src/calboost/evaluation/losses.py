"""What every interval and test of costs on one dataset is made from.

A case is a split, or else a row or a group of rows. Either way the mean over the cases is the
average cost, and all the methods and baselines have the same cases, so their gaps are paired.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.evaluation.dependence import Dependence, freedom_of
from calboost.evaluation.metrics import BASELINES, CONSTANTS, COST, FEATURELESS
from calboost.evaluation.predictions import TestPredictions
from calboost.evaluation.results import Results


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
        tested = {method: list(results.tested(method, ratio)) for method in sorted(results.methods)}
        yield of_rows(dataset, tested)


def of_splits(runs: pd.DataFrame, shared: Mapping[str, Dependence]) -> Iterator[Losses]:
    key = ["dataset", "c", "repeat"]
    costs = runs.pivot(index=key, columns="method", values=COST)
    baselines = runs.groupby(key)[BASELINES].first().to_numpy()
    for (dataset, c), rows in costs.groupby(level=["dataset", "c"]).indices.items():
        of_case = dict(zip(BASELINES, baselines[rows].T))
        yield Losses(dataset, c, list(costs), costs.to_numpy()[rows], of_case, shared[dataset])


def of_rows(dataset: str, tested: Mapping[str, Sequence[TestPredictions]]) -> Losses:
    """From out-of-fold losses (Bayle et al., 2020). A row's repeats, and a group, are one case."""
    splits = next(iter(tested.values()))
    cases = _Cases(splits)
    costs = [cases.of([_paid(one) for one in by_split]) for by_split in tested.values()]
    baselines = {
        name: cases.of([one.costs.paid(one.y, one.baselines[k]) for one in splits])
        for k, name in enumerate(BASELINES)
    }
    shared = Dependence(freedom=cases.freedom)
    return Losses(dataset, splits[0].c, list(tested), np.column_stack(costs), baselines, shared)


def _paid(tested: TestPredictions) -> np.ndarray:
    if tested.prediction.failure:
        return np.full(len(tested.y), np.nan)
    return tested.costs.paid(tested.y, tested.decisions)


class _Cases:
    """The test rows of all the splits, end to end, and the case that each belongs to."""

    def __init__(self, splits: Sequence[TestPredictions]) -> None:
        units = []
        parts = []
        for rows in (one.rows for one in splits):
            units.append(rows.row if rows.units.group is None else rows.units.group)
            weight = np.ones(len(rows.y)) if rows.weight is None else rows.weight
            parts.append(weight / weight.sum() / len(splits))
        y = np.concatenate([one.y for one in splits])
        self.part = np.concatenate(parts)  # that each has in the mean of the splits' means
        _, self.case = np.unique(np.concatenate(units), return_inverse=True)

        first = splits[0].rows
        self.freedom = np.inf if first.units.group is None else freedom_of(self.case, y)
        # A prior fixes each class's share, so only the spread within a class is chance.
        self.stratum = np.zeros(len(y), int) if first.weight is None else (y != y[0]).astype(int)

    def of(self, by_split: list[np.ndarray]) -> np.ndarray:
        """A number for each case, whose mean and standard error are those of the average cost."""
        paid = np.concatenate(by_split)
        stratum = self.stratum
        centres = np.bincount(stratum, self.part * paid) / np.bincount(stratum, self.part)
        surprise = np.bincount(self.case, self.part * (paid - centres[stratum]))
        return np.asarray(self.part @ paid + len(surprise) * surprise)
