"""A saved model's decisions on a new table."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.costs import Costs, decide
from calboost.core.errors import InputError, about
from calboost.core.notice import Notice, Remedy
from calboost.core.ties import total_of_first
from calboost.data.labels import among
from calboost.data.matching import places
from calboost.data.missing import find_missing
from calboost.data.prices import Prices
from calboost.data.schema import Schema
from calboost.data.spec import TableSpec
from calboost.deciding.new_file import read_new_file
from calboost.deciding.new_rows import NewPrices, assess, costs_of, prices_in
from calboost.deciding.saved_model import SavedModel
from calboost.digest import file_digest
from calboost.reading.columns import Column, fold
from calboost.reading.table import Table

ADDED = ["probability", "decision", "expected_saving"]


class Realised(NamedTuple):
    """What the decisions cost on the rows whose label is known, beside the baselines."""

    rows: int
    cost: float
    gain: float  # over the featureless rule
    acting_on_none: float
    acting_on_all: float


class Expected(NamedTuple):
    """By the model's own probabilities."""

    gain: float  # over the featureless rule
    saving: float  # over acting on none


@dataclass
class Decided:
    names: list[str]
    cells: pd.DataFrame  # the table's own, and then ADDED
    prices: Prices
    share: float  # of positives, that was assumed
    flagged: int
    expected: Expected | None  # if there are probabilities
    realised: Realised | None
    notices: list[Notice]


class Decisions(NamedTuple):
    """The model's, and what the featureless rule would do under the same costs and limit."""

    acts: np.ndarray
    costs: Costs
    share: float
    top: int | None

    def gain(self, saving: np.ndarray) -> float:
        """Over that rule, from what acting on each row saves."""
        rows = len(saving)
        count = self.costs.featureless(self.share, rows).sum()
        if self.top is not None:
            count = min(count, self.top)
        promise = self.costs.expected_saving(np.full(rows, self.share))
        return float(saving[self.acts].sum() - total_of_first(-promise, saving, count))


def predict(saved: SavedModel, path: Path, spec: TableSpec, top: int | None, name: str) -> Decided:
    """`spec` says how to read the file, and has any costs and prior that replace the model's."""
    new = NewPrices(spec.miss_cost, spec.alarm_cost, spec.action_cost, spec.success_rate)
    new.check(saved)
    _check_request(saved, spec, top)
    saved = replace(saved, prior=spec.prior or saved.prior)
    with about(name):
        table, notices = read_new_file(saved, path, spec)
        saved = _with_more_gaps(saved, table, spec)
        prices = prices_in(table, saved, new)
        p, schema, about_the_rows = assess(saved, table, prices, spec.decimal)
        costs = costs_of(table, prices, schema)
    notices += about_the_rows

    p = saved.model.at_prior(p, saved.prior)
    saving = costs.expected_saving(p)
    acts = _at_most(top, decide(p, saved.model.threshold(costs)), saving)
    decisions = Decisions(acts, costs, saved.share, top)
    expected = None
    if saved.gives_probabilities:
        expected = Expected(decisions.gain(saving), float(saving[acts].sum()))
    else:
        p = saving = np.full(len(p), np.nan)

    realised = _realised(saved, table, schema, decisions, notices)
    names = _output_names(table, notices)
    if file_digest(path) in saved.trained_on:
        finding = "The model learned from this very file, so it looks too good."
        notices.append(Notice("training_file", finding))
    cells = table.cells.assign(probability=p, decision=acts.astype(int), expected_saving=saving)
    return Decided(names, cells, prices, saved.share, int(acts.sum()), expected, realised, notices)


def _at_most(top: int | None, acts: np.ndarray, saving: np.ndarray) -> np.ndarray:
    """Ties are drawn by lot, with a fixed seed, since a file's order may follow its label."""
    if top is None:
        return acts
    lot = np.random.RandomState(0).permutation(len(acts))
    best_first = np.lexsort((lot, np.where(acts, -saving, np.inf)))
    acts[best_first[top:]] = False
    return acts


def _check_request(saved: SavedModel, spec: TableSpec, top: int | None) -> None:
    if spec.prior and not saved.model.moves_threshold:
        raise InputError(
            f"{saved.method} decides by a fixed vote, so it cannot take another prior.",
            Remedy("give it to `calboost compare` instead"),
        )
    if top is not None and not saved.gives_probabilities:
        raise InputError(
            f"{saved.method} gives no probabilities, so there are no savings to go by.",
            Remedy("leave out {}", "top"),
        )


def _with_more_gaps(saved: SavedModel, table: Table, spec: TableSpec) -> SavedModel:
    """What the user lists as missing comes on top of the training table's."""
    missing = find_missing(table, spec.missing)
    place = places(saved.schema, table.names)
    fields = list(saved.schema.fields)
    for position, j in place.items():
        fields[position] = fields[position].with_missing(missing.listed(j))
    return replace(saved, schema=replace(saved.schema, fields=tuple(fields)))


def _realised(
    saved: SavedModel,
    table: Table,
    schema: Schema,
    decisions: Decisions,
    notices: list[Notice],
) -> Realised | None:
    label = next((field for field in schema.fields if field.role == "label"), None)
    if label is None:
        return None
    column = Column.of(table.cells[label.position], label.missing)
    positive = column.by_row(among(column, saved.positive, schema.mark), gap=False)
    negative = column.by_row(among(column, saved.negative, schema.mark), gap=False)
    known = positive ^ negative
    if not known.any():
        if len(column.without_gap_words().values):
            finding = "No value of {column} is a label that the model knows."
            notices.append(Notice("unknown_labels", finding, label.title))
        return None
    y = positive[known]
    costs = decisions.costs.of(known)
    return Realised(
        rows=len(y),
        cost=costs.total(y, decisions.acts[known]),
        gain=decisions.gain(known * decisions.costs.expected_saving(positive)),
        acting_on_none=costs.of_acting_on_none(y),
        acting_on_all=costs.of_acting_on_all(y),
    )


def _output_names(table: Table, notices: list[Notice]) -> list[str]:
    """The table's own names, or its columns' numbers, and then ADDED."""
    names = []
    for number, name in enumerate(table.names, 1):
        if not table.has_header:
            name = str(number)
        if fold(name) in ADDED:
            finding = "The table's own column {column} comes out as {renamed!r}."
            notices.append(Notice("renamed", finding, repr(name), {"renamed": f"{name}_input"}))
            name = f"{name}_input"
        names.append(name)
    return names + ADDED
