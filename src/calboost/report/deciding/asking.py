"""The page's fields for other costs, and what its script needs to answer them."""

from typing import NamedTuple

import pandas as pd

from calboost.core.costs import Costs
from calboost.data.field import Field
from calboost.data.prices import AMOUNTS
from calboost.deciding import choice
from calboost.deciding.totals import RULE
from calboost.evaluation.results import Results
from calboost.support.files import Plain

LABELS = {"miss": "A miss costs", "alarm": "A false alarm costs", "action": "Acting costs"}


class Ask(NamedTuple):
    name: str
    label: str
    value: float
    column: str  # whose amounts it multiplies, if the cost is a column


def fields(results: Results) -> list[Ask]:
    prices = choice.prices(results)
    found = []
    for name in AMOUNTS:
        price = getattr(prices, name)
        if isinstance(price, Field):
            found.append(Ask(name, LABELS[name], 1.0, price.plain_title))
        else:
            found.append(Ask(name, LABELS[name], price, ""))
    return found


def cut(results: Results) -> float | None:
    """At the mean costs. It is None for a model that cuts no probability."""
    if choice.chosen(results) not in results.with_probabilities:
        return None
    bins = results["binned"][results["binned"]["option"] == RULE]
    amounts = [
        bins["rows"] @ bins[field.name] / bins["rows"].sum() if field.column else field.value
        for field in fields(results)
    ]
    miss, alarm, action = amounts
    costs = Costs.of_acting(miss, alarm, action, choice.prices(results).success_rate)
    return float(costs.threshold)


def for_the_script(results: Results) -> Plain:
    """The bins of the rule and then of each model, as the table lists them, column by column."""
    binned = results["binned"]
    methods = choice.shown(results)
    deciders = [_decider(binned[binned["option"] == RULE], can_rank=True)]
    for method in methods:
        can_rank = method in results.with_probabilities
        deciders.append(_decider(binned[binned["method"] == method], can_rank))
    return {"deciders": deciders, "chosen": 1 + methods.index(choice.chosen(results))}


def _decider(bins: pd.DataFrame, can_rank: bool) -> Plain:
    columns = bins.drop(columns=["option", "method"]).dropna(axis=1)
    return {"canRank": can_rank, "bins": columns.to_dict("list")}
