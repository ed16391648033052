"""The step from the datasets' predictions to the result tables."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.errors import InputError
from calboost.core.member import smaller_class
from calboost.data.arrays import Arrays
from calboost.data.drift import drifts
from calboost.data.info import Info
from calboost.data.splitter import TEST, TRAIN, VALIDATION
from calboost.evaluation.curves import BRIER, RELIABILITY, Record, brier_curve_of, reliability_of
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.intervals import dependence_of
from calboost.evaluation.metrics import (
    ALWAYS,
    BASELINES,
    Outcome,
    bin_of,
    metric_named,
    with_the_usual,
)
from calboost.evaluation.predictions import Predictions, TestPredictions
from calboost.evaluation.rebalancing import check_thresholds
from calboost.evaluation.results import (
    BY_BLOCKS,
    BY_DRIFTING_BLOCKS,
    BY_ROWS,
    BY_SPLITS,
    Lone,
    Results,
    Rises,
    table_text,
)
from calboost.support.parallel import in_processes
from calboost.support.progress import Progress

BINS = 20  # of equal width, in which the paper's claims about the scores are tested
BIN_COLUMNS = ["dataset", "method", "repeat", "stage", "bin", "rows", "total", "positives"]
COUNTS = ["tp", "fp", "tn", "fn"]

LEAST_OF_A_CLASS = 75  # rows. With fewer, their losses give too narrow an interval


Make = Callable[[Results], pd.DataFrame]


class Tested(NamedTuple):
    """A dataset that has been through the fit step."""

    info: Info
    data: Arrays  # whose features are needed only if it is the only one
    predictions: Predictions


def make_tables(
    experiment: Experiment,
    makers: Mapping[str, Make],
    datasets: Sequence[Tested],
    rows_if_able: bool,
    processes: int = 1,
    balancing: pd.DataFrame | None = None,
    rises: Rises | None = None,
) -> dict[str, str]:
    """Each table as CSV, by its name. `rows_if_able` asks for intervals from the rows' losses."""
    metrics = with_the_usual(experiment.metrics)
    scored = []
    with Progress("Scoring", len(datasets), "datasets") as progress:
        for one in in_processes(partial(_score_all, metrics), datasets, processes):
            scored.append(one)
            progress.update()
    records = [
        split_record(experiment, info.dataset, variation, data, roles, rows_if_able)
        for info, data, predictions in datasets
        for variation, roles in predictions.roles.items()
    ]
    given = {
        "scores": pd.concat([one.runs for one in scored]),
        "fits": pd.concat([one.fits for one in scored]),
        "bins": pd.DataFrame([row for one in scored for row in one.bins], columns=BIN_COLUMNS),
        "groups": pd.concat([one.groups for one in scored]),
        "cuts": pd.concat([one.cuts for one in scored]),
        "dependence": pd.DataFrame(records),
        "balancing": balancing,
    }
    _check_each_method_ran(given["fits"])

    def get(name: str) -> pd.DataFrame:
        return given[name] if name in given else makers[name](results)

    lone = None
    if rises:
        [(_, data, predictions)] = datasets
        lone = Lone(data, lambda method, c: predictions.of(data, method, c), rises)
    results = Results(experiment, [dataset.info for dataset in datasets], list(makers), get, lone)
    check_thresholds(results)
    return {name: table_text(results[name]) for name in makers}


def _score_all(metrics: Sequence[str], dataset: Tested) -> "Scored":
    return score(dataset.info.dataset, dataset.predictions.of(dataset.data), metrics)


def _check_each_method_ran(fits: pd.DataFrame) -> None:
    """A method that failed on every split of every dataset was not set up right."""
    for method, errors in fits.groupby("method")["failure"]:
        if (errors != "").all():
            raise InputError(f"The method {method} failed on every split: {errors.iloc[0]}")


class Scored(NamedTuple):
    runs: pd.DataFrame  # a row for each method, cost and repeat
    fits: pd.DataFrame  # the same rows, with how each fit went
    bins: list[Record]  # with BIN_COLUMNS
    groups: pd.DataFrame  # of the reliability curves
    cuts: pd.DataFrame  # of the Brier curves


