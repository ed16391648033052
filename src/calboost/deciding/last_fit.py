"""Fitting a method to all of a table's rows, once it has been tested."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from calboost.core.fit import Recipe, Sample, base_rate_of, fit
from calboost.core.member import Part
from calboost.core.model import Model
from calboost.data.arrays import Arrays
from calboost.data.splitter import Splitter
from calboost.deciding import choice
from calboost.evaluation.current import as_seen_by, suited_to
from calboost.evaluation.results import Results


class LastFit(NamedTuple):
    recipe: Recipe
    data: Arrays  # as the method sees it
    seed: int

    @classmethod
    def of(cls, results: Results, data: Arrays, method: str) -> Self:
        experiment = results.experiment
        c = data.ratio_to_train_on(choice.ratio(results))
        recipe = experiment.recipe(experiment.method(method), c)
        seed = experiment.protocol.splitting.seed_for(results.infos[0].dataset, "all rows")
        return cls(recipe, as_seen_by(recipe, data), seed)

    def model(self, threads: int = 1) -> Model:
        return fit(*self._ready(threads))

    @property
    def share(self) -> float:
        """Of positives, which the model will assume. By time, that is the later rows' share."""
        return self.data.prior or base_rate_of(*self._ready(threads=1))

    def _ready(self, threads: int) -> tuple[Recipe, Sample, Sequence[Part]]:
        recipe = suited_to(self.data, self.recipe)
        splitter = Splitter(self.data.y, self.data.units, self.seed)
        sample = splitter.sample(self.data.unweighted(), self.seed, threads)
        return recipe, sample, splitter.parts(recipe, splitter.last_third)
