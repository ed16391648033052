"""From a dataset's files to features and labels, with an account of how they were read."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from calboost.boosting.encoding import most_indicators, width
from calboost.config.datasets import Dataset, Limits
from calboost.data import doubts, numbers
from calboost.data.arrays import Arrays
from calboost.data.columns import Column, is_numeric
from calboost.data.costs import KEYS, Costs, find_cost, mean_ratio
from calboost.data.dates import read_times
from calboost.data.labels import read_labels
from calboost.data.layout import Table
from calboost.data.learn import TIED, learn
from calboost.data.read import read
from calboost.data.schema import Role, Schema
from calboost.data.split import Units
from calboost.errors import InputError, listing

MARK_SAMPLE = 10_000  # a column's different values that are searched for the decimal mark
HEAVY_LOSS = 0.1  # the share of dropped rows that earns a warning


@dataclass
class Prepared:
    arrays: Arrays
    schema: Schema
    rows_read: int
    notes: list[str]
    warnings: list[str]
    classes: list[list[str]]  # the label's negative values, and its positive ones
    costs: Costs | None
    doubts: list[str] = field(default_factory=list)  # reasons not to believe the results

    def keep(self, kept: np.ndarray, why: str) -> None:
        if not kept.all():
            self.arrays = self.arrays.of(kept)
            self.notes.append(f"{(~kept).sum()} rows dropped {why}")


def prepare(spec: Dataset, paths: list[Path], limits: Limits) -> Prepared:
    table = read(spec, paths, limits)
    keep, categorical = (table.find_all(getattr(spec, k), k) for k in ("keep", "categorical"))
    categorical |= table.nominal
    roles = _roles(table, spec, keep | categorical)
    _check_features(len(table.names) - len(roles), limits)
    label, missing = table.find(spec.label, "label"), tuple(spec.missing)
    costs = _costs(table, spec, label)
    measured = {*range(len(table.names))} - roles.keys() - categorical | {label}
    decimal = decimal_of(
        table, spec, measured | {f.position for f in (costs.fields if costs else ())}
    )
    labels = read_labels(table.cells[label], table.title(label), spec.positive, missing, decimal)
    notes = [table.description + ", decimal commas" * (decimal == ","), f"{len(table.cells)} rows"]

    units, needed = _units(table, spec, decimal, notes)
    needed[label] = labels.column.codes
    usable = _complete(
        {table.title(j): codes < 0 for j, codes in needed.items()}, notes, table.warnings
    )
    rows_read, cells = len(usable), table.cells if usable.all() else table.cells[usable]
    row = np.flatnonzero(usable) + 1
    money = costs and costs.read(cells, missing, decimal, row)
    schema, warnings = learn(cells, table.names, missing, decimal, roles, keep, categorical)
    schema = replace(schema, as_codes=spec.categories == "codes")
    y = labels.positive[labels.column.codes[usable]]
    warnings = [*table.warnings, *filter(None, [labels.doubt(table.title(label))]), *warnings]
    X = schema.apply(cells, decimal)
    arrays = Arrays(X, y, row, schema.levels, units.of(usable), money)
    classes = [labels.column.values[side].tolist() for side in (~labels.positive, labels.positive)]
    data = Prepared(arrays, schema, rows_read, notes, warnings, classes, costs)

    if spec.duplicates == "drop":
        data.keep(~doubts.repeated(X, y), "as copies of an earlier row")
    if y.any() and not y.all():
        data.doubts = doubts.doubts(data.arrays, schema) + [w for w in warnings if TIED in w]
        warnings[:] = [warning for warning in warnings if TIED not in warning]
    if spec.gaps != "keep" and _drop_gaps(data) and any(f.categories for f in schema.fields):
        cells = table.cells.iloc[data.arrays.row - 1]
        data.schema = schema = schema.narrowed(cells)
        data.arrays = data.arrays._replace(X=schema.apply(cells, decimal), levels=schema.levels)
    y = data.arrays.y
    if y.all() or not y.any():
        problem = (
            f"There is only one class: all {len(y)} rows that are left are "
            f"{'positive' if y.any() else 'negative'}. Check `label` and `positive`."
        )
        raise InputError(" ".join([problem, *data.doubts, *warnings]))
    notes.append(
        f"label {table.title(label)}: {y.sum()} positive ({listing(classes[1])}), "
        f"{(~y).sum()} negative ({listing(classes[0])})"
    )
    if costs and data.arrays.costs is not None:
        notes.append(f"{costs}; their mean ratio is {mean_ratio(data.arrays.costs):.4g}")
    notes += _about_features(data.arrays, schema, spec, limits)
    return data


def reading_text(info: dict[str, Any]) -> str:
    """How a dataset's files were read."""
    lines = [f"Read {info['dataset']}:", *(f"  {note}" for note in info["notes"])]
    return "\n".join(lines + [f"Warning: {warning}" for warning in info["warnings"]])


def _roles(table: Table, spec: Dataset, wanted: set[int]) -> dict[int, Role]:
    """The columns that are no feature, whatever they hold."""
    roles: dict[int, Role] = dict.fromkeys(table.find_all(spec.drop, "drop"), "left out")
    named: tuple[Role, ...] = ("group", "time", "label")
    for role in named:
        for j in table.find_all(getattr(spec, role), role):
            if roles.get(j) in named:
                raise InputError(
                    f"Column {table.title(j)} cannot be both `{roles[j]}` and `{role}`."
                )
            roles[j] = role
    if table.has_header and not table.names[0] and 0 not in wanted | roles.keys():
        roles[0] = "left out"
        table.warnings.append(
            "Column 1 is left out: it has no name, like a saved index. To use it, list it under "
            "`keep`."
        )
    return roles


