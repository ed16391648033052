"""Fitting methods to a dataset's splits, and keeping what they say of the test rows."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from calboost.core.errors import FitFailed
from calboost.core.fit import CrossFit, Recipe, fit
from calboost.core.member import LEAST_TO_MOST, Member, Part
from calboost.core.model import Model
from calboost.data.arrays import Arrays
from calboost.data.splitter import TEST, TRAIN, VALIDATION, Splitter
from calboost.evaluation import drivers
from calboost.evaluation.current import as_seen_by, suited_to
from calboost.evaluation.experiment import Protocol
from calboost.evaluation.predictions import NOTHING, Prediction
from calboost.support.digests import derive_seed


@dataclass
class Repeat:
    """One split. A fit is given neither its test rows nor their labels."""

    data: Arrays
    roles: np.ndarray
    seed: int
    train_on_validation: bool
    finds_drivers: bool = False
    trained: list[CrossFit] = field(default_factory=list)  # which methods share

    def predict(self, recipes: Sequence[Recipe], keep: Collection[Member] = ()) -> list[Prediction]:
        """For one method's recipes. The members in `keep` stay in memory, for later ones to share.

        A method is charged the time of a member that it shares, as if it had trained it.
        """
        is_seen = np.isin(self.roles, (TRAIN, VALIDATION))
        data = as_seen_by(recipes[0], self.data)
        seen = data.of(is_seen)
        test = data.of(self.roles == TEST)
        splitter = Splitter(seen.y, seen.units, self.seed)
        sample = splitter.sample(seen.unweighted(), self.seed)
        sample.trained = self.trained
        prior = data.prior
        share = prior or float(seen.y.mean())
        predictions = []
        for recipe in (suited_to(data, recipe) for recipe in recipes):
            sample.spared = 0.0
            began = time.perf_counter()
            parts = self._parts(recipe, splitter, self.roles[is_seen])
            try:
                model = fit(recipe, sample, parts)
                prediction = _prediction(recipe, model, test, len(parts), prior)
            except FitFailed as error:
                failure = str(error.__cause__) or repr(error.__cause__)
                predictions.append(Prediction(NOTHING, share=share, failure=failure))
                continue
            seconds = time.perf_counter() - began + sample.spared
            prediction = prediction._replace(share=share, seconds=seconds)
            if self.finds_drivers and recipe.cuts_probabilities:
                rises, errors = drivers.rises(model, test, self.seed)
                prediction = prediction._replace(rises=rises, rise_errors=errors)
            predictions.append(prediction)
        self.trained = [cross_fit for cross_fit in self.trained if cross_fit.member in keep]
        return predictions

    def _parts(self, recipe: Recipe, splitter: Splitter, roles: np.ndarray) -> list[Part]:
        hold_out = Part(roles == TRAIN, roles == VALIDATION)
        if recipe.cv or self.train_on_validation:
            return splitter.parts(recipe, lambda: hold_out)
        return [hold_out]


def _prediction(
    recipe: Recipe, model: Model, test: Arrays, folds: int, prior: float | None
) -> Prediction:
    raw_scores = model.raw_scores(test.X)
    uncalibrated = NOTHING
    if recipe.calibration and not recipe.cost:
        uncalibrated = model.score(raw_scores)

    first = model.members[0]
    decided = None if model.moves_threshold else first.own_decisions(test.X)
    gives = recipe.gives
    if not recipe.calibration:
        gives = min(gives, first.gives, key=LEAST_TO_MOST.index)

    lowered = [member.fewer_folds for member in model.members if member.fewer_folds]
    if recipe.cv and folds < recipe.cv:
        lowered.append(folds)
    return Prediction(
        score=model.at_prior(model.calibrate(raw_scores), prior),
        uncalibrated=uncalibrated,
        decided=NOTHING if decided is None else decided,
        gives=gives,
        threshold=model.own_threshold,
        n_learners=model.n_learners,
        fewer_folds=min(lowered, default=None),
    )


def repeats_of(
    data: Arrays, name: str, protocol: Protocol, find_drivers: bool = False
) -> list[Repeat]:
    splitting = protocol.splitting
    repeats = []
    splits = splitting.draw(name, data.y, data.units, data.fold, columns=data.X.shape[1])
    for k, roles in enumerate(splits):
        seed = derive_seed(splitting.seed, name, k, "fit")
        repeats.append(Repeat(data, roles, seed, protocol.train_on_validation))
    if find_drivers:
        for repeat in repeats[-drivers.repeats_to_measure(len(data.y)) :]:
            repeat.finds_drivers = True
    return repeats


def tested_rows(repeats: Sequence[Repeat]) -> np.ndarray:
    """Whether each row is a test row, in each repeat."""
    return np.array([repeat.roles == TEST for repeat in repeats])
