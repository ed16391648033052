"""The paper's measure, for scikit-learn's model selection."""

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
    labels are 0 and 1, -1 and 1, or booleans; it is then 1.
    """
    return make_scorer(
        _average_cost,
        greater_is_better=False,
        cost_ratio=check_cost(cost_ratio),
        positive=pos_label,
    )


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
