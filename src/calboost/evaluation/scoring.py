"""From one dataset's predictions to the rows that every result table is made from."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.evaluation.metrics import CONSTANTS, METRICS, Outcome, bin_of
from calboost.evaluation.predictions import TestPredictions

BINS = 20  # of a reliability diagram
BIN_COLUMNS = ["dataset", "method", "repeat", "stage", "bin", "rows", "total", "positives"]


class Scored(NamedTuple):
    runs: pd.DataFrame  # a row for each method, cost and repeat
    bins: list[tuple[object, ...]]  # with BIN_COLUMNS


def score(dataset: str, predictions: Iterable[TestPredictions]) -> Scored:
    runs = []
    bins: list[tuple[object, ...]] = []
    binned = set()
    for tested in predictions:
        runs.append({"dataset": dataset} | _run(tested))
        fit = tested.method, tested.repeat  # one that has uncalibrated scores serves every c
        if len(tested.prediction.uncalibrated) and fit not in binned:
            binned.add(fit)
            bins += [(dataset, *fit, *row) for row in _bins(tested)]
    return Scored(pd.DataFrame(runs), bins)


def outcome_of(tested: TestPredictions) -> Outcome:
    return Outcome(tested.y, tested.prediction.score, tested.decisions, tested.costs)


def _run(tested: TestPredictions) -> dict[str, object]:
    """A metric is NaN where it is undefined, or does not apply to the method."""
    outcome = outcome_of(tested)
    run: dict[str, object] = {"method": tested.method, "c": tested.c, "repeat": tested.repeat}
    run |= {"tp": outcome.tp, "fp": outcome.fp, "tn": outcome.tn, "fn": outcome.fn}
    run["n_learners"] = tested.prediction.n_learners
    for name, metric in METRICS.items():
        run[name] = metric.compute(outcome) if metric.applies(tested.gives) else np.nan
    return run | dict(zip(CONSTANTS, outcome.constants))


def _bins(tested: TestPredictions) -> Iterator[tuple[object, ...]]:
    stages = {"before": tested.prediction.uncalibrated, "after": tested.prediction.score}
    for stage, scores in stages.items():
        bin_of_row = bin_of(scores, BINS)
        rows = np.bincount(bin_of_row)
        total = np.bincount(bin_of_row, scores)
        positives = np.bincount(bin_of_row, tested.y)
        for k in np.flatnonzero(rows):
            yield stage, k, rows[k], total[k], positives[k]
