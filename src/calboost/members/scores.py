"""The model in use, which is known only by a column: of its scores, or of its decisions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from calboost.core.calibrators.base import HeldOut
from calboost.core.calibrators.isotonic import isotonic
from calboost.core.calibrators.sigmoid import platt
from calboost.core.member import NUMBERS_ONLY, Beside, Candidate, Fitted, Gives, Task
from calboost.core.newton import logit
from calboost.core.saved_numbers import check_rising, checked_numbers
from calboost.support.files import Plain

BASIS = "scores"
KNOTS = 256  # of a curve
PERCENT = 100
NEAREST = 1e-6  # to 0 or 1, that a probability is taken to be

Scale = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Scores:
    """A sigmoid of the score on each likely scale, and a free curve. Held-out rows choose."""

    def fit(self, task: Task) -> Iterator[Candidate]:
        rows = task.training_rows()
        x = rows.X[:, 0]
        is_gap = np.isnan(x)
        share = float(np.average(rows.y, weights=rows.weight))
        positives = rows.weight[is_gap] @ rows.y[is_gap]
        of_a_gap = float(logit((positives + share) / (rows.weight[is_gap].sum() + 1), NEAREST))
        if is_gap.all():
            yield Candidate(Curve(np.zeros(1), np.array([of_a_gap]), of_a_gap))
            return

        filled = rows.select(~is_gap)
        x = x[~is_gap]
        knots = _knots(x)
        scales = [_by_rank(x), *_scales(task.rows.X[:, 0])]
        sigmoids = [platt(scale(x), filled.y, filled.weight) for scale in scales]
        for scale, sigmoid in zip(scales, sigmoids):
            yield Candidate(Curve(knots, sigmoid.log_odds(scale(knots)), of_a_gap))

        of_the_rank = sigmoids[0]
        direction = -1 if np.sum(of_the_rank.A) > 0 else 1
        p = isotonic(HeldOut(direction * x, filled.y, filled.weight))(direction * knots)
        yield Candidate(Curve(knots, logit(p, nearest=1 / (len(x) + 2)), of_a_gap))


@dataclass(frozen=True)
class Curve(Fitted):
    """From a score to log odds: straight between the knots, and level beyond them."""

    knots: np.ndarray
    log_odds: np.ndarray
    of_a_gap: float

    kind: ClassVar[str] = "curve"

    def raw_score(self, X: np.ndarray, beside: Beside = NUMBERS_ONLY) -> np.ndarray:
        x = X[:, 0]
        return np.where(np.isnan(x), self.of_a_gap, np.interp(x, self.knots, self.log_odds))

    def to_json(self) -> Plain:
        return vars(self)

    @classmethod
    def from_json(cls, plain: Plain, columns: int) -> Self:
        knots = checked_numbers(plain["knots"], -1)
        check_rising(knots)
        if columns != 1 or not len(knots):
            raise ValueError("a curve's parts do not fit together")
        log_odds = checked_numbers(plain["log_odds"], len(knots))
        return cls(knots, log_odds, float(checked_numbers(plain["of_a_gap"])))


@dataclass(frozen=True)
class Decisions(Fitted):
    """It acts where the column has 1. With nothing to learn, it is its own fit."""

    kind: ClassVar[str] = "decisions"

    def fit(self, task: Task) -> list[Candidate]:
        return [Candidate(self)]

    def raw_score(self, X: np.ndarray, beside: Beside = NUMBERS_ONLY) -> np.ndarray:
        return np.asarray(X[:, 0] == 1, float)

    def score(self, raw: np.ndarray) -> np.ndarray:
        return raw

    @property
    def cut(self) -> float:
        return 0.5

    @property
    def gives(self) -> Gives:
        return "decisions"

    def to_json(self) -> Plain:
        return {}

    @classmethod
    def from_json(cls, plain: Plain, columns: int) -> Self:
        if columns != 1:
            raise ValueError("decisions come from one column")
        return cls()


def _knots(x: np.ndarray) -> np.ndarray:
    """Evenly spaced in the log odds of the rank, so that the tails get their share."""
    values = np.unique(x)
    if len(values) <= KNOTS:
        return values
    z = _by_rank(x)(values)
    return np.asarray(values[np.unique(z.searchsorted(np.linspace(z[0], z[-1], KNOTS)))])


def _by_rank(x: np.ndarray) -> Scale:
    values, counts = np.unique(x, return_counts=True)
    z = logit((counts.cumsum() - counts / 2) / len(x), NEAREST)
    return lambda scores: np.interp(scores, values, z)


def _scales(x: np.ndarray) -> Iterator[Scale]:
    """Those on which such scores may be log odds: as points, as probabilities, or as odds."""
    yield lambda scores: scores
    lowest = np.nanmin(x)
    highest = np.nanmax(x)
    if lowest >= 0 and highest <= PERCENT:
        whole = 1 if highest <= 1 else PERCENT
        yield lambda scores: logit(scores / whole, NEAREST)
    if lowest > 0:
        yield np.log
