"""The tables for someone with one table of their own: what a method saves."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.costs import Costs, decide, total_of_first
from calboost.deciding import choice
from calboost.deciding.choice import splits_of
from calboost.evaluation.comparisons import cases_in, losses_in
from calboost.evaluation.current import CURRENT
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.intervals import Estimate
from calboost.evaluation.metrics import Outcome
from calboost.evaluation.results import Results, table
from calboost.evaluation.scoring import outcome_of

SHARES = np.linspace(0, 1, 101)  # of the rows, that can be acted on
FACTORS = 2 ** np.linspace(-2, 2, 9)  # by which the cost of a miss may have been guessed wrong
GROUPS = 10

Curves = dict[str, np.ndarray]

UNCALIBRATED = "uncalibrated"  # the scores of the model in use, taken for probabilities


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


def is_own_table(experiment: Experiment) -> bool:
    return experiment.own_table


def is_explained(experiment: Experiment) -> bool:
    return experiment.own_table and bool(experiment.with_probabilities)


@table(when=is_own_table)
def savings(results: Results) -> pd.DataFrame:
    """Per row, at the middle ratio, cheapest first.

    A saving is over the cheaper constant answer, and a gain over the featureless rule.
    `rule_saving` is that rule's own saving.
    """
    ratios = np.unique(results["ranking"]["c"])
    c = ratios[len(ratios) // 2]
    ranking = results["ranking"][results["ranking"]["c"] == c].set_index("method")
    [losses] = losses_in(results, c)

    def interval(names: str, by_case: np.ndarray) -> dict[str, pd.Series]:
        numbers = losses.shared.interval(np.broadcast_to(by_case, losses.costs.shape))
        return {name: pd.Series(x, losses.methods) for name, x in zip(names.split(), numbers)}

    of_the_rule = (losses.constant - losses.featureless)[:, np.newaxis]
    found = ranking[["dataset", "c", "constant"]].assign(
        acts_on="all" if losses.cheaper_constant == "all_positive_cost" else "none",
        **interval("saving ci_low ci_high", losses.saved_over(losses.constant)),
        p_constant=ranking["p_constant"],
        **interval("gain gain_low gain_high", losses.saved_over(losses.featureless)),
        p_gain=ranking["p_gain"],
        featureless=ranking["featureless"],
        **interval("rule_saving rule_low rule_high", of_the_rule),
    )
    found.insert(1, "method", found.index)
    return found.reset_index(drop=True)


@table(when=is_explained)
def capacity(results: Results) -> pd.DataFrame:
    """Per row, from acting on the most promising share, over acting on none."""

    def measure(o: Outcome) -> Curves:
        rows = len(o.y)
        promise = o.costs.expected_saving(o.score)
        realised = o.costs.expected_saving(o.y)
        return {
            "saving": total_of_first(-promise, realised, SHARES * rows, o.weight) / rows,
            "share": SHARES,
            "flagged": np.full(len(SHARES), o.mean(o.predicted)),
        }

    return _over_repeats(results, measure)


@table(when=is_explained)
def wrong_costs(results: Results) -> pd.DataFrame:
    """If a miss really costs `factor` times the guess: the saving as decided, and had one known."""
    design = results.experiment.design

    def measure(o: Outcome) -> Curves:
        by_factor = []
        for factor in FACTORS:
            true_costs = Change("miss_cost", factor).of(o.costs, design.success_rate)
            knowing = decide(o.score, true_costs.threshold)
            known = Outcome(o.y, o.score, knowing, true_costs, o.weight)
            constant = min(known.constants)
            by_factor.append(
                {
                    "saving": constant - known.cost_of(o.predicted),
                    "if_known": constant - known.cost,
                    "factor": factor,
                    "flagged_if_known": o.mean(knowing),
                }
            )
        return {name: np.array([row[name] for row in by_factor]) for name in by_factor[0]}

    return _over_repeats(results, measure)


@table(when=is_explained)
def trust(results: Results) -> pd.DataFrame:
    """The share of positives in each tenth of the rows, from the lowest probabilities up."""

    def measure(o: Outcome) -> Curves:
        edges = np.linspace(0, len(o.y), GROUPS + 1)
        return {
            name: np.diff(total_of_first(o.score, values, edges, o.weight)) / np.diff(edges)
            for name, values in (("observed", o.y), ("predicted", o.score))
        }

    return _over_repeats(results, measure)


def _over_repeats(results: Results, measure: Callable[[Outcome], Curves]) -> pd.DataFrame:
    """The mean of each curve of the explained method, with an interval for the first."""
    method = choice.explained(results)
    repeats = [measure(outcome_of(one)) for one in splits_of(results, method)]
    curves = {name: np.array([repeat[name] for repeat in repeats]) for name in repeats[0]}
    [shared] = results.dependence().values()
    columns = {name: curve.mean(axis=0) for name, curve in curves.items()}
    _, columns["ci_low"], columns["ci_high"] = shared.interval(next(iter(curves.values())))
    return pd.DataFrame({"method": method} | columns)


def has_current(experiment: Experiment) -> bool:
    return experiment.own_table and experiment.has_current


@table(when=has_current)
def switching(results: Results) -> pd.DataFrame:
    """What `method` adds per row to `other`, with a paired interval."""
    [losses] = losses_in(results, choice.ratio(results))
    of_current = losses.costs[:, losses.methods.index(CURRENT)]
    by_method = zip(losses.methods, *losses.shared.interval(losses.saved_over(of_current)))
    records = [(method, CURRENT, *adds) for method, *adds in by_method if method != CURRENT]
    if CURRENT in results.with_probabilities and _look_like_probabilities(results):
        records.append((CURRENT, UNCALIBRATED, *_from_calibrating(results)))
    return pd.DataFrame(records, columns=["method", "other", "adds", "adds_low", "adds_high"])


def _look_like_probabilities(results: Results) -> bool:
    """They lie from 0 to 1, and are higher among the positives."""
    scores = pd.Series(results.rows.scores)
    y = results.rows.y
    return bool(scores.min() >= 0 and scores.max() <= 1 and scores[y].mean() > scores[~y].mean())


def _from_calibrating(results: Results) -> Estimate:
    """Either way they are cut at the costs. A row with no score is decided alike by both."""
    splits = splits_of(results, CURRENT)
    added = []
    for one in splits:
        scores = np.asarray(one.rows.scores)
        as_they_are = np.where(np.isnan(scores), one.decisions, decide(scores, one.costs.threshold))
        added.append(one.costs.paid(one.y, as_they_are) - one.costs.paid(one.y, one.decisions))
    return cases_in(results, splits).estimate(np.concatenate(added))
