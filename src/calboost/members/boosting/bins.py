"""The one binner: rows as one byte a cell. Trees and stumps differ only in where the edges lie."""

from dataclasses import dataclass

import numpy as np

from calboost.core.member import Rows
from calboost.members.boosting.jit import inner, kernel
from calboost.members.encoding import copies
from calboost.support.parallel import run_in_threads

SLOTS = 256  # for a column's edges, of which the last is always unused
MOST_BINS = SLOTS - 1  # of a tree's column, besides bin 0, which is for the gaps
ROWS_PER_BIN = 8  # at least, where a tree's values must share bins
LANES = 8  # a row is padded to a multiple of this, which is how many features are tallied at once
THREAD_ROWS = 8192  # that a thread takes at a time, between which Ctrl-C is heard
CACHED_ROWS = 64  # that stay in the CPU's cache while all their columns are searched
SEARCH_STEPS = 8  # of a binary search among SLOTS


@dataclass(frozen=True)
class Bins:
    """A cell's bin is the number of its column's edges that lie below it."""

    edges: np.ndarray  # by column, padded with infinities
    is_set: np.ndarray  # whether a column holds categories; one with no bin of its own is a gap

    @property
    def counts(self) -> np.ndarray:
        return np.asarray(1 + (self.edges < np.inf).sum(axis=1))

    def __call__(self, X: np.ndarray, threads: int = 1) -> np.ndarray:
        """The bins by row and column, with each row padded."""
        padding = -X.shape[1] % LANES
        codes = np.zeros((len(X), X.shape[1] + padding), np.uint8)
        self.write(X, codes, threads)
        return codes

    def write(self, X: np.ndarray, codes: np.ndarray, threads: int) -> None:
        """Put the bin of X[i, j] in codes[i, j]."""

        def write_block(start: int) -> None:
            block = slice(start, start + THREAD_ROWS)
            _search(np.array(X[block], float, order="C"), self.edges, self.is_set, codes[block])

        run_in_threads(write_block, range(0, len(X), THREAD_ROWS), threads)


def even_bins(rows: Rows, max_bins: int | None) -> Bins:
    """For trees: bins that share the rows evenly, or a bin for each of the commonest categories."""
    columns = rows.X.shape[1]
    ordered = np.array(copies(rows.X, rows.weight).T, float, order="C")
    ordered.sort()
    edges = np.full((columns, SLOTS), np.inf)
    _place_evenly(ordered, min(max_bins or MOST_BINS, MOST_BINS), edges)

    is_set = np.array(rows.levels or [0] * columns) > 0
    for j in np.flatnonzero(is_set):
        codes, counts = np.unique(ordered[j][ordered[j] >= 0], return_counts=True)
        commonest = np.sort(codes[np.argsort(-counts, kind="stable")[:MOST_BINS]])
        edges[j] = np.inf
        edges[j, : len(commonest)] = commonest - 0.5
    return Bins(edges, is_set)


def nearest_bins(centres: np.ndarray, counts: np.ndarray) -> Bins:
    """For stumps: a cell's bin is the nearest of the first `counts[j]` centres of its column."""
    edges = np.full((len(centres), SLOTS), np.inf)
    _place_between(centres, counts, edges)
    return Bins(edges, is_set=np.zeros(len(centres), bool))


@inner
def midpoint(low: float, high: float) -> float:
    """A threshold t with low <= t < high."""
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low


@kernel
def _place_between(centres: np.ndarray, counts: np.ndarray, edges: np.ndarray) -> None:
    for j in range(len(centres)):
        for k in range(counts[j] - 1):
            edges[j, k] = midpoint(centres[j, k], centres[j, k + 1])


@kernel
def _place_evenly(ordered: np.ndarray, most: int, edges: np.ndarray) -> None:
    """Each value gets a bin if there are enough. Otherwise the bins share the rows evenly."""
    for j in range(len(ordered)):
        x = ordered[j]
        filled = 0
        distinct = 0
        while filled < len(x) and not np.isnan(x[filled]):  # gaps come last
            if filled == 0 or x[filled] > x[filled - 1]:
                distinct += 1
            filled += 1
        bins = most
        if distinct > most:
            bins = min(most, max(filled // ROWS_PER_BIN, 2))

        edges[j, 0] = -np.inf  # which sets the gaps apart
        made = 1
        start = 0  # of the bin in hand
        for i in range(1, filled):
            if x[i] == x[i - 1]:
                continue
            distinct -= 1
            room = bins - made
            has_its_share = (i - start) * (room + 1) >= filled - start
            if room > 0 and (distinct <= room or has_its_share):
                edges[j, made] = midpoint(x[i - 1], x[i])
                made += 1
                start = i


@kernel
def _search(X: np.ndarray, edges: np.ndarray, is_set: np.ndarray, codes: np.ndarray) -> None:
    """Binary searches side by side, with no branches to mispredict."""
    x = np.empty(CACHED_ROWS)
    k = np.empty(CACHED_ROWS, np.uint64)
    for first in range(0, len(X), CACHED_ROWS):
        block = X[first : first + CACHED_ROWS]
        out = codes[first : first + CACHED_ROWS]
        for j in range(len(edges)):
            edge = edges[j]
            for i in range(len(block)):
                x[i] = block[i, j]
                k[i] = 0
            for step in range(SEARCH_STEPS):
                half = np.uint64(SLOTS // 2 >> step)
                for i in range(len(block)):
                    k[i] += half * np.uint64(x[i] > edge[k[i] + half - np.uint64(1)])
            for i in range(len(block)):
                has_no_bin = is_set[j] and x[i] != edge[np.int64(k[i]) - 1] + 0.5
                out[i, j] = 0 if has_no_bin else k[i]
