"""For someone with one table of their own: which method to use, and what it saves."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from calboost.analysis import Results, table
from calboost.analysis.comparisons import has_winner
from calboost.analysis.metrics import CONSTANTS, Outcome
from calboost.boosting.decision import decide, expected_saving, threshold_for
from calboost.config.model import Config, recipe_for
from calboost.config.papers import published_datasets

SHARES = np.linspace(0, 1, 101)  # of the rows, that can be acted on
FACTORS = 2 ** np.linspace(-2, 2, 9)  # by which the cost of a miss may have been guessed wrong
GROUPS = 10


def is_own_table(config: Config) -> bool:
    alone = len(config.datasets) == 1 and not config.variations
    return alone and bool(config.save or not published_datasets(config))


def with_probabilities(config: Config) -> list[str]:
    return [m.name for m in config.methods if recipe_for(m, config, 2).gives == "probabilities"]


def is_explained(config: Config) -> bool:
    return is_own_table(config) and bool(with_probabilities(config))


@table(when=is_own_table)
def savings(results: Results) -> pd.DataFrame:
    """Per row and over the cheaper constant answer, at the middle ratio, cheapest first."""
    ratios = np.unique(results["ranking"]["c"])
    c, [shared] = ratios[len(ratios) // 2], results.dependence().values()
    ranking, runs = (t[t["c"] == c] for t in (results["ranking"], results.unvaried))
    answer = runs[CONSTANTS].mean().idxmin()
    saved = (runs[answer] - runs["average_cost"]).groupby(runs["method"])
    mean = saved.mean().round(12)[ranking["method"]].to_numpy()
    half = shared.half_width(saved.std().round(14)[ranking["method"]], results.config.repeats)
    found = ranking[["dataset", "method", "c", "constant"]]
    found = found.assign(acts_on="all" if answer == CONSTANTS[0] else "none", saving=mean)
    return found.assign(ci_low=mean - half, ci_high=mean + half, p_constant=ranking["p_constant"])


def recommended(results: Results) -> str | None:
    return results["savings"]["method"].iloc[0] if has_winner(results["savings"]) else None


def kept(results: Results) -> str | None:
    """The method that goes into model.json: by default the cheapest that gives probabilities."""
    config, order = results.config, results["savings"]["method"].tolist()
    if config.save != "best":
        return config.save
    able = sorted((m.name for m in config.methods if m.can_be_saved), key=order.index)
    return next(iter([name for name in able if name in with_probabilities(config)] + able), None)


def explained(results: Results) -> str:
    """The method that the figures are about: that one, if it gives probabilities."""
    able = with_probabilities(results.config)
    return next(name for name in [kept(results), *results["savings"]["method"]] if name in able)


def _over_repeats(
    results: Results, measure: Callable[[Outcome], dict[str, np.ndarray]]
) -> pd.DataFrame:
    """The mean of each curve, and an interval for the first."""
    method, [shared] = explained(results), results.dependence().values()
    found = [measure(o) for o in results.outcomes(method, results["savings"]["c"].iloc[0])]
    curves = {name: np.array([one[name] for one in found]) for name in found[0]}
    first = next(iter(curves.values()))
    half = shared.half_width(pd.DataFrame(first).std(), len(first))
    means = pd.DataFrame({"method": method} | {name: c.mean(axis=0) for name, c in curves.items()})
    return means.assign(ci_low=first.mean(axis=0) - half, ci_high=first.mean(axis=0) + half)


@table(when=is_explained)
def capacity(results: Results) -> pd.DataFrame:
    """The saving per row over acting on none, from acting on the most promising share."""

    def measure(o: Outcome) -> dict[str, np.ndarray]:
        order = np.argsort(-expected_saving(o.score, o.miss, o.alarm), kind="stable")
        gains = np.append(0, np.where(o.y, o.miss, -o.alarm)[order].cumsum()) / len(order)
        saving = np.interp(SHARES * len(order), np.arange(len(gains)), gains)
        return {
            "saving": saving,
            "share": SHARES,
            "flagged": np.full(len(SHARES), o.predicted.mean()),
        }

    return _over_repeats(results, measure)


@table(when=is_explained)
def wrong_costs(results: Results) -> pd.DataFrame:
    """If a miss really costs `factor` times the guess: the saving as decided, and had one known."""

    def measure(o: Outcome) -> dict[str, np.ndarray]:
        rows = []
        for factor in FACTORS:
            miss = factor * o.miss
            knowing = decide(o.score, threshold_for(None, miss, o.alarm))
            acts = o.predicted, knowing, np.ones_like(o.y), np.zeros_like(o.y)
            costs = [Outcome(o.y, o.score, act, miss, o.alarm).cost for act in acts]
            rows.append((*costs, factor, knowing.mean()))
        guessed, known, everyone, nobody, factors, flagged = np.array(rows).T
        constant = np.minimum(everyone, nobody)
        return {
            "saving": constant - guessed,
            "if_known": constant - known,
            "factor": factors,
            "flagged_if_known": flagged,
        }

    return _over_repeats(results, measure)


@table(when=is_explained)
def trust(results: Results) -> pd.DataFrame:
    """The share of positives in each tenth of the rows, from the lowest probabilities up."""

    def measure(o: Outcome) -> dict[str, np.ndarray]:
        rank = np.argsort(o.score, kind="stable")
        parts = [part if len(part) else rank[-1:] for part in np.array_split(rank, GROUPS)]
        return {
            name: np.array([v[part].mean() for part in parts])
            for name, v in (("observed", o.y), ("predicted", o.score))
        }

    return _over_repeats(results, measure)
