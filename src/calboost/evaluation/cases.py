"""Means over test rows, and their intervals.

A case is what counts as one draw: a row with all its repeats, a group of rows, or a whole split.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from calboost.data.arrays import Arrays
from calboost.evaluation.dependence import Dependence, freedom_of


class Estimate(NamedTuple):
    """A mean and its 95% interval, whose ends are NaN if there is only one case."""

    mean: float
    low: float
    high: float

    def times(self, factor: float) -> "Estimate":
        return Estimate(self.mean * factor, self.low * factor, self.high * factor)


class Cases(NamedTuple):
    """Each array has an entry for each test row of each split, end to end."""

    part: np.ndarray  # that the row has in the mean of the splits' means
    case: np.ndarray
    stratum: np.ndarray  # whose share is fixed, so that only the spread within it is chance
    shared: Dependence

    @classmethod
    def of_splits(cls, splits: Sequence[Arrays], shared: Dependence) -> Self:
        case = np.repeat(np.arange(len(splits)), [len(rows.y) for rows in splits])
        return cls(_parts(splits), case, np.zeros_like(case), shared)

    @classmethod
    def of_rows(cls, splits: Sequence[Arrays], whole_table: bool = True) -> Self:
        """After Bayle et al. (2020). A prior fixes each class's share of the whole table."""
        first = splits[0]
        by_group = first.units.group is not None
        units = [rows.row if rows.units.group is None else rows.units.group for rows in splits]
        _, case = np.unique(np.concatenate(units), return_inverse=True)
        y = np.concatenate([rows.y for rows in splits])
        stratum = np.zeros_like(case)
        if whole_table and first.weight is not None:
            stratum = (y != y[0]).astype(int)
        freedom = freedom_of(case, y) if by_group else np.inf
        return cls(_parts(splits), case, stratum, Dependence(freedom=freedom))

    def of(self, values: np.ndarray) -> np.ndarray:
        """A number for each case, whose mean and standard error are those of the values' mean."""
        stratum = self.stratum
        centres = np.bincount(stratum, self.part * values) / np.bincount(stratum, self.part)
        surprise = np.bincount(self.case, self.part * (values - centres[stratum]))
        return np.asarray(self.mean(values) + len(surprise) * surprise)

    def mean(self, values: np.ndarray) -> float:
        return float(self.part @ values)

    def estimate(self, values: np.ndarray) -> Estimate:
        return Estimate(*map(float, self.shared.interval(self.of(values))))


def _parts(splits: Sequence[Arrays]) -> np.ndarray:
    parts = []
    for rows in splits:
        weight = np.ones(len(rows.y)) if rows.weight is None else rows.weight
        parts.append(weight / weight.sum() / len(splits))
    return np.concatenate(parts)
