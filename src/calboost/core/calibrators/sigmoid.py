"""Platt scaling, which can also weigh the members of a blend."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from calboost.core.newton import log_loss, logistic, newton
from calboost.core.saved_numbers import checked_numbers

# These multiply the squared differences of a blend's weights from their mean.
EVENNESS = 10
STACKED_EVENNESS = 1  # light enough for one member to take nearly all the weight
LEAST_SPREAD = 1e-12  # scores that differ by less are equal, and say nothing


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


def _as_columns(s: np.ndarray) -> np.ndarray:
    return s if np.ndim(s) == 2 else np.reshape(s, (-1, 1))


def _platt_targets(y: np.ndarray, weight: np.ndarray) -> np.ndarray:
    positives = weight[y].sum()
    negatives = weight[~y].sum()
    return np.where(y, (positives + 1) / (positives + 2), 1 / (negatives + 2))
