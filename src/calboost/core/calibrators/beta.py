"""Beta calibration (Kull, Silva Filho and Flach, 2017), with all three of its parameters."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from calboost.core.calibrators.base import HeldOut
from calboost.core.newton import logistic, newton
from calboost.core.saved_numbers import checked_numbers

NEAREST = np.finfo(float).eps  # to 0 or 1, that a score is taken to be
RIDGE = 1e-11  # as in the authors' package. It keeps a and b finite where the classes part cleanly


@dataclass(frozen=True)
class Beta:
    """The log odds are a ln(s) - b ln(1 - s) + c, for a score s from 0 to 1."""

    a: float
    b: float
    c: float
    is_share: bool  # if not, it is given log odds, and s is their probability

    kind: ClassVar[str] = "beta"
    takes_raw_scores: ClassVar[bool] = False

    def __call__(self, s: np.ndarray) -> np.ndarray:
        first, second = _features(s, self.is_share)
        return logistic(self.a * first + self.b * second + self.c)

    def check(self, kinds: int) -> None:
        checked_numbers([[self.a, self.b, self.c, self.is_share]], kinds, 4)


def beta(held_out: HeldOut) -> Beta:
    """If a or b comes out negative, the first such is held at 0 and the rest are fitted again."""
    features = _features(held_out.s, held_out.is_share)
    slopes, c = _regress(features, held_out, used=np.array([True, True]))
    if slopes.min() < 0:
        first_negative = np.argmax(slopes < 0)
        slopes, c = _regress(features, held_out, used=np.arange(2) != first_negative)
    a, b = slopes.tolist()
    return Beta(a, b, c, held_out.is_share)


def _features(s: np.ndarray, is_share: bool) -> np.ndarray:
    share = np.ravel(s) if is_share else logistic(np.ravel(s))
    share = np.clip(share, NEAREST, 1 - NEAREST)
    return np.array([np.log(share), -np.log(1 - share)])


def _regress(features: np.ndarray, rows: HeldOut, used: np.ndarray) -> tuple[np.ndarray, float]:
    """The two slopes and the intercept of a logistic regression."""
    total = rows.weight.sum()
    centre = np.average(features, axis=1, weights=rows.weight)
    centred = features - centre[:, np.newaxis]
    used = used & (np.ptp(features, axis=1) > 0)
    z = np.vstack([centred[used], np.ones(len(rows.y))])
    penalty = np.diag([*[RIDGE / total] * used.sum(), 0])
    found = newton(z, rows.y, rows.weight / total, penalty, start=np.zeros(len(z)))

    slopes = np.zeros(2)
    slopes[used] = found[:-1]
    return slopes, float(found[-1] - slopes @ centre)
