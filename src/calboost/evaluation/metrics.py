"""The table of metrics. Each is a function of one repeat's labels, scores, decisions and cost."""

import math
import re
from collections.abc import Callable, Sequence
from functools import cache
from inspect import Parameter, signature
from typing import NamedTuple

import numpy as np

from calboost.core.costs import Costs
from calboost.core.errors import InputError, imported, is_import_path, suggest
from calboost.core.member import LEAST_TO_MOST, Gives

CLIP = 1e-15  # keeps the log loss finite where a probability is 0 or 1
SAME = 1e-12  # scores this close are tied, whatever the rounding
CALIBRATION_BINS = 10
COST = "average_cost"
CONSTANTS = ["all_positive_cost", "all_negative_cost"]
FEATURELESS = "featureless_cost"
BASELINES = [*CONSTANTS, FEATURELESS]

# What a function's parameters after the labels are given, by their names. Any other gets decisions.
SCORES = {"y_score", "score", "scores"}
PROBABILITIES = {"y_prob", "y_proba", "p", "prob", "proba", "probability", "probabilities"}
RATIO = {"c", "cost_ratio"}
# scikit-learn's manual says what the endings of its metrics' names mean. No other name is a guide.
ENDINGS = {"_score": "higher", "_loss": "lower", "_error": "lower"}
STARRED = Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD


class Outcome:
    """One repeat's test rows: their labels and costs, and a method's scores and decisions."""

    def __init__(
        self,
        y: np.ndarray,
        score: np.ndarray,
        predicted: np.ndarray,
        costs: Costs,
        weight: np.ndarray | None = None,
    ) -> None:
        """With `weight`, the four counts are weighted too."""
        self.y = y
        self.score = score
        self.predicted = predicted
        self.costs = costs
        self.is_weighted = weight is not None
        self.weight = np.ones(len(y)) if weight is None else weight / weight.mean()
        cells = np.bincount(2 * y + predicted, self.weight, minlength=4)
        self.tn, self.fp, self.fn, self.tp = cells.tolist()

    def mean(self, by_row: np.ndarray) -> float:
        return float((self.weight * by_row).sum() / len(by_row))

    def cost_of(self, acts: np.ndarray) -> float:
        """Per row."""
        return self.mean(self.costs.paid(self.y, acts))

    @property
    def cost(self) -> float:
        return self.cost_of(self.predicted)

    @property
    def recall(self) -> float:
        return _ratio(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> float:
        return _ratio(self.tn, self.tn + self.fp)


class Metric(NamedTuple):
    label: str
    sentence: str  # for a reader who does not know it
    compute: Callable[[Outcome], float]
    needs: Gives = "decisions"
    better: str | None = "higher"  # or "lower", or None if nothing says
    on_request: bool = False  # whether the config must list it

    def applies(self, gives: Gives) -> bool:
        return LEAST_TO_MOST.index(gives) >= LEAST_TO_MOST.index(self.needs)


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else np.nan


def _log_loss(o: Outcome) -> float:
    of_true_class = np.where(o.y, o.score, 1 - o.score)
    return o.mean(-np.log(np.maximum(of_true_class, CLIP)))


def _by_score(o: Outcome) -> tuple[np.ndarray, np.ndarray]:
    """How many positives and negatives have each score, from the lowest up."""
    order = o.score.argsort()
    level = np.append(0, np.diff(o.score[order]) > SAME).cumsum()
    positives = np.bincount(level, (o.weight * o.y)[order])
    negatives = np.bincount(level, (o.weight * ~o.y)[order])
    return positives, negatives


def _roc_auc(o: Outcome) -> float:
    positives, negatives = _by_score(o)
    wins = (positives * (negatives.cumsum() - negatives / 2)).sum()
    return _ratio(float(wins), (o.tp + o.fn) * (o.tn + o.fp))


def _average_precision(o: Outcome) -> float:
    positives, negatives = (counts[::-1] for counts in _by_score(o))
    precision = positives.cumsum() / (positives + negatives).cumsum()
    return _ratio(float(positives @ precision), o.tp + o.fn)


def _mcc(o: Outcome) -> float:
    """It is 0 for a constant answer, as in scikit-learn."""
    margins = (o.tp + o.fp) * (o.tp + o.fn) * (o.tn + o.fp) * (o.tn + o.fn)
    return (o.tp * o.tn - o.fp * o.fn) / math.sqrt(margins) if margins else 0.0


def bin_of(p: np.ndarray, count: int) -> np.ndarray:
    """Which of `count` equal parts of [0, 1] each probability is in."""
    return np.minimum((p * count).round(9).astype(int), count - 1)


def _calibration_error(o: Outcome) -> float:
    excess = np.bincount(bin_of(o.score, CALIBRATION_BINS), o.weight * (o.score - o.y))
    return float(np.abs(excess).sum() / len(o.y))


METRICS = {
    "average_cost": Metric(
        "Average cost",
        "The cost per row, counting 1 for each false alarm and c for each miss, or a table's own "
        "costs; lower is better.",
        lambda o: o.cost,
        better="lower",
    ),
    "precision": Metric(
        "Precision",
        "The share of the rows called positive that are positive.",
        lambda o: _ratio(o.tp, o.tp + o.fp),
    ),
    "recall": Metric(
        "Recall",
        "The share of the positive rows that are called positive.",
        lambda o: o.recall,
    ),
    "f_measure": Metric(
        "F-measure",
        "The harmonic mean of precision and recall; higher is better.",
        lambda o: _ratio(2 * o.tp, 2 * o.tp + o.fp + o.fn),
    ),
    "brier": Metric(
        "Brier score",
        "The mean squared gap between the probability and the label, 1 or 0; lower is better.",
        lambda o: o.mean((o.score - o.y) ** 2),
        "probabilities",
        better="lower",
    ),
    "log_loss": Metric(
        "Log loss",
        "The mean of minus the log of the probability given to the true class; lower is better.",
        _log_loss,
        "probabilities",
        better="lower",
    ),
    "roc_auc": Metric(
        "Area under the ROC curve",
        "The chance that a positive row scores above a negative one; 0.5 is guessing.",
        _roc_auc,
        "scores",
    ),
    "calibration_error": Metric(
        "Calibration error",
        "How far the probabilities are from the observed rates, over ten bins; lower is better.",
        _calibration_error,
        "probabilities",
        better="lower",
    ),
    "average_precision": Metric(
        "Average precision",
        "The precision at each positive row's score, averaged over the positives; guessing gives "
        "about their share of the rows.",
        _average_precision,
        "scores",
        on_request=True,
    ),
    "mcc": Metric(
        "Matthews correlation",
        "The correlation between the decisions and the labels; 0 is guessing, and 1 is perfect.",
        _mcc,
        on_request=True,
    ),
    "balanced_accuracy": Metric(
        "Balanced accuracy",
        "The mean of the two classes' shares of right answers; 0.5 is guessing.",
        lambda o: (o.recall + o.specificity) / 2,
        on_request=True,
    ),
    "g_mean": Metric(
        "G-mean",
        "The geometric mean of the two classes' shares of right answers; a constant answer has 0.",
        lambda o: math.sqrt(o.recall * o.specificity),
        on_request=True,
    ),
}
ALWAYS = tuple(name for name, metric in METRICS.items() if not metric.on_request)


def with_the_usual(requested: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*ALWAYS, *requested]))


