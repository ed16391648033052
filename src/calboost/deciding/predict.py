"""A saved model's decisions on a new table."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from calboost.core.costs import Costs, decide
from calboost.core.errors import InputError, about
from calboost.core.notice import Notice, Remedy
from calboost.data.labels import among
from calboost.data.prices import Prices, find_price
from calboost.data.schema import Schema
from calboost.data.spec import TableSpec
from calboost.deciding.drift import Tally, differences
from calboost.deciding.saved_model import SavedModel
from calboost.digest import file_digest
from calboost.parallel import in_threads
from calboost.progress import Progress
from calboost.reading.columns import Column, fold
from calboost.reading.files import decimal_of, read_file
from calboost.reading.table import Table

ADDED = ["probability", "decision", "expected_saving"]
BLOCK = 16_384  # rows that a thread takes at a time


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
        table = read_file(path, spec)
        if table.cells.empty:
            raise InputError("It has a header, but no rows.")
        schema = replace(saved.schema_for(table.names), missing=tuple(spec.missing))
        prices = _prices(saved, table, spec)
        numeric = [f for f in (*schema.features, *prices.fields) if f.categories is None]
        decimal = decimal_of(table, spec, {field.position for field in numeric})
        row = np.arange(len(table.cells)) + 1
        costs = prices.read(table.cells, schema.missing, decimal, row)
        p, drift = _probabilities(saved, schema, table.cells, decimal)
    notices = [*table.notices, *drift]

    acts = decide(p, saved.model.threshold(costs))
    saving = costs.expected_saving(p)
    if top is not None:
        best_first = np.argsort(np.where(acts, -saving, np.inf), kind="stable")
        acts[best_first[top:]] = False
    expected = float(saving[acts].sum()) if saved.gives_probabilities else None
    if not saved.gives_probabilities:
        p = saving = np.full(len(p), np.nan)
        finding = "{method} gives no probabilities, so those and the savings are empty."
        notices.append(Notice("no_probabilities", finding, numbers={"method": saved.method}))

    realised = _realised(saved, table, decimal, costs, acts, notices)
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


def _prices(saved: SavedModel, table: Table, spec: TableSpec) -> Prices:
    miss = alarm = None
    if spec.miss_cost is not None:
        miss = find_price(table, spec.miss_cost, "miss_cost")
    if spec.alarm_cost is not None:
        alarm = find_price(table, spec.alarm_cost, "alarm_cost")
    return saved.prices_for(table.names, miss, alarm)


def _probabilities(
    saved: SavedModel, schema: Schema, cells: pd.DataFrame, decimal: str
) -> tuple[np.ndarray, list[Notice]]:
    """A block at a time on all the cores. The notices say how the rows differ from training."""
    fields = schema.features

    def predict_block(start: int) -> tuple[np.ndarray, list[Tally]]:
        X = schema.apply(cells[start : start + BLOCK], decimal)
        tallies = [Tally.of(*column) for column in zip(X.T, fields, saved.spreads)]
        return saved.model.probability(np.ascontiguousarray(X)), tallies

    progress = Progress("Predicting", len(cells), "rows")
    probabilities = []
    by_block = []
    for p, tallies in in_threads(predict_block, range(0, len(cells), BLOCK), pa.cpu_count()):
        probabilities.append(p)
        by_block.append(tallies)
        progress.advance(len(p))
    totals = [Tally.total(blocks) for blocks in zip(*by_block)]
    return np.concatenate(probabilities), differences(fields, saved.spreads, totals)


def _realised(
    saved: SavedModel,
    table: Table,
    decimal: str,
    costs: Costs,
    acts: np.ndarray,
    notices: list[Notice],
) -> Realised | None:
    label = saved.schema.label
    position = saved.places(table.names).get(label.position)
    if position is None:
        return None
    column = Column.of(table.cells[position], saved.schema.missing)
    positive = column.by_row(among(column, saved.positive, decimal), gap=False)
    negative = column.by_row(among(column, saved.negative, decimal), gap=False)
    known = positive | negative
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
