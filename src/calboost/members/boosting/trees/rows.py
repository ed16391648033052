"""All that a tree does row by row, shared among threads.

Each thread's slab of the rows has its own list, in which a node's rows lie together. Weights are
summed as integers, so neither the slabs nor their order can change a sum.

The growing thread posts a job with a ticket per slab. Whoever is free takes one, so a helper that
gets no CPU holds nothing up. Helpers spin, as a job takes less time than waking a thread would.
"""

from typing import NamedTuple

import numpy as np

from calboost.members.boosting.bins import LANES
from calboost.members.boosting.fixed_point import LEAST_WEIGHT, fixed
from calboost.members.boosting.jit import atomic_add, atomic_swap, bare, kernel, prefetch

TALLY, PART, REWEIGHT = range(3)
BOARD_SIZE = 6
TICKETS, DONE, STOP, JOB, NODE, SLOT = range(BOARD_SIZE)  # the places on the board
CHUNK = 2048  # rows whose codes stay in cache while all their features are tallied
AHEAD = 24  # how many rows before its turn a row is fetched from memory
FEW_LANES = 5  # of a word's features, up to which a pass for each is quicker than one for all
SHARED = 2000  # a job on fewer rows is not worth sharing
MASK_WORDS = 4  # of 64 bits, which hold a bit for each of a feature's bins
u64 = np.uint64


class Tree(NamedTuple):
    """Node k sends a row to `child[k]`, or to the next node if its bin's bit is set in `right[k]`.

    A leaf is its own child.
    """

    feature: np.ndarray
    right: np.ndarray
    child: np.ndarray
    value: np.ndarray  # what a leaf adds to F, or by how much a split lowered the squared error


class Slabs(NamedTuple):
    words: np.ndarray  # each row's bins, eight to a word
    columns: np.ndarray  # the bins by feature and row
    yD: np.ndarray  # the weights, signed by the labels
    order: np.ndarray
    spare: np.ndarray
    spans: np.ndarray  # by node and slab: where its rows start and stop in `order`
    tallies: np.ndarray  # by slot, class, feature and bin. The last slots are the helpers'
    counts: np.ndarray  # each feature's bins, or 0 if the tree in hand may not use it
    factors: np.ndarray  # by node: what a negative's and a positive's weight are multiplied by
    chunks: np.ndarray  # scratch, by slab
    board: np.ndarray


@bare
def size(rows: Slabs, node: int) -> int:
    total = 0
    for slab in range(rows.spans.shape[1]):
        total += rows.spans[node, slab, 1] - rows.spans[node, slab, 0]
    return total


@bare
def tally(rows: Slabs, tree: Tree, node: int, slot: int) -> None:
    """Each class's weight in the node, in each feature's bins up to and including each."""
    helpers = rows.spans.shape[1] - 1 if size(rows, node) >= SHARED else 0
    run(rows, tree, TALLY, node, slot)
    for j in range(len(rows.counts)):
        negative = rows.tallies[slot, 0, j]
        positive = rows.tallies[slot, 1, j]
        for helper in range(helpers):
            for k in range(rows.counts[j]):
                negative[u64(k)] += rows.tallies[-1 - helper, 0, j, u64(k)]
                positive[u64(k)] += rows.tallies[-1 - helper, 1, j, u64(k)]
        a = b = 0
        for k in range(rows.counts[j]):
            a += negative[u64(k)]
            b += positive[u64(k)]
            negative[u64(k)] = a
            positive[u64(k)] = b


@bare
def run(rows: Slabs, tree: Tree, job: int, node: int, slot: int) -> None:
    """Do a job on all the slabs. For REWEIGHT, `slot` is the number of nodes."""
    board = rows.board
    slabs = rows.spans.shape[1]
    board[JOB] = job
    board[NODE] = node
    board[SLOT] = slot
    board[DONE] = 0
    if slabs == 1 or size(rows, node) < SHARED:
        for slab in range(slabs):
            _work(rows, tree, slab, False)
        return
    atomic_swap(board, TICKETS, slabs)
    while atomic_add(board, DONE, 0) < slabs:
        _take_a_ticket(rows, tree)


@kernel
def help_out(rows: Slabs, tree: Tree) -> None:
    while not atomic_add(rows.board, STOP, 0):
        _take_a_ticket(rows, tree)


@bare
def _take_a_ticket(rows: Slabs, tree: Tree) -> None:
    if atomic_add(rows.board, TICKETS, 0) > 0:
        ticket = atomic_add(rows.board, TICKETS, -1)
        if ticket > 0:
            _work(rows, tree, rows.spans.shape[1] - ticket, True)
            atomic_add(rows.board, DONE, 1)


