"""From a dataset's table to features and labels, with an account of how they were read."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from calboost.core.errors import InputError, listing
from calboost.core.notice import Notice, Remedy, setting
from calboost.data import bands
from calboost.data.arrays import Arrays, Units
from calboost.data.dates import read_times
from calboost.data.field import Field
from calboost.data.given import Given, describe_folds, folds_by_column, folds_by_file, given_for
from calboost.data.info import Info
from calboost.data.labels import read_labels
from calboost.data.learn import REPEATING_ID, about_forms, about_na, check_features, learn
from calboost.data.prices import Prices
from calboost.data.schema import Schema
from calboost.data.traps.evidence import Evidence
from calboost.data.traps.table import WARNINGS
from calboost.data.units import copies_in, ids_in, joined, repeated
from calboost.keys.table import ColumnRef, Dataset, Limits
from calboost.members.encoding import most_indicators, width
from calboost.reading.files import MARK_SAMPLE, read_bundled, read_files
from calboost.reading.options import ReadOptions
from calboost.reading.table import Table
from calboost.support.digests import file_digest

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
    segments: list[str] = field(default_factory=list)
    categories: list[list[str]] = field(default_factory=list)  # by feature, as they are spelled

    def drop(self, rows: np.ndarray, why: str) -> None:
        if rows.any():
            self.arrays = self.arrays.of(~rows)
            self.notes.append(f"{rows.sum()} rows dropped {why}")

    def info(self, dataset: str, paths: list[Path]) -> Info:
        data = self.arrays
        return Info(
            dataset=dataset,
            rows_read=self.rows_read,
            positives=int(data.y.sum()),
            negatives=int((~data.y).sum()),
            features=width(data.X, data.levels),
            fingerprint=data.fingerprint(),
            files=[(path.name, file_digest(path)) for path in paths],
            notes=self.notes,
            doubts=self.doubts,
            remarks=self.remarks,
            negative_values=self.negative_values,
            positive_values=self.positive_values,
            categories=self.categories,
            segments=self.segments,
            schema=self.schema,
            prices=self.prices,
        )


def read(keys: Dataset, limits: Limits, paths: list[Path]) -> Table:
    """`paths` are where its files are on this machine."""
    if keys.bundled:
        return read_bundled(keys.bundled, options_for(keys, limits))
    return read_files(paths, options_for(keys, limits))


def options_for(keys: Dataset, limits: Limits) -> ReadOptions:
    return ReadOptions.of(keys, limits=limits, label=keys.label, positive=keys.positive)


def prepare(table: Table, keys: Dataset, limits: Limits) -> Prepared:
    data = to_arrays(table, keys, limits)
    check_features(data.schema, data.remarks)
    _look_for_doubts(data, table, keys)
    if keys.gaps != "keep":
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
    if data.arrays.fold is not None:
        data.notes.append(describe_folds(data.arrays.fold))
    if keys.prior:
        data.arrays = data.arrays.at_prior(keys.prior)
        data.notes.append(f"test rows weighted so that {100 * keys.prior:.4g}% are positive")
    if data.arrays.costs:
        data.notes.append(f"{data.prices}; their mean ratio is {data.arrays.costs.mean_ratio:.4g}")
    data.notes += _about_features(data, keys, limits)
    data.categories = [bands.spellings(f, table.cells[f.position]) for f in data.schema.features]
    if keys.by is not None:
        _find_segments(data, table, keys.by)
    return data


def to_arrays(table: Table, keys: Dataset, limits: Limits) -> Prepared:
    """The rows that have a label, less any copies that are to be dropped."""
    given = given_for(table, keys, limits)
    label = given.schema.label
    mark = given.schema.mark
    no_label = given.missing.with_na(label.position)
    labels = read_labels(table.cells[label.position], label.title, keys.positive, no_label, mark)

    notes = [table.description, f"{len(table.cells)} rows"]
    if mark == ",":
        notes[0] += ", decimal commas"
    remarks = table.notices + given.notices
    groups = {field: _group_by(field, table, given, notes) for field in given.groups}
    time = _times(table, given, keys.date_order, notes)
    needed = {label: labels.column.codes}
    if given.time and time is not None:
        needed[given.time] = time
    if keys.gaps != "keep":  # or else a row with no group is a group of its own
        needed = groups | needed
    usable = _usable_rows(needed, notes, remarks)
    cells = table.cells if usable.all() else table.cells[usable]
    row = np.flatnonzero(usable) + 1

    costs = given.prices and given.prices.read(cells, mark, row)
    schema, left_out = learn(cells, given.schema, given.keep, given.categorical)
    y = labels.positive[labels.column.codes[usable]]
    fold = _folds(table, usable, given, keys)
    X = schema.apply(cells)
    arrays = Arrays(X, y, row, schema.levels, costs=costs, fold=fold, beside=schema.beside(cells))
    ties = [codes[usable] for codes in groups.values()]
    if keys.duplicates == "group" and schema.features:
        ties.append(copies_in(arrays.identities))
        notes.append("split by group: rows with equal features")
    units = Units(_one_group_each(ties), None if time is None else time[usable])
    arrays = arrays._replace(units=units)
    if scores := schema.with_role("scores"):
        arrays = arrays._replace(scores=scores.read(cells[scores.position], mark))
        kind = "decisions, with 1 for acting" if scores.is_flag else "scores"
        notes.append(f"the model in use: {scores.title} holds its {kind}, and is no feature")
    if table.sep and (arrays.X[:MARK_SAMPLE] % 1 > 0).any():  # then the text has shown its mark
        schema = replace(schema, decimal=mark)

    na = about_na(schema.features) if given.missing.is_default else None
    others = [labels.several_negatives(label.title), *left_out, na, *about_forms(schema)]
    data = Prepared(
        arrays,
        schema,
        given.prices,
        rows_read=len(usable),
        negative_values=labels.column.values[~labels.positive].tolist(),
        positive_values=labels.column.values[labels.positive].tolist(),
        notes=notes,
        remarks=remarks + [notice for notice in others if notice],
    )
    if keys.duplicates == "drop":
        _drop_copies(data)
    return data


def evidence_of(data: Prepared, table: Table, keys: Dataset) -> Evidence | None:
    """None if there is only one class, against which nothing can be set."""
    y = data.arrays.y
    if y.all() or not y.any():
        return None
    return Evidence(table, keys, data.schema, data.prices, data.arrays)


def _group_by(field: Field, table: Table, given: Given, notes: list[str]) -> np.ndarray:
    """Each row's group, or -1."""
    gaps = given.missing.with_na(field.position)
    column = ids_in(table.cells[field.position], field.missing, gaps)
    notes.append(f"split by group: {len(column.values)} values of {field.title}")
    return column.codes


