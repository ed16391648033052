"""Boosting as a member. It loads numba only to fit, so that planning a run stays quick."""

from collections.abc import Iterable

from calboost.core.member import Candidate, Task
from calboost.members.boosting.options import Options


class Booster(Options):
    def fit(self, task: Task) -> Iterable[Candidate]:
        from calboost.members.boosting.training import start_training

        training = start_training(self, task)
        if self.chooses_rounds:
            return training.stages(task.held_out_rows().X)
        return [Candidate(training.until(self.rounds))]
