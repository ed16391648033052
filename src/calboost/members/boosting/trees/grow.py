"""Growing one tree, depth first."""

from typing import NamedTuple

import numpy as np

from calboost.members.boosting.fixed_point import UNIT
from calboost.members.boosting.jit import bare
from calboost.members.boosting.trees import splits
from calboost.members.boosting.trees.rows import (
    MASK_WORDS,
    PART,
    REWEIGHT,
    Slabs,
    Tree,
    run,
    size,
    tally,
)
from calboost.members.boosting.trees.splits import Node

# A split must beat no split by this factor and this many rows' worth, and an earlier feature's
# split by this factor. So rounding decides neither.
WORTH_SPLITTING = 1 + 1e-6
LEAST_GAIN = 1e-9
CLEARLY_BETTER = 1 + 1e-8
u64 = np.uint64


class Growth(NamedTuple):
    depth: int
    randomised: bool
    features: int  # how many of them a tree may use
    level_cost: float  # taken from a split's score for each category beyond two that it sorts
    seed: int


class Grower(NamedTuple):
    growth: Growth
    rows: Slabs
    is_set: np.ndarray
    tree: Tree  # the one in hand
    grown: Tree  # by round since the last call of the loop, and by node
    sizes: np.ndarray  # of those
    stack: np.ndarray  # the node in each slot of the tallies, and its place in a full tree, from 1
    bins: np.ndarray  # how many each feature has
    ranked: np.ndarray


@bare
def uniform(seed: int, a: int, b: int, c: int) -> float:
    """A random number in [0, 1) that depends on these alone: SplitMix64's mix of them."""
    x = u64(seed)
    for part in (np.int64(a), np.int64(b), np.int64(c)):
        x = (x + u64(part) + u64(1)) * u64(0x9E3779B97F4A7C15)
        x = (x ^ x >> u64(30)) * u64(0xBF58476D1CE4E5B9)
        x = (x ^ x >> u64(27)) * u64(0x94D049BB133111EB)
    return float(x >> u64(11)) * 2.0**-53


@bare
def grow(grower: Grower, t: int, one_row: float, leaves: np.ndarray) -> int:
    """Return the number of nodes. `leaves` gets each class's weight in each, or 0 if it is split.

    `one_row` is the weight that counts as one row's, which is lambda.
    """
    growth = grower.growth
    rows = grower.rows
    tree = grower.tree
    stack = grower.stack
    sums = rows.tallies
    unit = one_row / UNIT
    j = _draw_features(grower, t)
    tally(rows, tree, 0, 0)
    last = rows.counts[j] - 1
    _make_leaf(tree, 0, sums[0, 0, j, last], sums[0, 1, j, last], leaves)
    stack[0, 0] = 0
    stack[0, 1] = 1
    slot = 0
    nodes = 1
    while slot >= 0:
        k = stack[slot, 0]
        name = stack[slot, 1]
        negative = int(leaves[k, 0] / UNIT)
        positive = int(leaves[k, 1] / UNIT)
        node = Node(negative, positive, unit)
        a, b = _split(grower, t, k, name, slot, node)  # the left's negatives and positives
        if a + b == 0:
            slot -= 1
            continue
        tree.child[k] = nodes
        leaves[k, 0] = 0.0
        leaves[k, 1] = 0.0
        _make_leaf(tree, nodes, a, b, leaves)
        _make_leaf(tree, nodes + 1, negative - a, positive - b, leaves)
        run(rows, tree, PART, k, 0)
        mixed = min(a, b) > 0 or min(negative - a, positive - b) > 0
        may_deepen = 2 * name < 1 << growth.depth
        if mixed and may_deepen:
            # The child with fewer rows is tallied. The other is what is left of the parent.
            fewer = int(size(rows, nodes + 1) < size(rows, nodes))
            tally(rows, tree, nodes + fewer, slot + 1)
            _subtract(sums[slot], sums[slot + 1], rows.counts)
            stack[slot, 0] = nodes + 1 - fewer
            stack[slot + 1, 0] = nodes + fewer
            stack[slot, 1] = 2 * name + 1 - fewer
            stack[slot + 1, 1] = 2 * name + fewer
            slot += 1
        else:
            slot -= 1
        nodes += 2
    return nodes


