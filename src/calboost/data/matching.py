"""Fitting a schema to a new table: where its columns are, and how that table writes them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from calboost.core.errors import MOST_OFFERED, InputError, listing
from calboost.core.notice import Notice, Remedy, setting
from calboost.data.dates import order_in
from calboost.data.field import DATES, Field
from calboost.data.schema import Schema
from calboost.reading.columns import Column, fold, is_numeric
from calboost.reading.files import decimal_of
from calboost.reading.numbers import reads_two_ways
from calboost.reading.table import Table

MARKS = {".": "point", ",": "comma"}
KEEP_NA = Remedy("give it keep_default_na=False", purpose="If pandas read the table")


def places(schema: Schema, names: Sequence[str]) -> dict[int, int]:
    """Where the schema's columns are among these: by name, or else by their order."""
    if schema.has_names and any(names):
        return _places_by_name(schema, names)
    return _places_by_order(schema, names)


def _places_by_name(schema: Schema, names: Sequence[str]) -> dict[int, int]:
    unclaimed = defaultdict(list)
    for j, name in enumerate(names):
        unclaimed[fold(name)].append(j)
    found = {}
    for field in schema.fields:
        if candidates := unclaimed.get(fold(field.name)):
            found[field.position] = candidates.pop(0)
    for field in schema.fields:
        spare = unclaimed.get(fold(field.name))
        if spare and field.role in ("feature", "cost"):
            raise InputError(f"Several columns are called {names[spare[0]]!r}. Rename all but one.")
    return found


def _places_by_order(schema: Schema, names: Sequence[str]) -> dict[int, int]:
    if all(name.isdecimal() for name in names):
        check_order([int(name) for name in names])
    by_count = orders(schema)
    if len(names) not in by_count:
        raise InputError(
            "The columns have no names to match, so they must be in the order of training: all "
            f"{len(schema.fields)}, all but the label, or those that the model uses. There are "
            f"{len(names)}."
        )
    return {field.position: j for j, field in enumerate(by_count[len(names)])}


def orders(schema: Schema) -> dict[int, Sequence[Field]]:
    """The columns that a table with no names may have, by their number."""
    unlabelled = [field for field in schema.fields if field.role != "label"]
    used = [field for field in schema.fields if field.role in ("feature", "cost")]
    return {len(fields): fields for fields in (schema.features, used, unlabelled, schema.fields)}


def check_order(numbers: Sequence[int]) -> None:
    """Of columns that are numbered, and can only be matched by their order."""
    if list(numbers) != sorted(numbers):
        raise InputError(
            f"The columns go by their order, but are numbered {listing(numbers)}.",
            Remedy("put them in the order of training"),
        )


def lacking(fields: Sequence[Field], names: Sequence[str]) -> InputError:
    noun = "column" if len(fields) == 1 else "columns"
    titles = ", ".join(field.title for field in fields)
    return InputError(
        f"The model needs the {noun} {titles}. The table has {listing(names, MOST_OFFERED)}."
    )


def located(schema: Schema, names: Sequence[str]) -> Schema:
    """The schema of a table with these columns. It keeps the fields that the table has."""
    place = places(schema, names)
    if absent := [field for field in schema.features if field.position not in place]:
        raise lacking(absent, names)
    found = [field for field in schema.fields if field.position in place]
    fields = [replace(field, position=place[field.position]) for field in found]
    return replace(schema, fields=tuple(fields))


def settled(
    schema: Schema, table: Table, decimal: str | None = None
) -> tuple[Schema, list[Notice]]:
    """A located schema, ready to apply to the table, and notices of the cells that are in doubt.

    The decimal mark is the one given, or the one that the table proves, or else the schema's.
    """
    used = [field for field in schema.fields if field.role in ("feature", "cost")]
    table.check_readable(field.position for field in used)
    measured = [field for field in used if field.is_measured]
    notices: list[Notice] = []
    if decimal is None:
        positions = {field.position for field in measured}
        decimal = decimal_of(table, positions, _usual_mark(schema, table)) or schema.decimal
        was_known = schema.decimal is not None or table.sep != ";"
        if was_known and (decimal or ".") != schema.mark:
            notices += _other_mark(measured, table, decimal or ".")
    fields = tuple(_with_the_tables_order(field, table) for field in schema.fields)
    schema = replace(schema, decimal=decimal, fields=fields)

    for field in used:
        cells = table.cells.iloc[:, field.position]
        if field.easily_lost:
            notices += _lost_category(field, cells)
        if field.unit == "%" and not field.fractions:
            notices += _bare_fractions(field, cells, schema.mark)
    return schema, notices


def _with_the_tables_order(field: Field, table: Table) -> Field:
    """For dates whose spelling in training needed none."""
    if field.form != DATES or field.date_order:
        return field
    order = order_in(field.filled(table.cells.iloc[:, field.position]), field.title)
    return replace(field, date_order=order)


def _usual_mark(schema: Schema, table: Table) -> str | None:
    """Whole numbers show none, but one who parts cells with commas both times writes points."""
    if schema.decimal is None and schema.sep == "," and table.sep in (",", None):
        return "."
    return schema.decimal


def _other_mark(fields: list[Field], table: Table, mark: str) -> Iterator[Notice]:
    """The first cell that would be another number without the rows that prove the mark."""
    for field in fields:
        cells = table.cells.iloc[:, field.position]
        if is_numeric(cells):
            continue
        column = Column.of(cells, field.missing)
        in_doubt = reads_two_ways(column.values, field.unit) & np.isnan(column.typed)
        if in_doubt.any():
            value, line = column.first_of(in_doubt)
            finding = (
                "Other cells show that this table has a decimal {mark}, which the training table "
                "did not. So {value!r} in column {column}, {place} {line}, is read with one too."
            )
            facts = {"mark": MARKS[mark], "value": value, "line": line}
            remedy = setting("decimal", purpose="If that is right")
            yield Notice("other_mark", finding, field.title, facts, (remedy,))
            return


def _lost_category(field: Field, cells: pd.Series) -> Iterator[Notice]:
    column = Column.of(cells)
    rows = int(column.counts()[np.asarray(column.values == "")].sum())
    if not rows:
        return
    finding = "Column {column} is empty in {rows} of the rows. "
    if field.blank:
        finding += "In training it never was, but had the category {word}, so they count as that."
    else:
        finding += "They count as gaps, and not as its category {word}."
    facts: dict[str, float | str] = {"rows": rows, "word": listing(field.easily_lost)}
    yield Notice("lost_category", finding, field.title, facts, (KEEP_NA,))


def _bare_fractions(field: Field, cells: pd.Series, decimal: str) -> Iterator[Notice]:
    column = Column.of(cells, field.missing)
    size = np.abs(column.numbers(decimal, field.unit))
    in_doubt = ~column.in_percent & (size > 0) & (size < 1)
    if in_doubt.any():
        value, line = column.first_of(in_doubt)
        finding = (
            "Column {column} was in percent in training, so {value} {place} {line} is read as "
            "{value}%."
        )
        remedy = Remedy("multiply the column by 100", purpose="If it holds fractions")
        facts = {"value": value, "line": line}
        yield Notice("bare_fraction", finding, field.title, facts, (remedy,))
