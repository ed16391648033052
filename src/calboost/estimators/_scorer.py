"""The paper's measure, for scikit-learn's model selection."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import make_scorer
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import unique_labels

from calboost.boosting.options import check_cost
from calboost.errors import listing


def average_cost_scorer(cost_ratio: float, *, pos_label: Any = None) -> Any:
    """A scorer of minus the average cost, (FP + cost_ratio * FN) / rows: greater is better.

    `pos_label` is the class whose misses cost `cost_ratio`. It may be left out only where the
    labels are 0 and 1, -1 and 1, or booleans; it is then 1. Scoring an estimator that has the
    other class as its positive one gives a warning.
    """
    c = check_cost(cost_ratio)
    scorer = make_scorer(_average_cost, greater_is_better=False, cost_ratio=c, positive=pos_label)
    return _Checked(scorer, 1 if pos_label is None else pos_label) if c != 1 else scorer


class _Checked:
    """scikit-learn's scorer, with a look at the estimator's own positive class."""

    def __init__(self, scorer: Any, positive: Any) -> None:
        self._scorer, self._positive = scorer, positive

    def __call__(self, estimator: Any, *rows: Any, **options: Any) -> float:
        score = float(self._scorer(estimator, *rows, **options))
        while inner := getattr(estimator, "best_estimator_", None) or getattr(
            estimator, "steps", None
        ):
            estimator = inner[-1][1] if isinstance(inner, list) else inner
        if getattr(estimator, "pos_label_", self._positive) != self._positive:
            message = (
                f"The scorer takes {self._positive!r} as the positive class, but the estimator "
                f"takes {estimator.pos_label_!r}. Give both the same pos_label."
            )
            warnings.warn(message, UserWarning, stacklevel=2)
        return score

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "_scorer":
            raise AttributeError(name)
        return getattr(self._scorer, name)

    def set_score_request(self, **requests: Any) -> "_Checked":
        self._scorer.set_score_request(**requests)
        return self

    def __repr__(self) -> str:
        return repr(self._scorer)


def _average_cost(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    cost_ratio: float,
    positive: Any,
    sample_weight: ArrayLike | None = None,
) -> float:
    truth, predicted = column_or_1d(y_true), column_or_1d(y_pred)
    labels = set(unique_labels(truth, predicted).tolist())
    if positive is None and (labels <= {0, 1} or labels <= {-1, 1}):
        positive = 1
    if positive is None or len(labels | {positive}) > 2:
        raise ValueError(f"Give pos_label as one of two classes; y has {listing(sorted(labels))}.")
    costs = (truth != predicted) * np.where(truth == positive, cost_ratio, 1.0)
    return float(
        np.average(
            costs, weights=np.asarray(sample_weight, float) if sample_weight is not None else None
        )
    )
