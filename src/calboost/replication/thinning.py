"""The class-balancing experiment: AdaBoost on training rows thinned to K negatives per positive.

Test rows are not thinned. Each class's errors are weighted to the same skew, which estimates the
same quantity with less noise.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from calboost.core.calibrators.corrections import shift_prior
from calboost.core.costs import decide
from calboost.core.fit import Recipe, Sample, fit
from calboost.core.member import ALL, NONE, Part
from calboost.core.model import Model
from calboost.data.arrays import Arrays
from calboost.data.splitter import TEST, Splitter
from calboost.evaluation.experiment import Protocol, Thinning
from calboost.members.boosting.booster import Booster
from calboost.members.boosting.options import Learner

if TYPE_CHECKING:  # scoring imports this module, and need not wait for numba
    from calboost.members.boosting.ensemble import Ensemble

TEST_SHARE = 0.25
LEAST_POSITIVES = 6  # a skew that leaves a dataset fewer is skipped
SHOWN_ROUNDS = 30
LEARNERS: tuple[Learner, ...] = "logistic", "stump"


class Record(NamedTuple):
    skew: int
    learner: str
    setting: str
    metric: str
    round: int | None
    value: float


def run(data: Arrays, name: str, protocol: Protocol, thinning: Thinning) -> Iterator[Record]:
    """It draws rows at random, so it skips a dataset that is split by group or time."""
    if data.units.by:
        return
    boosting = protocol.boosting
    booster = Booster(learner=boosting.learner, rounds=boosting.rounds, depth=boosting.depth)
    for repeat in range(thinning.repeats):
        rng = np.random.RandomState(protocol.splitting.seed_for(name, repeat, "thin"))
        yield from run_repeat(data, booster, thinning, rng)


def run_repeat(
    data: Arrays, booster: Booster, thinning: Thinning, rng: np.random.RandomState
) -> Iterator[Record]:
    is_test = Splitter(data.y, random=rng).roles(validation=0, test=TEST_SHARE) == TEST
    test = data.of(is_test)
    negatives = rng.permutation(np.flatnonzero(~is_test & ~data.y))[: thinning.max_negatives]
    positives = rng.permutation(np.flatnonzero(~is_test & data.y))

    def thinned(skew: int) -> Arrays:
        count = min(len(positives), len(negatives) // skew)
        return data.of(np.concatenate([positives[:count], negatives[: skew * count]]))

    skews = [skew for skew in thinning.skews if thinned(skew).y.sum() >= LEAST_POSITIVES]
    if not skews:
        return
    on_equal_classes = _calibrated(thinned(1), booster, rng)
    uncorrected = on_equal_classes.probability(test.X)
    for skew in skews:
        train = thinned(skew)
        yield from _boosting_records(train, test, skew, booster, thinning.shrinkage)
        probabilities = {
            "uncorrected": uncorrected,
            "corrected": shift_prior(uncorrected, on_equal_classes.base_rate, 1 / (1 + skew)),
            "retrained": _calibrated(train, booster, rng).probability(test.X),
        }
        for setting, p in probabilities.items():
            values = _errors(p, test.y, skew)
            values["brier"] = _at_skew((p - test.y) ** 2, test.y, skew)
            for metric, value in values.items():
                yield Record(skew, booster.learner, setting, metric, None, value)


def _boosting_records(
    train: Arrays, test: Arrays, skew: int, booster: Booster, shrinkage: float
) -> Iterator[Record]:
    """How plain AdaBoost behaves, with shrinkage and without, and from a balanced start."""
    settings = {
        "uniform": booster,
        "shrunk": replace(booster, shrinkage=shrinkage),
        "balanced": replace(booster, start=None),
    }
    sample = Sample(train.unweighted())
    for learner in LEARNERS:
        for setting, member in settings.items():
            trained = sample.train(replace(member, learner=learner), [Part(ALL, NONE)])
            ensemble = cast("Ensemble", trained.candidates[0].fitted)
            for metric, value in _behaviour(ensemble, test, skew).items():
                yield Record(skew, learner, setting, metric, None, value)
            for t, share in enumerate(ensemble.positive_share[:SHOWN_ROUNDS]):
                yield Record(skew, learner, setting, "positive_share", t, share)


def _calibrated(train: Arrays, booster: Booster, rng: np.random.RandomState) -> Model:
    hold_out = Splitter(train.y, random=rng).random_third()
    return fit(Recipe((booster,), "platt"), Sample(train.unweighted()), [hold_out])


def _behaviour(ensemble: Ensemble, test: Arrays, skew: int) -> dict[str, float]:
    first_is_constant = bool(ensemble.constant[:1].any())
    values = {
        "first_constant": float(first_is_constant),
        "constant_rounds": float(ensemble.constant.sum()),
    }
    if first_is_constant:  # it says "negative" on every training row; does it on every new one?
        values["stays_constant"] = float((ensemble.first(1).raw_score(test.X) < 0).all())
    score = ensemble.score(ensemble.raw_score(test.X))
    return values | _errors(score, test.y, skew)


def _errors(p: np.ndarray, y: np.ndarray, skew: int) -> dict[str, float]:
    wrong = decide(p, 0.5) != y
    return {"error": _at_skew(wrong, y, skew), "balanced_error": _at_skew(wrong, y, 1)}


def _at_skew(loss: np.ndarray, y: np.ndarray, skew: int) -> float:
    return float(loss[y].mean() + skew * loss[~y].mean()) / (1 + skew)
