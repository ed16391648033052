"""What a method said of the rows of one table that it had not learned from."""

import numpy as np

from calboost.core.costs import Costs
from calboost.deciding import choice
from calboost.deciding.audit import Audit
from calboost.evaluation.predictions import TestPredictions
from calboost.evaluation.results import Results


def splits_of(results: Results, method: str) -> list[TestPredictions]:
    """At the ratio of the choice, and without any in which it failed."""
    tested = results.tested(method, choice.ratio(results))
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
    rows = results.rows.of(np.isin(results.rows.row, row))
    return Audit(
        rows=rows,
        costs=rows.costs or Costs(choice.ratio(results)),
        p=p,
        acts=by_row([one.decisions for one in splits]),
        by_the_rule=by_row([one.by_the_rule for one in splits]),
    )
