"""Costs in which one amount, or the success rate, is not as it was guessed."""

from typing import NamedTuple

from calboost.core.costs import Costs


class Change(NamedTuple):
    changed: str  # a key of the config
    factor: float

    def of(self, costs: Costs, success_rate: float) -> Costs:
        names = "miss_cost", "alarm_cost", "action_cost"
        miss, alarm, action = (
            part * self._factor_of(name) for name, part in zip(names, costs.parts(success_rate))
        )
        return Costs.of_acting(miss, alarm, action, success_rate * self._factor_of("success_rate"))

    def _factor_of(self, name: str) -> float:
        return self.factor if name == self.changed else 1.0
