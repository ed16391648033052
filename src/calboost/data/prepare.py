"""From a dataset's files to features and labels, with an account of how they were read."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np

from calboost.core.errors import InputError, listing
from calboost.core.notice import Notice, Remedy, setting
from calboost.data.arrays import Arrays
from calboost.data.checks import repeated, run_checks
from calboost.data.dates import read_times
from calboost.data.field import Field, Role
from calboost.data.info import Info
from calboost.data.labels import Labels, read_labels
from calboost.data.learn import REPEATING_ID, USE_AS_NUMBERS, about_na, learn
from calboost.data.missing import Missing, find_missing
from calboost.data.prices import Prices, find_price
from calboost.data.schema import Schema
from calboost.data.spec import TableSpec
from calboost.data.units import Units
from calboost.members.encoding import most_indicators, width
from calboost.reading.columns import Column
from calboost.reading.files import decimal_of, read_bundled, read_files
from calboost.reading.numbers import EXPORTED_GAPS
from calboost.reading.table import Table

HEAVY_LOSS = 0.1  # the share of dropped rows that earns a warning
WORST_COLUMNS = 5  # that such a warning names


@dataclass
class Prepared:
    arrays: Arrays
    schema: Schema
    prices: Prices | None
    rows_read: int
    negative_values: list[str]  # of the label
    positive_values: list[str]
    notes: list[str]
    remarks: list[Notice]
    doubts: list[Notice] = field(default_factory=list)  # reasons not to believe the results

    def drop(self, rows: np.ndarray, why: str) -> None:
        if rows.any():
            self.arrays = self.arrays.of(~rows)
            self.notes.append(f"{rows.sum()} rows dropped {why}")

    def info(self, dataset: str, files: list[tuple[str, str]]) -> Info:
        data = self.arrays
        return Info(
            dataset=dataset,
            rows_read=self.rows_read,
            positives=int(data.y.sum()),
            negatives=int((~data.y).sum()),
            features=width(data.X, data.levels),
            fingerprint=data.fingerprint(),
            files=files,
            notes=self.notes,
            doubts=self.doubts,
            remarks=self.remarks,
            negative_values=self.negative_values,
            positive_values=self.positive_values,
            columns=[f.name or f"column {f.title}" for f in self.schema.features],
            schema=asdict(self.schema),
            prices=self.prices and self.prices.plain(),
            ratio=data.costs.mean_ratio if data.costs else None,
        )


def prepare(spec: TableSpec, paths: list[Path]) -> Prepared:
    table = _read(spec, paths)
    data = _to_arrays(table, spec)
    _look_for_doubts(data, spec)
    if spec.gaps != "keep":
        _drop_gaps(data, table)

    y = data.arrays.y
    if y.all() or not y.any():
        side = "positive" if y.any() else "negative"
        raise InputError(
            f"There is only one class: all {len(y)} rows that are left are {side}.",
            Remedy("check {}", "label"),
            Remedy("{}", "positive"),
            context=data.doubts + data.remarks,
        )
    data.notes.append(
        f"label {data.schema.label.title}: {y.sum()} positive ({listing(data.positive_values)}), "
        f"{(~y).sum()} negative ({listing(data.negative_values)})"
    )
    if data.arrays.costs:
        data.notes.append(f"{data.prices}; their mean ratio is {data.arrays.costs.mean_ratio:.4g}")
    data.notes += _about_features(data, spec)
    return data


def _read(spec: TableSpec, paths: list[Path]) -> Table:
    if spec.bundled:
        return read_bundled(spec.bundled, spec)
    no_measures = [spec.label, *spec.drop, *spec.categorical, spec.group, spec.time]
    text_columns = [column for column in no_measures if column is not None]
    return read_files(paths, replace(spec, text_columns=text_columns))


def _to_arrays(table: Table, spec: TableSpec) -> Prepared:
    """The rows that have a label."""
    remarks = table.notices
    keep = table.find_all(spec.keep, "keep")
    categorical = table.find_all(spec.categorical, "categorical") | table.nominal
    roles = _roles(table, spec, keep | categorical, remarks)
    spec.check_features(len(table.names) - len(roles))
    label = table.find(spec.label, "label")
    missing = find_missing(table, spec.missing)
    prices = _prices(table, spec, label, missing)
    given = _given_schema(table, spec, roles, missing, prices, categorical)
    labels = read_labels(
        table.cells[label], table.title(label), spec.positive, missing.with_na(label), given.mark
    )

    notes = [table.description, f"{len(table.cells)} rows"]
    if given.decimal == ",":
        notes[0] += ", decimal commas"
    units = Units(_groups(table, spec, missing, notes), _times(table, spec, given, notes))
    usable = _usable_rows(table, roles, labels, units, notes, remarks)
    cells = table.cells if usable.all() else table.cells[usable]
    row = np.flatnonzero(usable) + 1

    costs = prices and prices.read(cells, given.mark, row)
    schema, left_out = learn(cells, given, keep, categorical)
    y = labels.positive[labels.column.codes[usable]]
    arrays = Arrays(schema.apply(cells), y, row, schema.levels, units.of(usable), costs)

    na = about_na(schema.features) if missing.is_default else None
    others = [labels.several_negatives(table.title(label)), *left_out, na]
    return Prepared(
        arrays,
        schema,
        prices,
        rows_read=len(usable),
        negative_values=labels.column.values[~labels.positive].tolist(),
        positive_values=labels.column.values[labels.positive].tolist(),
        notes=notes,
        remarks=remarks + [notice for notice in others if notice],
    )


def _given_schema(
    table: Table,
    spec: TableSpec,
    roles: dict[int, Role],
    missing: Missing,
    prices: Prices | None,
    categorical: set[int],
) -> Schema:
    """All that is known before the features' cells are judged."""
    fields = [
        Field(j, name, roles.get(j, "feature"), missing=missing.of(j))
        for j, name in enumerate(table.names)
    ]
    priced = prices.fields if prices else []
    for price in priced:
        if fields[price.position].role == "left out":
            fields[price.position] = price
    table.check_readable(field.position for field in fields if field.role != "left out")

    measured = {field.position for field in fields if field.role in ("feature", "label")}
    measured = (measured - categorical) | {price.position for price in priced}
    return Schema(
        tuple(fields),
        as_codes=spec.categories == "codes",
        decimal=spec.decimal or decimal_of(table, measured),
        sep=table.sep,
        encoding=spec.encoding,
    )


