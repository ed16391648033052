"""A row of splits.csv: how a dataset was split, and so where its intervals come from."""

from typing import NamedTuple

import numpy as np

from calboost.core.member import smaller_class
from calboost.data.arrays import Arrays
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.intervals import dependence_of

BY_ROWS, BY_SPLITS = "rows", "splits"
LEAST_OF_A_CLASS = 75  # rows. With fewer, their losses give too narrow an interval


class SplitRecord(NamedTuple):
    dataset: str
    variation: str
    split: str
    overlap: float
    freedom: float
    intervals: str


def record(
    experiment: Experiment, dataset: str, variation: str, data: Arrays, tests: np.ndarray
) -> SplitRecord:
    """`tests` has a mask of the test rows for each split.

    Someone with one table asks about their model, which the rows' own losses answer. A study asks
    about the methods, and its splits show how those vary with the training rows.
    """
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

    tests_each_row_once = bool(splitting.folds or given) and data.units.time is None
    is_long = smaller_class(data.y) >= LEAST_OF_A_CLASS or len(tests) == 1
    by_rows = experiment.own_table and tests_each_row_once and is_long
    shared = dependence_of(tests, data.y, data.units, share)
    return SplitRecord(dataset, variation, way, *shared, BY_ROWS if by_rows else BY_SPLITS)
