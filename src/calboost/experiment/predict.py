"""Fitting methods to a dataset's splits, and keeping what they say of the test rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from calboost.boosting.calibration import holds_out
from calboost.boosting.fit import fit
from calboost.boosting.model import Model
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

    def fit(self, recipes: list[Recipe]) -> Iterator[Model]:
        seen = np.isin(self.roles, (TRAIN, VALIDATION))
        sample, folds_of = _sample(self.data.of(seen), self.seed)
        sample.trained = self._trained
        for recipe in recipes:
            cross = recipe.cv and folds_of(slice(None), recipe.cv)
            yield fit(recipe, sample, cross or self._hold_out(recipe, self.roles[seen]))

    def predict(self, recipes: list[Recipe]) -> list[Prediction]:
        test, predictions = self.data.X[self.roles == TEST], []
        for recipe, model in zip(recipes, self.fit(recipes)):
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


def _sample(data: Arrays, seed: int) -> tuple[Sample, Callable[[Rows, int], list[Fold]]]:
    def folds_of(rows: Rows, count: int) -> list[Fold]:
        return folds(data.y[rows], count, np.random.RandomState(seed), data.units.of(rows))

    tied = folds_of if data.units.by else None
    return Sample(data.X, data.y, np.ones(len(data.y)), data.levels, seed, folds=tied), folds_of


def fit_to_all(recipe: Recipe, data: Arrays, seed: int, threads: int) -> Model:
    """With no test rows. A hold-out is the last of three folds."""
    sample, folds_of = _sample(data, seed)
    sample.threads = threads
    if not (recipe.cv or holds_out(recipe.calibration)):
        return fit(recipe, sample, [(slice(None), slice(0))])
    found = folds_of(slice(None), recipe.cv or 3)
    return fit(recipe, sample, found if recipe.cv else found[-1:])


def repeats_of(
    data: Arrays, name: str, splitting: dict[str, Any], train_on_validation: bool
) -> list[Repeat]:
    return [
        Repeat(data, roles, derive_seed(splitting["seed"], name, k, "fit"), train_on_validation)
        for k, roles in enumerate(draw_splits(data.y, name, data.units, **splitting))
    ]
