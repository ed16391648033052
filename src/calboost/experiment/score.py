"""Scoring one repeat on its test rows."""

from typing import Any

import numpy as np

from calboost.config.methods import Method
from calboost.config.model import Protocol, recipe_for
from calboost.data.split import TEST
from calboost.experiment.predict import Repeat
from calboost.experiment.predictions import Prediction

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
    repeat = Repeat(X, y, roles, seed, protocol.internal.train_on_validation)
    y = y[roles == TEST]
    runs, bins = [], []
    for method in methods:
        recipes = [recipe_for(method, protocol, c) for c in costs]
        said = (
            repeat.predict(recipes) if recipes[0].cost else repeat.predict(recipes[:1]) * len(costs)
        )
        for c, prediction in zip(costs, said):
            outcome = _outcome(prediction, c, y, recipes[0].probabilistic)
            runs.append({"method": method.name, "c": c} | outcome)
        if len(prediction.uncalibrated):
            for stage, p in (("before", prediction.uncalibrated), ("after", prediction.score)):
                bins += [{"method": method.name, "stage": stage} | row for row in _bins(p, y)]
    return runs, bins


def _outcome(
    prediction: Prediction, c: float, y: np.ndarray, probabilistic: bool
) -> dict[str, float]:
    p = prediction.score
    tn, fp, fn, tp = np.bincount(2 * y + prediction.decisions(c), minlength=4).tolist()
    outcome = {"tp": tp, "fp": fp, "tn": tn, "fn": fn, "n_learners": prediction.n_learners}
    if probabilistic:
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
