"""The one fit function, for the workflow and the estimators alike."""

import math
from collections.abc import Sequence

import numpy as np

from calboost.core.calibration import CALIBRATIONS, FromEqualClasses, HeldOut
from calboost.core.model import Model
from calboost.core.recipe import Recipe
from calboost.core.rows import Part
from calboost.core.sample import Sample


def fit(recipe: Recipe, sample: Sample, parts: Sequence[Part]) -> Model:
    """Train each member once per part, and fit one calibrator to all their held-out scores."""
    trained = [sample.train(member, parts) for member in recipe.members]
    members = [candidate.fitted for cross_fit in trained for candidate in cross_fit.candidates]

    if recipe.holds_out:
        y, weight = sample.held_out(parts)
        s = np.column_stack([sample.out_of_fold(cross_fit, parts) for cross_fit in trained])
        base_rate = _positive_rate(y, weight)
    else:
        s = y = weight = np.empty(0)
        rows = sample.rows
        rates = [_positive_rate(rows.y[part.train], rows.weight[part.train]) for part in parts]
        base_rate = sum(rates) / len(rates)

    if recipe.calibration is None:
        correction = FromEqualClasses(base_rate) if recipe.balanced else None
        return Model(members, recipe.moves_threshold, base_rate, correction)
    held_out = HeldOut(s, y, weight, _tilt(recipe, base_rate), recipe.least_squares)
    calibrator = CALIBRATIONS[recipe.calibration].fit(held_out)
    return Model(members, recipe.moves_threshold, base_rate, calibrator, kinds=len(trained))


def _positive_rate(y: np.ndarray, weight: np.ndarray) -> float:
    return float(weight[y].sum() / weight.sum())


def _tilt(recipe: Recipe, base_rate: float) -> float:
    """The log of how much more a positive row weighed in training than a negative."""
    ratio = recipe.cost or 1.0
    if recipe.balanced:
        ratio *= (1 - base_rate) / base_rate
    return math.log(ratio)
