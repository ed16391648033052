"""A trained ensemble, and its votes on new rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from calboost.boosting.calibration import logistic
from calboost.boosting.encoding import Encoding
from calboost.boosting.jit import kernel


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
    encoding: Encoding | None = None  # from the rows' columns to the learners' features
    odds: bool = False  # whether 2F is the log odds as it stands, as in Gentle AdaBoost

    def __len__(self) -> int:
        return len(self.feature)

    def first(self, rounds: int) -> Self:
        """The ensemble as it stood after some rounds."""
        arrays = "feature", "threshold", "leaves", "constant", "positive_share"
        return replace(self, **{name: getattr(self, name)[:rounds] for name in arrays})

    def importances(self, columns: int) -> np.ndarray:
        """The total |alpha| of each column's learners, leaving out the constant ones."""
        source = self.encoding.source[self.feature] if self.encoding else self.feature
        return np.bincount(source, self.weights * ~self.constant, columns)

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

    @property
    def cut(self) -> float | None:
        """s where F = 0, which is 1/2 in all but RareBoost. An empty ensemble has none."""
        low, high = self.bounds
        return 0.5 if self.odds else None if self.empty else -low / (high - low)

    def inputs(self, X: np.ndarray) -> np.ndarray:
        return self.encoding(X) if self.encoding else X

    def add_votes(self, F: np.ndarray, inputs: np.ndarray, rounds: slice) -> np.ndarray:
        return _add_votes(
            F, inputs, self.feature[rounds], self.threshold[rounds], self.leaves[rounds]
        )

    def vote(self, X: np.ndarray) -> np.ndarray:
        """F, the weighted vote of Eq. 4."""
        return self.add_votes(np.zeros(len(X)), self.inputs(X), slice(None))

    def staged_votes(self, X: np.ndarray, rounds: int) -> Iterator[np.ndarray]:
        """F after each round. It stays as it is once the learners run out."""
        F, inputs = np.zeros(len(X)), self.inputs(X)
        return (self.add_votes(F, inputs, slice(t, t + 1)) for t in range(rounds))

    def score(self, F: np.ndarray) -> np.ndarray:
        """s: F rescaled from its least and greatest possible values to [0, 1], or a probability."""
        if self.odds:
            return logistic(2 * F)
        if self.empty:
            return np.full(np.shape(F), self.base_rate)
        low, high = self.bounds
        return np.clip((F - low) / (high - low), 0, 1)

    def evidence(self, F: np.ndarray) -> np.ndarray:
        """What a calibrator is given."""
        return 2 * F if self.odds else self.score(F)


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
