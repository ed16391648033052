"""The paper's measure, for scikit-learn's model selection."""

import warnings
from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.metrics import make_scorer
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import unique_labels

from calboost.core.costs import check_ratio
from calboost.core.errors import listing
from calboost.estimators._arguments import Label

Scorer = Callable[..., float]  # of an estimator, rows and their labels


def average_cost_scorer(cost_ratio: float, *, pos_label: Label = None) -> Scorer:
    """A scorer of minus the average cost, (FP + cost_ratio * FN) / rows: greater is better.

    `pos_label` is the class whose misses cost `cost_ratio`. It may be left out only where the
    labels are 0 and 1, -1 and 1, or booleans; it is then 1. Scoring an estimator that has the
    other class as its positive one gives a warning.
    """
    c = check_ratio(cost_ratio)
    scorer = make_scorer(average_cost, greater_is_better=False, cost_ratio=c, pos_label=pos_label)
    if c == 1:  # then it does not matter which class is positive
        return scorer
    return _Checked(scorer, 1 if pos_label is None else pos_label)


class _Checked:
    """scikit-learn's scorer, with a look at the estimator's own positive class."""

    def __init__(self, scorer: Scorer, positive: Label) -> None:
        self._scorer = scorer
        self._positive = positive

    def __call__(self, estimator: BaseEstimator, *rows: ArrayLike, **options: object) -> float:
        score = float(self._scorer(estimator, *rows, **options))
        its_positive = getattr(_final(estimator), "pos_label_", self._positive)
        if its_positive != self._positive:
            message = (
                f"The scorer takes {self._positive!r} as the positive class, but the estimator "
                f"takes {its_positive!r}. Give both the same pos_label."
            )
            warnings.warn(message, UserWarning, stacklevel=2)
        return score

    def __getattr__(self, name: str) -> object:
        if name.startswith("__") or name == "_scorer":
            raise AttributeError(name)
        return getattr(self._scorer, name)

    def set_score_request(self, **requests: bool | str | None) -> Self:
        self._scorer.set_score_request(**requests)  # type: ignore[attr-defined]
        return self

    def __repr__(self) -> str:
        return repr(self._scorer)


def _final(estimator: BaseEstimator) -> BaseEstimator:
    """The classifier inside any searches and pipelines."""
    if hasattr(estimator, "best_estimator_"):
        return _final(estimator.best_estimator_)
    if hasattr(estimator, "steps"):
        return _final(estimator.steps[-1][1])
    return estimator


def average_cost(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    cost_ratio: float,
    pos_label: Label,
    sample_weight: ArrayLike | None = None,
) -> float:
    """By the name `pos_label`, scikit-learn knows whose probability a tuned threshold cuts."""
    return _average_cost(y_true, y_pred, cost_ratio, pos_label, sample_weight)


def _average_cost(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    cost_ratio: float,
    positive: Label,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Pickled scorers of formats 1 and 2 call it, with these names."""
    truth = column_or_1d(y_true)
    predicted = column_or_1d(y_pred)
    labels = set(unique_labels(truth, predicted).tolist())
    if positive is None and (labels <= {0, 1} or labels <= {-1, 1}):
        positive = 1
    if positive is None or len(labels | {positive}) > 2:
        raise ValueError(f"Give pos_label as one of two classes; y has {listing(sorted(labels))}.")
    cost_if_wrong = np.where(truth == positive, cost_ratio, 1.0)
    costs = np.where(truth != predicted, cost_if_wrong, 0.0)
    weights = None if sample_weight is None else np.asarray(sample_weight, float)
    return float(np.average(costs, weights=weights))
