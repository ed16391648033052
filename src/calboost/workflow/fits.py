"""Which fit serves each method at each cost."""

from collections.abc import Sequence
from typing import NamedTuple

from calboost.config.methods import Method
from calboost.config.model import Protocol, recipe_for, varied
from calboost.digest import digest
from calboost.workflow.store import Fit


class Fits(NamedTuple):
    """A value and not a closure, as a job must ask it about a ratio that only the data can tell."""

    methods: list[Method]
    protocol: Protocol
    variation: str
    codes: dict[str, str]  # the key of each classifier's code

    def __call__(self, costs: Sequence[float]) -> dict[str, dict[float, Fit]]:
        found = {}
        for method in self.methods:
            recipes = {c: recipe_for(method, self.protocol, c) for c in costs}
            found[varied(method.name, self.variation)] = {
                c: Fit(digest(repr(recipe), self.codes.get(method.name)), recipe)
                for c, recipe in recipes.items()
            }
        return found
