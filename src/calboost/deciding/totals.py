"""What each way of acting comes to on a table of this size, with no limit and under one."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from calboost.core.costs import Costs, within
from calboost.deciding import choice
from calboost.evaluation.comparisons import cases_in
from calboost.evaluation.predictions import TestPredictions
from calboost.evaluation.results import Results

NOTHING, EVERYTHING, RULE, MODEL = "nothing", "all", "rule", "model"  # the options
STEPS = 10  # of the limits, at most, from no rows to all that are flagged
BELOW_A_STEP = 2  # further limits
ROUND_NUMBERS = [digit * 10**power for power in range(12) for digit in (1, 2, 5)]


class Pooled:
    """One method's test rows, with all its splits end to end."""

    def __init__(self, results: Results, method: str) -> None:
        self.splits = choice.splits_of(results, method)
        self.cases = cases_in(results, self.splits)
        self.size = int(results["datasets"]["instances"].iloc[0])
        self.y = self._joined(lambda one: one.y)
        self.score = self._joined(lambda one: one.prediction.score)
        self.acts = self._joined(lambda one: one.decisions)
        self.by_the_rule = self._joined(lambda one: one.by_the_rule)
        self.share = self.cases.mean(self._joined(lambda one: one.prediction.share))
        self.costs = Costs(
            miss=self._joined(lambda one: one.costs.miss),
            alarm=self._joined(lambda one: one.costs.alarm),
            hit=self._joined(lambda one: one.costs.hit),
        )
        self.saving = self.costs.expected_saving(self.y)  # from acting on each row

    def _joined(self, of: Callable[[TestPredictions], object]) -> np.ndarray:
        return np.concatenate([np.broadcast_to(np.array(of(s)), len(s.y)) for s in self.splits])

    @property
    def weight(self) -> np.ndarray:
        """How many of the table's rows each stands for."""
        return self.size * self.cases.part

    def outcome(self, acts: np.ndarray) -> dict[str, float]:
        """The saving is against doing nothing."""
        acts = acts.astype(float)
        saving = self.cases.estimate(acts * self.saving).times(self.size)
        if_left = self.weight @ self.costs.paid(self.y, np.zeros_like(self.y))
        return {
            "flagged": self.weight @ acts,
            "tp": self.weight @ (acts * self.y),
            "fp": self.weight @ (acts * ~self.y),
            "fn": self.weight @ ((1 - acts) * self.y),
            "total_cost": if_left - self.weight @ (acts * self.saving),
            "saving": saving.mean,
            "saving_low": saving.low,
            "saving_high": saving.high,
        }

    def under(self, limit: float) -> dict[str, float]:
        """Each takes the most promising rows first, as `predict` does."""
        acts = within(limit, self.acts, self.costs.expected_saving(self.score), self.weight)
        by_the_costs = self.costs.expected_saving(np.full(len(acts), self.share))
        by_the_rule = within(limit, self.by_the_rule, by_the_costs, self.weight)
        gain = self.cases.estimate((acts - by_the_rule) * self.saving).times(self.size)
        return self.outcome(acts) | {
            "featureless": self.outcome(by_the_rule)["total_cost"],
            "gain": gain.mean,
            "gain_low": gain.low,
            "gain_high": gain.high,
        }


def totals(results: Results) -> pd.DataFrame:
    """Doing nothing, acting on all, the featureless rule, any model in use, and the model."""
    by_method = {method: Pooled(results, method) for method in choice.shown(results)}
    chosen = by_method[choice.chosen(results)]
    everyone = np.ones_like(chosen.y)
    baselines = {NOTHING: ~everyone, EVERYTHING: everyone, RULE: chosen.by_the_rule}
    records = [
        {"option": option, "method": ""} | chosen.outcome(acts)
        for option, acts in baselines.items()
    ]
    for method, pooled in by_method.items():
        records.append({"option": MODEL, "method": method} | pooled.outcome(pooled.acts))
    return pd.DataFrame(records)


def workload(results: Results) -> pd.DataFrame:
    """The featureless rule is held to the same limit.

    A limit takes probabilities. If the chosen method has none, the explained one follows it.
    """
    methods = [choice.chosen(results)]
    if results.experiment.with_probabilities:
        methods.append(choice.explained(results))
    records = []
    for method in dict.fromkeys(methods):
        pooled = Pooled(results, method)
        if method in results.with_probabilities:
            for limit in _limits(pooled.weight @ pooled.acts):
                records.append({"method": method, "limit": limit} | pooled.under(limit))
        records.append({"method": method, "limit": math.nan} | pooled.under(math.inf))
    return pd.DataFrame(records)


def _limits(flagged: float) -> list[int]:
    """Round numbers of rows below that."""
    place = int(np.searchsorted(ROUND_NUMBERS, flagged / STEPS))
    step = ROUND_NUMBERS[place]
    smaller = ROUND_NUMBERS[:place][-BELOW_A_STEP:]
    return [0, *smaller, *range(step, round(flagged), step)]
