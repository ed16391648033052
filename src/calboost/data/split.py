"""Undersampling and splitting. A split gives each row a role, so parts cannot overlap.

Randomness comes from RandomState, whose streams NumPy keeps the same in every release.
"""

import numpy as np

from calboost.digest import derive_seed
from calboost.errors import InputError

UNUSED, TRAIN, VALIDATION, TEST = range(4)
LEAST = 2  # rows of each class that each part needs

Fold = tuple[np.ndarray, np.ndarray]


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
) -> np.ndarray:
    """Give the chosen rows their roles; the rest are UNUSED."""
    roles = np.full(len(y), UNUSED, np.int8)
    for group in (rows[~y[rows]], rows[y[rows]]) if stratify else (rows,):
        sizes = part_sizes(len(group), validation, test)
        roles[rng.permutation(group)] = np.repeat([TRAIN, VALIDATION, TEST], sizes)
    return roles


def draw_splits(
    y: np.ndarray,
    name: str,
    *,
    seed: int,
    repeats: int,
    validation: float,
    test: float,
    balance: str = "undersample",
    stratify: bool = True,
    one_undersample: bool = False,
) -> np.ndarray:
    """Each row's role in each repeat. A repeat depends on the seed, the name and its number."""
    check_enough(y, validation, test)
    splits = []
    for repeat in range(repeats):
        rows = np.arange(len(y))
        if balance == "undersample":
            rows = undersample(y, stream(seed, name, 0 if one_undersample else repeat, "balance"))
        rng = stream(seed, name, repeat, "split")
        splits.append(assign(y, rows, validation, test, stratify, rng))
    return np.array(splits)


def folds(y: np.ndarray, count: int, rng: np.random.RandomState) -> list[Fold]:
    """Stratified folds, for cross-fitting: the rows to train on, and those held out."""
    if (fewest := min(y.sum(), (~y).sum())) < count:
        raise InputError(
            f"Too few rows to calibrate: {count} folds need {count} rows of each class, and one "
            f"class has {fewest}. Lower `cv`."
        )
    order = np.concatenate([rng.permutation(np.flatnonzero(y == label)) for label in (False, True)])
    fold = np.empty(len(y), int)
    fold[order] = np.arange(len(y)) % count
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(count)]
