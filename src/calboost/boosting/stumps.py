"""Choosing among the one-feature learners, and such a fit's memory and threads."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from calboost.boosting import imitation
from calboost.boosting.alpha import alphas, minimise_loss
from calboost.boosting.encoding import Encoding
from calboost.boosting.ensemble import Ensemble
from calboost.boosting.features import Features
from calboost.boosting.imitation import Draws, propose_drawn
from calboost.boosting.jit import inner
from calboost.boosting.learners import SCRATCH_ROWS, TIE, Candidates, propose, propose_share
from calboost.boosting.options import Booster
from calboost.boosting.trees.rows import FLOOR
from calboost.boosting.variants import FN, FP, LEAST_LOSS, NO_GAIN, TN, TP, Cells, Update

CELLS_AT_A_TIME = 5_000_000


class Encoded(NamedTuple):
    encoding: Encoding | None
    features: Features


class Chooser(NamedTuple):
    """`scratch` has a layer for each thread. If there are several, they fill `found`."""

    features: Features
    logistic: bool
    prune: bool
    scratch: np.ndarray
    found: Candidates


class StumpRounds:
    def __init__(
        self, booster: Booster, data: Encoded, yD: np.ndarray, seed: int, threads: int
    ) -> None:
        self.encoding, features = data
        d, update = len(features.counts), booster.update
        found = Candidates(np.empty(d), np.empty(d, np.int64), np.empty(d), np.empty(d, np.int64))
        scratch = np.empty((threads, SCRATCH_ROWS, features.counts.max()))
        prune = update.alpha != LEAST_LOSS and update.stops != NO_GAIN  # eps decides
        self.chooser = Chooser(features, booster.learner == "logistic", prune, scratch, found)
        self.yD, self.draws = yD, imitation.draw(booster, features, seed)
        self.stride = max(1, CELLS_AT_A_TIME // features.codes.size) if threads == 1 else 1

    def run(self, boost: Callable[..., int], pool: ThreadPoolExecutor, mass: np.ndarray) -> None:
        features, logistic, prune, scratch, found = self.chooser
        if len(scratch) > 1:
            shared = self.yD, (mass[0], mass[1]), logistic, prune, scratch, found
            tasks = [
                pool.submit(propose_share, features, k, *shared) for k in range(1, len(scratch))
            ]
            propose_share(features, 0, *shared)
            for task in tasks:
                task.result()
        boost(self.chooser, self.draws, None)

    def ensemble(self, *learned: Any, **options: Any) -> Ensemble:
        return replace(Ensemble(*learned, **options), encoding=self.encoding)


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
    return least_loss(features, found, yD, update.rate) if update.alpha == LEAST_LOSS else j, error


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
