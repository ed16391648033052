"""A fitted method: members that give scores, one calibrator and one decision rule."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calboost.core.calibrators.base import Calibrator
from calboost.core.calibrators.corrections import shift_prior
from calboost.core.costs import Amount, Costs, threshold_for
from calboost.core.member import NUMBERS_ONLY, Beside, Fitted


@dataclass(frozen=True)
class Model:
    members: Sequence[Fitted]  # the folds of one kind of member, then those of the next
    moves_threshold: bool  # whether it cuts at 1/(1+c), and not at its member's own cut
    base_rate: float  # the positive rate that its probabilities assume
    calibrator: Calibrator | None = None
    kinds: int = 1

    def probability(self, X: np.ndarray, beside: Beside = NUMBERS_ONLY) -> np.ndarray:
        """The calibrated probability, or the score s where there is no calibration."""
        return self.calibrate(self.raw_scores(X, beside))

    def raw_scores(self, X: np.ndarray, beside: Beside = NUMBERS_ONLY) -> list[np.ndarray]:
        return [member.raw_score(X, beside) for member in self.members]

    def score(self, raw_scores: Sequence[np.ndarray]) -> np.ndarray:
        """s before calibration, averaged over the members."""
        scores = [member.score(raw) for member, raw in zip(self.members, raw_scores)]
        return np.asarray(np.mean(scores, axis=0))

    def calibrate(self, raw_scores: Sequence[np.ndarray]) -> np.ndarray:
        if self.calibrator is None:
            return self.score(raw_scores)
        if self.calibrator.takes_raw_scores:
            return self.calibrator(self._by_kind(raw_scores))
        return self.calibrator(self.offered(raw_scores))

    def offered(self, raw_scores: Sequence[np.ndarray]) -> np.ndarray:
        """What its members offer a calibrator, by row and kind of member."""
        inputs = [member.calibrator_input(raw) for member, raw in zip(self.members, raw_scores)]
        return self._by_kind(inputs)

    def _by_kind(self, by_member: Sequence[np.ndarray]) -> np.ndarray:
        folds = len(self.members) // self.kinds
        return np.asarray(np.reshape(by_member, (self.kinds, folds, -1)).mean(axis=1).T)

    def at_prior(self, p: np.ndarray, prior: float | None) -> np.ndarray:
        """Its probabilities where that share is positive. A fixed vote cannot be corrected."""
        if prior is None or not self.moves_threshold:
            return p
        return shift_prior(p, self.base_rate, prior)

    @property
    def own_threshold(self) -> float | None:
        """Where it cuts whatever the costs are, or None if it goes by them."""
        return None if self.moves_threshold else self.members[0].cut

    def threshold(self, costs: Costs) -> Amount:
        return threshold_for(costs, self.own_threshold)

    @property
    def n_learners(self) -> float:
        """The mean over its members, which is NaN unless all are ensembles."""
        return sum(member.n_learners for member in self.members) / len(self.members)
