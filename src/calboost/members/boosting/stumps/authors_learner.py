"""Weak learners on features drawn at random, for the studies `reconstructed` and `sensitivity`.

The authors' learner, as docs/replication.md reconstructs it, is the best of three features. Each
is standardised once, starts from random weights, takes ten small steps, and is never flipped.
"""

from typing import NamedTuple

import numpy as np

from calboost.members.boosting.jit import inner, kernel
from calboost.members.boosting.options import Options
from calboost.members.boosting.stumps.candidates import (
    Candidates,
    class_weights,
    cut_at,
    errors_at,
    propose,
    tally,
)
from calboost.members.boosting.stumps.features import Features
from calboost.members.boosting.stumps.logistic import Descent, boundary, moments
from calboost.support.digests import derive_seed

TRIES = 3
DESCENT = Descent(rate=0.3, steps=10, tolerance=0.0)


class Draws(NamedTuple):
    feature: np.ndarray  # by round and try
    start: np.ndarray  # slope and intercept, by round and try
    mean: np.ndarray  # by feature
    deviation: np.ndarray
    authors: bool


def draw(booster: Options, features: Features, seed: int) -> Draws | None:
    """All the random numbers of a fit, or None if it needs none."""
    if booster.stream is None:
        return None
    rng = np.random.RandomState(derive_seed(seed, *booster.stream))
    shape = booster.rounds, TRIES if booster.authors else 1
    feature = rng.randint(len(features.counts), size=shape, dtype=np.int64)
    mean, deviation = _scaling(features)
    return Draws(feature, rng.uniform(-1, 1, (*shape, 2)), mean, deviation, booster.authors)


@kernel
def _scaling(features: Features) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's unweighted mean and standard deviation, which is 1 for a constant."""
    d, n = features.codes.shape
    mean = np.empty(d)
    deviation = np.empty(d)
    for j in range(d):
        share = np.zeros(features.counts[j])
        for code in features.codes[j]:
            share[code] += 1 / n
        mean[j], deviation[j] = moments(features.values[j, : len(share)], share)
        deviation[j] = deviation[j] if len(share) > 1 else 1.0
    return mean, deviation


@inner
def propose_drawn(
    features: Features,
    draws: Draws,
    t: int,
    yD: np.ndarray,
    mass: tuple[float, float],
    logistic: bool,
    scratch: np.ndarray,
    out: Candidates,
) -> None:
    """Round t's candidates. A feature that is drawn twice keeps its better learner."""
    out.error[:] = np.inf
    for k, j in enumerate(draws.feature[t]):
        if not draws.authors:
            propose(features, j, j + 1, yD, mass, logistic, False, scratch, out)
            continue
        tally(features, j, 1, yD, scratch)
        x = features.values[j, : features.counts[j]]
        sums = scratch[0, : features.counts[j]]
        weight, positive, spare = class_weights(features.codes[j], yD, sums, scratch)
        scaling = draws.mean[j], draws.deviation[j]
        start = draws.start[t, k, 0], draws.start[t, k, 1]
        threshold, slope = boundary(x, weight, positive, spare, scaling, start, DESCENT)
        cut = cut_at(threshold, x)
        down, up = errors_at(cut, sums, mass)
        error, sign = (up, 1) if slope > 0 else (down, -1)
        if error < out.error[j]:
            out.error[j] = error
            out.cut[j] = cut
            out.threshold[j] = threshold
            out.sign[j] = sign
