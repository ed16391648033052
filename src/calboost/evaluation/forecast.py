"""How long the rest of a dataset's fits will take, from how long those so far have."""

import math
from collections.abc import Iterable, Mapping
from statistics import median_low

from calboost.core.fit import Recipe


def fits_in(recipes: Iterable[Recipe]) -> int:
    """How many members are trained for these in one split."""
    return sum(len(recipe.members) * (recipe.cv or 1) for recipe in recipes)


class Forecast:
    """A method that has begun goes by its own splits so far, and any other by the mean fit."""

    def __init__(self, fits: Mapping[str, int], splits: int, threads: int) -> None:
        """`fits` are each method's, in one split."""
        self.fits = dict(fits)
        self.splits = splits
        self.threads = min(threads, splits)
        self.seconds: dict[str, list[float]] = {method: [] for method in fits}

    def record(self, method: str, seconds: float) -> None:
        self.seconds[method].append(seconds)

    def skip(self, method: str) -> None:
        del self.seconds[method]

    def left(self) -> float | None:
        """The median leaves out a first split that had to import or compile."""
        usual = {method: median_low(taken) for method, taken in self.seconds.items() if taken}
        if not usual:
            return None
        per_fit = sum(usual.values()) / sum(self.fits[method] for method in usual)
        total = 0.0
        for method, taken in self.seconds.items():
            turns = math.ceil(self.splits / self.threads) - len(taken) // self.threads
            if len(taken) < self.splits:
                total += turns * usual.get(method, per_fit * self.fits[method])
        return total
