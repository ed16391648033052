"""Which columns a model leans on: how much worse it predicts test rows once each is shuffled."""

import math
from collections.abc import Sequence

import numpy as np

from calboost.core.member import Beside
from calboost.core.model import Model
from calboost.data.arrays import Arrays
from calboost.support.parallel import Item

CELLS = 3_000_000  # the test rows used, times the square of the columns
FEWEST_ROWS = 100
MOST_ROWS = 5000
WIDE = 200  # columns, above which only a shortlist is measured
SHORTLIST = 100
REPEATS = 3
LONG_TABLE = 50_000  # rows, from which one repeat is enough


def last_of(repeats: Sequence[Item], rows: int) -> Sequence[Item]:
    """Those to measure in, on a table of so many rows."""
    return repeats[-REPEATS:] if rows < LONG_TABLE else repeats[-1:]


def rises(model: Model, test: Arrays, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """By column, the rise in the Brier score on some of these rows, and its standard error.

    Both are NaN for a column of a wide table that hardly moves the probabilities.
    """
    columns = test.X.shape[1]
    count = np.clip(CELLS // columns**2, FEWEST_ROWS, MOST_ROWS)
    test = test.of(np.random.RandomState(seed).permutation(len(test.y))[:count])
    p = model.probability(test.X, test.beside)
    measured = np.arange(columns)
    if columns > WIDE:
        measured = _most_felt(model, test, p)

    shuffled = _with_shuffled(model, test, list(measured[:, np.newaxis]))
    by_row = (shuffled - test.y) ** 2 - (p - test.y) ** 2
    rise, error = np.full((2, columns), np.nan)
    rise[measured] = by_row.mean(axis=1)
    error[measured] = _standard_errors(by_row, test.units.group)
    return rise, error


def _most_felt(model: Model, test: Arrays, p: np.ndarray) -> np.ndarray:
    """The columns that may move the probabilities most. No label plays a part.

    They are laid out in a square, and each line across and down is shuffled as one. A column can
    matter only if both of its lines do.
    """
    columns = test.X.shape[1]
    felt = np.full(columns, np.inf)
    for line in np.divmod(np.arange(columns), math.isqrt(columns)):
        lines = [np.flatnonzero(line == k) for k in range(line.max() + 1)]
        moves = ((_with_shuffled(model, test, lines) - p) ** 2).mean(axis=1)
        felt = np.minimum(felt, moves[line])
    return np.argsort(-felt, kind="stable")[:SHORTLIST]


def _with_shuffled(model: Model, test: Arrays, sets: list[np.ndarray]) -> np.ndarray:
    """The probabilities, by set of columns and by row. The rows are in random order already."""
    X = test.X
    at_once = max(1, CELLS // X.size)
    found = []
    for first in range(0, len(sets), at_once):
        batch = sets[first : first + at_once]
        copies = np.repeat(X[np.newaxis], len(batch), axis=0)
        for copy, columns in zip(copies, batch):
            copy[:, columns] = np.roll(X[:, columns], 1, axis=0)
        texts = {}
        for j, text in test.beside.texts.items():
            codes = [np.roll(text.codes, int(j in columns)) for columns in batch]
            texts[j] = text._replace(codes=np.concatenate(codes))
        found.append(model.probability(copies.reshape(-1, X.shape[1]), Beside(texts=texts)))
    return np.concatenate(found).reshape(len(sets), -1)


def _standard_errors(by_row: np.ndarray, group: np.ndarray | None) -> np.ndarray:
    """Of each line's mean. The rows of a group count as one case."""
    rows = by_row.shape[1]
    surprises = by_row - by_row.mean(axis=1, keepdims=True)
    if group is not None:
        surprises = np.array([np.bincount(group, line) for line in surprises])
    return np.asarray(np.linalg.norm(surprises, axis=1) / rows)