def _one_group_each(ties: list[np.ndarray]) -> np.ndarray | None:
    if not ties:
        return None
    if len(ties) == 1 and ties[0].min() >= 0:
        return ties[0]
    return joined(ties)


def _times(table: Table, given: Given, order: str | None, notes: list[str]) -> np.ndarray | None:
    time = given.time
    if time is None:
        return None
    cells = table.cells[time.position]
    ranks, span = read_times(cells, time.title, time.missing, given.schema.mark, order)
    notes.append(f"split by time: {time.title} runs from {span}")
    return ranks


def _folds(table: Table, usable: np.ndarray, given: Given, keys: Dataset) -> np.ndarray | None:
    """Those of the usable rows."""
    if field := given.schema.with_role("fold"):
        return folds_by_column(table.cells[field.position][usable], field, given.schema.mark)
    if keys.test and table.file is not None:
        return folds_by_file(table.file[usable], len(keys.sources) - len(keys.test))
    return None


def _usable_rows(
    needed: dict[Field, np.ndarray], notes: list[str], remarks: list[Notice]
) -> np.ndarray:
    """The rows that have a label, and whatever the split goes by. A code of -1 is a gap."""
    usable = np.all([codes >= 0 for codes in needed.values()], axis=0)
    in_order = sorted(needed, key=lambda field: field.position)
    lacking = [field.title for field in in_order if (needed[field] < 0).any()]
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


def _find_segments(data: Prepared, table: Table, by: ColumnRef) -> None:
    column = data.schema.fields[table.find(by, "by")]
    table.check_readable([column.position])
    cells = table.cells[column.position].iloc[data.arrays.row - 1]
    segment, data.segments = bands.segments_by(column, cells, data.schema.mark)
    data.arrays = data.arrays._replace(segment=segment)


def _look_for_doubts(data: Prepared, table: Table, keys: Dataset) -> None:
    """While the gaps can still tell."""
    if seen := evidence_of(data, table, keys):
        data.doubts = [found.notice for find in WARNINGS for found in find(seen)]
        data.doubts += [notice for notice in data.remarks if notice.kind == REPEATING_ID]
        data.remarks = [notice for notice in data.remarks if notice.kind != REPEATING_ID]


def _drop_copies(data: Prepared) -> None:
    """Equal rows of different groups or times are different cases, and stay."""
    rows = data.arrays
    units = [unit for unit in rows.units if unit is not None]
    data.drop(repeated(rows.identities, rows.y, *units), "as copies of an earlier row")
    shares = {"before": float(rows.y.mean()), "after": float(data.arrays.y.mean())}
    if f"{shares['before']:.1%}" != f"{shares['after']:.1%}":
        finding = (
            "Dropping the copies moved the share of positives from {before:.1%} to {after:.1%}, "
            "and every probability and cost with it."
        )
        remedy = setting("prior", f"{shares['before']:.4g}", "If the first is the real share")
        data.remarks.append(Notice("share_moved", finding, numbers=shares, remedies=(remedy,)))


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


def _about_features(data: Prepared, keys: Dataset, limits: Limits) -> list[str]:
    X = data.arrays.X
    levels = data.arrays.levels
    fields = data.schema.features
    count = width(X, levels)
    remedies = []
    if any(levels):
        widest = f"Since column {fields[int(np.argmax(levels))].title} has {max(levels)} categories"
        remedies = [Remedy("drop it", purpose=widest), setting("categories", "codes", widest)]
    limits.check_features(count, *remedies)

    has_gaps = np.isnan(X.min(axis=0))
    most = most_indicators(len(X))
    titles_by_kind = {
        f"as {keys.categories}": [f.title for f in fields if f.categories is not None],
        "without their unit": [f"{f.title} ({f.unit})" for f in fields if f.unit],
        "with gaps, which are kept": [f.title for f, gaps in zip(fields, has_gaps) if gaps],
        "with indicators for their most telling categories only": [
            f.title for f, categories in zip(fields, levels) if categories > most
        ],
    }
    listed = [f"{kind}: {', '.join(titles)}" for kind, titles in titles_by_kind.items() if titles]
    return [f"{count} features from {len(fields)} columns", *listed]
