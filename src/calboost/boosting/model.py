"""A fitted method: members that give scores, one calibrator and one decision rule."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from calboost.boosting.calibration import Calibrator, LogOdds


@dataclass(frozen=True)
class Model:
    """A member is an Ensemble, or anything else with its `vote`, `score`, `evidence` and `cut`."""

    members: list[Any]
    moves_threshold: bool  # whether it cuts at 1/(1+c), and not at its member's own cut
    base_rate: float  # the positive rate that its probabilities assume
    calibrator: Calibrator | None = None
    kinds: int = 1  # a blend has the folds of one kind of member, then those of the next

    def votes(self, X: np.ndarray, frame: Any = None) -> list[np.ndarray]:
        """`frame` is the rows as the user gave them, for a member that picks its own columns."""
        wanted = [frame is not None and getattr(m, "takes_frame", False) for m in self.members]
        return [m.vote(frame if own else X) for m, own in zip(self.members, wanted)]

    def score(self, votes: list[np.ndarray]) -> np.ndarray:
        """s before calibration, averaged over the members."""
        return np.mean([member.score(F) for member, F in zip(self.members, votes)], axis=0)

    def calibrate(self, votes: list[np.ndarray]) -> np.ndarray:
        """The calibrated probability, or s where there is no calibration."""
        if self.calibrator is None:
            return self.score(votes)
        if isinstance(self.calibrator, LogOdds):
            return self.calibrator(np.mean(votes, axis=0))
        evidence = np.array([member.evidence(F) for member, F in zip(self.members, votes)])
        by_kind = evidence.reshape(self.kinds, len(votes) // self.kinds, -1)
        return self.calibrator(by_kind.mean(axis=1).T)

    def probability(self, X: np.ndarray, frame: Any = None) -> np.ndarray:
        return self.calibrate(self.votes(X, frame))

    def stages(self, X: np.ndarray) -> Iterator[tuple["Model", np.ndarray]]:
        """A model of ensembles after each round, with the final calibrator, and its answers."""
        rounds = max(1, *map(len, self.members))
        for t, votes in enumerate(zip(*(e.staged_votes(X, rounds) for e in self.members)), 1):
            stage = replace(self, members=[e.first(t) for e in self.members])
            yield stage, stage.calibrate(list(votes))

    @property
    def own_threshold(self) -> float | None:
        """Where it cuts whatever c is, or None if at 1/(1+c)."""
        return None if self.moves_threshold else self.members[0].cut
