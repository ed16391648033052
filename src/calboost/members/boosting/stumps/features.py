"""Training rows as ranks among each feature's distinct values, which is all a learner needs."""

from typing import NamedTuple

import numpy as np

from calboost.members.boosting.bins import SLOTS, nearest_bins
from calboost.members.boosting.jit import kernel
from calboost.members.encoding import copies
from calboost.support.parallel import run_in_threads

BLOCK_CELLS = 100_000  # sorted at a time: few calls on small data, little memory on large


class Features(NamedTuple):
    """Row i has `values[j, codes[j, i]]` in feature j, whose first `counts[j]` values ascend."""

    codes: np.ndarray
    values: np.ndarray
    counts: np.ndarray


def exact_features(X: np.ndarray, threads: int = 1) -> Features:
    rows, features = X.shape
    codes = np.empty((features, rows), np.uint32)
    values = np.empty((features, rows), X.dtype)
    counts = np.empty(features, np.int64)
    width = max(1, BLOCK_CELLS // rows)

    def rank_block(start: int) -> None:
        block = slice(start, start + width)
        columns = np.array(X[:, block].T, order="C")
        _rank(columns, columns.argsort(), codes[block], values[block], counts[block])

    run_in_threads(rank_block, range(0, features, width), threads)
    return Features(codes, values, counts)


def rounded_features(
    X: np.ndarray, weight: np.ndarray, most: int, threads: int = 1, fine_tails: bool = False
) -> Features:
    """With each feature rounded to the nearest of at most so many quantiles.

    A regression feels its extreme values, and a rare class lies among them. So with `fine_tails`
    the quantiles crowd towards both ends.
    """
    rows, features = X.shape
    sample = copies(X, weight)
    places = np.linspace(0, len(sample) - 1, most)
    if fine_tails:
        places = (places[-1] * np.sin(np.linspace(0, np.pi / 2, most)) ** 2).round()
    values = np.zeros((features, SLOTS))
    counts = np.empty(features, np.int64)

    def find_quantiles(j: int) -> None:
        column = np.sort(sample[:, j])
        distinct = np.unique(column)
        if len(distinct) > most:
            distinct = np.unique(column[places.astype(int)])
        values[j, : len(distinct)] = distinct
        counts[j] = len(distinct)

    run_in_threads(find_quantiles, range(features), threads)
    codes = np.empty((features, rows), np.uint8)
    nearest_bins(values, counts).write(X, codes.T, threads)
    return Features(codes, values, counts)


@kernel
def _rank(
    columns: np.ndarray,
    order: np.ndarray,
    codes: np.ndarray,
    values: np.ndarray,
    counts: np.ndarray,
) -> None:
    for j in range(len(columns)):
        k = -1
        last = -np.inf
        for i in order[j]:
            k += columns[j, i] > last  # with no branch to mispredict
            last = columns[j, i]
            values[j, k] = last
            codes[j, i] = k
        counts[j] = k + 1
