"""Training rows as ranks among each feature's distinct values, which is all a learner needs."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from calboost.boosting.encoding import copies
from calboost.boosting.jit import inner, kernel
from calboost.boosting.options import MAX_BINS

BLOCK_CELLS = 100_000  # sorted at a time: few calls on small data, little memory on large
BLOCK_ROWS = 65_536  # rounded at a time, between which Ctrl-C is heard


class Features(NamedTuple):
    """Row i has `values[j, codes[j, i]]` in feature j, whose first `counts[j]` values ascend."""

    codes: np.ndarray
    values: np.ndarray
    counts: np.ndarray


def encode(
    X: np.ndarray, max_bins: int | None = None, threads: int = 1, weight: np.ndarray | None = None
) -> Features:
    """Encode exactly or, with `max_bins`, round each feature to the nearest of its quantiles."""
    if max_bins is None:
        return _exact(X, threads)
    return _binned(X, copies(X, np.ones(len(X)) if weight is None else weight), max_bins, threads)


@inner
def midpoint(low: float, high: float) -> float:
    """A threshold t with low <= t < high."""
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low


def _exact(X: np.ndarray, threads: int) -> Features:
    n, d = X.shape
    out = Features(np.empty((d, n), np.uint32), np.empty((d, n), X.dtype), np.empty(d, np.int64))
    width = max(1, BLOCK_CELLS // n)

    def work(start: int) -> None:
        block = slice(start, start + width)
        columns = np.array(X[:, block].T, order="C")
        _rank(columns, columns.argsort(), out.codes[block], out.values[block], out.counts[block])

    _spread(work, range(0, d, width), threads)
    return out


def _binned(X: np.ndarray, sample: np.ndarray, max_bins: int, threads: int) -> Features:
    n, d = X.shape
    out = Features(np.empty((d, n), np.uint8), np.zeros((d, MAX_BINS)), np.empty(d, np.int64))

    def place(j: int) -> None:
        column = np.sort(sample[:, j])
        levels = np.unique(column)
        if len(levels) > max_bins:
            levels = np.unique(column[np.linspace(0, len(column) - 1, max_bins).astype(int)])
        out.values[j, : len(levels)], out.counts[j] = levels, len(levels)

    _spread(place, range(d), threads)
    size = min(-(-n // threads), BLOCK_ROWS)
    _spread(lambda i: _round(X, i, min(i + size, n), *out), range(0, n, size), threads)
    return out


def _spread(work: Callable[[int], None], items: range, threads: int) -> None:
    with ThreadPoolExecutor(threads) as pool:
        list((pool.map if threads > 1 else map)(work, items))


@kernel
def _rank(
    columns: np.ndarray,
    order: np.ndarray,
    codes: np.ndarray,
    values: np.ndarray,
    counts: np.ndarray,
) -> None:
    for j in range(len(columns)):
        k, last = -1, -np.inf
        for i in order[j]:
            k += columns[j, i] > last
            last = values[j, k] = columns[j, i]
            codes[j, i] = k
        counts[j] = k + 1


@kernel
def _round(
    X: np.ndarray, start: int, stop: int, codes: np.ndarray, values: np.ndarray, counts: np.ndarray
) -> None:
    edges = np.full(values.shape, np.inf)
    for j in range(len(values)):
        for k in range(counts[j] - 1):
            edges[j, k] = midpoint(values[j, k], values[j, k + 1])
    for block in range(start, stop, 64):  # a block of rows stays in cache for all its features
        for j in range(len(values)):
            for i in range(block, min(block + 64, stop)):
                k = 0
                for level in range(8):  # a binary search with no branches to mispredict
                    half = 128 >> level
                    k += half * (X[i, j] > edges[j, np.uint64(k + half - 1)])
                codes[j, i] = k
