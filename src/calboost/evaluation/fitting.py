"""Fitting methods to a dataset's splits, and keeping what they say of the test rows."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from calboost.core.fit import fit
from calboost.core.member import Member
from calboost.core.model import Model
from calboost.core.recipe import Recipe
from calboost.core.rows import Part
from calboost.core.sample import CrossFit
from calboost.data.arrays import Arrays
from calboost.data.roles import TEST, TRAIN, VALIDATION
from calboost.data.splitter import Splitter
from calboost.digest import derive_seed
from calboost.evaluation import drivers
from calboost.evaluation.experiment import Protocol
from calboost.evaluation.predictions import Prediction

NOTHING = np.empty(0)


@dataclass
class Repeat:
    """One split. A fit is given neither its test rows nor their labels."""

    data: Arrays
    roles: np.ndarray
    seed: int
    train_on_validation: bool
    finds_drivers: bool = False
    trained: list[CrossFit] = field(default_factory=list)  # which methods share

    def fit(self, recipes: Sequence[Recipe]) -> Iterator[Model]:
        is_seen = np.isin(self.roles, (TRAIN, VALIDATION))
        seen = self.data.of(is_seen)
        roles = self.roles[is_seen]
        hold_out = Part(roles == TRAIN, roles == VALIDATION)
        splitter = Splitter(seen.y, seen.units, self.seed)
        sample = splitter.sample(seen.unweighted(), self.seed)
        sample.trained = self.trained
        for recipe in recipes:
            if recipe.cv or self.train_on_validation:
                yield fit(recipe, sample, splitter.parts(recipe, lambda: hold_out))
            else:
                yield fit(recipe, sample, [hold_out])

    def predict(self, recipes: Sequence[Recipe], keep: Collection[Member] = ()) -> list[Prediction]:
        """The members in `keep` stay in memory, for later methods to share."""
        test = self.data.of(self.roles == TEST)
        models = zip(recipes, self.fit(recipes))
        predictions = [self._prediction(recipe, model, test) for recipe, model in models]
        self.trained = [cross_fit for cross_fit in self.trained if cross_fit.member in keep]
        return predictions

    def _prediction(self, recipe: Recipe, model: Model, test: Arrays) -> Prediction:
        raw_scores = model.raw_scores(test.X)
        uncalibrated = rises = NOTHING
        if recipe.calibration and not recipe.cost:
            uncalibrated = model.score(raw_scores)
        if self.finds_drivers and recipe.gives == "probabilities":
            rises = drivers.rises(model, test.X, test.y, self.seed)
        score = model.calibrate(raw_scores)
        return Prediction(score, uncalibrated, model.own_threshold, model.n_learners, rises)


def repeats_of(
    data: Arrays, name: str, protocol: Protocol, find_drivers: bool = False
) -> list[Repeat]:
    splitting = protocol.splitting
    repeats = []
    for k, roles in enumerate(splitting.draw(name, data.y, data.units)):
        seed = derive_seed(splitting.seed, name, k, "fit")
        repeats.append(Repeat(data, roles, seed, protocol.train_on_validation))
    if find_drivers:
        for repeat in repeats[-drivers.repeats_to_measure(len(data.y)) :]:
            repeat.finds_drivers = True
    return repeats


def tested_rows(repeats: Sequence[Repeat]) -> np.ndarray:
    """Whether each row is a test row, in each repeat."""
    return np.array([repeat.roles == TEST for repeat in repeats])
