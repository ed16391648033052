"""Scoring one repeat on its test rows."""

from typing import Any

import numpy as np

from calboost.boosting.model import settle, threshold_for
from calboost.config.methods import Method
from calboost.config.model import Protocol
from calboost.data.split import TEST, TRAIN, VALIDATION
from calboost.experiment.fit import Prediction, Repeat

BINS = 20  # of a reliability diagram
CLIP = 1e-15  # keeps the log loss finite where a probability is 0 or 1

Records = list[dict[str, Any]]


def run_repeat(
    X: np.ndarray,
    y: np.ndarray,
    roles: np.ndarray,
    methods: list[Method],
    costs: list[float],
    protocol: Protocol,
    seed: int,
) -> tuple[Records, Records]:
    """A record per method and cost, and the reliability bins of each calibrated booster."""
    seen, test = np.isin(roles, (TRAIN, VALIDATION)), roles == TEST
    repeat = Repeat(X[seen], y[seen], roles[seen] == VALIDATION, protocol, seed)
    X, y = X[test], y[test]
    runs, bins = [], []
    for method in methods:
        for c, prediction in zip(costs, repeat.predict(method, costs, X)):
            runs.append({"method": method.name, "c": c} | _outcome(prediction, c, y))
        if prediction.uncalibrated is not None:
            for stage, p in (("before", prediction.uncalibrated), ("after", prediction.values)):
                bins += [{"method": method.name, "stage": stage} | row for row in _bins(p, y)]
    return runs, bins


def _outcome(prediction: Prediction, c: float, y: np.ndarray) -> dict[str, float]:
    p, threshold = prediction.values, threshold_for(prediction.threshold, c)
    tn, fp, fn, tp = np.bincount(2 * y + (settle(p, threshold) > threshold), minlength=4).tolist()
    outcome = {"tp": tp, "fp": fp, "tn": tn, "fn": fn, "n_learners": prediction.n_learners}
    if prediction.probabilistic:
        outcome["brier"] = float(np.mean((p - y) ** 2))
        outcome["log_loss"] = float(-np.log(np.maximum(np.where(y, p, 1 - p), CLIP)).mean())
    return outcome


def _bins(p: np.ndarray, y: np.ndarray) -> Records:
    index = np.minimum((p * BINS).round(9).astype(int), BINS - 1)
    rows, total, positives = (np.bincount(index, weights) for weights in (None, p, y))
    return [
        {"bin": int(k), "rows": int(rows[k]), "total": total[k], "positives": positives[k]}
        for k in np.flatnonzero(rows)
    ]
