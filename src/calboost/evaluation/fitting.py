"""The step that fits methods to a dataset's splits, and keeps what they say of the test rows."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from typing import TypeVar

import numpy as np

from calboost.core.errors import imported
from calboost.core.fit import Recipe
from calboost.core.member import Member
from calboost.data.arrays import Arrays
from calboost.evaluation import importance
from calboost.evaluation.cache import Cache
from calboost.evaluation.experiment import BASE, Experiment, Trial
from calboost.evaluation.predictions import (
    Entry,
    Prediction,
    Predictions,
    TestPredictions,
    from_bytes,
    to_bytes,
)
from calboost.evaluation.repeats import Repeat, repeats_of, roles_in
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
        self.repeats: dict[str, list[Repeat]] = {}  # by variation, and shared where they are equal
        drawn: dict[str, list[Repeat]] = {}
        for variation, protocol in self.protocols.items():
            splits = digest(self._splits(variation))
            if splits not in drawn:
                drawn[splits] = repeats_of(data, dataset, protocol, cores)
            self.repeats[variation] = drawn[splits]
        self.ratios = experiment.ratios_on(int(data.y.sum()), int((~data.y).sum()))
        if data.costs:
            self.ratios = [data.costs.mean_ratio]
        self._rows = data.fingerprint(), data.prior

    def predictions(self, keeps_models: bool = False) -> Predictions:
        """`keeps_models` spares `rises` from training again those that it may be asked about."""
        trials = list(filter(self._has_its_rows, self.experiment.trials_on(self.dataset)))
        trials.sort(key=lambda trial: (digest(self._splits(trial.variation)), trial.name))
        total = sum(len(self.repeats[trial.variation]) for trial in trials)
        kept = importance.last_of(self.repeats[BASE], len(self.data.y)) if keeps_models else []
        members = [self._members(trial) for trial in trials]
        entries = []
        with Progress(f"Fitting to {self.dataset}", total, "fits") as progress:
            for k, trial in enumerate(trials):
                to_come = [
                    member
                    for later, its_members in zip(trials[k + 1 :], members[k + 1 :])
                    if self.repeats[later.variation] is self.repeats[trial.variation]
                    for member in its_members
                ]
                entries += self._complete(trial, kept, to_come, progress)
        roles = {name: roles_in(repeats) for name, repeats in self.repeats.items()}
        return Predictions(entries, roles, self.cache.__getitem__)

    def rises(self, splits: Sequence[TestPredictions]) -> np.ndarray:
        """For one method, by split: each column's rise in the Brier score, and its error."""
        first = splits[0]
        method = self.experiment.method(first.method)
        recipe = self._recipe(Trial(method, BASE, self.protocols[BASE]), first.c)

        def measured() -> bytes:
            repeats = [self.repeats[BASE][one.repeat] for one in splits]
            found = self._side_by_side(method, lambda repeat: repeat.rises(recipe), repeats)
            return json.dumps(np.array(list(found)).tolist()).encode()

        scores = array_digest(*(one.prediction.score for one in splits))
        key = f"{self.basis(BASE, method.import_paths())}/{digest(repr(recipe), scores)}"
        return np.array(json.loads(self.cache.made(key, measured)))

    def basis(self, variation: str, import_paths: Sequence[str] = ()) -> str:
        """In the cache."""
        return self.cache.basis((self._rows, self._splits(variation)), import_paths)

    def _splits(self, variation: str) -> tuple[object, ...]:
        """All that decides which rows a fit gets."""
        protocol = self.protocols[variation]
        splitting = protocol.splitting
        return asdict(splitting), splitting.seed_for(self.dataset), protocol.train_on_validation

    def _recipe(self, trial: Trial, c: float) -> Recipe:
        return trial.recipe(self.data.ratio_to_train_on(c))

    def _members(self, trial: Trial) -> list[Member]:
        return [member for c in self.ratios for member in self._recipe(trial, c).members]

    def _has_its_rows(self, trial: Trial) -> bool:
        """A sweep is not run at more calibration rows than the dataset holds out."""
        wanted = trial.method.calibration_rows
        variation = self.experiment.variations.get(trial.variation)
        if not wanted or not variation or variation.setting != "calibration_rows":
            return True
        recipe = trial.recipe()
        return all(one.rows_held_out(recipe) >= wanted for one in self.repeats[trial.variation])

    def _complete(
        self, trial: Trial, kept: Sequence[Repeat], to_come: list[Member], progress: Progress
    ) -> list[Entry]:
        """Make what the cache lacks of a trial: first its members' scores, then its calibrators."""
        method = trial.method
        repeats = self.repeats[trial.variation]
        of_members = self.basis(trial.variation, method.members_paths())
        of_all = self.basis(trial.variation, method.import_paths())
        recipes = [self._recipe(trial, c) for c in self.ratios]
        scores = [f"{of_members}/{digest(repr(recipe.with_any_calibrator))}" for recipe in recipes]
        unscored = {
            key: recipe
            for key, recipe in dict(zip(scores, recipes)).items()
            if self.cache.get(key) is None
        }

        def score(repeat: Repeat) -> list[Prediction]:
            scored = repeat.score(list(unscored.values())) if unscored else []
            if repeat not in kept:
                repeat.keep_only(to_come)
            return scored

        progress.set_description_str(f"Fitting {method.name} to {self.dataset}", refresh=False)
        by_repeat = []
        for scored in self._side_by_side(method, score, repeats):
            by_repeat.append(scored)
            progress.update()
        for key, across_repeats in zip(unscored, zip(*by_repeat)):
            self.cache[key] = to_bytes(across_repeats)

        entries = []
        for c, recipe, key in zip(self.ratios, recipes, scores):
            if recipe.holds_out:
                calibrate = partial(self._calibrated, recipe, repeats, key)
                key = f"{of_all}/{digest('calibrated', repr(recipe))}"
                self.cache.made(key, calibrate)
            entries.append(Entry(trial.variation, trial.name, c, key))
        return entries

    def _calibrated(self, recipe: Recipe, repeats: list[Repeat], scores: str) -> bytes:
        scored = from_bytes(self.cache[scores])
        return to_bytes([repeat.calibrate(recipe, one) for repeat, one in zip(repeats, scored)])

    def _side_by_side(
        self, method: Method, work: Callable[[Repeat], Result], repeats: list[Repeat]
    ) -> Iterator[Result]:
        for path in method.import_paths():  # so that its libraries' threads can be limited
            imported(path)
        return with_a_core_each(work, repeats, self.cores)
