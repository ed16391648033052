"""A trained ensemble of trees, and its votes on new rows."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from calboost.core.saved_numbers import (
    check_rising,
    checked_indices,
    checked_numbers,
    checked_share,
)
from calboost.members.boosting.bins import SLOTS, Bins
from calboost.members.boosting.ensemble import LARGEST, Ensemble
from calboost.members.boosting.jit import kernel
from calboost.members.boosting.options import MAX_DEPTH
from calboost.members.boosting.trees.rows import MASK_WORDS, Tree
from calboost.support.files import Plain

BLOCK = 256  # rows that go down a tree together, so that their steps overlap in the CPU
u64 = np.uint64


@dataclass(frozen=True, kw_only=True)
class Forest(Ensemble):
    """Tree t is the nodes from `starts[t]`. `leaves[t]` has the two ends of what it can add."""

    bins: Bins
    nodes: Tree
    starts: np.ndarray
    depth: int

    kind: ClassVar[str] = "trees"

    def first(self, rounds: int) -> Self:
        starts = self.starts[: rounds + 1]
        nodes = Tree(*(array[: starts[-1]] for array in self.nodes))
        return replace(super().first(rounds), starts=starts, nodes=nodes)

    def importances(self, columns: int) -> np.ndarray:
        """By how much each column's splits lowered the squared error."""
        is_split = self.nodes.right.any(axis=1)
        return np.bincount(self.nodes.feature[is_split], self.nodes.value[is_split], columns)

    def inputs(self, X: np.ndarray) -> np.ndarray:
        return self.bins(X)

    def add_votes(self, F: np.ndarray, inputs: np.ndarray, rounds: slice) -> np.ndarray:
        _descend(F, inputs, self.nodes, self.starts[:-1][rounds], self.depth)
        return F

    def to_json(self) -> Plain:
        """Each different mask is written once, under `sets`."""
        masks, mask_of_node = np.unique(self.nodes.right, axis=0, return_inverse=True)
        is_split = self.nodes.right.any(axis=1)
        return {
            "leaves": self.leaves,
            "base_rate": self.base_rate,
            "odds": self.odds,
            "edges": [edges[edges < np.inf].clip(-LARGEST) for edges in self.bins.edges],
            "is_set": self.bins.is_set,
            "depth": self.depth,
            "starts": self.starts,
            "sets": [mask.astype("<u8").tobytes().hex() for mask in masks],
            "nodes": {
                "feature": self.nodes.feature,
                "set": mask_of_node,
                "child": self.nodes.child,
                "value": np.where(is_split, 0, self.nodes.value),
            },
        }

    @classmethod
    def from_json(cls, plain: Plain, columns: int) -> Self:
        leaves = checked_numbers(plain["leaves"], -1, 2)
        rounds = len(leaves)
        starts = checked_indices(plain["starts"], rounds + 1, len(plain["nodes"]["value"]) + 1)
        if starts[0] or (np.diff(starts) <= 0).any() or not 1 <= plain["depth"] <= MAX_DEPTH:
            raise ValueError("a tree is empty or too deep")
        nodes = _read_nodes(plain, starts, columns)
        return cls(
            feature=nodes.feature[starts[:-1]],
            threshold=np.full(rounds, np.nan),
            leaves=leaves,
            constant=np.zeros(rounds, bool),
            positive_share=np.zeros(rounds),
            base_rate=checked_share(plain["base_rate"]),
            odds=bool(plain["odds"]),
            bins=_read_bins(plain, columns),
            nodes=nodes,
            starts=starts,
            depth=int(plain["depth"]),
        )


def _read_bins(plain: Plain, columns: int) -> Bins:
    edges = np.full((columns, SLOTS), np.inf)
    for padded, finite in zip(edges, plain["edges"], strict=True):
        padded[: len(finite)] = checked_numbers(finite, -1)
        check_rising(padded)
    if np.isfinite(edges[:, -1]).any():
        raise ValueError("a column has too many bins")
    return Bins(edges, np.array(plain["is_set"], bool).reshape(columns))


def _read_nodes(plain: Plain, starts: np.ndarray, columns: int) -> Tree:
    nodes = plain["nodes"]
    value = checked_numbers(nodes["value"], -1)
    count = len(value)
    masks = np.frombuffer(bytes.fromhex("".join(plain["sets"])), "<u8").reshape(-1, MASK_WORDS)
    right = masks[checked_indices(nodes["set"], count, limit=len(masks))]
    # A child lies in its own tree, and so does the node after it if a split may send rows there.
    sizes = np.diff(starts)
    child = checked_indices(nodes["child"], count, limit=sizes.repeat(sizes) - right.any(axis=1))
    feature = checked_indices(nodes["feature"], count, limit=columns)
    return Tree(feature.astype(np.uint32), right, child.astype(np.uint32), value)


@kernel
def _descend(F: np.ndarray, codes: np.ndarray, nodes: Tree, starts: np.ndarray, depth: int) -> None:
    at = np.empty(BLOCK, np.uint32)
    for first in range(0, len(F), BLOCK):
        block = codes[first : first + BLOCK]
        votes = F[first : first + BLOCK]
        for start in starts:
            feature = nodes.feature[start:]
            right = nodes.right[start:]
            child = nodes.child[start:]
            value = nodes.value[start:]
            at[:] = 0
            for _ in range(depth):
                for i in range(len(block)):
                    k = at[i]
                    code = u64(block[i, feature[k]])
                    goes_right = (right[k, code >> u64(6)] >> (code & u64(63))) & u64(1)
                    at[i] = child[k] + goes_right
            for i in range(len(block)):
                votes[i] += value[at[i]]
