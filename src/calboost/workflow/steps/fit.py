"""Fit every method to one dataset's splits, and keep what it says of the test rows.

Each fit is cached under its rows, its splits, its code and its recipe, so only new ones are made.
"""

import json
import time
from dataclasses import asdict
from pathlib import Path

import numpy as np

from calboost.core.errors import about
from calboost.core.fit import Recipe
from calboost.data.arrays import Arrays
from calboost.evaluation.experiment import BASE, Experiment, Protocol, varied
from calboost.evaluation.fitting import Repeat, repeats_of, tested_rows
from calboost.evaluation.forecast import Forecast, fits_in
from calboost.evaluation.predictions import Entry, Prediction, save, to_bytes
from calboost.methods.method import Method
from calboost.progress import Progress
from calboost.replication import thinning
from calboost.support.digests import digest, file_digest
from calboost.support.files import write_text
from calboost.support.parallel import in_threads
from calboost.workflow.cache import Cache
from calboost.workflow.imports import Imports
from calboost.workflow.settings import Settings


def run(
    settings: Settings,
    rows: Path,
    imports: Path,
    predictions: Path,
    balancing: Path,
    cache: Path,
    threads: int,
) -> None:
    data = Arrays.load(rows)
    fingerprint = data.fingerprint()

    def inputs() -> str:
        return digest(settings.path.stem, fingerprint, file_digest(imports))

    [dataset] = settings.keys["experiment"]["datasets"]
    with about(f"dataset {dataset}"):
        job = Fits(settings, data, fingerprint, Cache(cache, inputs()), threads)
        for variation, protocol in job.protocols.items():
            job.fit(variation, protocol)
        records = job.class_balancing()

    Imports.union(job.imports).save(imports)
    save(predictions, job.entries, job.test_rows, job.cache.read)
    write_text(balancing, records)
    job.cache.finish(inputs())


class Fits:
    """One dataset's fits, as they are gathered from the cache or made."""

    def __init__(
        self, settings: Settings, data: Arrays, fingerprint: str, cache: Cache, threads: int
    ) -> None:
        self.experiment = Experiment.from_plain(settings.keys["experiment"])
        [self.dataset] = self.experiment.datasets
        self.protocols = self.experiment.protocols_for(self.dataset)
        self.locations = settings.keys["classifiers"]
        self.data = data
        self.costs = self.experiment.ratios_on(int(data.y.sum()), int((~data.y).sum()))
        if data.costs:
            self.costs = [data.costs.mean_ratio]
        self.cache = cache
        self.threads = threads
        self.source = fingerprint, data.prior, settings.keys["code"], settings.keys["libraries"]
        cache.keep_only([self._basis(protocol) for protocol in self.protocols.values()])

        self.repeats = {
            variation: repeats_of(data, self.dataset, protocol, self.experiment.own_table)
            for variation, protocol in self.protocols.items()
        }
        total = sum(map(len, self.repeats.values())) * len(self.experiment.methods)
        self.progress = Progress(f"Fitting {self.dataset}", total, "repeats of a method")
        self.entries: list[Entry] = []
        self.test_rows: dict[str, np.ndarray] = {}
        self.imports: list[Imports] = []

    def fit(self, variation: str, protocol: Protocol) -> None:
        """The methods with the most fits go first, which soon shows how long it will all take."""
        repeats = self.repeats.pop(variation)
        self.test_rows[variation] = tested_rows(repeats)
        recipes: dict[str, dict[str, Recipe]] = {}  # by method and key
        for method in self.experiment.methods:
            recipes[method.name] = {}
            for c in self.costs:
                recipe = method.recipe(self.data.ratio_to_train_on(c), protocol.boosting)
                key = self._key(method, recipe, protocol)
                recipes[method.name][key] = recipe
                self.entries.append(Entry(variation, varied(method.name, variation), c, key))

        fits = {name: fits_in(by_key.values()) for name, by_key in recipes.items()}
        forecast = Forecast(fits, len(repeats), self.threads)
        for name in sorted(fits, key=fits.__getitem__, reverse=True):
            by_key = recipes.pop(name)
            to_come = [recipe for later in recipes.values() for recipe in later.values()]
            self._complete(self.experiment.method(name), by_key, repeats, to_come, forecast)

    def class_balancing(self) -> str:
        """The records of that experiment, as JSON."""
        options = self.experiment.thinning
        if options is None:
            return "[]"
        protocol = self.protocols[BASE]
        key = f"{self._basis(protocol)}/{digest(asdict(options), asdict(protocol.boosting))}"
        if not self.cache.has(key):
            records = list(thinning.run(self.data, self.dataset, protocol, options))
            self.cache.write(key, json.dumps(records).encode())
        return self.cache.read(key).decode()

    def _basis(self, protocol: Protocol) -> str:
        return digest(self.source, asdict(protocol.splitting), protocol.train_on_validation)

    def _key(self, method: Method, recipe: Recipe, protocol: Protocol) -> str:
        locations = [self.locations[path] for path in method.import_paths()]
        return f"{self._basis(protocol)}/{digest(repr(recipe), locations)}"

    def _complete(
        self,
        method: Method,
        recipes: dict[str, Recipe],
        repeats: list[Repeat],
        to_come: list[Recipe],
        forecast: Forecast,
    ) -> None:
        """Make those of a method's fits that the cache lacks."""
        missing = {key: recipe for key, recipe in recipes.items() if not self._reuse(key, recipe)}
        if not missing:
            forecast.skip(method.name)
            self.progress.done += len(repeats)
            return
        shared = [member for recipe in to_come for member in recipe.members]

        def timed(repeat: Repeat) -> tuple[list[Prediction], float]:
            began = time.perf_counter()
            return repeat.predict(list(missing.values()), shared), time.perf_counter() - began

        self.progress.doing = f"Fitting {method.name} to {self.dataset}"
        self.progress.advance(0, forecast.left())
        by_repeat = []
        for predictions, seconds in in_threads(timed, repeats, self.threads):
            by_repeat.append(predictions)
            forecast.record(method.name, seconds)
            self.progress.advance(1, forecast.left())

        imports = Imports.loaded(method.import_paths())
        self.imports.append(imports)
        note = {"imports": imports._asdict(), "drivers": self.experiment.own_table}
        for key, across_repeats in zip(missing, zip(*by_repeat)):
            self.cache.write(key, to_bytes(across_repeats), note)

    def _reuse(self, key: str, recipe: Recipe) -> bool:
        """Take a fit from the cache, if it is there and still what a new one would be."""
        note = self.cache.note(key)
        if note is None:
            return False
        needs_drivers = self.experiment.own_table and recipe.cuts_probabilities
        if needs_drivers and not note["drivers"]:
            return False
        imports = Imports(**note["imports"])
        if imports != imports.now():
            return False
        self.imports.append(imports)
        return True
