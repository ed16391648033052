"""The step that fits methods to a dataset's splits, and keeps what they say of the test rows."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import TypeVar

import numpy as np

from calboost.core.errors import FitFailed, imported
from calboost.core.fit import CrossFit, Recipe, Sample, fit
from calboost.core.member import LEAST_TO_MOST, Member, Part
from calboost.core.model import Model
from calboost.data.arrays import Arrays
from calboost.data.splitter import TEST, TRAIN, VALIDATION, Splitter
from calboost.evaluation import importance
from calboost.evaluation.cache import Cache
from calboost.evaluation.current import as_seen_by, suited_to
from calboost.evaluation.experiment import BASE, Experiment, Protocol, varied
from calboost.evaluation.predictions import (
    NOTHING,
    Entry,
    Prediction,
    Predictions,
    TestPredictions,
    to_bytes,
)
from calboost.methods.method import Method
from calboost.support.digests import array_digest, digest
from calboost.support.parallel import with_a_core_each
from calboost.support.progress import Progress

Result = TypeVar("Result")


class Fits:
    """An experiment's splits of one dataset, and the fits to them. Cached ones are reused."""

    def __init__(
        self, experiment: Experiment, dataset: str, data: Arrays, cache: Cache, cores: int
    ) -> None:
        self.experiment = experiment
        self.dataset = dataset
        self.data = data
        self.cache = cache
        self.cores = cores
        self.protocols = experiment.protocols_for(dataset)
        self.repeats = {
            variation: repeats_of(data, dataset, protocol, cores)
            for variation, protocol in self.protocols.items()
        }
        self.ratios = experiment.ratios_on(int(data.y.sum()), int((~data.y).sum()))
        if data.costs:
            self.ratios = [data.costs.mean_ratio]
        self._rows = data.fingerprint(), data.prior

    def predictions(self, keeps_models: bool = False) -> Predictions:
        """`keeps_models` spares `rises` from training again those that it may be asked about."""
        total = sum(map(len, self.repeats.values())) * len(self.experiment.methods)
        entries = []
        with Progress(f"Fitting to {self.dataset}", total, "fits") as progress:
            for variation in self.protocols:
                entries += self._fit_every_method(variation, keeps_models, progress)
        roles = {name: roles_in(repeats) for name, repeats in self.repeats.items()}
        return Predictions(entries, roles, self.cache.__getitem__)

    def rises(self, splits: Sequence[TestPredictions]) -> np.ndarray:
        """For one method, by split: each column's rise in the Brier score, and its error."""
        first = splits[0]
        method = self.experiment.method(first.method)
        recipe = self._recipe(method, first.c, BASE)

        def measured() -> bytes:
            repeats = [self.repeats[BASE][one.repeat] for one in splits]
            found = self._side_by_side(method, lambda repeat: repeat.rises(recipe), repeats)
            return json.dumps(np.array(list(found)).tolist()).encode()

        scores = array_digest(*(one.prediction.score for one in splits))
        key = f"{self.basis(BASE, method)}/{digest(repr(recipe), scores)}"
        return np.array(json.loads(self.cache.made(key, measured)))

    def basis(self, variation: str, method: Method | None = None) -> str:
        """In the cache."""
        protocol = self.protocols[variation]
        splitting = protocol.splitting
        splits = asdict(splitting), splitting.seed_for(self.dataset), protocol.train_on_validation
        return self.cache.basis((self._rows, splits), method.import_paths() if method else ())

    def _recipe(self, method: Method, c: float, variation: str) -> Recipe:
        return method.recipe(self.data.ratio_to_train_on(c), self.protocols[variation].boosting)

    def _fit_every_method(
        self, variation: str, keeps_models: bool, progress: Progress
    ) -> list[Entry]:
        repeats = self.repeats[variation]
        kept = importance.last_of(repeats, len(self.data.y)) if keeps_models else []
        methods = sorted(self.experiment.methods, key=lambda method: method.name)
        recipes = [[self._recipe(m, c, variation) for c in self.ratios] for m in methods]
        entries = []
        for k, method in enumerate(methods):
            basis = self.basis(variation, method)
            keys = [f"{basis}/{digest(repr(recipe))}" for recipe in recipes[k]]
            name = varied(method.name, variation)
            entries += [Entry(variation, name, c, key) for c, key in zip(self.ratios, keys)]
            to_come = [m for later in recipes[k + 1 :] for recipe in later for m in recipe.members]
            self._complete(method, dict(zip(keys, recipes[k])), repeats, kept, to_come, progress)
        return entries

    def _complete(
        self,
        method: Method,
        recipes: dict[str, Recipe],
        repeats: list[Repeat],
        kept: Sequence[Repeat],
        to_come: list[Member],
        progress: Progress,
    ) -> None:
        """Make those of a method's fits that the cache lacks."""
        missing = {key: recipe for key, recipe in recipes.items() if self.cache.get(key) is None}
        if not missing:
            progress.update(len(repeats))
            return

        def predict(repeat: Repeat) -> list[Prediction]:
            predictions = repeat.predict(list(missing.values()))
            if repeat not in kept:
                repeat.keep_only(to_come)
            return predictions

        progress.set_description_str(f"Fitting {method.name} to {self.dataset}", refresh=False)
        by_repeat = []
        for predictions in self._side_by_side(method, predict, repeats):
            by_repeat.append(predictions)
            progress.update()
        for key, across_repeats in zip(missing, zip(*by_repeat)):
            self.cache[key] = to_bytes(across_repeats)

    def _side_by_side(
        self, method: Method, work: Callable[[Repeat], Result], repeats: list[Repeat]
    ) -> Iterator[Result]:
        for path in method.import_paths():  # so that its libraries' threads can be limited
            imported(path)
        return with_a_core_each(work, repeats, self.cores)


@dataclass(eq=False)
class Repeat:
    """One split. A fit is given neither its test rows nor their labels."""

    data: Arrays
    roles: np.ndarray
    seed: int
    train_on_validation: bool
    threads: int = 1  # for each fit
    trained: list[CrossFit] = field(default_factory=list)  # which methods share

    def predict(self, recipes: Sequence[Recipe]) -> list[Prediction]:
        """For one method's recipes. A member that it shares is charged to it as if it were new."""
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
                model = fit(recipe, sample, parts)
                prediction = _prediction(recipe, model, test, len(parts), data.prior)
            except FitFailed as error:
                failure = str(error.__cause__) or repr(error.__cause__)
                predictions.append(Prediction(NOTHING, share=share, failure=failure))
                continue
            seconds = time.perf_counter() - began + sample.spared
            predictions.append(prediction._replace(share=share, seconds=seconds))
        return predictions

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

    def _parts(self, recipe: Recipe, splitter: Splitter) -> list[Part]:
        roles = self.roles[self._is_seen]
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
