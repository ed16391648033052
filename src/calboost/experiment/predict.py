"""Fitting methods to a dataset's splits, and keeping what they say of the test rows."""

from typing import Any

import numpy as np

from calboost.boosting.calibration import holds_out
from calboost.boosting.ensemble import Ensemble
from calboost.boosting.fit import Part, Sample, fit
from calboost.boosting.options import Booster, Recipe
from calboost.data.split import TEST, TRAIN, VALIDATION, draw_splits, folds
from calboost.digest import derive_seed
from calboost.experiment.predictions import Prediction


class Repeat:
    """One split. A fit is given neither its test rows nor their labels."""

    def __init__(
        self, X: np.ndarray, y: np.ndarray, roles: np.ndarray, seed: int, train_on_validation: bool
    ) -> None:
        self.X, self.y, self.roles, self.seed = X, y, roles, seed
        self.train_on_validation = train_on_validation
        self._ensembles: dict[object, Ensemble] = {}  # which methods share

    def predict(self, recipes: list[Recipe]) -> list[Prediction]:
        seen, test = np.isin(self.roles, (TRAIN, VALIDATION)), self.X[self.roles == TEST]
        y = self.y[seen]
        sample = Sample(self.X[seen], y, np.ones(len(y)), self.seed, ensembles=self._ensembles)
        predictions = []
        for recipe in recipes:
            model = fit(recipe, sample, self._parts(recipe, y, self.roles[seen]))
            votes, boosts = model.votes(test), isinstance(recipe.member, Booster)
            predictions.append(
                Prediction(
                    model.calibrate(votes),
                    model.score(votes) if recipe.calibration and not recipe.cost else np.empty(0),
                    model.own_threshold,
                    sum(map(len, model.members)) / len(model.members) if boosts else np.nan,
                )
            )
        return predictions

    def _parts(self, recipe: Recipe, y: np.ndarray, roles: np.ndarray) -> list[Part]:
        if recipe.cv:
            return [*folds(y, recipe.cv, np.random.RandomState(self.seed))]
        if holds_out(recipe.calibration) or not self.train_on_validation:
            return [(roles == TRAIN, roles == VALIDATION)]
        return [(slice(None), slice(0))]


def repeats_of(
    X: np.ndarray, y: np.ndarray, name: str, splitting: dict[str, Any], train_on_validation: bool
) -> list[Repeat]:
    return [
        Repeat(X, y, roles, derive_seed(splitting["seed"], name, k, "fit"), train_on_validation)
        for k, roles in enumerate(draw_splits(y, name, **splitting))
    ]
