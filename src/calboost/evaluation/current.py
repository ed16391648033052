"""The method `current`: the model in use, which a dataset's `scores` stand for."""

import numpy as np

from calboost.core.fit import Recipe
from calboost.core.member import NUMBERS_ONLY
from calboost.data.arrays import Arrays
from calboost.members.scores import BASIS, Decisions, Scores
from calboost.support.files import Plain

CURRENT = "current"
OPTIONS: Plain = {"label": "Current model", "basis": BASIS, "calibration": "platt", "cv": 5}
AS_THEY_ARE = Recipe((Decisions(),), moves_threshold=False, gives="decisions")


def as_seen_by(recipe: Recipe, data: Arrays) -> Arrays:
    """A method sees either the features or the scores."""
    if data.scores is None or Scores() not in recipe.members:
        return data
    return data._replace(X=data.scores.reshape(-1, 1), levels=(0,), beside=NUMBERS_ONLY)


def suited_to(data: Arrays, recipe: Recipe) -> Recipe:
    """Today's decisions are not calibrated, but taken as they are."""
    if data.scores is None or Scores() not in recipe.members:
        return recipe
    filled = data.scores[~np.isnan(data.scores)]
    return AS_THEY_ARE if np.isin(filled, (0, 1)).all() else recipe
