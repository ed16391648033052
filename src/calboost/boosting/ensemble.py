"""Training an ensemble, and its votes on new rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numba
import numpy as np

from calboost.boosting import imitation
from calboost.boosting.features import Features
from calboost.boosting.jit import kernel
from calboost.boosting.loop import boost
from calboost.boosting.options import Booster

CORES: int = numba.config.NUMBA_NUM_THREADS  # the most threads that a fit may use


@dataclass(frozen=True)
class Ensemble:
    """Learner t adds `leaves[t, 1]` to F where `x[feature[t]] > threshold[t]`, else `leaves[t, 0]`.

    A flipped learner and a negative alpha need no special case in this form.
    """

    feature: np.ndarray
    threshold: np.ndarray
    leaves: np.ndarray
    constant: np.ndarray  # whether the learner gives all training rows one vote
    positive_share: np.ndarray  # the positives' part of the weight that the learner was fitted to
    base_rate: float  # the positives' part of the training rows, and an empty ensemble's score

    def __len__(self) -> int:
        return len(self.feature)

    def first(self, rounds: int) -> "Ensemble":
        """The ensemble as it stood after some rounds."""
        arrays = (self.feature, self.threshold, self.leaves, self.constant, self.positive_share)
        feature, threshold, leaves, constant, share = (array[:rounds] for array in arrays)
        return Ensemble(feature, threshold, leaves, constant, share, self.base_rate)

    @property
    def weights(self) -> np.ndarray:
        """Each learner's |alpha|."""
        return np.abs(self.leaves[:, 1] - self.leaves[:, 0]) / 2

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """The least and the greatest value that F could take."""
        return float(np.minimum(*self.leaves.T).sum()), float(np.maximum(*self.leaves.T).sum())

    @property
    def empty(self) -> bool:
        """Whether no learner has a say."""
        return self.bounds[1] - self.bounds[0] < 1e-12

    def vote(self, X: np.ndarray) -> np.ndarray:
        """F, the weighted vote of Eq. 4."""
        return _add_votes(np.zeros(len(X)), X, self.feature, self.threshold, self.leaves)

    def staged_votes(self, X: np.ndarray, rounds: int) -> Iterator[np.ndarray]:
        """F after each round. It stays as it is once the learners run out."""
        F = np.zeros(len(X))
        for t in range(rounds):
            one = slice(t, t + 1)
            yield _add_votes(F, X, self.feature[one], self.threshold[one], self.leaves[one])

    def score(self, F: np.ndarray) -> np.ndarray:
        """s: F rescaled from its least and greatest possible values to [0, 1]."""
        if self.empty:
            return np.full(np.shape(F), self.base_rate)
        low, high = self.bounds
        return np.clip((F - low) / (high - low), 0, 1)


def train(
    booster: Booster,
    c: float,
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
    costs = booster.scaled_costs(c)
    start = {"uniform": (1.0, 1.0), "cost": costs, "balanced": totals[::-1]}[booster.start]
    yD *= np.where(y, start[1], start[0])
    yD /= np.abs(yD).sum()
    if threads > 1:
        numba.set_num_threads(threads)
    learned = boost(
        features,
        yD,
        booster.rule.value,
        costs,
        booster.rounds,
        float(booster.shrinkage),
        booster.learner == "logistic",
        imitation.draw(booster, c, features, seed),
        threads if threads > 1 else None,
    )
    feature, threshold, leaves, constant, share = learned
    # The authors' empty ensembles evidently said "negative", whatever that cost.
    base_rate = 0.0 if booster.authors else totals[1] / sum(totals)
    return Ensemble(feature, threshold, leaves, constant, share, base_rate)


@kernel
def _add_votes(
    F: np.ndarray, X: np.ndarray, feature: np.ndarray, threshold: np.ndarray, leaves: np.ndarray
) -> np.ndarray:
    for i in range(len(X)):
        total = F[i]
        for t in range(len(feature)):
            total += leaves[t, np.uint64(X[i, np.uint64(feature[t])] > threshold[t])]
        F[i] = total
    return F
