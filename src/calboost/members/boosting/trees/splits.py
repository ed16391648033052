"""A node's best split by weighted least squares, from each class's running weight over the bins.

A split is known by a key: its score's leading bits, then its cut counted down. So the greatest key
is the best split, scores within 4e-9 are tied, and a search is an integer maximum, which is quick.
"""

from typing import NamedTuple

import numpy as np

from calboost.members.boosting.jit import bare
from calboost.members.boosting.trees.rows import MASK_WORDS

CUT = 0xFF  # a key's lowest bits
GAPS_RIGHT = 0x100
SCORE = ~0xFFFFFF
SMOOTHING = 10  # rows' worth of the node's mean, in the value that ranks a category
RANK_UNIT = 1e9  # that value is multiplied by this and rounded, so that near ones tie
NEARLY_HALF = 0.5 - 1e-9
u64 = np.uint64


class Node(NamedTuple):
    """In the tallies' units."""

    negative: int
    positive: int
    penalty: float  # lambda


@bare
def score(negative: float, positive: float, penalty: float) -> float:
    """By how much a leaf with these weights lowers the squared error."""
    return float(positive - negative) ** 2 / (positive + negative + penalty)


@bare
def score_of(key: int) -> float:
    return float(np.int64(key & SCORE).view(np.float64))


@bare
def _scan(
    negative: np.ndarray,
    positive: np.ndarray,
    first: int,
    stop: int,
    less: tuple[int, int],
    node: Node,
) -> int:
    """The best of these cuts, each of which sends left the weight up to its bin, less some."""
    best = 0
    total = float(node.positive + node.negative)
    lean = float(node.positive - node.negative)
    for k in range(first, stop):
        a = negative[u64(k)] - less[0]
        b = positive[u64(k)] - less[1]
        weight = float(a + b)
        excess = float(b - a)
        left = weight + node.penalty
        right = total - weight + node.penalty
        both = (excess * excess * right + (lean - excess) * (lean - excess) * left) / (left * right)
        key = int(np.float64(both).view(np.int64)) & SCORE | (CUT - k)
        best = max(best, key if 0 < weight < total else 0)
    return best


@bare
def best_cut(
    negative: np.ndarray, positive: np.ndarray, count: int, node: Node, draw: float
) -> int:
    """Of all the cuts or, given a draw from [0, 1), of one among those that part the rows."""
    first = 1
    stop = count - 1
    gaps = (negative[0], positive[0])
    if draw >= 0:
        while first < stop and negative[u64(first)] + positive[u64(first)] == gaps[0] + gaps[1]:
            first += 1
        total = node.negative + node.positive
        while first < stop and negative[u64(stop - 1)] + positive[u64(stop - 1)] == total:
            stop -= 1
        first += int(draw * (stop - first))
        stop = min(first + 1, stop)
    best = _scan(negative, positive, first, stop, (0, 0), node)
    if gaps[0] + gaps[1]:
        apart = _scan(negative, positive, 0, 1, (0, 0), node)
        with_the_rest = _scan(negative, positive, first, stop, gaps, node) | GAPS_RIGHT
        best = max(best, apart, with_the_rest)
    return best


@bare
def in_order(
    negative: np.ndarray, positive: np.ndarray, count: int, node: Node, ranked: np.ndarray
) -> int:
    """Rank the categories that the node has by their leaf value, shrunk towards the node's.

    `ranked` gets the running weights of a feature with no gaps, then the bins. Return how many.
    """
    mean = (node.positive - node.negative) / (node.positive + node.negative)
    found = 1
    ranked[0, 0] = ranked[1, 0] = 0
    for k in range(count):
        a = negative[k] - (negative[k - 1] if k else 0)
        b = positive[k] - (positive[k - 1] if k else 0)
        if a + b:
            excess = b - a - mean * (a + b)
            value = int(RANK_UNIT * excess / (a + b + SMOOTHING * node.penalty))
            place = found
            while place > 1 and ranked[3, place - 1] > value:
                for row in range(4):
                    ranked[row, place] = ranked[row, place - 1]
                place -= 1
            ranked[0, place] = a
            ranked[1, place] = b
            ranked[2, place] = k
            ranked[3, place] = value
            found += 1
    for k in range(1, found):
        ranked[0, k] += ranked[0, k - 1]
        ranked[1, k] += ranked[1, k - 1]
    return found


@bare
def sides(
    negative: np.ndarray, positive: np.ndarray, count: int, key: int, node: Node, right: np.ndarray
) -> tuple[int, int]:
    """Mark the bins that a cut sends right, and return each class's weight on the left."""
    cut = last = CUT - (key & CUT)
    a = negative[cut]
    b = positive[cut]
    while cut and last + 1 < count and negative[last + 1] + positive[last + 1] == a + b:
        last += 1
    for word in range(MASK_WORDS):  # midway through the empty bins
        below = min(max((cut + last) // 2 + 1 - 64 * word, 0), 64)
        right[word] = ~u64(0) << u64(below) if below < 64 else u64(0)
    if key & GAPS_RIGHT:
        a = a - negative[0]
        b = b - positive[0]
    has_no_gaps = negative[0] + positive[0] == 0
    if key & GAPS_RIGHT or (has_no_gaps and right_is_heavier(a + b, node)):
        right[0] |= u64(1)
    return a, b


@bare
def sides_of_set(
    ranked: np.ndarray, count: int, key: int, node: Node, right: np.ndarray
) -> tuple[int, int]:
    """Likewise for ranked categories. Those that the node lacks go to the heavier side."""
    cut = CUT - (key & CUT)
    a = ranked[0, cut]
    b = ranked[1, cut]
    heavier = right_is_heavier(a + b, node)
    for word in range(MASK_WORDS):
        right[word] = ~u64(0) if heavier else u64(0)
    for k in range(1, count):
        if (k > cut) != heavier:
            right[ranked[2, k] >> 6] ^= u64(1) << u64(ranked[2, k] & 63)
    return a, b


@bare
def right_is_heavier(left: int, node: Node) -> bool:
    return left < NEARLY_HALF * (node.negative + node.positive)
