"""Boosting as a member. This module is free of numba, so that planning a run stays quick."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from calboost.core.member import Candidate, Task
from calboost.members.boosting.variants import Formulas, Update

Learner = Literal["logistic", "stump", "tree"]
DEFAULT_DEPTH = 4
MAX_DEPTH = 10
MAX_BINS = 256
MAX_ROUNDS = 100_000


@dataclass(frozen=True)
class Booster:
    """All that decides an ensemble, apart from its rows and its seed."""

    update: Update = field(default=Formulas().update(1.0, 1))
    start: tuple[float, float] | None = (1.0, 1.0)  # a negative's and a positive's; None balances
    learner: Learner = "logistic"
    rounds: int = 100
    shrinkage: float = 1.0
    max_bins: int | None = None
    depth: int = DEFAULT_DEPTH
    randomised: bool = False  # whether a tree tries one random threshold per feature, and not all
    feature_share: float = 1.0  # that each tree may use
    category_penalty: float = 0.0  # in rows' worth, for each category that a tree's split sorts
    chooses_rounds: bool = False  # by the held-out loss, of up to `rounds`
    # These two follow the paper's authors' code, for the studies that need it.
    stream: tuple[object, ...] | None = None  # names the random numbers that draw the features
    authors: bool = False

    def fit(self, task: Task) -> Iterable[Candidate]:
        from calboost.members.boosting.training import start_training

        training = start_training(self, task)
        if self.chooses_rounds:
            return training.stages(task.held_out_rows().X)
        return [Candidate(training.until(self.rounds))]
