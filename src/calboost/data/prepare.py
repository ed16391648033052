"""From a dataset's files to features and labels, with an account of how they were read."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from calboost.config.datasets import Dataset, Limits
from calboost.data import columns, formats, numbers
from calboost.data.columns import Column
from calboost.data.layout import Table, find_table, fold
from calboost.errors import InputError, about, listing

HEAVY_LOSS = 0.1  # the share of dropped rows that earns a warning


@dataclass
class Prepared:
    X: np.ndarray
    y: np.ndarray
    row: np.ndarray  # counted from 1 among the data rows, dropped ones included
    rows_read: int
    notes: list[str]
    warnings: list[str]


def prepare(spec: Dataset, paths: list[Path], limits: Limits) -> Prepared:
    table = _read(spec, paths, limits)
    label = table.find(spec.label, "label")
    drop, keep, categorical = (
        {table.find(column, key) for column in getattr(spec, key)}
        for key in ("drop", "keep", "categorical")
    )
    categorical |= table.nominal
    used = {
        j: Column.of(table.title(j), table.cells[j], spec.missing)
        for j in range(len(table.names))
        if j == label or j not in drop
    }
    _check_features(len(used) - 1, limits, "")
    measured = [column.values for j, column in used.items() if j == label or j not in categorical]
    decimal = spec.decimal or numbers.decimal_mark(measured, table.sep)
    target = used.pop(label)
    positive = columns.as_labels(target, spec.positive, decimal)

    notes = [table.description + (", decimal commas" if decimal == "," else "")]
    warnings = []
    features: list[tuple[Column, np.ndarray | None]] = []
    for j, column in used.items():
        parsed = reason = None
        if not len(column.values):
            reason = "it is empty"
        elif j == 0 and table.has_header and not table.names[0] and j not in keep | categorical:
            reason = "it has no name, like a saved index. To use it, list it under `keep`"
        elif j not in categorical:
            parsed = columns.as_numbers(column, decimal)
            reason = None if j in keep else columns.why_no_feature(column, table.names[j], parsed)
        if reason:
            warnings.append(f"Column {column.title} is left out: {reason}.")
        else:
            features.append((column, parsed))
    if not features:
        raise InputError(" ".join(["No column is left to use as a feature.", *warnings]))

    kept = _complete_rows([target, *(column for column, _ in features)], warnings)
    y = positive[target.codes[kept]]
    if y.all() or not y.any():
        raise InputError(
            f"There is only one class: all {len(y)} complete rows are "
            f"{'positive' if y.any() else 'negative'}. Check `label` and `positive`."
        )
    X = _encode(features, kept, spec.categories == "codes", limits)
    text = [column.title for column, parsed in features if parsed is None]
    notes += [
        f"{len(kept)} rows, of which {len(kept) - len(y)} dropped for missing values",
        f"label {target.title}: {y.sum()} positive ({listing(target.values[positive])}), "
        f"{(~y).sum()} negative ({listing(target.values[~positive])})",
        f"{X.shape[1]} features from {len(features)} columns"
        + (f"; as {spec.categories}: {', '.join(text)}" if text else ""),
    ]
    return Prepared(X, y, np.flatnonzero(kept) + 1, len(kept), notes, warnings)


def reading_text(info: dict[str, Any]) -> str:
    """How a dataset's files were read."""
    lines = [f"Read {info['dataset']}:", *(f"  {note}" for note in info["notes"])]
    return "\n".join(lines + [f"Warning: {warning}" for warning in info["warnings"]])


def _read(spec: Dataset, paths: list[Path], limits: Limits) -> Table:
    """Read the files and stack them, matching columns by name where they have names."""
    if spec.bundled:
        return find_table(formats.bundled(spec.bundled), spec)
    tables = []
    for path in paths:
        with about(path.name):
            tables.append(find_table(formats.read_grid(path, spec, limits), spec))
    first, wanted = tables[0], [fold(name) for name in tables[0].names]
    blocks = [first.cells]
    for path, table in zip(paths[1:], tables[1:]):
        names = [fold(name) for name in table.names]
        if sorted(names) != sorted(wanted):
            differing = listing(sorted(set(names) ^ set(wanted))) or "their number"
            raise InputError(f"{path.name} and {paths[0].name} differ in columns: {differing}.")
        order = np.argsort(names, kind="stable")[np.argsort(np.argsort(wanted, kind="stable"))]
        cells = table.cells.iloc[:, order].set_axis(first.cells.columns, axis=1)
        lines = [f"{line} of {path.name}" for line in cells.index]
        blocks.append(cells.set_axis(lines))
    first.cells = pd.concat(blocks)
    if len(first.cells) < 2:
        raise InputError("Too few rows: there is at most one.")
    return first


def _complete_rows(used: list[Column], warnings: list[str]) -> np.ndarray:
    gaps = np.array([column.codes < 0 for column in used])
    kept = np.asarray(~gaps.any(axis=0))
    if (lost := 1 - kept.mean()) > HEAVY_LOSS:
        counts = gaps.sum(axis=1)
        worst = [j for j in np.argsort(-counts, kind="stable")[:5] if counts[j]]
        message = (
            f"{lost:.0%} of the rows are dropped for missing values, in column "
            f"{', '.join(f'{used[j].title} ({counts[j]} rows)' for j in worst)}. "
            "List a column under `drop` to keep its rows."
        )
        if not kept.any():
            raise InputError(message)
        warnings.append(message)
    return kept


def _encode(
    features: list[tuple[Column, np.ndarray | None]], kept: np.ndarray, codes: bool, limits: Limits
) -> np.ndarray:
    blocks = []  # title, width, and each row's number or category
    for column, parsed in features:
        if parsed is None:
            levels, values = columns.as_categories(column, kept)
            blocks.append((column.title, 1 if codes else levels, values))
        else:
            blocks.append((column.title, 1, parsed[column.codes[kept]]))
    title, most, _ = max(blocks, key=lambda block: block[1])
    hint = f" Column {title} makes {most} of them: drop it, or set `categories: codes`."
    _check_features(sum(width for _, width, _ in blocks), limits, hint)
    return np.column_stack(
        [values if width == 1 else values[:, None] == range(width) for _, width, values in blocks]
    ).astype(float, copy=False)


def _check_features(count: int, limits: Limits, hint: str) -> None:
    if count > limits.features:
        raise InputError(f"{count} features are over `limits.features`, {limits.features}.{hint}")
