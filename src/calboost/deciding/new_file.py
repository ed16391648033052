"""Reading a file of new rows. Unlike in training, no line that could be a row is left out."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from calboost.core.errors import InputError
from calboost.core.notice import Notice, Remedy, setting
from calboost.data.dates import DATE
from calboost.data.field import DATES, TEXT, Field
from calboost.data.matching import located, orders
from calboost.data.schema import Schema
from calboost.deciding.saved_model import SavedModel
from calboost.keys.commands import DecideKeys
from calboost.reading.columns import Unreadable, spell
from calboost.reading.files import read_file
from calboost.reading.layout import NOTE, drop_notes
from calboost.reading.numbers import is_number
from calboost.reading.options import Expected, ReadOptions
from calboost.reading.table import Grid, LeftOut, Table
from calboost.reading.tidy import SUMS, TOTAL, TOTALS, drop_totals

NO_COLUMN = 10**9  # a column's number that no table has


def read_new_file(saved: SavedModel, path: Path, given: DecideKeys) -> tuple[Table, list[Notice]]:
    table = read_file(path, _options(saved, given))
    if not table.has_header:
        _keep_last_column(table, saved.schema)
    elif given.header is None and table.has_blank_lines and not saved.schema.has_names:
        _check_it_is_a_header(table)
    notices = _take_rows_back(table, located(saved.schema, table.names).features)
    if table.cells.empty:
        raise InputError("It has a header, but no rows.")
    return table, table.remarks + notices


def without_notes(table: Table, saved: SavedModel) -> list[Notice]:
    """A frame that was read from a file may still have the notes and totals below its table."""
    last = table.cells.iloc[-1:]
    says_total = any(TOTAL.fullmatch(str(cell)) for cell in last.to_numpy().flat)
    if not (says_total or last.isna().any(axis=None)):
        return []
    features = located(saved.schema, table.names).features
    probe = replace(table, cells=Grid.of_frame(table.cells, "").cells, left_out=[])
    drop_notes(probe)
    drop_totals(probe)
    notices = _take_rows_back(probe, features)
    table.cells = table.cells.iloc[probe.cells.index - 1]
    return notices


def _options(saved: SavedModel, given: DecideKeys) -> ReadOptions:
    """The reader finds the header by the label. This table may have none, so a feature serves."""
    schema = saved.schema
    names = [field.name for field in schema.features if field.name]
    words = [name for name in names if not name.isdecimal()]
    header = given.header
    if header is None and names and not words:  # a header of numbers would pass for a row
        header = True
    missing = {value for field in schema.features for value in field.missing}
    return ReadOptions.of(
        given,
        limits=given.limits,
        positive=list(saved.positive),
        label=words[0] if words else NO_COLUMN,
        header=header,
        missing=[*missing, *(given.missing or ())],
        expected=Expected(names, schema.sep, schema.encoding),
    )


def _keep_last_column(table: Table, schema: Schema) -> None:
    """With no header, a last column that is empty in every row looks like a stray separator."""
    count = len(table.names)
    widths = sorted(w for w in orders(schema) if count <= w <= count + table.blank_columns)
    if len({tuple(located(schema, [""] * width).features) for width in widths}) > 1:
        raise InputError(
            "Its last column is empty, so it is not clear which of the training table's it has.",
            Remedy("take out the label and any separator after the last column"),
        )
    for j in range(count, min(widths, default=count)):
        table.cells[j] = ""
        table.names.append("")


def _check_it_is_a_header(table: Table) -> None:
    """The training table had none, and a row with a stray word looks like one."""
    numbers = [name for name in table.names if is_number(name)]
    if numbers and len(numbers) < len(table.names):
        raise InputError(
            "Its first line could be a header or data.", setting("header", "true or false")
        )


def _take_rows_back(table: Table, features: list[Field]) -> list[Notice]:
    notices = []
    rows = []
    for line in table.left_out:
        cells = line.cells.reindex(columns=table.cells.columns)
        filled = _filled(cells, features)
        if not _is_a_row(line, filled):
            notices.append(line.notice)
            continue
        rows.append(cells)
        if line.notice.kind == TOTALS and not _is_category(line, filled):
            finding = (
                "Line {line} says {word!r}, but has features, so it is decided like any row and "
                "counts in the sums."
            )
            remedy = Remedy("remove it", purpose="If it is a line of totals")
            notices.append(replace(line.notice, finding=finding, remedies=(remedy,)))
    if rows:
        table.cells = pd.concat([table.cells, *rows]).sort_index()
    return notices


def _filled(row: pd.DataFrame, features: list[Field]) -> dict[Field, str]:
    cells = {field: row.iat[0, field.position] for field in features}
    spelled = {f: spell(cell) for f, cell in cells.items() if not isinstance(cell, Unreadable)}
    return {field: text for field, text in spelled.items() if text}


def _is_a_row(line: LeftOut, filled: dict[Field, str]) -> bool:
    if line.notice.kind == SUMS:
        return False
    if line.notice.kind != TOTALS:
        return any(_could_be_in(field, text) for field, text in filled.items())
    among_numbers = [text for field, text in filled.items() if field.is_measured]
    return bool(filled) and line.notice.numbers["word"] not in among_numbers


def _is_category(line: LeftOut, filled: dict[Field, str]) -> bool:
    """Whether the word that made it look like totals is one that the model knows."""
    word = line.notice.numbers["word"]
    return any(text == word and _could_be_in(field, text) for field, text in filled.items())


def _could_be_in(field: Field, text: str) -> bool:
    if field.form == TEXT:
        return not NOTE.match(text)
    if field.form == DATES:
        return bool(re.fullmatch(DATE, text))
    if field.categories is None:
        return is_number(text)
    return field.category_of(text) in field.categories