def _roles(
    table: Table, spec: TableSpec, wanted: set[int], remarks: list[Notice]
) -> dict[int, Role]:
    """The columns that are no feature, whatever they hold."""
    roles: dict[int, Role] = dict.fromkeys(table.find_all(spec.drop, "drop"), "left out")
    special: dict[Role, int | str | None] = {
        "group": spec.group,
        "time": spec.time,
        "label": spec.label,
    }
    for role, column in special.items():
        if column is None:
            continue
        j = table.find(column, role)
        if roles.get(j) in special:
            problem = f"Column {table.title(j)} cannot be both the {roles[j]} and the {role}."
            raise InputError(problem)
        roles[j] = role
    if table.has_header and not table.names[0] and 0 not in wanted and 0 not in roles:
        roles[0] = "left out"
        finding = "Column {column} is left out: it has no name, like a saved index."
        remarks.append(Notice("index", finding, table.title(0), remedies=(USE_AS_NUMBERS,)))
    return roles


def _prices(table: Table, spec: TableSpec, label: int, missing: Missing) -> Prices | None:
    if spec.miss_cost is None or spec.alarm_cost is None:
        return None
    miss = find_price(table, spec.miss_cost, "miss_cost")
    alarm = find_price(table, spec.alarm_cost, "alarm_cost")
    prices = Prices(miss, alarm).with_columns(lambda f: f.with_missing(missing.of(f.position)))
    if any(price.position == label for price in prices.fields):
        raise InputError(f"Column {table.title(label)} cannot be both the label and a cost.")
    return prices


def _groups(table: Table, spec: TableSpec, missing: Missing, notes: list[str]) -> np.ndarray | None:
    """Each row's group, numbered as they first appear, or -1."""
    if spec.group is None:
        return None
    j = table.find(spec.group, "group")
    column = Column.of(table.cells[j], ["", *missing.of(j)]).without_gap_words(EXPORTED_GAPS)
    if column.values.str.contains(r"\d").any():  # ids, and not names such as those of regions
        column = column.without(column.values.isin(missing.with_na(j)).to_numpy())
    number_of: dict[str, int] = {}
    numbers = [number_of.setdefault(value, len(number_of)) for value in column.folded()]
    notes.append(f"split by group: {len(number_of)} values of {table.title(j)}")
    return column.by_row(np.array(numbers, int), gap=-1)


def _times(table: Table, spec: TableSpec, given: Schema, notes: list[str]) -> np.ndarray | None:
    if spec.time is None:
        return None
    j = table.find(spec.time, "time")
    missing = given.fields[j].missing
    ranks, span = read_times(table.cells[j], table.title(j), missing, given.mark, spec.date_order)
    notes.append(f"split by time: {table.title(j)} runs from {span}")
    return ranks


