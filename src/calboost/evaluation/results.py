"""An experiment's result tables, and the register of the functions that make them.

A function under `@table` is a file of results/, named after the function. It may stand in any
module of evaluation, replication or deciding.
"""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from calboost.data.arrays import Arrays
from calboost.evaluation.current import CURRENT
from calboost.evaluation.experiment import BASE, Experiment
from calboost.evaluation.intervals import Dependence
from calboost.evaluation.metrics import with_the_usual
from calboost.evaluation.predictions import TestPredictions
from calboost.evaluation.splits import BY_ROWS
from calboost.methods.table import METHODS
from calboost.support.files import write_text

Tested = Callable[[str, float], Iterable[TestPredictions]]

# The columns that are text.
NAMES = ["dataset", "method", "other", "column", "error", "cost", "segment", "band"]
_GUARDED = re.compile(r"[=+\-@\t\r']")  # a spreadsheet runs what starts so, unless a quote leads


class Results:
    """The tables by name. Each is got once, when first asked for."""

    def __init__(
        self,
        experiment: Experiment,
        names: Collection[str],
        get: Callable[[str], pd.DataFrame],
        tested: Tested = lambda method, c: (),
        rows: Callable[[], Arrays] | None = None,
    ) -> None:
        """`names` are the tables that this experiment has. `get` also gives what they are made of.

        While the tables are made, `tested` gives what a method said at a ratio, in each repeat,
        and `rows` gives the one dataset, with its features.
        """
        self.experiment = experiment
        self.names = names
        self.tested = tested
        self._rows = rows
        self._get = get
        self._tables: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._tables:
            self._tables[name] = self._get(name)
        return self._tables[name]

    def __contains__(self, name: str) -> bool:
        return name in self.names

    @cached_property
    def rows(self) -> Arrays:
        if self._rows is None:
            raise LookupError("The rows are at hand only while the tables are made.")
        return self._rows()

    @property
    def methods(self) -> list[str]:
        return [method.name for method in self.experiment.methods]

    @property
    def metrics(self) -> list[str]:
        return with_the_usual(self.experiment.metrics)

    @cached_property
    def labels(self) -> dict[str, str]:
        """What readers see of each method: its own name, if it is the user's or has options."""
        labels = {}
        for method in self.experiment.methods:
            label = METHODS[method.name].label if method.built_in else method.name
            label = method.label or label
            labels[method.name] = method.name if label in self.methods else label
        return labels

    @cached_property
    def with_probabilities(self) -> list[str]:
        """The methods that cut them. The model in use is none, if it came as decisions."""
        names = self.experiment.with_probabilities
        if self.experiment.has_current:
            runs = self["runs"]
            if runs["brier"][runs["method"] == CURRENT].isna().all():
                names.remove(CURRENT)
        return names

    def dependence(self, variation: str = BASE) -> dict[str, Dependence]:
        """By dataset."""
        splits = self["splits"]
        rows = splits[splits["variation"] == variation]
        return {row.dataset: Dependence(row.overlap, row.freedom) for row in rows.itertuples()}

    @property
    def by_rows(self) -> bool:
        """Whether the intervals of costs come from the rows' own losses, and not the splits."""
        return bool((self["splits"]["intervals"] == BY_ROWS).any())

    @cached_property
    def unvaried(self) -> pd.DataFrame:
        """The runs under the protocol itself, and not under a variation."""
        runs = self["runs"]
        return runs[runs["method"].isin(self.methods)]


Make = Callable[[Results], pd.DataFrame]
When = Callable[[Experiment], bool]


class Table(NamedTuple):
    make: Make
    when: When


TABLES: dict[str, Table] = {}


def always(experiment: Experiment) -> bool:
    return True


def table(when: When = always) -> Callable[[Make], Make]:
    def register(make: Make) -> Make:
        TABLES[make.__name__] = Table(make, when)
        return make

    return register


def _guard(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _GUARDED.match(cell) else cell


def table_text(table: pd.DataFrame) -> str:
    """Ten significant digits, which hides last-bit differences between maths libraries."""
    table = table.copy()
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].map({cell: _guard(cell) for cell in table[name].unique()})
    table = table.rename(columns=_guard)
    return str(table.to_csv(index=False, float_format="%.10g", lineterminator="\n"))


def write_table(path: Path, table: pd.DataFrame) -> None:
    write_text(path, table_text(table))


def read_table(path: Path) -> pd.DataFrame:
    """Read a table, with names such as `NA` and `007` as they were written."""
    return pd.read_csv(
        path,
        converters=dict.fromkeys(NAMES, lambda name: name.removeprefix("'")) | {"c": float},
        keep_default_na=False,
        na_values=[""],
    )
