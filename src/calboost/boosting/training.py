"""Training one ensemble, some rounds at a time, so that it can be watched and Ctrl-C is heard."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba
import numpy as np

from calboost.boosting.encoding import learn_encoding
from calboost.boosting.ensemble import Ensemble
from calboost.boosting.features import encode
from calboost.boosting.loop import Learned, boost
from calboost.boosting.options import Booster
from calboost.boosting.stumps import Encoded, StumpRounds
from calboost.boosting.trees.bins import learn_bins
from calboost.boosting.trees.rounds import Binned, TreeRounds, binned
from calboost.boosting.variants import BY_LEAF
from calboost.progress import Progress

CORES: int = numba.config.NUMBA_NUM_THREADS  # the most threads that a fit may use


def prepare(
    booster: Booster,
    X: np.ndarray,
    y: np.ndarray,
    weight: np.ndarray,
    levels: tuple[int, ...] = (),
    threads: int = 1,
) -> Encoded | Binned:
    """Training rows in the form that this booster's learner takes."""
    if booster.learner == "tree":
        return binned(X, learn_bins(X, weight, levels, booster.max_bins), threads)
    encoding = learn_encoding(X, y, weight, levels)
    return Encoded(encoding, encode(encoding(X), booster.max_bins, threads, weight))


class Training:
    """Boosting on prepared rows, with boolean labels and positive weights."""

    def __init__(
        self,
        booster: Booster,
        data: Any,
        y: np.ndarray,
        weight: np.ndarray,
        seed: int = 0,
        threads: int = 1,
    ) -> None:
        yD = np.where(y, 1.0, -1.0)
        yD *= weight / weight.max()
        totals = -yD[~y].sum(), yD[y].sum()
        negative, positive = booster.start or totals[::-1]
        yD *= np.where(y, positive, negative)
        yD /= np.abs(yD).sum()
        # The authors' empty ensembles evidently said "negative", whatever that cost.
        self.base_rate = 0.0 if booster.authors else totals[1] / sum(totals)
        self.booster, self.yD, self.threads, M = booster, yD, threads, booster.rounds
        # Summed in row order, as the kernels sum: where weights have collapsed, the last bit tells.
        self.mass = np.append(np.bincount(y, np.abs(yD), 2), 1 / weight.sum())
        kind = TreeRounds if booster.learner == "tree" else StumpRounds
        self.rounds: TreeRounds | StumpRounds = kind(booster, data, yD, seed, threads)
        self.leaves = np.empty((2 ** (booster.depth + 1), 4))
        self.out = Learned(
            np.empty(M, np.int64), np.empty(M), np.empty((M, 2)), np.empty(M, bool), np.empty(M)
        )
        self.done, self.ended, self.progress = 0, False, Progress("Boosting", M, "rounds")

    def until(self, rounds: int) -> Ensemble:
        """Go on to that many rounds, unless boosting ends first."""

        def some_rounds(*learner: Any) -> int:
            stop, (update, shrinkage) = (
                min(self.done + self.rounds.stride, rounds),
                (self.booster.update, self.booster.shrinkage),
            )
            ran = boost(
                self.yD,
                self.mass,
                update,
                shrinkage,
                self.leaves,
                self.out,
                self.done,
                stop,
                *learner,
            )
            self.done, self.ended = self.done + ran, self.done + ran < stop
            self.progress.advance(ran)
            return int(ran)

        with ThreadPoolExecutor(self.threads) as pool:
            while self.done < rounds and not self.ended:
                self.rounds.run(some_rounds, pool, self.mass)
        learned = (array[: self.done] for array in self.out)
        return self.rounds.ensemble(
            *learned, self.base_rate, odds=self.booster.update.alpha == BY_LEAF
        )


def train(
    booster: Booster, X: np.ndarray, y: np.ndarray, weight: np.ndarray | None = None, seed: int = 0
) -> Ensemble:
    """All the rounds at once."""
    weight = np.ones(len(y)) if weight is None else weight
    return Training(booster, prepare(booster, X, y, weight), y, weight, seed).until(booster.rounds)