def score(
    dataset: str, predictions: Iterable[TestPredictions], metrics: Sequence[str] = ALWAYS
) -> Scored:
    runs = []
    fits = []
    bins: list[Record] = []
    groups: list[Record] = []
    cuts: list[Record] = []
    for method, of_method in groupby(predictions, lambda one: one.method):
        probabilities = {}  # of each fit once, though it may serve every c
        for one in of_method:
            key = {"dataset": dataset, "method": method, "c": one.c, "repeat": one.repeat}
            runs.append(key | _run(one, metrics))
            fits.append(key | _fit(one))
            if one.prediction.gives == "probabilities":
                probabilities[one.fit, one.repeat] = one
        if distinct := list(probabilities.values()):
            bins += [(dataset, method, *row) for one in distinct for row in _bins(one)]
            groups += [(dataset, method, *row) for row in reliability_of(distinct)]
            cuts += [(dataset, method, *row) for row in brier_curve_of(distinct)]
    curves = pd.DataFrame(groups, columns=RELIABILITY), pd.DataFrame(cuts, columns=BRIER)
    return Scored(pd.DataFrame(runs), pd.DataFrame(fits), bins, *curves)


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
    return float(np.average(by_row, weights=tested.rows.weight))


def _fit(tested: TestPredictions) -> dict[str, object]:
    prediction = tested.prediction
    has_probabilities = prediction.gives == "probabilities"
    return {
        "fit": tested.fit,
        "failure": prediction.failure,
        "fewer_folds": prediction.fewer_folds or np.nan,
        "tuned": prediction.tuned,
        "seconds": np.nan if prediction.failure else prediction.seconds,
        "predicted": _mean(prediction.score, tested) if has_probabilities else np.nan,
        "observed": _mean(tested.y, tested),
    }


def _bins(tested: TestPredictions) -> Iterator[Record]:
    if not len(tested.prediction.uncalibrated):
        return
    stages = {"before": tested.prediction.uncalibrated, "after": tested.prediction.score}
    weight = tested.rows.weights
    for stage, scores in stages.items():
        bin_of_row = bin_of(scores, BINS)
        rows = np.bincount(bin_of_row, weight)
        total = np.bincount(bin_of_row, weight * scores)
        positives = np.bincount(bin_of_row, weight * tested.y)
        for k in np.flatnonzero(rows):
            yield tested.repeat, stage, k, rows[k], total[k], positives[k]


class SplitRecord(NamedTuple):
    dataset: str
    variation: str
    split: str
    overlap: float
    freedom: float
    intervals: str
    splits: int
    validation: float  # the share of the rows that were learned from


def split_record(
    experiment: Experiment,
    dataset: str,
    variation: str,
    data: Arrays,
    roles: np.ndarray,
    rows_if_able: bool,
) -> SplitRecord:
    """How a dataset was split, and so where its intervals come from."""
    tests = roles == TEST
    splitting = experiment.protocols[variation].splitting
    given = experiment.datasets[dataset].given_split
    way: str = data.units.by or "random"
    share = splitting.test
    if splitting.folds:
        way = f"folds by {way}" if data.units.by else "folds"
        share = max(1 / splitting.folds, tests.mean())  # few groups may make fewer folds
    if given:
        way = given
        share = tests.mean()

    tests_each_row_once = bool(splitting.folds or given)
    is_long = smaller_class(data.y) >= LEAST_OF_A_CLASS or len(tests) == 1
    intervals = BY_SPLITS
    if rows_if_able and data.units.time is not None:
        intervals = BY_DRIFTING_BLOCKS if drifts(data, data.units.time) else BY_BLOCKS
    elif rows_if_able and tests_each_row_once and is_long:
        intervals = BY_ROWS
    shared = dependence_of(tests, data.y, data.units, share)
    validation = (roles == VALIDATION).sum() / np.isin(roles, (TRAIN, VALIDATION)).sum()
    return SplitRecord(dataset, variation, way, *shared, intervals, len(roles), validation)