@bare
def _work(rows: Slabs, tree: Tree, slab: int, shared: bool) -> None:
    job = rows.board[JOB]
    if job == TALLY:
        _tally_slab(rows, rows.board[NODE], rows.board[SLOT], slab, shared)
    elif job == PART:
        _part_slab(rows, tree, rows.board[NODE], slab)
    else:
        _reweight_slab(rows, tree, rows.board[SLOT], slab)


@bare
def _tally_slab(rows: Slabs, node: int, slot: int, slab: int, shared: bool) -> None:
    """Shared slabs have tallies of their own. Otherwise each adds to those of the first."""
    start = rows.spans[node, slab, 0]
    stop = rows.spans[node, slab, 1]
    sums = rows.tallies[-slab if shared and slab else slot]
    if shared or slab == 0:
        for j in range(len(rows.counts)):
            for side in range(2):
                table = sums[side, j]
                for k in range(rows.counts[j]):
                    table[u64(k)] = 0
    if node == 0:
        for i in range(start, stop):
            rows.order[u64(i)] = i
    for first in range(start, stop, CHUNK):
        chunk = rows.order[first : min(first + CHUNK, stop)]
        _add(rows, chunk, rows.chunks[slab], sums)


@bare
def _part_slab(rows: Slabs, tree: Tree, node: int, slab: int) -> None:
    start = rows.spans[node, slab, 0]
    stop = rows.spans[node, slab, 1]
    column = rows.columns[tree.feature[node]]
    left = _part(column, tree.right[node], rows.order[start:stop], rows.spare[start:stop])
    child = tree.child[node]
    rows.spans[child, slab, 0] = start
    rows.spans[child, slab, 1] = start + left
    rows.spans[child + 1, slab, 0] = start + left
    rows.spans[child + 1, slab, 1] = stop


@bare
def _reweight_slab(rows: Slabs, tree: Tree, nodes: int, slab: int) -> None:
    for leaf in range(nodes):
        if tree.child[leaf] != leaf:
            continue
        factors = rows.factors[leaf]
        for i in rows.order[rows.spans[leaf, slab, 0] : rows.spans[leaf, slab, 1]]:
            signed = rows.yD[i]
            weight = max(abs(signed) * factors[u64(signed > 0)], LEAST_WEIGHT)
            rows.yD[i] = np.copysign(weight, signed)


@bare
def _add(rows: Slabs, chunk: np.ndarray, gathered: np.ndarray, sums: np.ndarray) -> None:
    """Gather the rows, negatives first, so that each pass over them fits the nearest cache."""
    words = rows.words
    yD = rows.yD
    groups = rows.words.shape[1]
    negatives = u64(0)
    back = u64(len(chunk) - 1)
    for k in range(len(chunk)):
        i = chunk[k]
        ahead = chunk[u64(min(k + AHEAD, len(chunk) - 1))]
        prefetch(words, ahead * groups)
        prefetch(words, ahead * groups + groups - 1)
        prefetch(yD, ahead)
        positive = u64(yD[i] > 0)
        at = back if positive else negatives
        # Rounded up, so that no row vanishes and no sum understates what a factor will multiply.
        gathered[groups, at] = fixed(abs(yD[i])) + 1
        for group in range(groups):
            gathered[group, at] = words[i, group]
        negatives += u64(1) - positive
        back -= positive
    for side in range(2):
        start = negatives if side else u64(0)
        stop = u64(len(chunk)) if side else negatives
        weights = gathered[groups, start:stop]
        for group in range(groups):
            first = LANES * group
            counts = rows.counts[first : first + LANES]
            _add_group(gathered[group, start:stop], weights, counts, sums[side, first:])


@bare
def _add_group(
    words: np.ndarray, weights: np.ndarray, counts: np.ndarray, tables: np.ndarray
) -> None:
    """One pass tallies all of a word's features. If the tree may use few, each gets its own."""
    used = 0
    for count in counts:
        used += count > 0
    if used > FEW_LANES:
        for k in range(len(words)):
            weight = np.int64(weights[k])
            word = words[k]
            for lane in range(LANES):
                tables[lane, word >> u64(8 * lane) & u64(255)] += weight
        return
    for lane in range(len(counts)):
        if counts[lane] > 0:
            table = tables[lane]
            for k in range(len(words)):
                table[words[k] >> u64(8 * lane) & u64(255)] += np.int64(weights[k])


@bare
def _part(column: np.ndarray, right: np.ndarray, order: np.ndarray, spare: np.ndarray) -> int:
    """Move the rows that go left to the front, in their order, and count them."""
    left = others = u64(0)
    for k in range(len(order)):
        i = order[k]
        prefetch(column, order[u64(min(k + 2 * AHEAD, len(order) - 1))])
        code = u64(column[i])
        goes_right = (right[code >> u64(6)] >> (code & u64(63))) & u64(1)
        order[left] = spare[others] = i
        left += u64(1) - goes_right
        others += goes_right
    for k in range(others):
        order[left + u64(k)] = spare[k]
    return int(np.int64(left))
