"""Training one ensemble: its starting weights, its memory and its threads."""

from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np

from calboost.boosting import imitation
from calboost.boosting.ensemble import Ensemble
from calboost.boosting.features import Features
from calboost.boosting.learners import SCRATCH_ROWS, Candidates, propose_share
from calboost.boosting.loop import Learned, boost, class_masses
from calboost.boosting.options import Booster
from calboost.boosting.variants import LEAST_LOSS, NO_GAIN
from calboost.progress import Progress

CELLS_AT_A_TIME = 5_000_000
CORES: int = numba.config.NUMBA_NUM_THREADS  # the most threads that a fit may use


def train(
    booster: Booster,
    features: Features,
    y: np.ndarray,
    weight: np.ndarray | None = None,
    seed: int = 0,
    threads: int = 1,
) -> Ensemble:
    """Boost on encoded rows with boolean labels and positive weights."""
    yD = np.where(y, 1.0, -1.0)
    if weight is not None:
        yD *= weight / weight.max()
    totals = -yD[~y].sum(), yD[y].sum()
    negative, positive = booster.start or totals[::-1]
    yD *= np.where(y, positive, negative)
    yD /= np.abs(yD).sum()
    feature, threshold, leaves, constant, share = _rounds(booster, features, yD, seed, threads)
    # The authors' empty ensembles evidently said "negative", whatever that cost.
    base_rate = 0.0 if booster.authors else totals[1] / sum(totals)
    return Ensemble(feature, threshold, leaves, constant, share, base_rate)


def _rounds(
    booster: Booster, features: Features, yD: np.ndarray, seed: int, threads: int
) -> list[np.ndarray]:
    """The kernel runs some rounds at a time, so that Ctrl-C is heard; with threads, one."""
    d, M, logistic = len(features.counts), booster.rounds, booster.learner == "logistic"
    found = Candidates(np.empty(d), np.empty(d, np.int64), np.empty(d), np.empty(d, np.int64))
    out = Learned(
        np.empty(M, np.int64), np.empty(M), np.empty((M, 2)), np.empty(M, bool), np.empty(M)
    )
    scratch = np.empty((threads, SCRATCH_ROWS, features.counts.max()))
    prune = booster.update.alpha != LEAST_LOSS and booster.update.stops != NO_GAIN  # eps decides
    draws = imitation.draw(booster, features, seed)
    options = booster.update, booster.shrinkage, logistic, prune, draws
    t, stop, mass = 0, 0, class_masses(features, yD)
    stride = max(1, CELLS_AT_A_TIME // features.codes.size) if threads == 1 else 1
    progress = Progress("Boosting", M, "rounds")
    with ThreadPoolExecutor(threads) as pool:
        while t == stop < M:
            stop = min(t + stride, M)
            if threads > 1:
                shared = yD, mass, logistic, prune, scratch, found
                tasks = [
                    pool.submit(propose_share, features, k, *shared) for k in range(1, threads)
                ]
                propose_share(features, 0, *shared)
                for task in tasks:
                    task.result()
            t, mass = boost(features, yD, mass, *options, scratch, found, out, t, stop)
            progress.advance(t - progress.done)
    return [array[:t] for array in out]
