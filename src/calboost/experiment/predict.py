"""Fitting methods to a dataset's splits, and keeping what they say of the test rows."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from calboost.boosting.calibration import holds_out
from calboost.boosting.fit import fit
from calboost.boosting.options import Booster, Recipe
from calboost.boosting.sample import Part, Rows, Sample
from calboost.data.arrays import Arrays
from calboost.data.split import TEST, TRAIN, VALIDATION, Fold, draw_splits, folds
from calboost.digest import derive_seed
from calboost.experiment.predictions import Prediction


@dataclass
class Repeat:
    """One split. A fit is given neither its test rows nor their labels."""

    data: Arrays
    roles: np.ndarray
    seed: int
    train_on_validation: bool
    _trained: dict[object, list[Any]] = field(default_factory=dict)  # which methods share

    def predict(self, recipes: list[Recipe]) -> list[Prediction]:
        seen, test = np.isin(self.roles, (TRAIN, VALIDATION)), self.data.X[self.roles == TEST]
        y, units = self.data.y[seen], self.data.units.of(seen)

        def folds_of(rows: Rows, count: int) -> list[Fold]:
            return folds(y[rows], count, np.random.RandomState(self.seed), units.of(rows))

        sample = Sample(self.data.X[seen], y, np.ones(len(y)), self.data.levels, self.seed)
        sample.trained, sample.folds = self._trained, folds_of if units.by else None
        predictions = []
        for recipe in recipes:
            cross = recipe.cv and folds_of(slice(None), recipe.cv)
            model = fit(recipe, sample, cross or self._hold_out(recipe, self.roles[seen]))
            votes, boosts = model.votes(test), all(isinstance(m, Booster) for m in recipe.members)
            predictions.append(
                Prediction(
                    model.calibrate(votes),
                    model.score(votes) if recipe.calibration and not recipe.cost else np.empty(0),
                    model.own_threshold,
                    sum(map(len, model.members)) / len(model.members) if boosts else np.nan,
                )
            )
        return predictions

    def _hold_out(self, recipe: Recipe, roles: np.ndarray) -> list[Part]:
        if holds_out(recipe.calibration) or not self.train_on_validation:
            return [(roles == TRAIN, roles == VALIDATION)]
        return [(slice(None), slice(0))]


def repeats_of(
    data: Arrays, name: str, splitting: dict[str, Any], train_on_validation: bool
) -> list[Repeat]:
    return [
        Repeat(data, roles, derive_seed(splitting["seed"], name, k, "fit"), train_on_validation)
        for k, roles in enumerate(draw_splits(data.y, name, data.units, **splitting))
    ]
