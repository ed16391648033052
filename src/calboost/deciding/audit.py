"""Decisions and probabilities, set against what happened. It serves segments and `predict`."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from calboost.core.costs import Costs
from calboost.data.arrays import Arrays
from calboost.evaluation.intervals import Cases, Estimate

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
    def gain(self) -> Estimate:
        return self.realised(self.beyond_the_rule)

    def realised(self, acts: np.ndarray) -> Estimate:
        """What acting so saved, per row."""
        return self.cases.estimate(acts * self.costs.expected_saving(self.rows.y))

    def expected(self, acts: np.ndarray) -> float:
        return self.cases.mean(acts * self.costs.expected_saving(self.p))

    def p_of_gain(self) -> float:
        gains = self.beyond_the_rule * self.costs.expected_saving(self.rows.y)
        return float(self.cases.shared.test(self.cases.of(gains)))

    def p_as_predicted(self, stake: np.ndarray | float = 1.0) -> float:
        """The test that the positives are as many as predicted, each counting for its stake.

        A few rows of one class show no spread, so it is at least what the probabilities imply.
        """
        if np.isnan(self.p).any():
            return 1.0
        cases = self.cases
        surprises = cases.of(stake * (self.rows.y - self.p))
        count = len(surprises)
        implied = count * cases.part.min() * cases.mean(stake**2 * self.p * (1 - self.p))
        variance = max(implied, surprises.var() * count / max(count - 1, 1))
        return float(cases.shared.p(surprises.mean(), np.sqrt(variance), count))

    @property
    def is_far_off(self) -> bool:
        """Whether the predicted share is so far from the observed one that it would matter."""
        rarer_class = min(self.predicted, 1 - self.predicted)
        return abs(self.observed - self.predicted) > FAR_OFF * rarer_class
