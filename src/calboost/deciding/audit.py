"""Decisions and probabilities, set against what happened. It serves segments and `predict`."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from calboost.core.costs import Costs
from calboost.data.arrays import Arrays
from calboost.evaluation.intervals import ERRORS_IN_AN_INTERVAL, Cases, Estimate

FAR_OFF = 0.1  # of the predicted share of the rarer class


class Counts(NamedTuple):
    caught: float
    missed: float
    false_alarms: float


@dataclass(frozen=True)
class Audit:
    """Each row stands once. One that was tested in several splits has its means."""

    rows: Arrays
    costs: Costs
    p: np.ndarray  # NaN, if the method gives no probabilities
    acts: np.ndarray  # from 0 to 1
    by_the_rule: np.ndarray  # the same, of the featureless rule

    def of(self, chosen: np.ndarray) -> Self:
        arrays = self.p[chosen], self.acts[chosen], self.by_the_rule[chosen]
        return type(self)(self.rows.of(chosen), self.costs.of(chosen), *arrays)

    @cached_property
    def cases(self) -> Cases:
        return Cases.of_rows([self.rows], whole_table=False)

    @property
    def counts(self) -> Counts:
        y = self.rows.y
        return Counts(self.acts[y].sum(), (1 - self.acts[y]).sum(), self.acts[~y].sum())

    @property
    def predicted(self) -> float:
        return self.cases.mean(self.p)

    @property
    def observed(self) -> float:
        return self.cases.mean(self.rows.y)

    @property
    def beyond_the_rule(self) -> np.ndarray:
        """1 where only the model acts, and -1 where only the rule does."""
        return np.asarray(self.acts - self.by_the_rule)

    @property
    def gains(self) -> np.ndarray:
        """Each row's, over the featureless rule."""
        return np.asarray(self.beyond_the_rule * self.costs.expected_saving(self.rows.y))

    @property
    def gain(self) -> Estimate:
        return self.cases.estimate(self.gains)

    def realised(self, acts: np.ndarray) -> Estimate:
        """What acting so saved, per row."""
        return self.cases.estimate(acts * self.costs.expected_saving(self.rows.y))

    def expected(self, acts: np.ndarray) -> float:
        return self.cases.mean(acts * self.costs.expected_saving(self.p))

    def p_of_gain(self) -> float:
        return float(self.cases.shared.test(self.cases.of(self.gains)))

    def p_as_predicted(self, stake: np.ndarray | float = 1.0, doubt: float = 0.0) -> float:
        """The test that the positives are as many as predicted, each counting for its stake."""
        if np.isnan(self.p).any():
            return 1.0
        implied = self.cases.mean(stake**2 * self.p * (1 - self.p))
        return self.p_of_gaps(stake * (self.rows.y - self.p), implied, doubt)

    def p_of_gaps(self, gaps: np.ndarray, least_variance: float, doubt: float) -> float:
        """The test that the rows' gaps from a forecast are 0 on average.

        A few rows may show no spread, so it has a least one. `doubt` is the standard error of the
        forecast itself. It comes back every month, so only a gap beyond its interval counts.
        """
        by_case = self.cases.of(gaps)
        count = len(by_case)
        seen = by_case.var() * count / max(count - 1, 1)
        variance = max(seen, count * self.cases.part.min() * least_variance)
        beyond = max(abs(by_case.mean()) - ERRORS_IN_AN_INTERVAL * doubt, 0)
        return float(self.cases.shared.p(beyond, np.sqrt(variance), count))

    @property
    def is_far_off(self) -> bool:
        """Whether the predicted share is so far from the observed one that it would matter."""
        rarer_class = min(self.predicted, 1 - self.predicted)
        return abs(self.observed - self.predicted) > FAR_OFF * rarer_class
