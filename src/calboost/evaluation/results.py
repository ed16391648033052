"""An experiment's result tables, and their form as CSV. report/tables.py lists them."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property
from io import StringIO
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from calboost.data.arrays import Arrays
from calboost.data.info import Info
from calboost.evaluation.current import CURRENT
from calboost.evaluation.experiment import BASE, Experiment, varied
from calboost.evaluation.intervals import Dependence
from calboost.evaluation.metrics import Metric, metric_named, with_the_usual
from calboost.evaluation.predictions import TestPredictions
from calboost.methods.table import METHODS
from calboost.support.files import PROJECT

# Where the intervals of costs come from. The last two are for a split by time.
BY_ROWS, BY_SPLITS, BY_BLOCKS, BY_DRIFTING_BLOCKS = "rows", "splits", "blocks", "drifting blocks"
# Tables that ship with calboost: the papers' numbers, and our readings of the first paper.
SHIPPED = {
    "figures_2015": PROJECT / "data/published/figures_2015.csv",
    "brier_areas_2016": PROJECT / "data/published/brier_areas_2016.csv",
    "paper_summary": PROJECT / "data/reference/paper/summary.csv",
    "reconstructed_summary": PROJECT / "data/reference/reconstructed/summary.csv",
    "seeds_summary": PROJECT / "data/reference/seeds/summary.csv",
}

Rises = Callable[[Sequence[TestPredictions]], np.ndarray]  # as `Fits.rises`


class Lone(NamedTuple):
    """What the tables about one table of the user's are made from, besides the others."""

    rows: Arrays
    tested: Callable[[str, float], Iterable[TestPredictions]]  # by method and ratio
    rises: Rises


# The columns that are text.
NAMES = ["dataset", "method", "other", "column", "error", "cost", "segment", "band"]
NAMES += ["setting", "parameter", "word", "option"]
OF_OPTIONS = "sweeps", "tuned"  # the tables whose column `value` is text too
_GUARDED = re.compile(r"[=+\-@\t\r']")  # a spreadsheet runs what starts so, unless a quote leads
_NEGATIVE = re.compile(r"-\d+(\.\d+)?(e[-+]\d+)?")


class Results:
    """The tables by name. Each is got once, when first asked for."""

    def __init__(
        self,
        experiment: Experiment,
        infos: Sequence[Info],
        names: Collection[str],
        get: Callable[[str], pd.DataFrame],
        lone: Lone | None = None,
    ) -> None:
        """`names` are this experiment's tables. `get` also gives what they are made of."""
        self.experiment = experiment
        self.infos = infos
        self.names = names
        self._get = get
        self._lone = lone
        self._tables: dict[str, pd.DataFrame] = {}

    @classmethod
    def of(cls, experiment: Experiment, infos: Sequence[Info], tables: Mapping[str, str]) -> Self:
        """From the tables as CSV, so that all that is shown is what the files hold."""

        def get(name: str) -> pd.DataFrame:
            return read_table(StringIO(tables[name]), ["value"] if name in OF_OPTIONS else [])

        return cls(experiment, infos, list(tables), get)

    @property
    def lone(self) -> Lone:
        if self._lone is None:
            raise LookupError("The rows are at hand only while one table's results are made.")
        return self._lone

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name in SHIPPED and name not in self.names:
            return _shipped(name)
        if name not in self._tables:
            self._tables[name] = self._get(name)
        return self._tables[name]

    def __contains__(self, name: str) -> bool:
        return name in self.names

    @property
    def methods(self) -> list[str]:
        return [method.name for method in self.experiment.methods]

    @property
    def metrics(self) -> list[str]:
        return with_the_usual(self.experiment.metrics)

    def metric(self, name: str) -> Metric:
        """With the direction that the config gives it."""
        metric = metric_named(name)
        return metric._replace(better=self.experiment.better.get(name, metric.better))

    @cached_property
    def labels(self) -> dict[str, str]:
        """What readers see of each method: its own name, if it is the user's or has options."""
        labels = {}
        for method in self.experiment.methods:
            label = METHODS[method.name].label if method.built_in else method.name
            label = method.label or label
            labels[method.name] = method.name if label in self.methods else label
        return labels

    def label(self, name: str) -> str:
        """The same, of a method under a variation too."""
        if name in self.labels:
            return self.labels[name]
        trial = self.experiment.trials[name]
        return f"{self.labels[trial.method.name]} ({trial.variation})"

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
        return bool((self["splits"]["intervals"] != BY_SPLITS).any())

    @cached_property
    def unvaried(self) -> pd.DataFrame:
        """The runs under the protocol itself, and not under a variation."""
        runs = self["runs"]
        return runs[runs["method"].isin(self.methods)]


def under(variation: str, table: pd.DataFrame, methods: Collection[str]) -> pd.DataFrame:
    """The rows of a variation, by the methods' own names. One that it does not reach is as ever."""
    key = ["dataset", "method"]
    ending = varied("", variation)
    as_configured = table[table["method"].isin(methods)]
    if variation == BASE:
        return as_configured
    rows = table[table["method"].str.endswith(ending)]
    rows = rows.assign(method=rows["method"].str.removesuffix(ending))
    is_reached = as_configured.set_index(key).index.isin(rows.set_index(key).index)
    return pd.concat([rows, as_configured[~is_reached]])


def _guard(cell: object) -> object:
    is_risky = isinstance(cell, str) and _GUARDED.match(cell) and not _NEGATIVE.fullmatch(cell)
    return f"'{cell}" if is_risky else cell


def table_text(table: pd.DataFrame) -> str:
    """Ten significant digits, which hides last-bit differences between maths libraries."""
    table = table.copy()
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].map({cell: _guard(cell) for cell in table[name].unique()})
    table = table.rename(columns=_guard)
    return str(table.to_csv(index=False, float_format="%.10g", lineterminator="\n"))


def read_table(path: Path | StringIO, text: Sequence[str] = ()) -> pd.DataFrame:
    """Read a table, with names such as `NA` and `007` as they were written."""
    return pd.read_csv(
        path,
        converters=dict.fromkeys([*NAMES, *text], lambda name: name.removeprefix("'"))
        | {"c": float},
        keep_default_na=False,
        na_values=[""],
    )


@cache
def _shipped(name: str) -> pd.DataFrame:
    return read_table(SHIPPED[name])
