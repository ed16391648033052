"""The roles that a split gives to rows, and dealing them out at random, by group or by time."""

from itertools import pairwise

import numpy as np

from calboost.core.errors import InputError

UNUSED, TRAIN, VALIDATION, TEST = range(4)
ONLY_TRAINS = -1  # in place of a row's fold
WINDOW = 0.5  # the share of the rows that one split by time takes
EARLY = 0.5  # the share of the rows that folds by time never hold out
LEAST_TIMES = 3  # one each to train, validate and test on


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
    _, rank, counts = np.unique(time, return_inverse=True, return_counts=True)
    middles = counts.cumsum() - counts / 2
    return rank, np.searchsorted(middles, shares * len(time))
