"""How many rows to act on and what that catches, with no limit and under smaller ones."""

import math

import numpy as np
import pandas as pd

from calboost.core.costs import within
from calboost.deciding import choice
from calboost.deciding.choice import splits_of
from calboost.evaluation.comparisons import cases_in
from calboost.evaluation.predictions import TestPredictions
from calboost.evaluation.results import Results

STEPS = 10  # at most, from no rows to all that are flagged
BELOW_A_STEP = 2  # further limits
ROUND_NUMBERS = [digit * 10**power for power in range(12) for digit in (1, 2, 5)]


def workload(results: Results) -> pd.DataFrame:
    """Totals on a table of this size. The featureless rule is held to the same limit.

    A limit takes probabilities. If the chosen method has none, the explained one follows it.
    """
    methods = [choice.chosen(results)]
    if results.experiment.with_probabilities:
        methods.append(choice.explained(results))
    return pd.concat([_of(results, method) for method in dict.fromkeys(methods)])


def _of(results: Results, method: str) -> pd.DataFrame:
    splits = splits_of(results, method)
    cases = cases_in(results, splits)
    size = results["datasets"]["instances"].iloc[0]
    y = np.concatenate([one.y for one in splits])
    saving = np.concatenate([one.costs.expected_saving(one.y) for one in splits])
    if_left = np.concatenate([one.costs.paid(one.y, np.zeros_like(one.y)) for one in splits])

    def record(limit: float) -> dict[str, object]:
        acts, by_the_rule = np.hstack([_acting(one, limit / size) for one in splits])
        gain = cases.estimate((acts - by_the_rule) * saving).times(size)
        return {
            "method": method,
            "limit": limit if limit < math.inf else math.nan,
            "flagged": size * cases.mean(acts),
            "tp": size * cases.mean(acts * y),
            "fp": size * cases.mean(acts * ~y),
            "fn": size * cases.mean((1 - acts) * y),
            "total_cost": size * cases.mean(if_left - acts * saving),
            "featureless": size * cases.mean(if_left - by_the_rule * saving),
            "gain": gain.mean,
            "gain_low": gain.low,
            "gain_high": gain.high,
        }

    limits = []
    if method in results.with_probabilities:
        limits = _limits(size * cases.mean(np.concatenate([one.decisions for one in splits])))
    return pd.DataFrame(map(record, [*limits, math.inf]))


def _acting(one: TestPredictions, share: float) -> np.ndarray:
    """What the model and the rule do in a split, if they may act on only that share of it."""
    if share == math.inf:
        return np.array([one.decisions, one.by_the_rule], float)
    weight = one.rows.weight
    limit = share * (len(one.y) if weight is None else weight.sum())
    promise = one.costs.expected_saving(one.prediction.score)
    by_the_model = within(limit, one.decisions, promise, weight)
    by_the_rule = one.costs.featureless_within(limit, one.prediction.share, len(one.y), weight)
    return np.array([by_the_model, by_the_rule])


def _limits(flagged: float) -> list[int]:
    """Round numbers of rows below that."""
    place = int(np.searchsorted(ROUND_NUMBERS, flagged / STEPS))
    step = ROUND_NUMBERS[place]
    smaller = ROUND_NUMBERS[:place][-BELOW_A_STEP:]
    return [0, *smaller, *range(step, round(flagged), step)]
