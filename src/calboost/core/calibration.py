"""The table of calibrators: maps from a model's scores to probabilities."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

import numpy as np

from calboost.core.newton import log_loss, logistic, newton
from calboost.core.saved_numbers import check_rising, checked_numbers

# These multiply the squared differences of a blend's weights from their mean.
EVENNESS = 10
STACKED_EVENNESS = 1  # light enough for one member to take nearly all the weight
LEAST_SPREAD = 1e-12  # scores that differ by less are equal, and say nothing
DIGITS = 12  # scores that agree to this many share a point of the isotonic curve


class Calibrator(Protocol):
    """A dataclass of numbers and arrays, which is how it is saved."""

    kind: ClassVar[str]  # its name in a saved model
    takes_raw_scores: ClassVar[bool]  # in place of what the members offer a calibrator

    def __call__(self, s: np.ndarray) -> np.ndarray:
        """Probabilities. `s` has a row for each row, and a column for each kind of member."""

    def check(self, kinds: int) -> None:
        """Raise ValueError unless its numbers are sound, for so many kinds of member."""


@dataclass(frozen=True)
class Sigmoid:
    """p = 1 / (1 + exp(A s + B)). In a blend, A has an entry for each member."""

    A: float | tuple[float, ...]
    B: float

    kind: ClassVar[str] = "sigmoid"
    takes_raw_scores: ClassVar[bool] = False

    def __call__(self, s: np.ndarray) -> np.ndarray:
        return logistic(self.log_odds(s))

    def check(self, kinds: int) -> None:
        checked_numbers(np.atleast_1d(self.A), kinds)
        checked_numbers(self.B)

    def log_odds(self, s: np.ndarray) -> np.ndarray:
        weighted = _as_columns(s) * np.asarray(self.A)
        return np.asarray(-(weighted.sum(axis=1) + self.B))

    def loss(self, s: np.ndarray, y: np.ndarray, weight: np.ndarray) -> float:
        """The log loss on Platt's targets, which stays above 0 where the classes part cleanly."""
        by_row = log_loss(self.log_odds(s), _platt_targets(y, weight))
        return float(np.average(by_row, weights=weight))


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


class HeldOut(NamedTuple):
    """What a calibrator is fitted to: the held-out rows, and what is known of the training."""

    s: np.ndarray
    y: np.ndarray
    weight: np.ndarray
    tilt: float
    least_squares: bool


class Calibration(NamedTuple):
    makes: type[Calibrator]
    fit: Callable[[HeldOut], Calibrator]
    holds_out: bool = True  # whether it needs rows that the members did not train on
    blends: bool = False  # whether it can weigh several members


def _sigmoid(evenness: float) -> Calibration:
    def fit(h: HeldOut) -> Sigmoid:
        return platt(h.s, h.y, h.weight, h.least_squares, evenness)

    return Calibration(Sigmoid, fit, blends=True)


CALIBRATIONS = {
    "platt": _sigmoid(EVENNESS),
    "stacked": _sigmoid(STACKED_EVENNESS),
    "isotonic": Calibration(Monotone, lambda h: isotonic(h.s, h.y, h.weight)),
    "logistic_correction": Calibration(LogOdds, lambda h: LogOdds(h.tilt), holds_out=False),
}


def holds_out(calibration: str | None) -> bool:
    return calibration is not None and CALIBRATIONS[calibration].holds_out


def platt(
    s: np.ndarray,
    y: np.ndarray,
    weight: np.ndarray,
    least_squares: bool = False,
    evenness: float = EVENNESS,
) -> Sigmoid:
    """Platt scaling: fit a sigmoid to smoothed targets.

    With several members their weights are drawn towards their mean, and none may be negative: the
    most negative is held at 0, and the rest are fitted again.
    """
    s = _as_columns(s)
    members = s.shape[1]
    share = weight / weight.sum()
    centre = np.average(s, axis=0, weights=share)
    spread = np.ptp(s, axis=0)
    spread = np.where(spread > LEAST_SPREAD, spread, np.inf)
    z = np.vstack([((s - centre) / spread).T, np.ones(len(s))])  # the last is the intercept's

    unevenness = (np.eye(members) - 1 / members) / np.outer(spread, spread)
    penalty = np.zeros((members + 1, members + 1))
    penalty[:-1, :-1] = unevenness * (2 * evenness / weight.sum())

    target = _platt_targets(y, weight)
    prior_log_odds = np.log((weight[y].sum() + 1) / (weight[~y].sum() + 1))
    free = np.ones(members + 1, bool)
    while True:
        b = np.append(np.zeros(members), prior_log_odds)
        b[free] = newton(z[free], target, share, penalty[free][:, free], b[free], least_squares)
        slopes = b[:-1] / spread
        if members == 1 or slopes.min() >= 0:
            break
        free[slopes.argmin()] = False

    A = tuple((-slopes).tolist())
    B = float((slopes * centre).sum() - b[-1])
    return Sigmoid(A if members > 1 else A[0], B)


def isotonic(s: np.ndarray, y: np.ndarray, weight: np.ndarray) -> Monotone:
    """Isotonic regression of the label on the score."""
    from scipy.optimize import isotonic_regression  # slow to import, and seldom needed

    scores, index = np.unique(s.ravel().round(DIGITS), return_inverse=True)
    totals = np.bincount(index, weight)
    rates = np.bincount(index, weight * y) / totals
    fitted = isotonic_regression(rates, weights=totals)
    return Monotone(scores, np.clip(fitted.x, 0, 1))


def shift_prior(p: np.ndarray, old: float, new: float) -> np.ndarray:
    """Correct probabilities for a positive rate of `new`, where calibration saw `old`."""
    positive = p * (new / old)
    negative = (1 - p) * ((1 - new) / (1 - old))
    return positive / (positive + negative)


def _as_columns(s: np.ndarray) -> np.ndarray:
    return s if np.ndim(s) == 2 else np.reshape(s, (-1, 1))


def _platt_targets(y: np.ndarray, weight: np.ndarray) -> np.ndarray:
    positives = weight[y].sum()
    negatives = weight[~y].sum()
    return np.where(y, (positives + 1) / (positives + 2), 1 / (negatives + 2))
