"""Choosing a round's learner among the candidates, and reweighting the rows by it."""

import math
from typing import NamedTuple

import numpy as np

from calboost.members.boosting.alpha import alphas, minimise_loss
from calboost.members.boosting.fixed_point import LEAST_WEIGHT
from calboost.members.boosting.jit import inner
from calboost.members.boosting.options import FN, FP, LEAST_LOSS, NO_GAIN, TN, TP, Cells, Update
from calboost.members.boosting.stumps.authors_learner import Draws, propose_drawn
from calboost.members.boosting.stumps.candidates import TIE, Candidates, propose
from calboost.members.boosting.stumps.features import Features


class Chooser(NamedTuple):
    """`scratch` has a layer for each thread. If there are several, they fill `found`."""

    features: Features
    logistic: bool
    prune: bool  # whether to skip a feature on which no threshold could beat an earlier one
    scratch: np.ndarray
    found: Candidates


@inner
def choose(
    chooser: Chooser,
    draws: Draws | None,
    t: int,
    yD: np.ndarray,
    mass: tuple[float, float],
    update: Update,
) -> tuple[int, float]:
    """The feature whose learner is this round's, and the least error eps."""
    features, logistic, prune, scratch, found = chooser
    if draws is not None:
        propose_drawn(features, draws, t, yD, mass, logistic, scratch[0], found)
    elif len(scratch) == 1:
        propose(features, 0, len(found.error), yD, mass, logistic, prune, scratch[0], found)
    if update.stops == NO_GAIN:
        strike_gainless(features, found, yD, update)
    j = first_least(found.error)
    error = found.error[j]
    if update.alpha == LEAST_LOSS:
        j = least_loss(features, found, yD, update.rate)
    return j, error


@inner
def confusion(codes: np.ndarray, cut: int, sign: int, yD: np.ndarray) -> Cells:
    """The weight of a learner's true and false negatives and positives."""
    D = np.zeros(4)
    for i in range(len(yD)):
        says_positive = (codes[i] >= cut) == (sign > 0)
        cell = 2 * (yD[i] > 0) + says_positive
        D[np.uint64(cell)] += abs(yD[i])
    return D[TN], D[FP], D[FN], D[TP]


@inner
def reweight(codes: np.ndarray, cut: int, sign: int, yD: np.ndarray, factors: Cells) -> None:
    tn, fp, fn, tp = factors
    for i in range(len(yD)):
        says_positive = (codes[i] >= cut) == (sign > 0)
        if_positive = max(yD[i] * (tp if says_positive else fn), LEAST_WEIGHT)
        if_negative = min(yD[i] * (fp if says_positive else tn), -LEAST_WEIGHT)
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
        D = confusion(features.codes[j], found.cut[j], found.sign[j], yD)
        if alphas(update, D)[1] > TIE:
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
