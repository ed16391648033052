"""The one splitter: stratified, by group or by time. A split gives each row one role.

Randomness comes from RandomState, whose streams NumPy keeps the same in every release.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from calboost.digest import derive_seed
from calboost.errors import InputError

UNUSED, TRAIN, VALIDATION, TEST = range(4)
LEAST = 2  # rows of each class that each part needs
TRIES = 100  # draws of groups, in search of one that gives each part both classes
WINDOW = 0.5  # the share of the rows that one split by time takes

Fold = tuple[np.ndarray, np.ndarray]


class Units(NamedTuple):
    """What a split must respect: each row's group, and its place in time, as whole numbers."""

    group: np.ndarray | None = None
    time: np.ndarray | None = None

    def of(self, rows: np.ndarray | slice) -> "Units":
        return Units(*(None if values is None else values[rows] for values in self))

    @property
    def by(self) -> str:
        """Empty if rows are independent."""
        return " and ".join(name for name, v in self._asdict().items() if v is not None)


INDEPENDENT = Units()


def stream(*names: object) -> np.random.RandomState:
    return np.random.RandomState(derive_seed(*names))


def undersample(y: np.ndarray, rng: np.random.RandomState) -> np.ndarray:
    """The rows of the smaller class, and as many drawn uniformly from the larger."""
    classes = [np.flatnonzero(y == label) for label in (False, True)]
    size = min(map(len, classes))
    return np.sort(np.concatenate([rng.permutation(rows)[:size] for rows in classes]))


def part_sizes(n: int, validation: float, test: float) -> tuple[int, int, int]:
    """How many of n rows train, validate and test."""
    held = int(n * validation + 0.5), int(n * test + 0.5)
    return n - sum(held), *held


def check_enough(y: np.ndarray, validation: float, test: float) -> None:
    """Refuse labels that would leave a part nearly without one class."""
    for name, n in (("positive", int(y.sum())), ("negative", int((~y).sum()))):
        if min(part_sizes(n, validation, test)) < LEAST:
            raise InputError(
                f"Too few rows to split: {n} are {name}, and training, validation and test each "
                f"need {LEAST} of each class. Add rows, or change `split`."
            )


def assign(
    y: np.ndarray,
    rows: np.ndarray,
    validation: float,
    test: float,
    stratify: bool,
    rng: np.random.RandomState,
    units: Units = INDEPENDENT,
    place: float = 1.0,
) -> np.ndarray:
    """Give the chosen rows their roles; the rest are UNUSED.

    `place` says where a window in time lies, from 0 for the earliest to 1 for the latest.
    """
    roles = np.full(len(y), UNUSED, np.int8)
    if not units.by:
        for part in (rows[~y[rows]], rows[y[rows]]) if stratify else (rows,):
            roles[rng.permutation(part)] = _in_turn(len(part), validation, test)
        return roles
    group, time = units.of(rows)
    parts = [TRAIN, VALIDATION, TEST] if validation else [TRAIN, TEST]
    for _ in range(1 if group is None else TRIES):
        if time is not None:
            roles[rows] = _one_side(_window(time, validation, test, place), group, rng)
        elif group is not None:
            # Not stratified, which would hide from the intervals how much the groups differ.
            groups, index = np.unique(group, return_inverse=True)
            roles[rows] = rng.permutation(_in_turn(len(groups), validation, test))[index]
        if np.bincount(2 * roles + y, minlength=8).reshape(4, 2)[parts].min() >= LEAST:
            return roles
    advice = "more groups that have each class" if time is None else "both classes at all times"
    raise InputError(
        f"Split by `{'` and `'.join(units.by.split(' and '))}`, a part lacks a class: each needs "
        f"{LEAST} positive rows and {LEAST} negative. That takes {advice}."
    )


def _in_turn(n: int, validation: float, test: float) -> np.ndarray:
    return np.repeat([TRAIN, VALIDATION, TEST], part_sizes(n, validation, test))