@cache
def metric_named(name: str) -> Metric:
    if name in METRICS:
        return METRICS[name]
    if not is_import_path(name):
        raise InputError(f"{name!r} is no metric, nor an import path. {suggest(name, METRICS)}")
    function = imported(name)
    if not callable(function):
        raise InputError(f"{name} is not a function.")
    return _own(name, function)


def _own(path: str, function: Callable[..., float]) -> Metric:
    wanted = _wanted(path, function)
    needs: Gives = "decisions"
    if SCORES.intersection(wanted):
        needs = "scores"
    if PROBABILITIES.intersection(wanted):
        needs = "probabilities"

    def compute(o: Outcome) -> float:
        arguments = {name: _argument(name, o) for name in wanted}
        if o.is_weighted:  # under a prior. A function that takes no weights fails, as it should
            arguments["sample_weight"] = o.weight
        try:
            return float(function(o.y.astype(int), **arguments))
        except Exception as error:
            raise InputError(f"The metric {path} failed: {error!r}") from None

    return Metric(path, f"A function of the {needs}.", compute, needs, _stated(path, function))


def _stated(path: str, function: Callable[..., float]) -> str | None:
    """Which way is better, if the function says."""
    if hasattr(function, "greater_is_better"):
        return "higher" if function.greater_is_better else "lower"
    if re.match(r"sklearn\.metrics\b", path):
        return next((way for ending, way in ENDINGS.items() if path.endswith(ending)), None)
    return None


def _wanted(path: str, function: Callable[..., float]) -> list[str]:
    """The parameters after the labels that need a value: the second, and any with no default."""
    listed = [p for p in signature(function).parameters.values() if p.kind not in STARRED]
    later = [p.name for p in listed[2:] if p.default is p.empty or p.name in RATIO]
    wanted = [p.name for p in listed[1:2]] + later
    unknown = set(wanted) - SCORES - PROBABILITIES - RATIO
    if not wanted or len(unknown) > 1:
        raise InputError(
            f"{path} must take the labels, and then any of y_pred, y_score, y_proba and c."
        )
    return wanted


def _argument(name: str, o: Outcome) -> object:
    if name in RATIO:
        return o.costs.mean_ratio
    if name in SCORES or name in PROBABILITIES:
        return o.score.copy()
    return o.predicted.astype(int)
