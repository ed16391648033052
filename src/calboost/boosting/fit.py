"""The one fit function, for the pipeline and the estimators alike."""

import math
from collections.abc import Sequence

import numpy as np

from calboost.boosting.calibration import CALIBRATIONS, Evidence, holds_out
from calboost.boosting.model import Model
from calboost.boosting.options import Booster, Recipe
from calboost.boosting.sample import Part, Sample


def fit(recipe: Recipe, sample: Sample, parts: Sequence[Part]) -> Model:
    """Train each member once per part, and fit one calibrator to all their held-out scores."""
    trained = [sample.train(member, parts) for member in recipe.members]
    members = [one for folds in trained for one in folds]
    if holds_out(recipe.calibration):
        y, weight = sample.held_out(parts)
        s = np.column_stack([sample.out_of_fold(folds, parts) for folds in trained])
        rate = weight[y].sum() / weight.sum()
    else:
        s = y = weight = np.empty(0)
        rate = sum(member.base_rate for member in members) / len(members)
    if recipe.calibration is None:
        return Model(members, recipe.moves_threshold, rate)
    booster = first if isinstance(first := recipe.members[0], Booster) else Booster()
    balanced = booster.start is None and rate > 0
    tilt = math.log((recipe.cost or 1) * ((1 - rate) / rate if balanced else 1))
    calibrator = CALIBRATIONS[recipe.calibration].fit(Evidence(s, y, weight, tilt, booster.authors))
    return Model(members, recipe.moves_threshold, rate, calibrator, len(trained))
