"""Means over test rows, with their 95% intervals and their tests.

A case is what counts as one draw: a row with all its repeats, a group of rows, a block of rows
in time, or a whole split. What the cases have in common widens every interval and test.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import scipy  # its submodules load on first use
from numpy.typing import ArrayLike

from calboost.data.arrays import Arrays, Units
from calboost.data.splitter import ranks_in
from calboost.data.units import effective_number
from calboost.evaluation.forecast import TINY, Forecast

LEVEL = 0.05  # of every significance test
UPPER_END = 0.975  # of a 95% interval
ERRORS_IN_AN_INTERVAL = 1.96  # standard errors on each side, where cases are many
LEAST_WINDOWS = 1.5  # with fewer, the repeats of a split by time are all but the same
BLOCKS = 40  # into which the test rows are cut by time, at most
ROWS_TO_A_BLOCK = 10  # at least


class Dependence(NamedTuple):
    """The variance of a mean over n repeats is theirs times 1/n + `overlap`.

    For random splits `overlap` is test rows over the others (Nadeau and Bengio, 2003). `freedom`
    caps Student's degrees of freedom, where there are few independent groups or windows. At 0
    the repeats are all but the same, and there is no interval.
    """

    overlap: float = 0.0
    freedom: float = math.inf

    def half_width(self, deviation: ArrayLike, n: ArrayLike) -> np.ndarray:
        """Half of a 95% interval."""
        error, freedom = self._error(deviation, n)
        return np.asarray(scipy.special.stdtrit(freedom, UPPER_END) * error)

    def interval(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each column's mean, and the two ends of its 95% interval."""
        mean, deviation, n = describe(values)
        half = self.half_width(deviation.round(14), n)
        return mean, mean - half, mean + half

    def promise(self, values: np.ndarray) -> np.ndarray:
        """What to expect of each column's mean on new rows, if more is better."""
        mean, _, _ = describe(values)
        return mean

    def test(self, differences: np.ndarray) -> np.ndarray:
        """Two-sided p-values, one per column of differences. A failed fit leaves a NaN there."""
        return self.p(*describe(differences))

    def p(self, mean: ArrayLike, deviation: ArrayLike, n: ArrayLike) -> np.ndarray:
        error, freedom = self._error(deviation, n)
        p = 2 * scipy.special.stdtr(freedom, -np.abs(mean) / np.maximum(error, TINY))
        return np.where(freedom > 0, p, 1.0)

    def _error(self, deviation: ArrayLike, n: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        with np.errstate(divide="ignore"):
            error = np.asarray(deviation) * np.sqrt(1 / np.asarray(n, float) + self.overlap)
        return error, np.minimum(np.asarray(n) - 1, self.freedom)


class InTime(Dependence):
    """The cases are two or more blocks of rows, in order. It speaks of the rows that come next."""

    odds = 0.3  # of a stronger drift against a weaker, where the table as a whole shows none

    def interval(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The forecast's, stretched to hold the mean of the rows that were tested."""
        mean, _, _ = describe(values)
        forecast = Forecast.of(values, self.odds)
        low = np.minimum(forecast.quantile(1 - UPPER_END).round(12), mean)
        high = np.maximum(forecast.quantile(UPPER_END).round(12), mean)
        return mean, low, high

    def promise(self, values: np.ndarray) -> np.ndarray:
        """A fall is taken to go on, but not a rise."""
        likeliest = Forecast.of(values, self.odds).quantile(0.5).round(12)
        return np.asarray(np.minimum(likeliest, super().promise(values)))

    def test(self, differences: np.ndarray) -> np.ndarray:
        """Twice the chance that a difference will not keep its sign."""
        mean, _, _ = describe(differences)
        turns = Forecast.of(differences * np.sign(mean), self.odds).chance_below(0)
        return np.asarray(np.fmin(2 * turns, 1))


class Drifting(InTime):
    """The same, where the table as a whole drifts. The tested half alone may not show how much."""

    odds = 1.0


def describe(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's mean, standard deviation and count, without its NaNs."""
    n = (~np.isnan(values)).sum(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.nansum(values, axis=0) / n
        variance = np.nansum((values - mean) ** 2, axis=0) / np.maximum(n - 1, 0)
    return mean.round(12), np.sqrt(variance), n


def dependence_of(tests: np.ndarray, y: np.ndarray, units: Units, test: float) -> Dependence:
    """From the test rows of each repeat, and the share that they were meant to be."""
    overlap = test / (1 - test)
    freedom = math.inf
    if len(tests) == 1:
        return Dependence(overlap, freedom=0.0)
    if units.time is not None:
        # The test windows hold as much as this many that do not overlap.
        windows = tests.any(axis=0).sum() / tests.sum(axis=1).mean()
        if windows > LEAST_WINDOWS:
            overlap = 1 / (windows - 1)
            freedom = windows - 1
        else:
            overlap = freedom = 0.0
    if units.group is not None:
        freedom = min(freedom, freedom_of(units.group, y))
    return Dependence(overlap, freedom)


def freedom_of(group: np.ndarray, y: np.ndarray) -> float:
    """The degrees of freedom that the groups allow, in the class that has fewer."""
    groups = min(effective_number(group[y]), effective_number(group[~y]))
    return max(groups - 1, 1)


class Estimate(NamedTuple):
    """A mean and its 95% interval, whose ends are NaN if there is only one case."""

    mean: float
    low: float
    high: float

    @property
    def error(self) -> float:
        """The standard error that its lower end implies."""
        return (self.mean - self.low) / ERRORS_IN_AN_INTERVAL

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
        shared = Dependence(freedom=freedom_of(case, y) if by_group else np.inf)
        return cls(_parts(splits), case, stratum, shared)

    @classmethod
    def of_blocks(cls, splits: Sequence[Arrays], in_time: InTime) -> Self:
        """The same, with consecutive rows as one case."""
        case = _blocks(np.concatenate([np.asarray(rows.units.time) for rows in splits]))
        shared = in_time if case.any() else Dependence(freedom=0.0)
        return cls.of_rows(splits)._replace(case=case, shared=shared)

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


def _blocks(time: np.ndarray) -> np.ndarray:
    """Each row's block, counted from the earliest. They are of like size, and part no time."""
    rank, middles = ranks_in(time)
    count = np.clip(len(time) // ROWS_TO_A_BLOCK, 2, BLOCKS)
    _, block = np.unique((middles / len(time) * count).astype(int), return_inverse=True)
    return np.asarray(block[rank])


def _parts(splits: Sequence[Arrays]) -> np.ndarray:
    return np.concatenate([rows.weights / rows.weights.sum() / len(splits) for rows in splits])


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's step-down adjustment."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
