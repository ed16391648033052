"""From one dataset's predictions to the rows that every result table is made from."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.evaluation.metrics import ALWAYS, BASELINES, Outcome, bin_of, metric_named
from calboost.evaluation.predictions import TestPredictions

BINS = 20  # of a reliability diagram
BIN_COLUMNS = ["dataset", "method", "repeat", "stage", "bin", "rows", "total", "positives"]
COUNTS = ["tp", "fp", "tn", "fn"]


class Scored(NamedTuple):
    runs: pd.DataFrame  # a row for each method, cost and repeat
    fits: pd.DataFrame  # the same rows, with how each fit went
    bins: list[tuple[object, ...]]  # with BIN_COLUMNS


def score(
    dataset: str, predictions: Iterable[TestPredictions], metrics: Sequence[str] = ALWAYS
) -> Scored:
    runs = []
    fits = []
    bins: list[tuple[object, ...]] = []
    binned = set()
    for tested in predictions:
        key = {"dataset": dataset, "method": tested.method, "c": tested.c, "repeat": tested.repeat}
        runs.append(key | _run(tested, metrics))
        fits.append(key | _fit(tested))
        fit = tested.method, tested.repeat  # one that has uncalibrated scores serves every c
        if len(tested.prediction.uncalibrated) and fit not in binned:
            binned.add(fit)
            bins += [(dataset, *fit, *row) for row in _bins(tested)]
    return Scored(pd.DataFrame(runs), pd.DataFrame(fits), bins)


def outcome_of(tested: TestPredictions) -> Outcome:
    return Outcome(
        tested.y, tested.prediction.score, tested.decisions, tested.costs, tested.rows.weight
    )


def _run(tested: TestPredictions, metrics: Sequence[str]) -> dict[str, float]:
    """A number is NaN where it is undefined, does not apply to the method, or the fit failed."""
    later = [name for name in metrics if name not in ALWAYS]
    run = dict.fromkeys([*COUNTS, "n_learners", *ALWAYS, *BASELINES, *later], np.nan)
    for name, acts in zip(BASELINES, tested.baselines):
        run[name] = _mean(tested.costs.paid(tested.y, acts), tested)
    if tested.prediction.failure:
        return run

    outcome = outcome_of(tested)
    tn, fp, fn, tp = np.bincount(2 * outcome.y + outcome.predicted, minlength=4).tolist()
    run |= {"tp": tp, "fp": fp, "tn": tn, "fn": fn}
    run["n_learners"] = tested.prediction.n_learners
    for name in metrics:
        metric = metric_named(name)
        if metric.applies(tested.prediction.gives):
            run[name] = metric.compute(outcome)
    return run


def _mean(by_row: np.ndarray, tested: TestPredictions) -> float:
    weight = tested.rows.weight
    return float(by_row.mean() if weight is None else np.average(by_row, weights=weight))


def _fit(tested: TestPredictions) -> dict[str, object]:
    prediction = tested.prediction
    has_probabilities = prediction.gives == "probabilities"
    return {
        "fit": tested.fit,
        "failure": prediction.failure,
        "fewer_folds": prediction.fewer_folds or np.nan,
        "seconds": np.nan if prediction.failure else prediction.seconds,
        "predicted": _mean(prediction.score, tested) if has_probabilities else np.nan,
        "observed": _mean(tested.y, tested),
    }


def _bins(tested: TestPredictions) -> Iterator[tuple[object, ...]]:
    stages = {"before": tested.prediction.uncalibrated, "after": tested.prediction.score}
    weight = np.ones(len(tested.y)) if tested.rows.weight is None else tested.rows.weight
    for stage, scores in stages.items():
        bin_of_row = bin_of(scores, BINS)
        rows = np.bincount(bin_of_row, weight)
        total = np.bincount(bin_of_row, weight * scores)
        positives = np.bincount(bin_of_row, weight * tested.y)
        for k in np.flatnonzero(rows):
            yield stage, k, rows[k], total[k], positives[k]
