"""Columns that say something, and would be left out: free text, and dates such as a birth's."""

from collections.abc import Iterator

import numpy as np

from calboost.core.errors import InputError
from calboost.core.notice import Notice
from calboost.data.dates import OF_BIRTH, PLANNED, order_in, rough_dates
from calboost.data.field import Field
from calboost.data.text import is_free_text
from calboost.data.traps.dates import is_no_clock, own_time
from calboost.data.traps.evidence import Evidence, Finding
from calboost.reading.columns import Column
from calboost.support.files import Plain

MOST_STRAYS = 3  # different values that are no date, such as "unknown"
LATER = 0.05  # the share of dates after the row's time, from which they were not known in time


def free_text(seen: Evidence) -> Iterator[Finding]:
    declared = seen.table.find_all(seen.keys.categorical, "categorical") | seen.table.nominal
    for field in _unclaimed(seen):
        cells = seen.cells_of(field)
        is_words = field.role == "left out" or (field.role == "feature" and field.categories)
        if not is_words or field.position in declared or cells.dtype == "category":
            continue
        if is_free_text(field.filled(cells), field.name):
            yield Finding(Notice("text", "", field.title), {"text": [seen.name_of(field)]})


def other_dates(seen: Evidence) -> Iterator[Finding]:
    """If the rows have no time of their own, only dates that are plainly not that."""
    clock = own_time(seen)
    now = _dates_in(clock, seen) if clock else None
    for field in _unclaimed(seen):
        if field.role == "feature" or field == clock or not (found := _dates_in(field, seen)):
            continue
        days, strays = found
        keys: Plain = {"dates": [seen.name_of(field)], "missing": strays}
        if clock and now:
            is_later = np.mean(days > now[0] + 1) > LATER and not OF_BIRTH.search(field.name)
            if is_later and not PLANNED.search(field.name):
                continue
            keys |= {"as_of": seen.name_of(clock), "missing": strays + now[1]}
        elif not is_no_clock(field.name, days):
            continue
        yield Finding(Notice("dates", "", field.title), keys)


def _unclaimed(seen: Evidence) -> list[Field]:
    """The columns that no key has dropped, or given a use that rules out being a feature."""
    dropped = seen.table.find_all(seen.keys.drop, "drop") | seen.table.unused
    return [
        field
        for field in seen.schema.fields
        if field.role in ("feature", "left out", "group")
        and not (field.form or field.position in dropped or seen.is_a_cost(field))
    ]


def _dates_in(field: Field, seen: Evidence) -> tuple[np.ndarray, list[str]] | None:
    """Its days, and entries of `missing` for its strays. None unless it reads in just one way."""
    column = field.filled(seen.cells_of(field))
    readings = rough_dates(column, seen.schema.mark, seen.keys.date_order)
    if not readings or len(column.values) < 2:
        return None
    is_stray = np.isin(range(len(column.values)), column.codes[np.isnan(readings[0])])
    if is_stray.sum() > MOST_STRAYS or not _has_one_order(column.without(is_stray), field, seen):
        return None
    return readings[0], [f"{seen.name_of(field)}={value}" for value in column.values[is_stray]]


def _has_one_order(column: Column, field: Field, seen: Evidence) -> bool:
    try:
        if not seen.keys.date_order:
            order_in(column, field.title)
    except InputError:
        return False
    return True
