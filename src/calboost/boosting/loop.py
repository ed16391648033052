"""The one boosting loop, which every variant and both weak learners share."""

import math
from typing import NamedTuple

import numpy as np

from calboost.boosting.alpha import alphas, minimise_loss
from calboost.boosting.features import Features
from calboost.boosting.imitation import Draws, propose_drawn
from calboost.boosting.jit import inner, kernel
from calboost.boosting.learners import TIE, Candidates, propose
from calboost.boosting.variants import FN, FP, LEAST_LOSS, NEVER, NO_GAIN, TN, TP, Cells, Update

FLOOR = 1e-150  # cost factors compound; no weight may underflow and lose its label's sign


class Learned(NamedTuple):
    """The arrays of an Ensemble, with room for every round."""

    feature: np.ndarray
    threshold: np.ndarray
    leaves: np.ndarray
    constant: np.ndarray
    positive_share: np.ndarray


@kernel
def class_masses(features: Features, yD: np.ndarray) -> tuple[float, float]:
    """The weight of the negatives and of the positives."""
    D = confusion(features.codes[0], 0, 1, yD)
    return D[FP], D[TP]


@kernel
def boost(
    features: Features,
    yD: np.ndarray,
    mass: tuple[float, float],
    update: Update,
    shrinkage: float,
    logistic: bool,
    prune: bool,
    draws: Draws | None,
    scratch: np.ndarray,
    found: Candidates,
    out: Learned,
    t: int,
    stop: int,
) -> tuple[int, tuple[float, float]]:
    """Run the rounds from t to `stop`, or fewer. Return where it got to, and the classes' weights.

    `yD` is the weights, signed by the labels, and is overwritten. `scratch` has a layer for each
    thread; if there are several, they have put this round's candidates in `found`.
    """
    d, gain, rate = len(found.error), update.gain, update.rate
    while t < stop:
        # The weak learner with the least error eps, if that is below 1/2.
        if draws is not None:
            propose_drawn(features, draws, t, yD, mass, logistic, scratch[0], found)
        elif len(scratch) == 1:
            propose(features, 0, d, yD, mass, logistic, prune, scratch[0], found)
        if update.stops == NO_GAIN:
            strike_gainless(features, found, yD, update)
        j = first_least(found.error)
        if found.error[j] >= 0.5 - TIE and update.stops != NEVER:
            break
        if update.alpha == LEAST_LOSS:
            j = least_loss(features, found, yD, rate)
        codes, cut, sign = features.codes[j], found.cut[j], found.sign[j]

        # Its confidence alpha, where it votes -1 and where it votes +1 (Eq. 2).
        D = confusion(codes, cut, sign, yD)
        down, up = alphas(update, D)
        down, up = shrinkage * down, shrinkage * up
        out.feature[t], out.threshold[t] = j, found.threshold[j]
        out.leaves[t, 0], out.leaves[t, 1] = (-down, up) if sign > 0 else (up, -down)
        out.constant[t], out.positive_share[t] = cut == 0 or cut == features.counts[j], mass[1]

        # The new weights (Eq. 3), normalised to sum to 1.
        tn, fp = gain[TN] * math.exp(-down * rate[TN]), gain[FP] * math.exp(up * rate[FP])
        fn, tp = gain[FN] * math.exp(down * rate[FN]), gain[TP] * math.exp(-up * rate[TP])
        negatives, positives = D[TN] * tn + D[FP] * fp, D[FN] * fn + D[TP] * tp
        total = negatives + positives
        reweight(codes, cut, sign, yD, (tn / total, fp / total, fn / total, tp / total))
        mass = negatives / total, positives / total
        t += 1
    return t, mass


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
def strike_gainless(features: Features, found: Candidates, yD: np.ndarray, update: Update) -> None:
    """Strike out the best candidates, until one has a positive alpha or none is left."""
    for _ in range(len(found.error)):
        j = first_least(found.error)
        if found.error[j] == math.inf:
            break
        if alphas(update, confusion(features.codes[j], found.cut[j], found.sign[j], yD))[1] > TIE:
            break
        found.error[j] = math.inf


@inner
def least_loss(features: Features, found: Candidates, yD: np.ndarray, c: Cells) -> int:
    """CS-AdaBoost's choice among the candidates."""
    for j in range(len(found.error)):
        if found.error[j] < math.inf:
            D = confusion(features.codes[j], found.cut[j], found.sign[j], yD)
            loss = minimise_loss(D, c)[1]
            # As the eps that has this loss in AdaBoost, so that TIE means the same.
            found.error[j] = (1 - math.sqrt(max(1 - loss * loss, 0.0))) / 2
    return first_least(found.error)
