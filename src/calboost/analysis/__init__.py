"""Internal. From predictions to summaries, comparisons and verdicts: tables in, tables out.

A function under `@table` in any module here is a file of results/, named after the function.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from calboost.analysis.dependence import Dependence
from calboost.config.model import BASE, Config
from calboost.discover import import_all
from calboost.methods.table import METHODS

LEVEL = 0.05  # of every significance test


class Results:
    """A run's config, and its tables by name. Each is got once, when first asked for."""

    def __init__(
        self, config: Config, get: Callable[[str], pd.DataFrame], outcomes: Any = None
    ) -> None:
        """`outcomes(method, c)` gives each repeat's test rows, in the step that has them."""
        self.config, self._get, self.outcomes = config, get, outcomes
        self._tables: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._tables:
            self._tables[name] = self._get(name)
        return self._tables[name]

    def __contains__(self, name: str) -> bool:
        return name in tables() and tables()[name].when(self.config)

    @property
    def methods(self) -> list[str]:
        return [method.name for method in self.config.methods]

    @cached_property
    def labels(self) -> dict[str, str]:
        """What readers see of each method: its own name, if it is the user's or has options."""
        labels = {m.name: METHODS[m.name].label for m in self.config.methods if m.built_in}
        usable = {name: label for name, label in labels.items() if label not in self.methods}
        return {name: usable.get(name, name) for name in self.methods}

    def dependence(self, variation: str = BASE) -> dict[str, Dependence]:
        """By dataset."""
        rows = self["splits"][self["splits"]["variation"] == variation]
        return {row.dataset: Dependence(row.overlap, row.freedom) for row in rows.itertuples()}

    @cached_property
    def unvaried(self) -> pd.DataFrame:
        """The runs under the protocol itself, and not under a variation."""
        return self["runs"][self["runs"]["method"].isin(self.methods)]


Make = Callable[[Results], pd.DataFrame]
When = Callable[[Config], bool]


class Table(NamedTuple):
    make: Make
    when: When


_TABLES: dict[str, Table] = {}


def table(when: When = lambda config: True) -> Callable[[Make], Make]:
    def register(make: Make) -> Make:
        _TABLES[make.__name__] = Table(make, when)
        return make

    return register


def tables() -> dict[str, Table]:
    import_all(__name__)
    return dict(sorted(_TABLES.items()))