def _costs(table: Table, spec: Dataset, label: int) -> Costs | None:
    if spec.miss_cost is None:
        return None
    costs = Costs(*(find_cost(table, getattr(spec, key), key) for key in KEYS))
    if label in [field.position for field in costs.fields]:
        raise InputError(f"Column {table.title(label)} cannot be both `label` and a cost.")
    return costs


def decimal_of(table: Table, spec: Dataset, measured: set[int]) -> str:
    """The decimal mark, going by these columns."""
    if known := spec.decimal or table.decimal:
        return known
    columns = [c for j, c in table.cells.items() if j in measured and not is_numeric(c)]
    if table.sep != ";" and not any(
        c.astype(str).str.contains(",", regex=False).any() for c in columns
    ):
        return "."
    written = [Column.of(cells).written[:MARK_SAMPLE].tolist() for cells in columns]
    return numbers.decimal_mark(written, table.sep) or "."


def _units(
    table: Table, spec: Dataset, decimal: str, notes: list[str]
) -> tuple[Units, dict[int, np.ndarray]]:
    """Each row's group and time, where the split goes by them, and the same by column."""
    group = time = None
    by_column = {}
    for j in table.find_all(spec.group, "group"):
        column = Column.of(table.cells[j], ["", *spec.missing])
        column = column.without(column.values.str.lower().isin(numbers.EXPORTED_GAPS).to_numpy())
        first_seen: dict[str, int] = {}
        codes = [first_seen.setdefault(value, len(first_seen)) for value in column.folded()]
        group = by_column[j] = column.by_row(np.array(codes, int), -1)
        notes.append(f"split by group: {len(first_seen)} values of {table.title(j)}")
    for j in table.find_all(spec.time, "time"):
        time, span = read_times(
            table.cells[j], table.title(j), spec.missing, decimal, spec.date_order
        )
        by_column[j] = time
        notes.append(f"split by time: {table.title(j)} runs from {span}")
    return Units(group, time), by_column


def _complete(gaps: dict[str, np.ndarray], notes: list[str], warnings: list[str]) -> np.ndarray:
    """The rows that have a label, and whatever the split goes by."""
    usable = np.asarray(~np.any(list(gaps.values()), axis=0))
    if not usable.all():
        where = " or ".join(title for title, lacking in gaps.items() if lacking.any())
        notes.append(f"{(~usable).sum()} rows dropped for a gap in {where}")
        if not usable.any():
            raise InputError(f"Every row has a gap in column {where}.")
        if 1 - usable.mean() > HEAVY_LOSS:
            warnings.append(
                f"{1 - usable.mean():.0%} of the rows are dropped for a gap in {where}."
            )
    return usable


def _drop_gaps(data: Prepared) -> bool:
    """Drop the rows that have a gap, and say whether there were any."""
    X, y = data.arrays.X, data.arrays.y
    if not np.isnan(X.min()):
        return False
    gaps = np.isnan(X)
    lost, counts, fields = gaps.any(axis=1), gaps.sum(axis=0), data.schema.features
    if max(lost[side].sum() / max(side.sum(), 1) for side in (y, ~y)) > HEAVY_LOSS:
        worst = [j for j in np.argsort(-counts, kind="stable")[:5] if counts[j]]
        message = (
            f"{lost.mean():.0%} of the rows, with {lost[y].sum()} of the {y.sum()} "
            "positives, are dropped for gaps in column "
            f"{', '.join(f'{fields[j].title} ({counts[j]} rows)' for j in worst)}. "
            "Set `gaps` to keep, or list a column under `drop`."
        )
        if lost.all():
            raise InputError(message)
        data.warnings.append(message)
    data.keep(~lost, "for missing values")
    return True


def _about_features(data: Arrays, schema: Schema, spec: Dataset, limits: Limits) -> list[str]:
    fields, levels, count = schema.features, data.levels, width(data.X, data.levels)
    if count > limits.features:
        widest = fields[int(np.argmax(levels))].title
        hint = (
            f" Column {widest} has {max(levels)} categories: drop it, or set `categories` to codes."
        )
        _check_features(count, limits, hint * any(levels))
    kinds = {
        f"as {spec.categories}": [f.title for f in fields if f.categories is not None],
        "without their unit": [f"{f.title} ({f.unit})" for f in fields if f.unit],
        "with gaps, which are kept": [
            f.title for f, low in zip(fields, data.X.min(axis=0)) if np.isnan(low)
        ],
        "with indicators for their most telling categories only": [
            f.title for f, n in zip(fields, levels) if n > most_indicators(len(data.y))
        ],
    }
    listed = [f"{kind}: {', '.join(titles)}" for kind, titles in kinds.items() if titles]
    return [f"{count} features from {len(fields)} columns", *listed]


def _check_features(count: int, limits: Limits, hint: str = "") -> None:
    if count > limits.features:
        raise InputError(
            f"{count} features are too many. Raise `limits.features` from {limits.features}.{hint}"
        )
