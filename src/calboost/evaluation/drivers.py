"""Which columns a model leans on: how much worse it predicts test rows once each is shuffled."""

import numpy as np

from calboost.core.model import Model
from calboost.data.arrays import Arrays

CELLS = 3_000_000  # the test rows used, times the square of the columns
FEWEST_ROWS = 100
MOST_ROWS = 5000
REPEATS = 3
LONG_TABLE = 50_000  # rows, from which one repeat is enough


def repeats_to_measure(rows: int) -> int:
    """How many of the last repeats to measure the drivers in."""
    return REPEATS if rows < LONG_TABLE else 1


def rises(model: Model, test: Arrays, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """By column, the rise in the Brier score on some of these rows, and its standard error."""
    columns = test.X.shape[1]
    count = np.clip(CELLS // columns**2, FEWEST_ROWS, MOST_ROWS)
    test = test.of(np.random.RandomState(seed).permutation(len(test.y))[:count])
    X = test.X

    def squared_errors(copies: np.ndarray) -> np.ndarray:
        p = model.probability(copies.reshape(-1, columns)).reshape(len(copies), -1)
        return np.asarray((p - test.y) ** 2)

    at_once = max(1, CELLS // X.size)
    shuffled = []
    for first in range(0, columns, at_once):
        chosen = range(first, min(first + at_once, columns))
        copies = np.repeat(X[np.newaxis], len(chosen), axis=0)
        for copy, j in zip(copies, chosen):
            copy[:, j] = np.roll(X[:, j], 1)  # the rows are in random order already
        shuffled.append(squared_errors(copies))
    by_row = np.concatenate(shuffled) - squared_errors(X[np.newaxis])
    return by_row.mean(axis=1), _standard_errors(by_row, test.units.group)


def _standard_errors(by_row: np.ndarray, group: np.ndarray | None) -> np.ndarray:
    """Of each line's mean. The rows of a group count as one case."""
    rows = by_row.shape[1]
    surprises = by_row - by_row.mean(axis=1, keepdims=True)
    if group is not None:
        surprises = np.array([np.bincount(group, line) for line in surprises])
    return np.asarray(np.linalg.norm(surprises, axis=1) / rows)
