"""Each round's candidates: one weak learner per feature.

Both kinds of learner vote by a threshold, so both are scored from the same running sum. Weights
come signed by the label, as yD.
"""

import math
from typing import NamedTuple

import numpy as np

from calboost.members.boosting.bins import midpoint
from calboost.members.boosting.fixed_point import UNIT, fixed
from calboost.members.boosting.jit import inner, kernel
from calboost.members.boosting.stumps.features import Features
from calboost.members.boosting.stumps.logistic import CONVERGE, boundary, moments

TIE = 1e-10  # errors this close are equal, and the lower feature or threshold wins
GROUP = 4  # features tallied in one pass over the rows
CACHED = 200_000  # with more values than this, a group's tables crowd each other out of the cache
WEIGHT, POSITIVE, SPARE = range(GROUP, GROUP + 3)  # the scratch rows after the tallies
SCRATCH_ROWS = SPARE + 3


class Candidates(NamedTuple):
    """Feature j's learner votes `sign[j]` above its threshold, which `cut[j]` values are not."""

    error: np.ndarray
    cut: np.ndarray
    threshold: np.ndarray
    sign: np.ndarray


@inner
def tally(features: Features, first: int, width: int, yD: np.ndarray, sums: np.ndarray) -> None:
    """Sum yD over the rows of each distinct value, for `width` features."""
    codes = features.codes[first : first + width]
    most = 0
    for g in range(width):
        sums[g, : features.counts[first + g]] = 0.0
        most = max(most, features.counts[first + g])
    if width == GROUP and 2 < most <= CACHED:  # additions to different tables overlap in the CPU
        for i in range(len(yD)):
            signed = yD[i]
            for g in range(GROUP):
                sums[g, codes[g, i]] += signed
    elif most > 2:
        for g in range(width):
            for i in range(len(yD)):
                sums[g, codes[g, i]] += yD[i]
    # An indicator needs no table, and a plain sum vectorises. It is summed so in any group, because
    # groups shift with the thread count.
    for g in range(width):
        if features.counts[first + g] <= 2:
            total = ones = np.int64(0)
            for i in range(len(yD)):
                total += fixed(yD[i])
                ones += fixed(yD[i]) if codes[g, i] else 0
            sums[g, features.counts[first + g] - 1] = ones * UNIT
            sums[g, 0] = (total - ones) * UNIT


@inner
def extremes(sums: np.ndarray) -> tuple[float, float]:
    """The least and the greatest sum of yD below a cut."""
    below = low = high = 0.0
    for k in range(len(sums) - 1):
        below += sums[k]
        low = min(low, below)
        high = max(high, below)
    return low, high


@inner
def errors_at(cut: int, sums: np.ndarray, mass: tuple[float, float]) -> tuple[float, float]:
    """Eps of voting -1 above the cut, and of voting +1. `mass` is each class's weight."""
    if cut == len(sums):
        return mass[0], mass[1]
    below = 0.0
    for k in range(cut):
        below += sums[k]
    return mass[1] - below, mass[0] + below


@inner
def stump_cut(sums: np.ndarray, mass: tuple[float, float], least: float) -> int:
    """The lowest cut that reaches the least error. Cut 0 gives the constant answers."""
    below = 0.0
    cut = 0
    while min(mass[1] - below, mass[0] + below) > least + TIE:
        below += sums[cut]
        cut += 1
    return cut


@inner
def class_weights(
    codes: np.ndarray, yD: np.ndarray, sums: np.ndarray, scratch: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each value's weight, its positive rows' weight, and spare room: what `boundary` takes."""
    n = len(sums)
    weight = scratch[WEIGHT, :n]
    positive = scratch[POSITIVE, :n]
    weight[:] = 0.0
    for i in range(len(yD)):
        weight[codes[i]] += abs(yD[i])
    for k in range(n):
        positive[k] = (weight[k] + sums[k]) / 2
    return weight, positive, scratch[SPARE:]


@inner
def cut_at(threshold: float, x: np.ndarray) -> int:
    cut = 0
    for k in range(len(x)):
        cut += x[k] <= threshold
    return cut


@inner
def propose(
    features: Features,
    first: int,
    stop: int,
    yD: np.ndarray,
    mass: tuple[float, float],
    logistic: bool,
    prune: bool,
    scratch: np.ndarray,
    out: Candidates,
) -> None:
    """Fit a learner to each feature in a range, flipped if its error is above 1/2."""
    best = math.inf
    for j in range(first, stop):
        g = (j - first) % GROUP
        if g == 0:
            tally(features, j, min(GROUP, stop - j), yD, scratch)
        x = features.values[j, : features.counts[j]]
        sums = scratch[g, : features.counts[j]]
        low, high = extremes(sums)
        least = min(mass[1] - high, mass[0] + low)
        if prune and least >= best:  # no threshold on this feature beats an earlier learner
            out.error[j] = math.inf
            continue
        if logistic:
            weight, positive, spare = class_weights(features.codes[j], yD, sums, scratch)
            scaling = moments(x, weight)
            threshold, _ = boundary(x, weight, positive, spare, scaling, (0.0, 0.0), CONVERGE)
            cut = cut_at(threshold, x)
        else:
            cut = stump_cut(sums, mass, least)
            threshold = midpoint(x[cut - 1], x[cut]) if cut else -math.inf
        down, up = errors_at(cut, sums, mass)
        out.error[j], out.sign[j] = (up, 1) if up <= down else (down, -1)
        out.cut[j] = cut
        out.threshold[j] = threshold
        best = min(best, out.error[j])


@kernel
def propose_share(
    features: Features,
    share: int,
    yD: np.ndarray,
    mass: tuple[float, float],
    logistic: bool,
    prune: bool,
    scratch: np.ndarray,
    out: Candidates,
) -> None:
    """One thread's features. It does all their arithmetic, so the thread count changes nothing."""
    threads = len(scratch)
    d = len(features.counts)
    first = share * d // threads
    stop = (share + 1) * d // threads
    propose(features, first, stop, yD, mass, logistic, prune, scratch[share], out)
