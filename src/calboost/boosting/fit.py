"""The one fit function, for the pipeline and the estimators alike."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from calboost.boosting.calibration import CALIBRATIONS, Evidence, holds_out
from calboost.boosting.encoding import Encoding, learn_encoding
from calboost.boosting.ensemble import Ensemble
from calboost.boosting.features import Features, encode
from calboost.boosting.model import Model
from calboost.boosting.options import Booster, Recipe, Trainer
from calboost.boosting.training import train
from calboost.digest import array_digest
from calboost.errors import InputError

Rows = np.ndarray | slice
Part = tuple[Rows, Rows]  # the rows to train on, and those to calibrate on


@dataclass
class Sample:
    """The rows that fits may learn from. It trains each ensemble once, however many ask for it."""

    X: np.ndarray
    y: np.ndarray
    weight: np.ndarray
    levels: tuple[int, ...] = ()  # each column's number of categories, or 0
    seed: int = 0
    threads: int = 1
    folds: Callable[[Rows, int], object] | None = None  # of some rows, if those are not independent
    ensembles: dict[object, Ensemble] = field(default_factory=dict)
    _encoded: dict[object, tuple[Encoding, Features]] = field(default_factory=dict)

    def train(self, member: Booster | Trainer, rows: Rows) -> Any:
        y, weight = self.y[rows], self.weight[rows]
        if y.all() or not y.any():
            raise InputError(
                f"A fold lacks a class: its {len(y)} training rows have no "
                f"{'negative' if y.any() else 'positive'} one. Each class must occur in several "
                "groups and, in a split by time, among the early rows."
            )
        if not isinstance(member, Booster):
            X, folds = self.X[rows], self.folds and partial(self.folds, rows)
            return member.train(X, y, learn_encoding(X, y, weight, self.levels), self.seed, folds)
        which = repr(rows) if isinstance(rows, slice) else array_digest(rows), member.max_bins
        if (which, member) not in self.ensembles:
            if which not in self._encoded:
                self._encoded.clear()  # the latest alone is kept, for memory
                encoding = learn_encoding(X := self.X[rows], y, weight, self.levels)
                features = encode(encoding(X), member.max_bins, self.threads, weight)
                self._encoded[which] = encoding, features
            encoding, features = self._encoded[which]
            ensemble = train(member, features, y, weight, self.seed, self.threads)
            self.ensembles[which, member] = replace(ensemble, encoding=encoding)
        return self.ensembles[which, member]


def fit(recipe: Recipe, sample: Sample, parts: Sequence[Part]) -> Model:
    """Train one member per part, and fit one calibrator to all their held-out scores."""
    members = [sample.train(recipe.member, rows) for rows, _ in parts]
    if holds_out(recipe.calibration):
        s = np.concatenate(
            [m.score(m.vote(sample.X[held])) for m, (_, held) in zip(members, parts)]
        )
        y, weight = (
            np.concatenate([a[held] for _, held in parts]) for a in (sample.y, sample.weight)
        )
        if y.all() or not y.any():
            raise InputError("Too few rows to calibrate: the held-out rows hold only one class.")
        rate = weight[y].sum() / weight.sum()
    else:
        s = y = weight = np.empty(0)
        rate = sum(member.base_rate for member in members) / len(members)
    if recipe.calibration is None:
        return Model(members, recipe.moves_threshold, rate)
    booster = recipe.member if isinstance(recipe.member, Booster) else Booster()
    balanced = booster.start is None and rate > 0
    tilt = math.log((recipe.cost or 1) * ((1 - rate) / rate if balanced else 1))
    calibrator = CALIBRATIONS[recipe.calibration].fit(Evidence(s, y, weight, tilt, booster.authors))
    return Model(members, recipe.moves_threshold, rate, calibrator)
