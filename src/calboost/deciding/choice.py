"""Which method to recommend, to save and to explain, and what it said of the test rows."""

from collections.abc import Collection

import numpy as np

from calboost.core.costs import Costs
from calboost.core.errors import InputError
from calboost.core.notice import Remedy
from calboost.data.prices import Prices
from calboost.deciding.audit import Audit
from calboost.evaluation.comparisons import beaten_by
from calboost.evaluation.current import CURRENT
from calboost.evaluation.intervals import LEVEL
from calboost.evaluation.predictions import TestPredictions
from calboost.evaluation.results import Results

RECOMMENDED = "calibrated_blend", "calibrated_trees"  # by docs/studies.md, in this order
BEST = "best"  # under `save`, for the method that is chosen among those that can be saved


def ratio(results: Results) -> float:
    """The cost ratio that the choice is made at."""
    return float(results["savings"]["c"].iloc[0])


def prices(results: Results) -> Prices:
    """The table's own, or else those of the ratio that the choice is made at."""
    [info] = results.infos
    return info.prices or Prices(ratio(results), 1.0)


def winners(results: Results) -> list[str]:
    """The methods that clearly beat the featureless rule, cheapest first."""
    savings = results["savings"]
    return list(savings["method"][savings["p_gain"] < LEVEL])


def chosen(results: Results) -> str:
    """The method that the answer is about. If a model is saved, it is this one."""
    return kept(results) or preferred(results, results.methods)


def kept(results: Results) -> str | None:
    """The method that goes into model.json."""
    experiment = results.experiment
    if experiment.save != BEST:
        return experiment.save
    able = [method.name for method in experiment.methods if method.can_be_saved]
    return preferred(results, able) if able else None


def preferred(results: Results, among: Collection[str]) -> str:
    """The model in use stays, unless the best of the others is clearly worth switching to."""
    if not results.experiment.has_current:
        return _best(results, among)
    other = _challenger(results, among)
    if other is None:
        return CURRENT
    is_clearly_better = results["switching"].set_index("method").loc[other, "adds_low"] > 0
    is_the_only_winner = other in winners(results) and CURRENT not in winners(results)
    return other if is_clearly_better or is_the_only_winner else CURRENT


def rival(results: Results) -> str | None:
    """The method that the answer sets against the model in use."""
    if chosen(results) != CURRENT:
        return chosen(results)
    methods = results.experiment.methods
    able = [method.name for method in methods if method.can_be_saved or not kept(results)]
    return _challenger(results, able) or _challenger(results, results.methods)


def shown(results: Results) -> list[str]:
    """The methods that the answer gives totals for."""
    if not results.experiment.has_current:
        return [chosen(results)]
    return [name for name in (CURRENT, rival(results)) if name]


def _challenger(results: Results, among: Collection[str]) -> str | None:
    others = [name for name in among if name != CURRENT]
    return _best(results, others) if others else None


def _best(results: Results, among: Collection[str]) -> str:
    """The cheapest on the test rows is often so by luck, which would flatter its gain.

    So of those that it does not clearly beat, this is the one that the docs recommend, or else the
    cheapest that gives probabilities. A winner comes before any that is none.
    """
    pool = [name for name in winners(results) if name in among]
    pool = pool or [name for name in results["savings"]["method"] if name in among]
    dearer = beaten_by(pool[0], results["comparisons"], ratio(results))
    near = [name for name in pool if name not in dearer]
    recommended = [n for n in RECOMMENDED if n in near and results.experiment.method(n).built_in]
    with_probabilities = [name for name in near if name in results.with_probabilities]
    return (recommended or with_probabilities or near)[0]


def explained(results: Results) -> str:
    """The method that the figures are about: the chosen one, if it gives probabilities."""
    if chosen(results) in results.with_probabilities:
        return chosen(results)
    if not results.with_probabilities:
        raise InputError(
            "Today's decisions need a method with probabilities to be set against.",
            Remedy("add calibrated_blend to the methods"),
        )
    return _best(results, results.with_probabilities)


def splits_of(results: Results, method: str) -> list[TestPredictions]:
    """At the ratio of the choice, and without any in which it failed."""
    tested = results.lone.tested(method, ratio(results))
    return [one for one in tested if not one.prediction.failure]


def audit_of(results: Results, method: str) -> Audit:
    """Of every row that was ever a test row."""
    splits = splits_of(results, method)
    row, place = np.unique(np.concatenate([one.rows.row for one in splits]), return_inverse=True)

    def by_row(by_split: list[np.ndarray]) -> np.ndarray:
        return np.bincount(place, np.concatenate(by_split)) / np.bincount(place)

    p = np.full(len(row), np.nan)
    if method in results.with_probabilities:
        p = by_row([one.prediction.score for one in splits])
    rows = results.lone.rows.of(np.isin(results.lone.rows.row, row))
    return Audit(
        rows=rows,
        costs=rows.costs or Costs(ratio(results)),
        p=p,
        acts=by_row([one.decisions for one in splits]),
        by_the_rule=by_row([one.by_the_rule for one in splits]),
    )