@bare
def keep(grower: Grower, place: int, leaves: np.ndarray) -> tuple[float, float]:
    """Reweight the rows by the leaves' factors, and store the tree. Return its extreme values."""
    tree = grower.tree
    grown = grower.grown
    low = np.inf
    high = -np.inf
    for k in range(len(leaves)):
        if tree.child[k] == k:
            grower.rows.factors[k, 0] = leaves[k, 0]
            grower.rows.factors[k, 1] = leaves[k, 1]
            tree.value[k] = leaves[k, -1]
            low = min(low, tree.value[k])
            high = max(high, tree.value[k])
        grown.feature[place, k] = tree.feature[k]
        grown.child[place, k] = tree.child[k]
        grown.value[place, k] = tree.value[k]
        for word in range(MASK_WORDS):
            grown.right[place, k, word] = tree.right[k, word]
    grower.sizes[place] = len(leaves)
    run(grower.rows, tree, REWEIGHT, 0, len(leaves))
    return low, high


@bare
def _draw_features(grower: Grower, t: int) -> int:
    """By selection sampling. Return one of them."""
    growth = grower.growth
    d = len(grower.bins)
    taken = 0
    last = 0
    for j in range(d):
        grower.rows.counts[j] = 0
        if uniform(growth.seed, t, -1, j) * (d - j) < growth.features - taken:
            grower.rows.counts[j] = grower.bins[j]
            taken = taken + 1
            last = j
    return last


@bare
def _make_leaf(tree: Tree, k: int, negative: int, positive: int, leaves: np.ndarray) -> None:
    tree.feature[k] = 0
    tree.child[k] = k
    for word in range(MASK_WORDS):
        tree.right[k, word] = 0
    leaves[k, 0] = negative * UNIT
    leaves[k, 1] = positive * UNIT


@bare
def _subtract(parent: np.ndarray, child: np.ndarray, counts: np.ndarray) -> None:
    for j in range(len(counts)):
        for side in range(2):
            whole = parent[side, j]
            part = child[side, j]
            for k in range(counts[j]):
                whole[u64(k)] -= part[u64(k)]


@bare
def _split(grower: Grower, t: int, k: int, name: int, slot: int, node: Node) -> tuple[int, int]:
    """Give node k its best split, if one helps. Return each class's weight on the left, or none."""
    growth = grower.growth
    sums = grower.rows.tallies[slot]
    counts = grower.rows.counts
    if min(node.negative, node.positive) == 0:
        return 0, 0
    perfect = splits.score(node.negative, 0, node.penalty)
    perfect += splits.score(0, node.positive, node.penalty)
    unsplit = splits.score(node.negative, node.positive, node.penalty)
    best = 0
    most = unsplit * WORTH_SPLITTING + LEAST_GAIN * node.penalty
    chosen = -1
    ranked = grower.ranked
    for j in range(len(counts)):
        if most >= perfect:
            break
        if counts[j] == 0:
            continue
        negative = sums[0, j]
        positive = sums[1, j]
        count = counts[j]
        handicap = 0.0
        if grower.is_set[j]:
            count = splits.in_order(negative, positive, count, node, ranked)
            negative = ranked[0]
            positive = ranked[1]
            categories = count - 1  # the first place is for gaps, and is empty
            handicap = growth.level_cost * max(categories - 2, 0)
        draw = uniform(growth.seed, t, name, j) if growth.randomised else -1.0
        key = splits.best_cut(negative, positive, count, node, draw)
        worth = splits.score_of(key) - handicap
        if worth > most:
            best = key
            most = worth * CLEARLY_BETTER
            chosen = j
    if chosen < 0:
        return 0, 0
    tree = grower.tree
    negative = sums[0, chosen]
    positive = sums[1, chosen]
    tree.feature[k] = chosen
    tree.value[k] = (splits.score_of(best) - unsplit) / node.penalty
    if grower.is_set[chosen]:
        count = splits.in_order(negative, positive, counts[chosen], node, ranked)
        return splits.sides_of_set(ranked, count, best, node, tree.right[k])
    return splits.sides(negative, positive, counts[chosen], best, node, tree.right[k])
