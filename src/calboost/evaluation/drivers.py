"""Which columns a model leans on: how much worse it predicts test rows once each is shuffled."""

import numpy as np

from calboost.core.model import Model

CELLS = 3_000_000  # the test rows used, times the square of the columns
FEWEST_ROWS = 100
MOST_ROWS = 5000
REPEATS = 3
LONG_TABLE = 50_000  # rows, from which one repeat is enough


def repeats_to_measure(rows: int) -> int:
    """How many of the last repeats to measure the drivers in."""
    return REPEATS if rows < LONG_TABLE else 1


def rises(model: Model, X: np.ndarray, y: np.ndarray, seed: int) -> np.ndarray:
    """By column, the rise in the Brier score on some of these rows."""
    columns = X.shape[1]
    count = np.clip(CELLS // columns**2, FEWEST_ROWS, MOST_ROWS)
    rows = np.random.RandomState(seed).permutation(len(y))[:count]
    X = X[rows]
    y = y[rows]

    def brier(copies: np.ndarray) -> np.ndarray:
        p = model.probability(copies.reshape(-1, columns)).reshape(len(copies), -1)
        return np.asarray(np.mean((p - y) ** 2, axis=1))

    at_once = max(1, CELLS // X.size)
    shuffled = []
    for first in range(0, columns, at_once):
        chosen = range(first, min(first + at_once, columns))
        copies = np.repeat(X[np.newaxis], len(chosen), axis=0)
        for copy, j in zip(copies, chosen):
            copy[:, j] = np.roll(X[:, j], 1)  # the rows are in random order already
        shuffled.append(brier(copies))
    return np.asarray(np.concatenate(shuffled) - brier(X[np.newaxis]))
