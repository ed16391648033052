"""The one boosting loop, which every variant and both weak learners share."""

import math

import numpy as np

from calboost.boosting.features import Features
from calboost.boosting.imitation import Draws, propose_drawn
from calboost.boosting.jit import inner, kernel
from calboost.boosting.learners import SCRATCH_ROWS, TIE, Candidates, propose, propose_in_threads
from calboost.boosting.options import Rule
from calboost.boosting.variants import FN, FP, TN, TP, Cells, alphas, factor, minimise_loss

FLOOR = 1e-150  # cost factors compound; no weight may underflow and lose its label's sign


@kernel
def boost(
    features: Features,
    yD: np.ndarray,
    rule: Rule,
    costs: tuple[float, float],
    rounds: int,
    shrinkage: float,
    logistic: bool,
    draws: Draws | None,
    threads: int | None,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return the arrays of an Ensemble.

    `yD` is the starting weights, signed by the labels, and is overwritten. Where `draws` or
    `threads` is None, numba leaves that branch uncompiled.
    """
    d = len(features.counts)
    c = (costs[0], costs[0], costs[1], costs[1])
    feature, threshold = np.empty(rounds, np.int64), np.empty(rounds)
    leaves, constant, share = np.empty((rounds, 2)), np.empty(rounds, np.bool_), np.empty(rounds)
    found = Candidates(np.empty(d), np.empty(d, np.int64), np.empty(d), np.empty(d, np.int64))
    scratch = np.empty((1 if threads is None else threads, SCRATCH_ROWS, largest(features.counts)))
    by_loss = rule == Rule.CSADA
    D = confusion(features.codes[0], 0, 1, yD)
    mass = D[FP], D[TP]

    t = 0
    while t < rounds:
        # The weak learner with the least error eps, if that is below 1/2.
        if draws is not None:
            propose_drawn(features, draws, t, yD, mass, logistic, scratch[0], found)
        elif threads is not None:
            propose_in_threads(features, yD, mass, logistic, not by_loss, scratch, found)
        else:
            propose(features, 0, d, yD, mass, logistic, not by_loss, scratch[0], found)
        j = first_least(found.error)
        if found.error[j] >= 0.5 - TIE:
            break
        if by_loss:
            j = least_loss(features, found, yD, c)
        codes, cut, sign = features.codes[j], found.cut[j], found.sign[j]

        # Its confidence alpha, where it votes -1 and where it votes +1 (Eq. 2).
        D = confusion(codes, cut, sign, yD)
        down, up = alphas(rule, D, c)
        down, up = shrinkage * down, shrinkage * up
        feature[t], threshold[t] = j, found.threshold[j]
        leaves[t, 0], leaves[t, 1] = (-down, up) if sign > 0 else (up, -down)
        constant[t], share[t] = cut == 0 or cut == features.counts[j], mass[1]

        # The new weights (Eq. 3), normalised to sum to 1.
        tn, fp = factor(rule, down, c[TN], 1.0), factor(rule, up, c[FP], -1.0)
        fn, tp = factor(rule, down, c[FN], -1.0), factor(rule, up, c[TP], 1.0)
        negatives, positives = D[TN] * tn + D[FP] * fp, D[FN] * fn + D[TP] * tp
        total = negatives + positives
        reweight(codes, cut, sign, yD, (tn / total, fp / total, fn / total, tp / total))
        mass = negatives / total, positives / total
        t += 1
    return feature[:t], threshold[:t], leaves[:t], constant[:t], share[:t]


@inner
def confusion(codes: np.ndarray, cut: int, sign: int, yD: np.ndarray) -> Cells:
    """The weight of a learner's true and false negatives and positives."""
    D = np.zeros(4)
    for i in range(len(yD)):
        D[np.uint64(2 * (yD[i] > 0) + ((codes[i] >= cut) == (sign > 0)))] += abs(yD[i])
    return D[TN], D[FP], D[FN], D[TP]


@inner
def reweight(codes: np.ndarray, cut: int, sign: int, yD: np.ndarray, factors: Cells) -> None:
    tn, fp, fn, tp = factors
    for i in range(len(yD)):
        says_positive = (codes[i] >= cut) == (sign > 0)
        if_positive = max(yD[i] * (tp if says_positive else fn), FLOOR)
        if_negative = min(yD[i] * (fp if says_positive else tn), -FLOOR)
        yD[i] = if_positive if yD[i] > 0 else if_negative


@inner
def first_least(values: np.ndarray) -> int:
    """A later value must beat the best so far by more than TIE, so rounding picks no winner."""
    best = 0
    for j in range(len(values)):
        if values[j] < values[best] - TIE:
            best = j
    return best


@inner
def least_loss(features: Features, found: Candidates, yD: np.ndarray, c: Cells) -> int:
    """CS-AdaBoost's choice among the candidates."""
    for j in range(len(found.error)):
        if found.error[j] < math.inf:
            loss = minimise_loss(confusion(features.codes[j], found.cut[j], found.sign[j], yD), c)[
                1
            ]
            # As the eps that has this loss in AdaBoost, so that TIE means the same.
            found.error[j] = (1 - math.sqrt(max(1 - loss * loss, 0.0))) / 2
    return first_least(found.error)


@inner
def largest(counts: np.ndarray) -> int:
    most = 0
    for count in counts:
        most = max(most, count)
    return most
