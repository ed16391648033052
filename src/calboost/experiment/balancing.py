"""The class-balancing experiment: AdaBoost on training rows thinned to K negatives per positive.

Test rows are not thinned. Each class's errors are weighted to the same skew, which estimates the
same quantity with less noise.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from calboost.boosting.calibration import shift_prior
from calboost.boosting.decision import decide
from calboost.boosting.ensemble import Ensemble
from calboost.boosting.fit import fit
from calboost.boosting.options import Booster, Recipe
from calboost.boosting.sample import Sample
from calboost.data.arrays import Arrays
from calboost.data.split import TEST, assign, stream

LEAST_POSITIVES = 6  # a skew that leaves a dataset fewer is skipped
SHOWN_ROUNDS = 30


def run(
    data: Arrays, name: str, seed: int, repeats: int, **options: Any
) -> Iterator[dict[str, Any]]:
    """It draws rows at random, so it skips a dataset that is split by group or time."""
    for repeat in range(0 if data.units.by else repeats):
        for record in run_repeat(data, rng=stream(seed, name, repeat, "thin"), **options):
            yield record | {"dataset": name}


def run_repeat(
    data: Arrays,
    booster: Booster,
    rng: np.random.RandomState,
    skews: list[int],
    shrinkage: float,
    max_negatives: int,
) -> Iterator[dict[str, Any]]:
    """Records of skew, learner, setting, metric, round and value."""
    X, y = data.X, data.y
    test = assign(y, np.arange(len(y)), 0, 0.25, True, rng) == TEST
    negatives, positives = (rng.permutation(np.flatnonzero(~test & (y == v))) for v in (0, 1))
    negatives = negatives[:max_negatives]
    X_test, y_test = X[test], y[test]

    def thinned(skew: int) -> np.ndarray:
        count = min(len(positives), len(negatives) // skew)
        return np.concatenate([positives[:count], negatives[: skew * count]])

    skews = [skew for skew in skews if y[thinned(skew)].sum() >= LEAST_POSITIVES]
    if skews:
        uncorrected, rate = _calibrated(data.of(thinned(1)), booster, X_test, rng)
    settings = {
        "uniform": booster,
        "shrunk": replace(booster, shrinkage=shrinkage),
        "balanced": replace(booster, start=None),
    }
    for skew in skews:
        rows = thinned(skew)
        sample = Sample(X[rows], y[rows], np.ones(len(rows)), data.levels)
        for learner in ("logistic", "stump"):
            for setting, choice in settings.items():
                [ensemble] = sample.train(
                    replace(choice, learner=learner), [(slice(None), slice(0))]
                )
                key = {"skew": skew, "learner": learner, "setting": setting}
                yield from _records(key, _behaviour(ensemble, X_test, y_test, skew))
                for t, share in enumerate(ensemble.positive_share[:SHOWN_ROUNDS]):
                    yield key | {"metric": "positive_share", "round": t, "value": share}
        for setting, p in {
            "uncorrected": uncorrected,
            "corrected": shift_prior(uncorrected, rate, 1 / (1 + skew)),
            "retrained": _calibrated(data.of(rows), booster, X_test, rng)[0],
        }.items():
            key = {"skew": skew, "learner": booster.learner, "setting": setting}
            brier = _at_skew((p - y_test) ** 2, y_test, skew)
            yield from _records(key, _errors(p, y_test, skew) | {"brier": brier})


def _records(key: dict[str, Any], values: dict[str, float]) -> Iterator[dict[str, Any]]:
    return (key | {"metric": name, "round": None, "value": v} for name, v in values.items())


def _calibrated(
    data: Arrays, booster: Booster, X_test: np.ndarray, rng: np.random.RandomState
) -> tuple[np.ndarray, float]:
    """Calibrated AdaBoost's probabilities, and the positive rate that they assume."""
    X, y = data.X, data.y
    held = assign(y, np.arange(len(y)), 0, 1 / 3, True, rng) == TEST
    model = fit(
        Recipe((booster,), "platt"), Sample(X, y, np.ones(len(y)), data.levels), [(~held, held)]
    )
    return model.probability(X_test), model.base_rate


def _behaviour(ensemble: Ensemble, X: np.ndarray, y: np.ndarray, skew: int) -> dict[str, float]:
    first = bool(ensemble.constant[:1].any())
    values = {"first_constant": float(first), "constant_rounds": float(ensemble.constant.sum())}
    if first:  # it says "negative" on every training row; does it on every new one?
        values["stays_constant"] = float((ensemble.first(1).vote(X) < 0).all())
    return values | _errors(ensemble.score(ensemble.vote(X)), y, skew)


def _errors(p: np.ndarray, y: np.ndarray, skew: int) -> dict[str, float]:
    wrong = decide(p, 0.5) != y
    return {"error": _at_skew(wrong, y, skew), "balanced_error": _at_skew(wrong, y, 1)}


def _at_skew(loss: np.ndarray, y: np.ndarray, skew: int) -> float:
    return float(loss[y].mean() + skew * loss[~y].mean()) / (1 + skew)
