"""A fit's memory and threads, where the learners are trees."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, Self

import numpy as np

from calboost.core.member import Rows
from calboost.members.boosting.bins import SLOTS, Bins, even_bins
from calboost.members.boosting.fixed_point import UNIT
from calboost.members.boosting.loop import ONE_ROW, Learned, State, boost
from calboost.members.boosting.options import Options
from calboost.members.boosting.trees.forest import Forest
from calboost.members.boosting.trees.grow import Grower, Growth
from calboost.members.boosting.trees.rows import (
    BOARD_SIZE,
    CHUNK,
    MASK_WORDS,
    SHARED,
    STOP,
    Slabs,
    Tree,
    help_out,
)
from calboost.support.digests import derive_seed

# What the loop goes through before it returns to Python.
ROUNDS_AT_A_TIME = 50
CELLS_AT_A_TIME = 100_000_000
CACHE_LINE = 8  # in words of 64 bits
RANKED_FIELDS = 4  # of a category: its two classes' weights, its bin and its value


class Binned(NamedTuple):
    bins: Bins
    codes: np.ndarray  # by row and feature
    columns: np.ndarray  # the same, by feature and row

    @classmethod
    def of(cls, rows: Rows, booster: Options, threads: int) -> Self:
        count, features = rows.X.shape
        bins = even_bins(rows, booster.max_bins)
        codes = bins(rows.X, threads)
        columns = np.empty((features, count), np.uint8)
        for start in range(0, count, CHUNK):  # a block at a time stays in cache
            block = slice(start, start + CHUNK)
            columns[:, block] = codes[block, :features].T
        return cls(bins, codes, columns)


class TreeRounds:
    def __init__(
        self, booster: Options, data: Binned, state: State, seed: int, threads: int
    ) -> None:
        features, rows = data.columns.shape
        self.booster = booster
        self.bins = data.bins
        self.state = state
        self.most_nodes = 2 ** (booster.depth + 1) - 1
        self.slabs = max(1, min(threads, rows // (2 * SHARED)))
        self.stride = min(ROUNDS_AT_A_TIME, max(1, CELLS_AT_A_TIME // (rows * features)))
        self.nodes = [_room_for_nodes(0)]  # of the trees so far, in batches
        self.sizes: list[int] = []  # of those trees
        mean_row = state.mass[ONE_ROW] / UNIT  # in every round, as the weights always sum to 1
        growth = Growth(
            depth=booster.depth,
            randomised=booster.randomised,
            features=max(1, round(booster.feature_share * features)),
            level_cost=booster.category_penalty * mean_row,
            seed=derive_seed(seed, booster.depth, booster.randomised),
        )
        self.grower = Grower(
            growth=growth,
            rows=self._cut_into_slabs(data),
            is_set=data.bins.is_set,
            tree=_room_for_nodes(self.most_nodes),
            grown=_room_for_nodes(self.stride, self.most_nodes),
            sizes=np.zeros(self.stride, np.int64),
            stack=np.empty((booster.depth, 2), np.int64),
            bins=data.bins.counts,
            ranked=np.empty((RANKED_FIELDS, SLOTS + 1), np.int64),
        )

    def _cut_into_slabs(self, data: Binned) -> Slabs:
        rows, padded_features = data.codes.shape
        words = data.codes.view("<u8")
        ends = rows * np.arange(self.slabs + 1) // self.slabs
        spans = np.zeros((self.most_nodes, self.slabs, 2), np.int64)
        spans[0] = np.column_stack([ends[:-1], ends[1:]])
        # An odd number of cache lines to a feature, lest their tables compete for the same ones.
        lines = math.ceil(data.bins.counts.max() / CACHE_LINE) | 1
        slots = self.booster.depth + self.slabs - 1
        return Slabs(
            words=words,
            columns=data.columns,
            yD=self.state.yD,
            order=np.empty(rows, np.uint32),
            spare=np.empty(rows, np.uint32),
            spans=spans,
            tallies=np.zeros((slots, 2, padded_features, lines * CACHE_LINE), np.int64),
            counts=data.bins.counts,
            factors=np.empty((self.most_nodes, 2)),
            chunks=np.empty((self.slabs, words.shape[1] + 1, CHUNK + CACHE_LINE), np.uint64),
            board=np.zeros(BOARD_SIZE, np.int64),
        )

    def run(self, start: int, stop: int, pool: ThreadPoolExecutor) -> int:
        """Run those rounds, or fewer, and return how many."""
        grower = self.grower
        update = self.booster.update
        grower.rows.board[STOP] = 0
        try:
            helpers = [
                pool.submit(help_out, grower.rows, grower.tree) for _ in range(1, self.slabs)
            ]
            ran = boost(self.state, update, self.booster.shrinkage, start, stop, None, None, grower)
        finally:
            grower.rows.board[STOP] = 1
        for helper in helpers:
            helper.result()

        sizes = grower.sizes[:ran]
        used = np.arange(self.most_nodes) < sizes[:, None]
        self.nodes.append(Tree(*(array[:ran][used] for array in grower.grown)))
        self.sizes += sizes.tolist()
        return ran

    def ensemble(self, learned: Learned, base_rate: float, odds: bool) -> Forest:
        nodes = Tree(*(np.concatenate(batches) for batches in zip(*self.nodes)))
        self.nodes = [nodes]
        return Forest(
            *learned,
            base_rate,
            odds=odds,
            bins=self.bins,
            nodes=nodes,
            starts=np.cumsum([0, *self.sizes]),
            depth=self.booster.depth,
        )


def _room_for_nodes(*shape: int) -> Tree:
    return Tree(
        feature=np.zeros(shape, np.uint32),
        right=np.zeros((*shape, MASK_WORDS), np.uint64),
        child=np.zeros(shape, np.uint32),
        value=np.zeros(shape),
    )
