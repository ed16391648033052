"""Totals over the rows that come first by some score, whatever order tied rows stand in."""

import math

import numpy as np
from numpy.typing import ArrayLike

DIGITS = 12  # to which two scores must agree, to tie


def total_of_first(
    score: np.ndarray, values: np.ndarray, counts: ArrayLike, weight: np.ndarray | None = None
) -> np.ndarray:
    """The sum of `values` over so many rows, from the lowest score up.

    Where a count ends among tied rows, each of them takes an equal part. A weight counts as that
    many copies of its row.
    """
    weight = np.ones(len(score)) if weight is None else weight
    _, level = np.unique(score.round(DIGITS), return_inverse=True)
    rows_so_far = np.append(0, np.bincount(level, weight).cumsum())
    total_so_far = np.append(0, np.bincount(level, weight * values).cumsum())
    return np.asarray(np.interp(np.asarray(counts, float), rows_so_far, total_so_far))


def within(
    limit: float, acts: np.ndarray, promise: np.ndarray, weight: np.ndarray | None = None
) -> np.ndarray:
    """Each row's part in being acted on, if only so many of `acts` can be: the most promising."""
    if limit == math.inf:
        return acts.astype(float)
    order = np.where(acts, -promise, np.inf)
    _, level = np.unique(order.round(DIGITS), return_inverse=True)
    rows = np.bincount(level, weight)
    before = rows.cumsum() - rows
    return np.asarray(acts * np.clip((limit - before) / rows, 0, 1)[level])
