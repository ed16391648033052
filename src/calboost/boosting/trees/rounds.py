"""A fit's memory and threads, where the learners are trees."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from calboost.boosting.options import Booster
from calboost.boosting.trees.bins import MOST, Bins
from calboost.boosting.trees.forest import Forest
from calboost.boosting.trees.grow import Grower, Growth
from calboost.boosting.trees.rows import CHUNK, SHARED, STOP, Rows, Tree, help_out
from calboost.digest import derive_seed

ROUNDS_AT_A_TIME = 50


class Binned(NamedTuple):
    bins: Bins
    codes: np.ndarray
    columns: np.ndarray


def binned(X: np.ndarray, bins: Bins, threads: int) -> Binned:
    codes = bins(X, threads)
    columns = np.empty(X.shape[::-1], np.uint8)
    for start in range(0, len(X), CHUNK):  # a block at a time stays in cache
        columns[:, start : start + CHUNK] = codes[start : start + CHUNK, : X.shape[1]].T
    return Binned(bins, codes, columns)


def _tree(*shape: int) -> Tree:
    kinds = (shape, np.uint32), ((*shape, 4), np.uint64), (shape, np.uint32), (shape, float)
    return Tree(*(np.zeros(*kind) for kind in kinds))


class TreeRounds:
    def __init__(
        self, booster: Booster, data: Binned, yD: np.ndarray, seed: int, threads: int
    ) -> None:
        (d, n), counts, nodes = data.columns.shape, data.bins.counts, 2 ** (booster.depth + 1) - 1
        self.bins, self.grown, self.nodes = data.bins, [_tree(0)], nodes
        self.sizes: list[int] = []
        self.slabs = slabs = max(1, min(threads, n // (2 * SHARED)))
        self.stride = min(ROUNDS_AT_A_TIME, max(1, 100_000_000 // (n * d)))
        spans = np.zeros((nodes, slabs, 2), np.int64)
        spans[0] = n * (np.arange(slabs)[:, None] + [0, 1]) // slabs
        # An odd number of cache lines to a feature, lest their tables compete for the same ones.
        width = 8 * (-(-counts.max() // 8) | 1)
        tallies = np.zeros((booster.depth + slabs - 1, 2, data.codes.shape[1], width), np.int64)
        words = data.codes.view("<u8")
        order, spare = np.empty((2, n), np.uint32)
        scratch = (
            np.empty((nodes, 2)),
            np.empty((slabs, words.shape[1] + 1, CHUNK + 8), np.uint64),
            np.zeros(6, np.int64),
        )
        rows = Rows(words, data.columns, yD, order, spare, spans, tallies, counts.copy(), *scratch)
        features = max(1, round(booster.feature_share * d))
        seed = derive_seed(seed, booster.depth, booster.randomised)
        growth = Growth(booster.depth, booster.randomised, features, seed)
        trees = _tree(nodes), _tree(self.stride, nodes), np.zeros(self.stride, np.int64)
        stack, ranked = np.empty((booster.depth, 2), np.int64), np.empty((4, MOST + 2), np.int64)
        self.grower = Grower(growth, rows, data.bins.is_set, *trees, stack, counts, ranked)

    def run(self, boost: Callable[..., int], pool: ThreadPoolExecutor, mass: np.ndarray) -> None:
        rows = self.grower.rows
        rows.board[STOP] = 0
        try:
            helpers = [pool.submit(help_out, rows, self.grower.tree) for _ in range(self.slabs - 1)]
            sizes = self.grower.sizes[: boost(None, None, self.grower)]
        finally:
            rows.board[STOP] = 1
        for helper in helpers:
            helper.result()
        used = np.arange(self.nodes) < sizes[:, None]
        self.grown.append(Tree(*(array[: len(sizes)][used] for array in self.grower.grown)))
        self.sizes += sizes.tolist()

    def ensemble(self, *learned: Any, **options: Any) -> Forest:
        self.grown = [Tree(*map(np.concatenate, zip(*self.grown)))]
        starts, depth = np.cumsum([0, *self.sizes]), self.grower.growth.depth
        return Forest(
            *learned, **options, bins=self.bins, nodes=self.grown[0], starts=starts, depth=depth
        )
