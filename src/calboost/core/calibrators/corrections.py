"""Corrections that follow from how a model was trained, and so need no held-out rows."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from calboost.core.newton import logistic
from calboost.core.saved_numbers import checked_numbers


@dataclass(frozen=True)
class LogOdds:
    """p = 1 / (1 + exp(-2F + tilt)), for a booster's weighted vote F."""

    tilt: float  # the log of how much more a positive row weighed in training than a negative

    kind: ClassVar[str] = "log_odds"
    takes_raw_scores: ClassVar[bool] = True

    def __call__(self, s: np.ndarray) -> np.ndarray:
        return logistic(2 * np.ravel(s) - self.tilt)

    def check(self, kinds: int) -> None:
        checked_numbers([self.tilt], kinds)


@dataclass(frozen=True)
class FromEqualClasses:
    """Corrects probabilities that were learned on equal classes, to a real share of positives."""

    share: float

    kind: ClassVar[str] = "from_equal_classes"
    takes_raw_scores: ClassVar[bool] = False

    def __call__(self, s: np.ndarray) -> np.ndarray:
        return shift_prior(np.ravel(s), old=0.5, new=self.share)

    def check(self, kinds: int) -> None:
        checked_numbers([self.share], kinds)


def shift_prior(p: np.ndarray, old: float, new: float) -> np.ndarray:
    """Correct probabilities for a positive rate of `new`, where calibration saw `old`."""
    positive = p * (new / old)
    negative = (1 - p) * ((1 - new) / (1 - old))
    return positive / (positive + negative)
