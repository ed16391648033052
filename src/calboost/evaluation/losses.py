"""What every interval and test of costs on one dataset is made from.

A case is a split, or else a row or a group of rows. Either way the mean over the cases is the
average cost, and all the methods and baselines have the same cases, so their gaps are paired.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.evaluation.cases import Cases
from calboost.evaluation.dependence import Dependence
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
    cases = Cases.of_rows([one.rows for one in splits])
    costs = [cases.of(np.concatenate(list(map(_paid, by_split)))) for by_split in tested.values()]
    baselines = {}
    for k, name in enumerate(BASELINES):
        paid = [one.costs.paid(one.y, one.baselines[k]) for one in splits]
        baselines[name] = cases.of(np.concatenate(paid))
    c = splits[0].c
    return Losses(dataset, c, list(tested), np.column_stack(costs), baselines, cases.shared)


def cases_in(results: Results, tested: Sequence[TestPredictions]) -> Cases:
    """For any other mean over one table's test rows, so that its interval is made alike."""
    splits = [one.rows for one in tested]
    if results.by_rows:
        return Cases.of_rows(splits)
    [shared] = results.dependence().values()
    return Cases.of_splits(splits, shared)


def _paid(tested: TestPredictions) -> np.ndarray:
    if tested.prediction.failure:
        return np.full(len(tested.y), np.nan)
    return tested.costs.paid(tested.y, tested.decisions)