def _cuts(time: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's rank in time, and the ranks that have the nearest to these shares before them."""
    _, rank, counts = np.unique(time, return_inverse=True, return_counts=True)
    return rank, np.searchsorted(counts.cumsum() - counts / 2, shares * len(time))


def _window(time: np.ndarray, validation: float, test: float, place: float) -> np.ndarray:
    """Training rows, then validation rows, then test rows. Rows of one time stay together."""
    edges = np.array([0, 1 - validation - test, 1 - test, 1])
    rank, cuts = _cuts(time, place * (1 - WINDOW) + WINDOW * edges)
    if rank.max() < 2:
        raise InputError("`time` has fewer than three different values, so it cannot be split by.")
    steps = np.arange(4)  # each part gets a time of its own, at the cost of the one before
    cuts = np.maximum(np.minimum.accumulate((cuts - steps)[::-1])[::-1], 0) + steps
    return np.array([UNUSED, TRAIN, VALIDATION, TEST, UNUSED])[cuts.searchsorted(rank, "right")]


def _one_side(
    roles: np.ndarray, group: np.ndarray | None, rng: np.random.RandomState
) -> np.ndarray:
    """A group that spans several parts keeps its rows in one: that of a row drawn from it."""
    if group is None:
        return roles
    rows = rng.permutation(np.flatnonzero(roles != UNUSED))
    groups, first = np.unique(group[rows], return_index=True)
    side = np.full(group.max() + 1, UNUSED)
    side[groups] = roles[rows[first]]
    return np.where(roles == side[group], roles, UNUSED)


def draw_splits(
    y: np.ndarray,
    name: str,
    units: Units = INDEPENDENT,
    *,
    seed: int,
    repeats: int,
    validation: float,
    test: float,
    balance: str = "undersample",
    stratify: bool = True,
    one_undersample: bool = False,
) -> np.ndarray:
    """Each row's role in each repeat.

    A repeat depends on the seed, the name and its number. Windows in time roll evenly from the
    earliest to the latest, so they depend on the number of repeats too.
    """
    check_enough(y, validation, test)
    splits = []
    for repeat, place in enumerate(np.linspace(1, 0, repeats)[::-1]):
        rows = np.arange(len(y))
        if balance == "undersample":
            rows = undersample(y, stream(seed, name, 0 if one_undersample else repeat, "balance"))
        rng = stream(seed, name, repeat, "split")
        splits.append(assign(y, rows, validation, test, stratify, rng, units, place))
    return np.array(splits)


def folds(
    y: np.ndarray, count: int, rng: np.random.RandomState, units: Units = INDEPENDENT
) -> list[Fold]:
    """Folds for cross-fitting: the rows to train on, and those held out.

    By time, the later half is held out piece by piece, and each piece trains on all before it.
    With fewer groups or times than `count`, there are fewer folds.
    """
    if units.time is not None:
        rank, cuts = _cuts(units.time, np.linspace(0.5, 1, count + 1))
        cuts = np.unique([*cuts[:-1].clip(1, rank.max()), cuts[-1]])
        sides = [np.select([rank < a, rank < b], [TRAIN, TEST]) for a, b in pairwise(cuts)]
        sides = [_one_side(roles, units.group, rng) for roles in sides]
    else:
        if units.group is None and (fewest := min(y.sum(), (~y).sum())) < count:
            raise InputError(
                f"Too few rows to calibrate: {count} folds need {count} rows of each class, and "
                f"one class has {fewest}. Lower `cv`."
            )
        unit = np.arange(len(y))
        if units.group is not None:
            unit = np.unique(units.group, return_inverse=True)[1]
        # Those with no positive row are dealt out first, then the mixed, then the rest.
        kind = (np.bincount(unit, y) > 0) * 1 + (np.bincount(unit, ~y) == 0)
        order = np.concatenate([rng.permutation(np.flatnonzero(kind == k)) for k in range(3)])
        fold = (order.argsort() % count)[unit]
        sides = [np.where(fold == k, TEST, TRAIN) for k in range(fold.max() + 1)]
    return [(np.flatnonzero(roles == TRAIN), np.flatnonzero(roles == TEST)) for roles in sides]
