"""The one splitter: it chooses the rows to test on, to train on and to calibrate on.

Randomness comes from RandomState, whose streams NumPy keeps the same in every release.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from calboost.core.errors import InputError
from calboost.core.fit import Recipe, Sample
from calboost.core.member import ALL, LEAST_FOLDS, NONE, Part, Rows, Selection, smaller_class
from calboost.core.notice import Remedy
from calboost.data.arrays import INDEPENDENT, Units

LEAST_ROWS = 2  # of each class, in each part of a split
MOST_FOLDS = 1000
THIRDS = 3  # the paper calibrates on a third of the rows that it does not test on
TRIES = 100  # draws of groups, in search of one that gives each part both classes

UNUSED, TRAIN, VALIDATION, TEST = range(4)
ONLY_TRAINS = -1  # in place of a row's fold
WINDOW = 0.5  # the share of the rows that one split by time takes
EARLY = 0.5  # the share of the rows that folds by time never hold out
LEAST_TIMES = 3  # one each to train, validate and test on


@dataclass(frozen=True)
class Splitter:
    """Every split keeps a group on one side, and trains only on what came earlier."""

    y: np.ndarray
    units: Units = INDEPENDENT
    random: int | np.random.RandomState = 0  # a seed starts afresh for each split
    usable: np.ndarray | None = None  # a mask, if some rows are to have no role

    def sample(self, rows: Rows, seed: int, threads: int = 1) -> Sample:
        """Its rows, ready to fit. Members that split them again will respect the same units."""
        return Sample(rows, seed, threads, self._inner_folds if self.units.by else None)

    def parts(self, recipe: Recipe, hold_out: Callable[[], Part]) -> list[Part]:
        """What a recipe trains and calibrates on: folds, one hold-out, or all the rows."""
        if recipe.cv:
            return self.folds(recipe.cv)
        if recipe.holds_out:
            return [hold_out()]
        if self.usable is None or self.usable.all():
            return [Part(ALL, NONE)]
        return [Part(self.usable, NONE)]

    def random_third(self) -> Part:
        """A hold-out that is drawn as a test set is."""
        fewest = smaller_class(self.y[self._rows])
        if fewest < THIRDS:
            raise InputError(
                f"Too few rows to calibrate: one class has {fewest}, and a hold-out needs {THIRDS}."
            )
        roles = self.roles(validation=0, test=1 / THIRDS)
        return Part(roles == TRAIN, roles == TEST)

    def last_third(self) -> Part:
        """A hold-out that is the last of three folds. By time, it has the latest rows."""
        return self.folds(THIRDS)[-1]

    def folds(self, count: int) -> list[Part]:
        """With fewer groups, times or rows of a class than `count`, there are fewer."""
        rows = self._rows
        y = self.y[rows]
        group, time = self.units.of(rows)
        rng = self._rng()
        if time is not None:
            folds = folds_by_time(time, count)
            if group is not None:
                folds = [on_one_side(roles, group, rng) for roles in folds]
        elif group is not None:
            folds = folds_by_unit(y, np.unique(group, return_inverse=True)[1], count, rng)
        elif smaller_class(y) >= LEAST_FOLDS:
            folds = folds_by_unit(y, np.arange(len(y)), min(count, smaller_class(y)), rng)
        else:
            raise InputError(
                f"Too few rows to calibrate: folds need {LEAST_FOLDS} rows of each class, and one "
                f"class has {smaller_class(y)}."
            )
        return [Part(rows[roles == TRAIN], rows[roles == TEST]) for roles in folds]

    def given(self, train: np.ndarray, held_out: np.ndarray) -> Part:
        """A fold that the user made, once it is known to part no group."""
        if self._parts_a_group(Part(train, held_out)):
            raise InputError(
                "cv puts a group on both sides of a split. Use GroupKFold, or a number."
            )
        if self.usable is None:
            return Part(train, held_out)
        return Part(train[self.usable[train]], held_out[self.usable[held_out]])

    def given_folds(self, fold: np.ndarray) -> list[Part]:
        """From each row's fold, which is ONLY_TRAINS for a row that is never tested."""
        folds = []
        for k in np.unique(fold[fold != ONLY_TRAINS]):
            part = Part(np.flatnonzero(fold != k), np.flatnonzero(fold == k))
            if self._parts_a_group(part):
                raise InputError(
                    "A group has rows on both sides of the split that you gave.",
                    Remedy("give each group one side"),
                    Remedy("leave out {}", "group"),
                )
            folds.append(part)
        return folds

    def roles_in(self, fold: Part) -> np.ndarray:
        """A fold's held-out rows are the test rows, and a third of the others validate."""
        roles = np.full(len(self.y), UNUSED, np.int8)
        roles[fold.held_out] = TEST
        others = np.zeros(len(self.y), bool)
        others[fold.train] = True
        inner = replace(self, usable=others).last_third()
        roles[inner.train] = TRAIN
        roles[inner.held_out] = VALIDATION
        return roles

    def roles(
        self, validation: float, test: float, stratify: bool = True, place: float = 1.0
    ) -> np.ndarray:
        """Each row's role in one split. `place` is that of a window in time."""
        rows = self._rows
        rng = self._rng()
        roles = np.full(len(self.y), UNUSED, np.int8)
        if self.units.by:
            roles[rows] = self._tied_roles(validation, test, place, rng)
            return roles
        strata = [rows[~self.y[rows]], rows[self.y[rows]]] if stratify else [rows]
        for stratum in strata:
            roles[rng.permutation(stratum)] = in_turn(len(stratum), validation, test)
        return roles

    def _tied_roles(
        self, validation: float, test: float, place: float, rng: np.random.RandomState
    ) -> np.ndarray:
        y = self.y[self._rows]
        group, time = self.units.of(self._rows)
        needed = [TRAIN, VALIDATION, TEST] if validation else [TRAIN, TEST]
        for _ in range(1 if group is None else TRIES):
            if time is not None:
                roles = by_time(time, validation, test, place)
                if group is not None:
                    roles = on_one_side(roles, group, rng)
            elif group is not None:
                roles = by_group(group, validation, test, rng)
            if all(smaller_class(y[roles == role]) >= LEAST_ROWS for role in needed):
                return roles
        advice = "more groups that have each class" if time is None else "both classes at all times"
        raise InputError(
            f"Split by {self.units.by}, a part lacks a class: each needs {LEAST_ROWS} positive "
            f"rows and {LEAST_ROWS} negative. That takes {advice}."
        )

    def _parts_a_group(self, part: Part) -> bool:
        group = self.units.group
        return group is not None and bool(np.isin(group[part.held_out], group[part.train]).any())

    def _inner_folds(self, rows: Selection, count: int) -> list[Part]:
        return Splitter(self.y[rows], self.units.of(rows), self.random).folds(count)

    @property
    def _rows(self) -> np.ndarray:
        return np.arange(len(self.y)) if self.usable is None else np.flatnonzero(self.usable)

    def _rng(self) -> np.random.RandomState:
        if isinstance(self.random, np.random.RandomState):
            return self.random
        return np.random.RandomState(self.random)


