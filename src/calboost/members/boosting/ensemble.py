"""A trained ensemble, and its votes on new rows. Its raw score is the weighted vote F."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from calboost.core.member import NUMBERS_ONLY, Beside, Fitted
from calboost.core.newton import logistic
from calboost.core.saved_numbers import checked_indices, checked_numbers, checked_share
from calboost.members.boosting.jit import kernel
from calboost.members.encoding import Encoding
from calboost.support.files import Plain

LEAST_RANGE = 1e-12  # of F, in an ensemble where any learner has a say
LARGEST = np.finfo(float).max  # JSON has no infinity


@dataclass(frozen=True)
class Ensemble(Fitted):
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

    kind: ClassVar[str] = "stumps"

    def raw_score(self, X: np.ndarray, beside: Beside = NUMBERS_ONLY) -> np.ndarray:
        """F, the weighted vote of Eq. 4."""
        return self.add_votes(np.zeros(len(X)), self.inputs(X), slice(None))

    def score(self, raw: np.ndarray) -> np.ndarray:
        """s: F rescaled from its least and greatest possible values to [0, 1], or a probability."""
        if self.odds:
            return logistic(2 * raw)
        if self.empty:
            return np.full(np.shape(raw), self.base_rate)
        low, high = self.bounds
        return np.clip((raw - low) / (high - low), 0, 1)

    def calibrator_input(self, raw: np.ndarray) -> np.ndarray:
        return 2 * raw if self.odds else self.score(raw)

    @property
    def offers_a_share(self) -> bool:
        return not self.odds

    @property
    def cut(self) -> float | None:
        """s where F = 0, which is 1/2 in all but RareBoost. An empty ensemble has none."""
        if self.odds:
            return 0.5
        if self.empty:
            return None
        low, high = self.bounds
        return -low / (high - low)

    @property
    def n_learners(self) -> int:
        return len(self.feature)

    @property
    def weights(self) -> np.ndarray:
        """Each learner's |alpha|."""
        return np.abs(self.leaves[:, 1] - self.leaves[:, 0]) / 2

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """The least and the greatest value that F could take."""
        below, above = self.leaves.T
        return float(np.minimum(below, above).sum()), float(np.maximum(below, above).sum())

    @property
    def empty(self) -> bool:
        low, high = self.bounds
        return high - low < LEAST_RANGE

    def first(self, rounds: int) -> Self:
        """The ensemble as it stood after some rounds."""
        return replace(
            self,
            feature=self.feature[:rounds],
            threshold=self.threshold[:rounds],
            leaves=self.leaves[:rounds],
            constant=self.constant[:rounds],
            positive_share=self.positive_share[:rounds],
        )

    def importances(self, columns: int) -> np.ndarray:
        """The total |alpha| of each column's learners, leaving out the constant ones."""
        column = self.encoding.source[self.feature] if self.encoding else self.feature
        return np.bincount(column, np.where(self.constant, 0, self.weights), columns)

    def inputs(self, X: np.ndarray) -> np.ndarray:
        """The rows as its learners take them."""
        return self.encoding(X) if self.encoding else X

    def add_votes(self, F: np.ndarray, inputs: np.ndarray, rounds: slice) -> np.ndarray:
        """Add the votes of some rounds to F, in place."""
        _add_votes(F, inputs, self.feature[rounds], self.threshold[rounds], self.leaves[rounds])
        return F

    def staged_votes(self, X: np.ndarray, rounds: int) -> Iterator[np.ndarray]:
        """F after each round. It stays as it is once the learners run out."""
        F = np.zeros(len(X))
        inputs = self.inputs(X)
        for t in range(rounds):
            yield self.add_votes(F, inputs, slice(t, t + 1))

    def to_json(self) -> Plain:
        return {
            "encoding": self.encoding and self.encoding.to_json(),
            "feature": self.feature,
            "threshold": self.threshold.clip(-LARGEST, LARGEST),
            "leaves": self.leaves,
            "base_rate": self.base_rate,
            "odds": self.odds,
        }

    @classmethod
    def from_json(cls, plain: Plain, columns: int) -> Self:
        """What only describes the training, `constant` and `positive_share`, is not saved."""
        leaves = checked_numbers(plain["leaves"], -1, 2)
        rounds = len(leaves)
        encoding = Encoding.from_json(plain["encoding"], columns)
        return cls(
            feature=checked_indices(plain["feature"], rounds, limit=len(encoding.source)),
            threshold=checked_numbers(plain["threshold"], rounds),
            leaves=leaves,
            constant=np.zeros(rounds, bool),
            positive_share=np.zeros(rounds),
            base_rate=checked_share(plain["base_rate"]),
            encoding=encoding,
            odds=bool(plain["odds"]),
        )


@kernel
def _add_votes(
    F: np.ndarray, X: np.ndarray, feature: np.ndarray, threshold: np.ndarray, leaves: np.ndarray
) -> None:
    for i in range(len(X)):
        total = F[i]
        for t in range(len(feature)):
            is_above = X[i, np.uint64(feature[t])] > threshold[t]
            total += leaves[t, np.uint64(is_above)]
        F[i] = total
