"""What a saved model makes of a new table, whether that came from a file or from a frame."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from calboost.core.errors import InputError
from calboost.core.notice import Notice
from calboost.data.field import Field
from calboost.data.matching import lacking, located, places, settled
from calboost.data.prices import Prices, cost_column, find_column
from calboost.data.schema import Schema
from calboost.deciding.drift import Tally, differences
from calboost.deciding.saved_model import SavedModel
from calboost.keys.table import Money
from calboost.reading.columns import fold
from calboost.reading.table import Table
from calboost.support.parallel import with_a_core_each
from calboost.support.progress import Progress

BLOCK = 16_384  # rows that a thread takes at a time


class Assessed(NamedTuple):
    probability: np.ndarray  # at the share of positives that it learned from
    schema: Schema  # of the new table
    notices: list[Notice]  # how these rows differ from training


def assess(
    saved: SavedModel, table: Table, prices: Prices | None, decimal: str | None = None
) -> Assessed:
    """`prices` come from `prices_in`. Without them, no column of costs is needed."""
    schema = located(saved.schema, table.names)
    if prices:
        schema = replace(schema, fields=(*schema.fields, *_beyond(schema, prices.fields)))
    schema, in_doubt = settled(schema, table, decimal)
    p, drift = _probabilities(saved, schema, table.cells)
    return Assessed(p, schema, [*in_doubt, *drift, *_undated(saved, schema)])


def _undated(saved: SavedModel, schema: Schema) -> Iterator[Notice]:
    if saved.schema.clock and not schema.clock:
        finding = (
            "There is no column {column}, so dates are counted back from {date}, as of training."
        )
        yield Notice("no_time", finding, saved.schema.clock.title, {"date": str(schema.last_date)})


def prices_in(table: Table, saved: SavedModel, money: Money) -> Prices:
    """The model's prices, and any that replace them, as this table has them."""
    place = places(saved.schema, table.names)
    known = {place[f.position]: f for f in saved.schema.fields if f.position in place}

    def located_here(price: Field) -> Field:
        if price.position in place:
            return cost_column(table, place[price.position])
        if price.name and fold(price.name) in map(fold, table.names):
            return find_column(table, price.name, "")
        raise lacking([price], table.names)

    def as_in_training(price: Field) -> Field:
        field = known.get(price.position)
        if field and field.role == "label":
            raise InputError(f"Column {field.title} cannot be both the label and a cost.")
        if field and field.is_measured:
            return replace(field, position=price.position, role="cost")
        return price

    # A column that is replaced need not be in the table.
    still_needed = saved.prices.changed_by(money, lambda name, option: 0.0)
    prices = still_needed.with_columns(located_here)
    return prices.changed_by(money, partial(find_column, table)).with_columns(as_in_training)


def _beyond(schema: Schema, fields: list[Field]) -> list[Field]:
    measured = {field.position for field in schema.fields if field.is_measured}
    return [field for field in fields if field.position not in measured]


def _probabilities(
    saved: SavedModel, schema: Schema, cells: pd.DataFrame
) -> tuple[np.ndarray, list[Notice]]:
    """A block at a time on all the cores. The notices say how the rows differ from training."""
    fields = schema.features

    def predict_block(start: int) -> tuple[np.ndarray, list[Tally]]:
        block = cells.iloc[start : start + BLOCK]
        X = schema.apply(block)
        tallies = [Tally.of(*column) for column in zip(X.T, fields, saved.spreads)]
        with np.errstate(all="ignore"):
            p = saved.model.probability(np.ascontiguousarray(X), schema.beside(block))
        if np.isnan(p).any():
            raise InputError("The model is damaged: it gives NaN. Make it again.")
        return p, tallies

    probabilities = [np.empty(0)]
    by_block = []
    starts = range(0, len(cells), BLOCK)
    with Progress("Predicting", len(cells), "rows") as progress:
        for p, tallies in with_a_core_each(predict_block, starts, pa.cpu_count()):
            probabilities.append(p)
            by_block.append(tallies)
            progress.update(len(p))
    totals = [Tally.total(blocks) for blocks in zip(*by_block)]
    by_column = map(differences, fields, saved.spreads, totals)
    return np.concatenate(probabilities), [notice for found in by_column for notice in found]
