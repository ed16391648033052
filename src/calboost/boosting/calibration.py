"""The table of calibrators: maps from a model's scores to probabilities."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

EVENNESS = 10  # times the squared differences of a blend's weights from their mean


def logistic(t: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.maximum(t, -700)))


@dataclass(frozen=True)
class Sigmoid:
    """p = 1 / (1 + exp(A s + B)). In a blend, A and each row's s have an entry per member."""

    A: float | tuple[float, ...]
    B: float

    def log_odds(self, s: np.ndarray) -> np.ndarray:
        return np.asarray(-((_columns(s) * np.asarray(self.A)).sum(axis=1) + self.B))

    def __call__(self, s: np.ndarray) -> np.ndarray:
        return logistic(self.log_odds(s))

    def loss(self, s: np.ndarray, y: np.ndarray, weight: np.ndarray) -> float:
        """The log loss on Platt's targets, which stays above 0 where the classes part cleanly."""
        t = self.log_odds(s)
        return float(np.average(np.logaddexp(0, t) - _targets(y, weight) * t, weights=weight))


def _columns(s: np.ndarray) -> np.ndarray:
    return s if np.ndim(s) == 2 else np.reshape(s, (-1, 1))


@dataclass(frozen=True)
class Monotone:
    """Straight lines between fitted points, and level beyond them."""

    scores: np.ndarray
    probabilities: np.ndarray

    def __call__(self, s: np.ndarray) -> np.ndarray:
        return np.interp(np.ravel(s), self.scores, self.probabilities)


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


def _targets(y: np.ndarray, weight: np.ndarray) -> np.ndarray:
    positives, negatives = weight[y].sum(), weight[~y].sum()
    return np.where(y, (positives + 1) / (positives + 2), 1 / (negatives + 2))


def platt(s: np.ndarray, y: np.ndarray, weight: np.ndarray, least_squares: bool = False) -> Sigmoid:
    """Platt scaling: fit a sigmoid to smoothed targets.

    With several members their weights are drawn towards their mean, and none may be negative: the
    most negative is held at 0, and the rest are fitted again.
    """
    s, w = _columns(s), weight / weight.sum()
    count, centre, spread = s.shape[1], np.average(s, axis=0, weights=w), np.ptp(s, axis=0)
    spread = np.where(spread > 1e-12, spread, np.inf)  # equal scores say nothing
    z = np.vstack([((s - centre) / spread).T, np.ones(len(s))])
    penalty = np.zeros((count + 1, count + 1))
    penalty[:-1, :-1] = (
        (np.eye(count) - 1 / count) / np.outer(spread, spread) * (2 * EVENNESS / weight.sum())
    )
    free, target = np.ones(count + 1, bool), _targets(y, weight)
    while True:
        found = np.zeros(count + 1)
        found[-1] = np.log((weight[y].sum() + 1) / (weight[~y].sum() + 1))
        found[free] = newton(z[free], target, w, penalty[free][:, free], found[free], least_squares)
        slopes = found[:-1] / spread
        if count == 1 or slopes.min() >= 0:
            A = tuple((-slopes).tolist())
            return Sigmoid(A if count > 1 else A[0], float((slopes * centre).sum() - found[-1]))
        free[slopes.argmin()] = False


def newton(
    z: np.ndarray,
    target: np.ndarray,
    w: np.ndarray,
    penalty: np.ndarray,
    start: np.ndarray,
    least_squares: bool = False,
) -> np.ndarray:
    """Minimise the weighted loss of logistic(b z), plus b penalty b / 2, with step halving."""

    def loss(b: np.ndarray) -> float:
        t = b @ z
        each = (logistic(t) - target) ** 2 if least_squares else np.logaddexp(0, t) - target * t
        return float((w * each).sum() + b @ penalty @ b / 2)

    b, current = start, loss(start)
    for _ in range(200):
        p = logistic(b @ z)
        chain = w * (p * (1 - p) if least_squares else 1.0)
        root, curvature = np.sqrt(chain * p * (1 - p)), penalty + 1e-14 * np.eye(len(b))
        for i in range(0, len(p), 4096):  # so that no copy of z is made
            scaled = z[:, i : i + 4096] * root[i : i + 4096]
            curvature += scaled @ scaled.T
        step = np.linalg.solve(curvature, z @ (chain * (p - target)) + penalty @ b)
        while (trial := loss(b - step)) > current + 1e-14:
            step = step / 2
        b, current = b - step, trial
        if np.abs(step).sum() < 1e-9:
            break
    return b


def isotonic(s: np.ndarray, y: np.ndarray, weight: np.ndarray) -> Monotone:
    """Isotonic regression of the label on the score."""
    from scipy.optimize import isotonic_regression  # slow to import, and seldom needed

    scores, index = np.unique(s.ravel().round(12), return_inverse=True)
    totals = np.bincount(index, weight)
    fitted = isotonic_regression(np.bincount(index, weight * y) / totals, weights=totals)
    return Monotone(scores, np.clip(fitted.x, 0, 1))


def shift_prior(p: np.ndarray, old: float, new: float) -> np.ndarray:
    """Correct probabilities for a positive rate of `new`, where calibration saw `old`."""
    positive = p * (new / old)
    return positive / (positive + (1 - p) * ((1 - new) / (1 - old)))
