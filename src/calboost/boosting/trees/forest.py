"""A trained ensemble of trees, and its votes on new rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from calboost.boosting.ensemble import Ensemble
from calboost.boosting.jit import kernel
from calboost.boosting.trees.bins import Bins
from calboost.boosting.trees.rows import Tree

BLOCK = 256  # rows that go down a tree together, so that their steps overlap in the CPU
u64 = np.uint64


@dataclass(frozen=True, kw_only=True)
class Forest(Ensemble):
    """Tree t is the nodes from `starts[t]`. `leaves[t]` has the two ends of what it can add."""

    bins: Bins
    nodes: Tree
    starts: np.ndarray
    depth: int

    def first(self, rounds: int) -> Self:
        starts = self.starts[: rounds + 1]
        nodes = Tree(*(array[: starts[-1]] for array in self.nodes))
        return replace(super().first(rounds), starts=starts, nodes=nodes)

    def importances(self, columns: int) -> np.ndarray:
        """By how much each column's splits lowered the squared error."""
        splits = self.nodes.right.any(axis=1)
        return np.bincount(self.nodes.feature[splits], self.nodes.value[splits], columns)

    def inputs(self, X: np.ndarray) -> np.ndarray:
        return self.bins(X)

    def add_votes(self, F: np.ndarray, inputs: np.ndarray, rounds: slice) -> np.ndarray:
        return _descend(F, inputs, self.nodes, self.starts[:-1][rounds], self.depth)


@kernel
def _descend(
    F: np.ndarray, codes: np.ndarray, nodes: Tree, starts: np.ndarray, depth: int
) -> np.ndarray:
    at = np.empty(BLOCK, np.uint32)
    for first in range(0, len(F), BLOCK):
        block, votes = codes[first : first + BLOCK], F[first : first + BLOCK]
        for start in starts:
            feature, right = nodes.feature[start:], nodes.right[start:]
            child, value = nodes.child[start:], nodes.value[start:]
            at[:] = 0
            for _ in range(depth):
                for i in range(len(block)):
                    k = at[i]
                    code = u64(block[i, feature[k]])
                    at[i] = child[k] + ((right[k, code >> u64(6)] >> (code & u64(63))) & u64(1))
            for i in range(len(block)):
                votes[i] += value[at[i]]
    return F
