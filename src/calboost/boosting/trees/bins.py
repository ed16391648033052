"""Rows as one byte a cell, which is all a tree needs. Bin 0 is for gaps."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from calboost.boosting.encoding import copies
from calboost.boosting.features import BLOCK_ROWS, midpoint
from calboost.boosting.jit import kernel

MOST = 255  # bins besides that of the gaps
ROWS_PER_BIN = 8  # at least, where values must share bins
LANES = 8  # a row is padded to a multiple of this, which is how many features are tallied at once


@dataclass(frozen=True)
class Bins:
    """A cell's bin is the number of its column's edges that lie below it."""

    edges: np.ndarray  # by column, padded with infinities
    is_set: np.ndarray  # whether a column holds categories; one with no bin of its own is a gap

    @property
    def counts(self) -> np.ndarray:
        return np.asarray(1 + (self.edges < np.inf).sum(axis=1))

    def __call__(self, X: np.ndarray, threads: int = 1) -> np.ndarray:
        codes = np.zeros((len(X), -(-X.shape[1] // LANES) * LANES), np.uint8)

        def work(start: int) -> None:
            rows = slice(start, start + BLOCK_ROWS // 8)
            _search(np.array(X[rows], float, order="C"), self.edges, self.is_set, codes[rows])

        with ThreadPoolExecutor(threads) as pool:
            list(
                (pool.map if threads > 1 and len(X) > BLOCK_ROWS // 8 else map)(
                    work, range(0, len(X), BLOCK_ROWS // 8)
                )
            )
        return codes


def learn_bins(
    X: np.ndarray, weight: np.ndarray, levels: tuple[int, ...], most: int | None
) -> Bins:
    sample, edges = copies(X, weight), np.full((X.shape[1], MOST + 1), np.inf)
    is_set = np.array(levels or [0] * X.shape[1]) > 0
    ordered = np.array(sample.T, float, order="C")
    ordered.sort()
    _place(ordered, min(most or MOST, MOST), edges)
    for j in np.flatnonzero(is_set):  # the commonest categories
        codes, counts = np.unique(ordered[j][ordered[j] >= 0], return_counts=True)
        kept = np.sort(codes[np.argsort(-counts, kind="stable")[:MOST]])
        edges[j] = np.inf
        edges[j, : len(kept)] = kept - 0.5
    return Bins(edges, is_set)


@kernel
def _place(ordered: np.ndarray, most: int, edges: np.ndarray) -> None:
    """Each value gets a bin if there are enough. Otherwise the bins share the rows evenly."""
    for j in range(len(ordered)):
        x = ordered[j]
        n, distinct = 0, 0
        while n < len(x) and x[n] == x[n]:
            distinct += n == 0 or x[n] > x[n - 1]
            n += 1
        bins = most if distinct <= most else min(most, max(n // ROWS_PER_BIN, 2))
        edges[j, 0], made, start = -np.inf, 1, 0
        for i in range(1, n):
            if x[i] > x[i - 1]:
                distinct -= 1
                room = bins - made
                if room > 0 and (distinct <= room or (i - start) * (room + 1) >= n - start):
                    edges[j, made], made, start = midpoint(x[i - 1], x[i]), made + 1, i


@kernel
def _search(X: np.ndarray, edges: np.ndarray, is_set: np.ndarray, codes: np.ndarray) -> None:
    x, k = np.empty(64), np.empty(64, np.uint64)
    for first in range(0, len(X), 64):  # a block of rows stays in cache for all its features
        block, out = X[first : first + 64], codes[first : first + 64]
        for j in range(len(edges)):
            below = edges[j]
            for i in range(len(block)):
                x[i], k[i] = block[i, j], 0
            for level in range(8):  # binary searches side by side, with no branches to mispredict
                half = np.uint64(128 >> level)
                for i in range(len(block)):
                    k[i] += half * np.uint64(x[i] > below[k[i] + half - np.uint64(1)])
            for i in range(len(block)):
                out[i, j] = 0 if is_set[j] and x[i] != below[np.int64(k[i]) - 1] + 0.5 else k[i]
