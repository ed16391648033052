"""Costs in which one amount, or the success rate, is not as it was guessed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.costs import Costs
from calboost.data.prices import Prices
from calboost.deciding import choice
from calboost.deciding.choice import splits_of
from calboost.evaluation.comparisons import cases_in
from calboost.evaluation.results import Results

FACTORS = 0.5, 2.0
NOTHING = "nothing"
COLUMNS = ["method", "changed", "factor", "average_cost", "gain", "gain_low", "gain_high"]
COLUMNS += ["if_told", "if_told_low", "if_told_high", "flagged_if_told"]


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


def what_if(results: Results) -> pd.DataFrame:
    """Per row, over the featureless rule, which knows the true costs.

    `gain` is for the decisions as they are, and `if_told` for those that the true costs lead to.
    """
    method = choice.chosen(results)
    splits = splits_of(results, method)
    cases = cases_in(results, splits)
    prices = choice.prices(results)
    acts = np.concatenate([one.decisions for one in splits])

    records = []
    for change in _changes(prices):
        by_split = []
        for one in splits:
            costs = change.of(one.costs, prices.success_rate)
            by_the_rule = costs.featureless(one.prediction.share, len(one.y))
            if_told = one.prediction.decisions(costs)
            paid = costs.paid(one.y, one.decisions)
            by_split.append([costs.expected_saving(one.y), by_the_rule, if_told, paid])
        saving, by_the_rule, if_told, paid = np.hstack(by_split)
        as_decided = cases.estimate((acts - by_the_rule) * saving)
        told = cases.estimate((if_told - by_the_rule) * saving)
        records.append((method, *change, cases.mean(paid), *as_decided, *told, cases.mean(if_told)))
    return pd.DataFrame(records, columns=COLUMNS)


def _changes(prices: Prices) -> Iterator[Change]:
    """Half and double of each that was given. A success rate rises to 1 at most."""
    yield Change(NOTHING, 1.0)
    given = {
        "miss_cost": True,
        "alarm_cost": prices.alarm,
        "action_cost": prices.action,
    }
    for name in filter(given.get, given):
        for factor in FACTORS:
            yield Change(name, factor)
    for factor in FACTORS:
        factor = min(factor, 1 / prices.success_rate)
        if factor != 1:
            yield Change("success_rate", factor)
