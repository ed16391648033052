"""A saved model's decisions on a new table."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from calboost.boosting.decision import decide, expected_saving, threshold_for
from calboost.boosting.smooth import BLOCK
from calboost.config.datasets import Dataset, Limits
from calboost.data import formats
from calboost.data.columns import Column, fold
from calboost.data.costs import KEYS, Costs, find_cost
from calboost.data.labels import among
from calboost.data.layout import Table
from calboost.data.prepare import decimal_of
from calboost.data.schema import Field, Schema
from calboost.errors import InputError, about
from calboost.progress import Progress
from calboost.saved.drift import differences, tally
from calboost.saved.record import Saved

ADDED = ["probability", "decision", "expected_saving"]


@dataclass
class Decided:
    names: list[str]
    cells: pd.DataFrame  # the table's own, and then ADDED
    notes: list[str]
    warnings: list[str]


def reading_keys(saved: Saved) -> dict[str, Any]:
    """What finds the header in a table that may have no label."""
    names = [field.name for field in saved.schema.features if field.name]
    word = next((name for name in names if not name.isdecimal()), None)
    keys = {"label": word or 10**9, "positive": saved.positive, "missing": saved.schema.missing}
    return keys | ({"header": True} if names and not word else {})


def apply(
    saved: Saved, path: Path, spec: Dataset, limits: Limits, top: int | None, name: str
) -> Decided:
    """`spec` has the reader's keys, and any costs that replace the model's."""
    given = spec.miss_cost, spec.alarm_cost
    if not saved.model.moves_threshold and given != (None, None):
        raise InputError(f"{saved.method} learned its costs in training, so it cannot take others.")
    if top is not None and not saved.gives_probabilities:
        raise InputError(
            f"{saved.method} gives no probabilities, so --top has no savings to go by."
        )
    with about(name):
        table = formats.read_table(path, spec, limits, as_typed=True)
        if table.cells.empty:
            raise InputError("It has a header, but no rows.")
        schema = replace(saved.schema_for(table.names), missing=tuple(spec.missing))
        costs = _costs(saved, table, given)
        measured = [f for f in (*schema.features, *costs.fields) if f.categories is None]
        decimal = decimal_of(table, spec, {field.position for field in measured})
        row = np.arange(len(table.cells)) + 1
        miss, alarm = costs.read(table.cells, schema.missing, decimal, row).T
        p, drift = _predict(saved, schema, table.cells, decimal)
    warnings = [*saved.cautions, *table.warnings, *drift]
    act = decide(p, threshold_for(saved.model.own_threshold, miss, alarm))
    saving = expected_saving(p, miss, alarm)
    if top is not None:
        act[np.argsort(np.where(act, -saving, np.inf), kind="stable")[top:]] = False
    notes = [f"Flagged {act.sum():,} of {len(act):,} rows with {saved.method}, where {costs}."]
    if saved.gives_probabilities:
        notes.append(
            f"Acting on them is expected to save {saving[act].sum():,.2f} over acting on none."
        )
    else:
        p = saving = np.full(len(p), np.nan)
        warnings.append(
            f"{saved.method} gives no probabilities, so those and the savings are empty."
        )
    if (j := saved.places(table.names).get(saved.label.position)) is not None:
        notes += _realised(saved, table.cells[j], decimal, act, (miss, alarm), top is not None)
    names = [name or str(j + 1) * (not table.has_header) for j, name in enumerate(table.names)]
    for j, taken in enumerate(names):
        if fold(taken) in ADDED:
            names[j] = f"{taken}_input"
            warnings.append(f"The table's own column {taken!r} comes out as {names[j]!r}.")
    added = dict(zip(ADDED, (p, act.astype(int), saving)))
    return Decided(names + ADDED, table.cells.assign(**added), notes, warnings)


def _predict(
    saved: Saved, schema: Schema, cells: pd.DataFrame, decimal: str
) -> tuple[np.ndarray, list[str]]:
    """The probabilities, a block at a time on all the cores, and how the rows differ."""

    def work(start: int) -> tuple[np.ndarray, list[np.ndarray]]:
        X = schema.apply(cells[start : start + 4 * BLOCK], decimal)
        return saved.model.probability(np.ascontiguousarray(X)), tally(X, schema, saved.spreads)

    progress, found = Progress("Predicting", len(cells), "rows"), []
    pool = ThreadPoolExecutor(pa.cpu_count())
    try:
        for block in pool.map(work, range(0, len(cells), 4 * BLOCK)):
            found.append(block)
            progress.advance(len(block[0]))
    finally:
        pool.shutdown(cancel_futures=True)
    p, tallies = zip(*found)
    return np.concatenate(p), differences(tallies, schema, saved.spreads)


def _costs(saved: Saved, table: Table, given: tuple[Any, Any]) -> Costs:
    return Costs(
        *(
            find_cost(table, new, key)
            if new is not None
            else saved.moved([old], table.names)[0]
            if isinstance(old, Field)
            else old
            for key, old, new in zip(KEYS, saved.costs, given)
        )
    )


def _realised(
    saved: Saved,
    cells: pd.Series,
    decimal: str,
    act: np.ndarray,
    costs: tuple[np.ndarray, np.ndarray],
    limited: bool,
) -> list[str]:
    """Over the rows whose label the model knows. A limit rules out acting on all."""
    (miss, alarm), column = costs, Column.of(cells, saved.schema.missing)
    y, negative = (
        column.by_row(among(column, v, decimal), False) for v in (saved.positive, saved.negative)
    )
    if not (known := y | negative).any():
        unknown = f"No value of {saved.label.title} is a label that the model knows."
        return [unknown] * bool(len(column.without_gap_words().values))
    cost = miss[y & ~act].sum() + alarm[negative & act].sum()
    nobody, everyone = miss[y].sum(), alarm[negative].sum()
    others = f", and {everyone - cost:,.2f} over acting on all, the cheaper constant answer"
    return [
        f"On the {known.sum():,} rows with a known label, the realised cost is {cost:,.2f}. The "
        f"realised saving is {nobody - cost:,.2f} over acting on none"
        f"{others * bool(everyone < nobody and not limited)}."
    ]
