"""The table of calibrators: maps from a model's scores to probabilities."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


def logistic(t: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.maximum(t, -700)))


@dataclass(frozen=True)
class Sigmoid:
    """p = 1 / (1 + exp(A s + B))."""

    A: float
    B: float

    def __call__(self, s: np.ndarray) -> np.ndarray:
        return logistic(-(self.A * s + self.B))


@dataclass(frozen=True)
class Monotone:
    """Straight lines between fitted points, and level beyond them."""

    scores: np.ndarray
    probabilities: np.ndarray

    def __call__(self, s: np.ndarray) -> np.ndarray:
        return np.interp(s, self.scores, self.probabilities)


@dataclass(frozen=True)
class LogOdds:
    """p = 1 / (1 + exp(-2F + tilt)). It alone is applied to the vote F, and not to the score."""

    tilt: float  # the log of how much more a positive row weighed in training than a negative

    def __call__(self, F: np.ndarray) -> np.ndarray:
        return logistic(2 * F - self.tilt)


Calibrator = Callable[[np.ndarray], np.ndarray]


class Evidence(NamedTuple):
    """What a calibrator is fitted to: the held-out rows, and what is known of the training."""

    s: np.ndarray
    y: np.ndarray
    weight: np.ndarray
    tilt: float
    least_squares: bool


class Calibration(NamedTuple):
    fit: Callable[[Evidence], Calibrator]
    holds_out: bool = True  # whether it needs rows that the members did not train on


CALIBRATIONS = {
    "platt": Calibration(lambda e: platt(e.s, e.y, e.weight, e.least_squares)),
    "isotonic": Calibration(lambda e: isotonic(e.s, e.y, e.weight)),
    "logistic_correction": Calibration(lambda e: LogOdds(e.tilt), holds_out=False),
}


def holds_out(calibration: str | None) -> bool:
    return calibration is not None and CALIBRATIONS[calibration].holds_out


def platt(s: np.ndarray, y: np.ndarray, weight: np.ndarray, least_squares: bool = False) -> Sigmoid:
    """Platt scaling: fit a sigmoid to smoothed targets, by Newton's method with step halving."""
    positives, negatives = weight[y].sum(), weight[~y].sum()
    target = np.where(y, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    w = weight / weight.sum()
    centre, spread = (w * s).sum(), np.ptp(s)
    spread = spread if spread > 1e-12 else np.inf  # equal scores say nothing
    z = (s - centre) / spread

    def loss(a: float, b: float) -> float:
        t = a * z + b
        each = (logistic(t) - target) ** 2 if least_squares else np.logaddexp(0, t) - target * t
        return float((w * each).sum())

    a, b = 0.0, float(np.log((positives + 1) / (negatives + 1)))
    current = loss(a, b)
    for _ in range(200):
        p = logistic(a * z + b)
        chain = p * (1 - p) if least_squares else 1.0
        slope, curve = w * chain * (p - target), w * chain * p * (1 - p)
        ga, gb = (slope * z).sum(), slope.sum()
        aa, ab, bb = (curve * z * z).sum() + 1e-14, (curve * z).sum(), curve.sum() + 1e-14
        da, db = np.array([bb * ga - ab * gb, aa * gb - ab * ga]) / (aa * bb - ab * ab)
        while (trial := loss(a - da, b - db)) > current + 1e-14:
            da, db = da / 2, db / 2
        a, b, current = a - da, b - db, trial
        if abs(da) + abs(db) < 1e-9:
            break
    return Sigmoid(-a / spread, a * centre / spread - b)


def isotonic(s: np.ndarray, y: np.ndarray, weight: np.ndarray) -> Monotone:
    """Isotonic regression of the label on the score."""
    from scipy.optimize import isotonic_regression  # slow to import, and seldom needed

    scores, index = np.unique(s.round(12), return_inverse=True)
    totals = np.bincount(index, weight)
    fitted = isotonic_regression(np.bincount(index, weight * y) / totals, weights=totals)
    return Monotone(scores, np.clip(fitted.x, 0, 1))


def shift_prior(p: np.ndarray, old: float, new: float) -> np.ndarray:
    """Correct probabilities for a positive rate of `new`, where calibration saw `old`."""
    positive = p * (new / old)
    return positive / (positive + (1 - p) * ((1 - new) / (1 - old)))
