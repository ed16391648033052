"""What the user's keys say of a table's columns, gaps and folds, before any feature is judged."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.errors import InputError
from calboost.core.notice import Notice, Remedy, setting
from calboost.data.dates import rough_dates
from calboost.data.field import DATES, TEXT, Field, Form, Role
from calboost.data.learn import USE_AS_NUMBERS
from calboost.data.prices import Prices, find_column
from calboost.data.schema import Schema
from calboost.data.splitter import MOST_FOLDS, ONLY_TRAINS
from calboost.keys.table import ColumnRef, Dataset, Limits
from calboost.reading.columns import Column, fold, is_numeric
from calboost.reading.files import decimal_of
from calboost.reading.options import MISSING, NA
from calboost.reading.table import Table

BY_DEFAULT = tuple(value for value in MISSING if value != NA)

NEVER_TESTED = "-1", "train", "training"


class Missing(NamedTuple):
    everywhere: tuple[str, ...]
    by_column: dict[int, list[str]]
    is_default: bool  # whether the user listed no values for all the columns

    def of(self, column: int) -> tuple[str, ...]:
        return (*self.everywhere, *self.by_column.get(column, ()))

    def listed(self, column: int) -> tuple[str, ...]:
        """Without the defaults."""
        return tuple(self.by_column.get(column, ())) if self.is_default else self.of(column)

    def with_na(self, column: int) -> tuple[str, ...]:
        """For a column in which NA can be no category."""
        return (*self.of(column), NA) if self.is_default else self.of(column)


def find_missing(table: Table, listed: Sequence[str] | None) -> Missing:
    """An entry such as age=999 is about one column. Any other is about all."""
    everywhere = []
    by_column: dict[int, list[str]] = {}
    for entry in listed or ():
        column, _, value = entry.rpartition("=")
        if _names_a_column(column, entry, table):
            by_column.setdefault(table.find(column, "missing"), []).append(value.strip())
        else:
            everywhere.append(entry)
    if listed is None or (by_column and not everywhere):
        return Missing(BY_DEFAULT, by_column, is_default=True)
    return Missing(tuple(everywhere), by_column, is_default=False)


def _names_a_column(column: str, entry: str, table: Table) -> bool:
    """Or tries to. A value such as <=0 has the sign too."""
    if not any(map(str.isalnum, column)):
        return False
    if fold(column) in map(fold, table.names):
        return True
    texts = (cells for _, cells in table.cells.items() if not is_numeric(cells))
    return not any((cells.astype(str) == entry).any() for cells in texts)


class Given(NamedTuple):
    schema: Schema  # with the columns' names, roles and gaps, and the table's dialect
    keep: set[int]
    categorical: set[int]
    missing: Missing
    prices: Prices | None
    groups: list[Field]
    time: Field | None
    notices: list[Notice]


def given_for(table: Table, keys: Dataset, limits: Limits) -> Given:
    keep = table.find_all(keys.keep, "keep")
    categorical = table.find_all(keys.categorical, "categorical") | table.nominal
    forms = _forms(table, keys)
    roles = _roles(table, keys, keep | forms.keys())
    if timed := [j for j in forms if roles.get(j) not in (None, "left out")]:
        problem = f"Column {table.title(timed[0])} is the {roles[timed[0]]}, so it is no feature."
        raise InputError(problem, option=forms[timed[0]])
    notices = []
    for j in sorted(table.unused - {*keep, *roles}):
        roles[j] = "left out"
        finding = "Column {column} is left out: the file does not list it among its inputs."
        remedy = Remedy("list it under {}", "keep", "To use it")
        notices.append(Notice("no_input", finding, table.title(j), remedies=(remedy,)))
    if table.has_header and not table.names[0] and 0 not in {*keep, *categorical, *roles}:
        roles[0] = "left out"
        finding = "Column {column} is left out: it has no name, like a saved index."
        notices.append(Notice("index", finding, table.title(0), remedies=(USE_AS_NUMBERS,)))
    limits.check_features(len(table.names) - len(roles))

    missing = find_missing(table, keys.missing)
    fields = [
        Field(j, name, roles.get(j, "feature"), missing=missing.of(j))
        for j, name in enumerate(table.names)
    ]
    for j, form in forms.items():
        if j not in roles:
            fields[j] = replace(fields[j], form=form, date_order=keys.date_order)
    if clock := _clock(table, keys, fields):
        fields[clock.position] = clock

    measured = {field.position for field in fields if field.role in ("feature", "label", "scores")}
    measured -= categorical | forms.keys()
    prices = _prices(table, keys, missing)
    for price in prices.fields if prices else ():
        role = fields[price.position].role
        if role == "label":
            raise InputError(f"Column {price.title} cannot be both the label and a cost.")
        if role == "left out":
            fields[price.position] = price
        measured.add(price.position)
    table.check_readable(field.position for field in fields if field.role != "left out")

    schema = Schema(
        tuple(fields),
        as_codes=keys.categories == "codes",
        decimal=keys.decimal or decimal_of(table, measured),
        sep=table.sep,
        encoding=keys.encoding,
    )
    groups = [fields[table.find(column, "group")] for column in keys.groups]
    time = None if keys.time is None else fields[table.find(keys.time, "time")]
    return Given(schema, keep, categorical, missing, prices, groups, time, notices)


def _forms(table: Table, keys: Dataset) -> dict[int, Form]:
    texts: dict[int, Form] = dict.fromkeys(table.find_all(keys.text, TEXT), TEXT)
    return texts | dict.fromkeys(table.find_all(keys.dates, DATES), DATES)


def _clock(table: Table, keys: Dataset, fields: list[Field]) -> Field | None:
    """The column that dates are counted back from. A `time` that holds no dates is none."""
    column = keys.time if keys.as_of is None else keys.as_of
    if column is None or not any(field.form == DATES for field in fields):
        return None
    field = fields[table.find(column, "as_of")]
    if not rough_dates(field.filled(table.cells[field.position]), ".", keys.date_order):
        if keys.as_of is not None:
            raise InputError(f"column {field.title} holds no dates.", option="as_of")
        return None
    return replace(field, form=DATES, date_order=keys.date_order, dates_the_row=True)


def _roles(table: Table, keys: Dataset, keep: set[int]) -> dict[int, Role]:
    """The columns that are no feature, whatever they hold. A timestamp may mark a group too."""
    special: list[tuple[Role, ColumnRef | None]] = [("time", keys.time)]
    special += [("group", column) for column in keys.groups]
    special += [("fold", keys.fold), ("scores", keys.scores), ("label", _label(table, keys))]
    roles: dict[int, Role] = {}
    for role, column in special:
        if column is None:
            continue
        j = table.find(column, role)
        if j in roles and role != "group":
            problem = f"Column {table.title(j)} cannot be both the {roles[j]} and the {role}."
            raise InputError(problem)
        roles[j] = role
    roles = {j: role for j, role in roles.items() if role != "group" or j not in keep}
    dropped: dict[int, Role] = dict.fromkeys(table.find_all(keys.drop, "drop"), "left out")
    if keys.as_of is not None:
        dropped[table.find(keys.as_of, "as_of")] = "left out"
    return dropped | roles


def _label(table: Table, keys: Dataset) -> ColumnRef:
    label = table.label if keys.label is None else keys.label
    if label is None:
        raise InputError("The file does not say which column to predict.", setting("label"))
    return label


def _prices(table: Table, keys: Dataset, missing: Missing) -> Prices | None:
    if keys.miss_cost is None:
        return None
    prices = Prices(0.0, 0.0).changed_by(keys, partial(find_column, table))
    return prices.with_columns(lambda f: f.with_missing(missing.of(f.position)))


def folds_by_column(cells: pd.Series, field: Field, decimal: str) -> np.ndarray:
    """Each row's fold, counted from 0 in the order of their names."""
    column = Column.of(cells, ["", *field.missing]).without_gap_words()
    gaps = column.codes < 0
    if gaps.any():
        problem = f"{field.title} has a gap on line {cells.index[gaps][0]}; each row needs a fold."
        raise InputError(problem, option="fold")
    numbers = column.numbers(decimal)
    names = column.folded()
    is_tested = ~np.isin(names, NEVER_TESTED) & (numbers != ONLY_TRAINS)
    is_numbered = np.isfinite(numbers[is_tested]).all()
    folds, place = np.unique((numbers if is_numbered else names)[is_tested], return_inverse=True)
    if len(folds) > MOST_FOLDS:
        problem = f"{field.title} has {len(folds):,} values, and the most is {MOST_FOLDS:,}."
        raise InputError(problem, option="fold")
    fold_of_value = np.full(len(names), ONLY_TRAINS)
    fold_of_value[is_tested] = place
    return np.asarray(fold_of_value[column.codes])


def folds_by_file(file: np.ndarray, first_test_file: int) -> np.ndarray:
    return np.where(file >= first_test_file, 0, ONLY_TRAINS)


def describe_folds(fold: np.ndarray) -> str:
    """For the account of the reading. It refuses folds that leave nothing to test or to train."""
    tested = fold[fold != ONLY_TRAINS]
    if not len(tested) or len(np.unique(fold)) == 1:
        lacking = "train" if len(tested) else "test"
        raise InputError(f"The split that you gave leaves no rows to {lacking} on.")
    return f"split as given: {len(tested)} rows are tested, in {len(np.unique(tested))} fold(s)"