def _usable_rows(
    table: Table,
    roles: dict[int, Role],
    labels: Labels,
    units: Units,
    notes: list[str],
    remarks: list[Notice],
) -> np.ndarray:
    """The rows that have a label, and whatever the split goes by."""
    codes_of = {"group": units.group, "time": units.time, "label": labels.column.codes}
    usable = np.ones(len(table.cells), bool)
    lacking = []
    for j, role in roles.items():
        codes = codes_of.get(role)
        if codes is not None and (codes < 0).any():
            usable &= codes >= 0
            lacking.append(table.title(j))
    if not lacking:
        return usable

    where = " or ".join(lacking)
    if not usable.any():
        raise InputError(f"Every row has a gap in column {where}.")
    notes.append(f"{(~usable).sum()} rows dropped for a gap in {where}")
    lost = float(1 - usable.mean())
    if lost > HEAVY_LOSS:
        finding = "{share:.0%} of the rows are dropped for a gap in {column}."
        remarks.append(Notice("rows_dropped", finding, where, {"share": lost}))
    return usable


def _look_for_doubts(data: Prepared, spec: TableSpec) -> None:
    """Once copies are dropped, if they are to be, but while the gaps can still tell."""
    y = data.arrays.y
    if spec.duplicates == "drop":
        data.drop(repeated(data.arrays.X, y), "as copies of an earlier row")
    if y.all() or not y.any():
        return
    repeating_ids = [notice for notice in data.remarks if notice.kind == REPEATING_ID]
    data.doubts = run_checks(data.arrays, data.schema) + repeating_ids
    data.remarks = [notice for notice in data.remarks if notice.kind != REPEATING_ID]


def _drop_gaps(data: Prepared, table: Table) -> None:
    """Drop the rows that have a gap, and the categories that only they had."""
    if not np.isnan(data.arrays.X.min()):
        return
    gaps = np.isnan(data.arrays.X)
    lost = gaps.any(axis=1)
    y = data.arrays.y
    if any(lost[side].sum() > HEAVY_LOSS * side.sum() for side in (y, ~y)):
        notice = _heavy_loss(gaps, y, data.schema)
        if lost.all():
            raise InputError(notice)
        data.remarks.append(notice)
    data.drop(lost, "for missing values")

    if any(column.categories for column in data.schema.fields):
        cells = table.cells.iloc[data.arrays.row - 1]
        data.schema = data.schema.narrowed(cells)
        X = data.schema.apply(cells)
        data.arrays = data.arrays._replace(X=X, levels=data.schema.levels)


def _heavy_loss(gaps: np.ndarray, y: np.ndarray, schema: Schema) -> Notice:
    lost = gaps.any(axis=1)
    counts = gaps.sum(axis=0)
    worst = [j for j in np.argsort(-counts, kind="stable")[:WORST_COLUMNS] if counts[j]]
    return Notice(
        "rows_dropped",
        "{share:.0%} of the rows, with {lost} of the {positives} positives, are dropped for gaps "
        "in column {column}.",
        ", ".join(f"{schema.features[j].title} ({counts[j]} rows)" for j in worst),
        {"share": float(lost.mean()), "lost": int((lost & y).sum()), "positives": int(y.sum())},
        (setting("gaps", "keep"), Remedy("list a column under {}", "drop")),
    )


def _about_features(data: Prepared, spec: TableSpec) -> list[str]:
    X = data.arrays.X
    levels = data.arrays.levels
    fields = data.schema.features
    count = width(X, levels)
    remedies = []
    if any(levels):
        widest = f"Since column {fields[int(np.argmax(levels))].title} has {max(levels)} categories"
        remedies = [Remedy("drop it", purpose=widest), setting("categories", "codes", widest)]
    spec.check_features(count, *remedies)

    has_gaps = np.isnan(X.min(axis=0))
    most = most_indicators(len(X))
    titles_by_kind = {
        f"as {spec.categories}": [f.title for f in fields if f.categories is not None],
        "without their unit": [f"{f.title} ({f.unit})" for f in fields if f.unit],
        "with gaps, which are kept": [f.title for f, gaps in zip(fields, has_gaps) if gaps],
        "with indicators for their most telling categories only": [
            f.title for f, categories in zip(fields, levels) if categories > most
        ],
    }
    listed = [f"{kind}: {', '.join(titles)}" for kind, titles in titles_by_kind.items() if titles]
    return [f"{count} features from {len(fields)} columns", *listed]
