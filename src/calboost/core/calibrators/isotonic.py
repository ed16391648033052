"""Isotonic regression of the label on the score."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from calboost.core.calibrators.base import HeldOut
from calboost.core.saved_numbers import check_rising, checked_numbers


@dataclass(frozen=True)
class Monotone:
    """Straight lines between fitted points, and level beyond them."""

    scores: np.ndarray
    probabilities: np.ndarray

    kind: ClassVar[str] = "monotone"
    takes_raw_scores: ClassVar[bool] = False

    def __call__(self, s: np.ndarray) -> np.ndarray:
        return np.interp(np.ravel(s), self.scores, self.probabilities)

    def check(self, kinds: int) -> None:
        check_rising(checked_numbers(self.scores, -1))
        p = checked_numbers(self.probabilities, len(self.scores))
        if kinds != 1 or not len(p) or p.min() < 0 or p.max() > 1:
            raise ValueError("its calibrator gives no probabilities")


def isotonic(held_out: HeldOut) -> Monotone:
    from scipy.optimize import isotonic_regression  # slow to import, and seldom needed

    scores, totals, positives = held_out.by_score()
    fitted = isotonic_regression(positives / totals, weights=totals)
    return Monotone(scores, np.clip(fitted.x, 0, 1))
