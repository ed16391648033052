"""The tables for someone with one table of their own: what a method saves, and why."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from calboost.core.costs import Costs, decide
from calboost.deciding import choice
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.metrics import CONSTANTS, Outcome
from calboost.evaluation.results import Results, table
from calboost.evaluation.scoring import outcome_of

SHARES = np.linspace(0, 1, 101)  # of the rows, that can be acted on
FACTORS = 2 ** np.linspace(-2, 2, 9)  # by which the cost of a miss may have been guessed wrong
GROUPS = 10

Curves = dict[str, np.ndarray]


def is_own_table(experiment: Experiment) -> bool:
    return experiment.own_table


def is_explained(experiment: Experiment) -> bool:
    return experiment.own_table and bool(experiment.with_probabilities)


@table(when=is_own_table)
def savings(results: Results) -> pd.DataFrame:
    """Per row and over the cheaper constant answer, at the middle ratio, cheapest first."""
    ratios = np.unique(results["ranking"]["c"])
    c = ratios[len(ratios) // 2]
    ranking = results["ranking"][results["ranking"]["c"] == c]
    runs = results.unvaried[results.unvaried["c"] == c]

    answer = runs[CONSTANTS].mean().idxmin()
    saved = (runs[answer] - runs["average_cost"]).groupby(runs["method"])
    mean = saved.mean().round(12)[ranking["method"]].to_numpy()
    deviation = saved.std().round(14)[ranking["method"]]
    [shared] = results.dependence().values()
    half = shared.half_width(deviation, saved.count()[ranking["method"]])
    return ranking[["dataset", "method", "c", "constant"]].assign(
        acts_on="all" if answer == "all_positive_cost" else "none",
        saving=mean,
        ci_low=mean - half,
        ci_high=mean + half,
        p_constant=ranking["p_constant"],
    )


@table(when=is_explained)
def capacity(results: Results) -> pd.DataFrame:
    """The saving per row over acting on none, from acting on the most promising share."""

    def measure(o: Outcome) -> Curves:
        rows = len(o.y)
        best_first = np.argsort(-o.costs.expected_saving(o.score), kind="stable")
        realised = o.costs.expected_saving(o.y)[best_first]
        by_count = np.append(0, realised.cumsum()) / rows
        return {
            "saving": np.interp(SHARES * rows, np.arange(rows + 1), by_count),
            "share": SHARES,
            "flagged": np.full(len(SHARES), o.predicted.mean()),
        }

    return _over_repeats(results, measure)


@table(when=is_explained)
def wrong_costs(results: Results) -> pd.DataFrame:
    """If a miss really costs `factor` times the guess: the saving as decided, and had one known."""

    def measure(o: Outcome) -> Curves:
        as_decided = []
        if_known = []
        flagged = []
        for factor in FACTORS:
            true_costs = Costs(factor * o.costs.miss, o.costs.alarm)
            knowing = decide(o.score, true_costs.threshold)
            guessed = Outcome(o.y, o.score, o.predicted, true_costs)
            known = Outcome(o.y, o.score, knowing, true_costs)
            constant = min(known.constants)
            as_decided.append(constant - guessed.cost)
            if_known.append(constant - known.cost)
            flagged.append(knowing.mean())
        return {
            "saving": np.array(as_decided),
            "if_known": np.array(if_known),
            "factor": FACTORS,
            "flagged_if_known": np.array(flagged),
        }

    return _over_repeats(results, measure)


@table(when=is_explained)
def trust(results: Results) -> pd.DataFrame:
    """The share of positives in each tenth of the rows, from the lowest probabilities up."""

    def measure(o: Outcome) -> Curves:
        rising = np.argsort(o.score, kind="stable")
        # With fewer rows than groups, the empty groups take the last row.
        groups = [rows if len(rows) else rising[-1:] for rows in np.array_split(rising, GROUPS)]
        return {
            "observed": np.array([o.y[rows].mean() for rows in groups]),
            "predicted": np.array([o.score[rows].mean() for rows in groups]),
        }

    return _over_repeats(results, measure)


@table(when=is_explained)
def drivers(results: Results) -> pd.DataFrame:
    """The rise in the Brier score when each column is shuffled, the largest first."""
    method = choice.explained(results)
    by_repeat = [one.prediction.rises for one in results.tested(method, choice.ratio(results))]
    rise = pd.DataFrame([rises for rises in by_repeat if len(rises)]).mean()
    [columns] = results["infos"]["columns"]
    found = pd.DataFrame({"method": method, "column": pd.Series(columns), "rise": rise})
    return found.sort_values("rise", ascending=False, kind="stable")


def _over_repeats(results: Results, measure: Callable[[Outcome], Curves]) -> pd.DataFrame:
    """The mean of each curve of the explained method, and an interval for the first curve."""
    method = choice.explained(results)
    tested = results.tested(method, choice.ratio(results))
    repeats = [measure(outcome_of(one)) for one in tested if not one.prediction.failure]
    curves = {name: np.array([repeat[name] for repeat in repeats]) for name in repeats[0]}
    means = {name: curve.mean(axis=0) for name, curve in curves.items()}

    first = next(iter(curves))
    [shared] = results.dependence().values()
    half = shared.half_width(pd.DataFrame(curves[first]).std(), len(repeats))
    bounds = {"ci_low": means[first] - half, "ci_high": means[first] + half}
    return pd.DataFrame({"method": method} | means | bounds)
