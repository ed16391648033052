"""A saved model's decisions on a new table."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.costs import Costs, decide
from calboost.core.errors import InputError, about
from calboost.core.notice import Notice, Remedy
from calboost.data.labels import among
from calboost.data.matching import places
from calboost.data.missing import find_missing
from calboost.data.prices import Prices
from calboost.data.schema import Schema
from calboost.data.spec import TableSpec
from calboost.deciding.new_file import read_new_file
from calboost.deciding.new_rows import assess, costs_of, prices_in
from calboost.deciding.saved_model import SavedModel
from calboost.digest import file_digest
from calboost.reading.columns import Column, fold
from calboost.reading.table import Table

ADDED = ["probability", "decision", "expected_saving"]


class Realised(NamedTuple):
    """What the decisions cost on the rows whose label is known, beside the constant answers."""

    rows: int
    cost: float
    acting_on_none: float
    acting_on_all: float


@dataclass
class Decided:
    names: list[str]
    cells: pd.DataFrame  # the table's own, and then ADDED
    prices: Prices
    flagged: int
    expected_saving: float | None  # over acting on none, if there are probabilities
    realised: Realised | None
    notices: list[Notice]


def predict(saved: SavedModel, path: Path, spec: TableSpec, top: int | None, name: str) -> Decided:
    """`spec` says how to read the file, and has any costs that replace the model's."""
    _check_request(saved, spec, top)
    with about(name):
        table, notices = read_new_file(saved, path, spec)
        saved = _with_more_gaps(saved, table, spec)
        prices = prices_in(table, saved, spec.miss_cost, spec.alarm_cost)
        p, schema, about_the_rows = assess(saved, table, prices, spec.decimal)
        costs = costs_of(table, prices, schema)
    notices += about_the_rows

    acts = decide(p, saved.model.threshold(costs))
    saving = costs.expected_saving(p)
    if top is not None:
        best_first = np.argsort(np.where(acts, -saving, np.inf), kind="stable")
        acts[best_first[top:]] = False
    expected = float(saving[acts].sum()) if saved.gives_probabilities else None
    if not saved.gives_probabilities:
        p = saving = np.full(len(p), np.nan)

    realised = _realised(saved, table, schema, costs, acts, notices)
    names = _output_names(table, notices)
    if file_digest(path) in saved.trained_on:
        finding = "The model learned from this very file, so it looks too good."
        notices.append(Notice("training_file", finding))
    cells = table.cells.assign(probability=p, decision=acts.astype(int), expected_saving=saving)
    return Decided(names, cells, prices, int(acts.sum()), expected, realised, notices)


def _check_request(saved: SavedModel, spec: TableSpec, top: int | None) -> None:
    has_new_costs = spec.miss_cost is not None or spec.alarm_cost is not None
    if has_new_costs and not saved.model.moves_threshold:
        raise InputError(f"{saved.method} learned its costs in training, so it cannot take others.")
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
    costs: Costs,
    acts: np.ndarray,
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
    costs = costs.of(known)
    return Realised(
        len(y), costs.total(y, acts[known]), costs.of_acting_on_none(y), costs.of_acting_on_all(y)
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