def part_sizes(count: int, validation: float, test: float) -> tuple[int, int, int]:
    """How many of so many rows or groups train, validate and test."""
    validating = int(count * validation + 0.5)
    testing = int(count * test + 0.5)
    return count - validating - testing, validating, testing


def in_turn(count: int, validation: float, test: float) -> np.ndarray:
    """So many roles: first all the training ones, then validation, then test."""
    return np.repeat([TRAIN, VALIDATION, TEST], part_sizes(count, validation, test))


def by_group(
    group: np.ndarray, validation: float, test: float, rng: np.random.RandomState
) -> np.ndarray:
    """Whole groups at random. Stratifying would hide from the intervals how much they differ."""
    groups, group_of_row = np.unique(group, return_inverse=True)
    role_of_group = rng.permutation(in_turn(len(groups), validation, test))
    return np.asarray(role_of_group[group_of_row])


def by_time(time: np.ndarray, validation: float, test: float, place: float) -> np.ndarray:
    """A window of training, validation and test rows, in that order. A time is never parted.

    `place` says where the window lies, from 0 for the earliest to 1 for the latest.
    """
    opens = place * (1 - WINDOW)
    shares = opens + WINDOW * np.array([0, 1 - validation - test, 1 - test, 1])
    rank, cuts = _cut_at(time, shares)
    if rank.max() + 1 < LEAST_TIMES:
        raise InputError(
            "it has fewer than three different values, so it cannot be split by.", option="time"
        )
    # Each part needs a time of its own. It takes one from those before it or, failing that, after.
    for k in reversed(range(len(cuts) - 1)):
        cuts[k] = min(cuts[k], cuts[k + 1] - 1)
    cuts = np.maximum(cuts, np.arange(len(cuts)))
    between_cuts = np.array([UNUSED, TRAIN, VALIDATION, TEST, UNUSED])
    return between_cuts[cuts.searchsorted(rank, "right")]


def folds_by_time(time: np.ndarray, count: int) -> list[np.ndarray]:
    """The later rows are held out piece by piece, and each piece trains on all before it."""
    rank, cuts = _cut_at(time, np.linspace(EARLY, 1, count + 1))
    cuts[:-1] = cuts[:-1].clip(1, rank.max())  # so that no fold is empty on either side
    return [
        np.select([rank < start, rank < stop], [TRAIN, TEST], UNUSED)
        for start, stop in pairwise(np.unique(cuts))
    ]


def folds_by_unit(
    y: np.ndarray, unit: np.ndarray, count: int, rng: np.random.RandomState
) -> list[np.ndarray]:
    """Deal out rows or groups in turn: the all-negative ones, then the mixed, then the rest."""
    has_positives = np.bincount(unit, y) > 0
    has_negatives = np.bincount(unit, ~y) > 0
    kinds = (~has_positives, has_positives & has_negatives, ~has_negatives)
    dealt = np.concatenate([rng.permutation(np.flatnonzero(kind)) for kind in kinds])
    fold_of_unit = dealt.argsort() % count
    fold = fold_of_unit[unit]
    return [np.where(fold == k, TEST, TRAIN) for k in range(fold.max() + 1)]


def on_one_side(roles: np.ndarray, group: np.ndarray, rng: np.random.RandomState) -> np.ndarray:
    """A group that spans several parts keeps its rows in one: that of a row drawn from it."""
    shuffled = rng.permutation(np.flatnonzero(roles != UNUSED))
    groups, first = np.unique(group[shuffled], return_index=True)
    role_of_group = np.full(group.max() + 1, UNUSED)
    role_of_group[groups] = roles[shuffled[first]]
    return np.where(roles == role_of_group[group], roles, UNUSED)


def _cut_at(time: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's rank in time, and the ranks that have the nearest to these shares before them."""
    rank, middles = ranks_in(time)
    return rank, np.searchsorted(middles, shares * len(time))


def ranks_in(time: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's rank in time and, for each rank, how many rows come before its middle."""
    _, rank, counts = np.unique(time, return_inverse=True, return_counts=True)
    return rank, counts.cumsum() - counts / 2
