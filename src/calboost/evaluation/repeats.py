"""One split of a dataset: training a method on it, and calibrating what that says."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from calboost.core.calibrators.base import HeldOut
from calboost.core.calibrators.corrections import shift_prior
from calboost.core.errors import FitFailed
from calboost.core.fit import (
    CrossFit,
    Recipe,
    Sample,
    calibrator_of,
    fit,
    rows_to_calibrate_on,
    train,
)
from calboost.core.member import LEAST_TO_MOST, Member, Part
from calboost.core.model import Model
from calboost.data.arrays import Arrays
from calboost.data.splitter import TEST, TRAIN, VALIDATION, Splitter
from calboost.evaluation import importance
from calboost.evaluation.current import as_seen_by, suited_to
from calboost.evaluation.experiment import Protocol, as_text
from calboost.evaluation.predictions import NOTHING, Prediction


@dataclass(eq=False)
class Repeat:
    """One split. A fit is given neither its test rows nor their labels."""

    data: Arrays
    roles: np.ndarray
    seed: int
    train_on_validation: bool
    threads: int = 1  # for each fit
    trained: list[CrossFit] = field(default_factory=list)  # which methods share

    def score(self, recipes: Sequence[Recipe]) -> list[Prediction]:
        """All but the calibrator. A member that a method shares is charged to it as if new."""
        data = as_seen_by(recipes[0], self.data)
        test = data.of(self.roles == TEST)
        splitter, sample = self._seen(data)
        share = data.prior or float(sample.rows.y.mean())
        predictions = []
        for recipe in (suited_to(data, recipe) for recipe in recipes):
            sample.spared = 0.0
            began = time.perf_counter()
            parts = self._parts(recipe, splitter)
            try:
                model, held_out = train(recipe, sample, parts)
                prediction = _prediction(recipe, model, test, len(parts), data.prior)
            except FitFailed as error:
                predictions.append(_failed(error, share))
                continue
            if recipe.holds_out:
                rows = self._held_out(parts)
                prediction = prediction._replace(held_out=held_out.s, held_out_rows=rows)
            seconds = time.perf_counter() - began + sample.spared
            predictions.append(prediction._replace(share=share, seconds=seconds))
        return predictions

    def calibrate(self, recipe: Recipe, scored: Prediction) -> Prediction:
        """From the scores alone, so that every calibrator gets the same ones."""
        if not len(scored.held_out):
            return scored
        began = time.perf_counter()
        y = self.data.y[scored.held_out_rows]
        used = rows_to_calibrate_on(recipe, y, self.seed)
        held_out = HeldOut(scored.held_out, y, np.ones(len(y)), is_share=scored.is_share).of(used)
        try:
            p = calibrator_of(recipe, held_out)(scored.raw)
        except FitFailed as error:
            return _failed(error, scored.share)
        if self.data.prior:
            p = shift_prior(p, float(y.mean()), self.data.prior)
        return scored._replace(
            score=p,
            held_out=held_out.s,
            held_out_rows=scored.held_out_rows[used],
            seconds=scored.seconds + time.perf_counter() - began,
        )

    def rows_held_out(self, recipe: Recipe) -> int:
        splitter, _ = self._seen(self.data)
        return len(self._held_out(self._parts(recipe, splitter)))

    def rises(self, recipe: Recipe) -> tuple[np.ndarray, np.ndarray]:
        """What shuffling each column does to a model. Members that were let go train again."""
        data = as_seen_by(recipe, self.data)
        splitter, sample = self._seen(data)
        model = fit(recipe, sample, self._parts(recipe, splitter))
        return importance.rises(model, data.of(self.roles == TEST), self.seed)

    def keep_only(self, members: Collection[Member]) -> None:
        self.trained = [cross_fit for cross_fit in self.trained if cross_fit.member in members]

    @property
    def _is_seen(self) -> np.ndarray:
        return np.isin(self.roles, (TRAIN, VALIDATION))

    def _seen(self, data: Arrays) -> tuple[Splitter, Sample]:
        seen = data.of(self._is_seen)
        splitter = Splitter(seen.y, seen.units, self.seed)
        sample = splitter.sample(seen.unweighted(), self.seed, self.threads)
        sample.trained = self.trained
        return splitter, sample

    def _held_out(self, parts: Sequence[Part]) -> np.ndarray:
        """Their positions in the dataset, part by part."""
        seen = np.flatnonzero(self._is_seen)
        return np.concatenate([seen[part.held_out] for part in parts])

    def _parts(self, recipe: Recipe, splitter: Splitter) -> list[Part]:
        roles = self.roles[self._is_seen]
        hold_out = Part(roles == TRAIN, roles == VALIDATION)
        if recipe.cv or self.train_on_validation:
            return splitter.parts(recipe, lambda: hold_out)
        return [hold_out]


def _failed(error: FitFailed, share: float) -> Prediction:
    return Prediction(NOTHING, share=share, failure=str(error.__cause__) or repr(error.__cause__))


def _prediction(
    recipe: Recipe, model: Model, test: Arrays, folds: int, prior: float | None
) -> Prediction:
    raw_scores = model.raw_scores(test.X, test.beside)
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
    prediction = Prediction(
        score=NOTHING,
        uncalibrated=uncalibrated,
        decided=NOTHING if decided is None else decided,
        gives=gives,
        threshold=model.own_threshold,
        n_learners=model.n_learners,
        fewer_folds=min(lowered, default=None),
        words=[word for member in model.members for word in member.leading_words],
        tuned=[(name, as_text(x)) for member in model.members for name, x in member.tuned.items()],
    )
    if recipe.holds_out:
        return prediction._replace(raw=model.offered(raw_scores), is_share=first.offers_a_share)
    return prediction._replace(score=model.at_prior(model.calibrate(raw_scores), prior))


def repeats_of(data: Arrays, name: str, protocol: Protocol, cores: int = 1) -> list[Repeat]:
    """They run side by side, and share any cores that this leaves."""
    splitting = protocol.splitting
    splits = splitting.draw(name, data.y, data.units, data.fold, columns=data.X.shape[1])
    threads = max(1, cores // len(splits))
    repeats = []
    for k, roles in enumerate(splits):
        seed = splitting.seed_for(name, k, "fit")
        repeats.append(Repeat(data, roles, seed, protocol.train_on_validation, threads))
    return repeats


def roles_in(repeats: Sequence[Repeat]) -> np.ndarray:
    """By repeat and row."""
    return np.array([repeat.roles for repeat in repeats])
