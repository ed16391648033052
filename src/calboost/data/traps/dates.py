"""A date by which the rows drift. It must be the rows' own time, as a date of birth is not."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.notice import Notice
from calboost.data.dates import OF_A_LIFE, OF_BIRTH, OF_TIME, rough_dates
from calboost.data.drift import drifts
from calboost.data.field import Field
from calboost.data.splitter import LEAST_TIMES
from calboost.data.traps.evidence import Evidence, Finding

IN_ORDER = 0.9  # the rank correlation with the file's own order
SHORTEST = 2  # days that unordered times may span. Less is a clock,
LONGEST = 15 * 365  # and more are lives
DATED = 0.9  # the share of the rows that must have a time
LUCK = 4  # standard errors by which the others' labels may differ


class Clock(NamedTuple):
    field: Field
    times: np.ndarray  # by row, with NaN for a gap
    is_in_order: bool


def drifting_time(seen: Evidence) -> Iterator[Finding]:
    """Dates that the file is in the order of come first, and then those that stand first."""
    for clock in sorted(_clocks(seen), key=lambda clock: not clock.is_in_order):
        if drifts(seen.rows, clock.times):
            notice = Notice("time", "The rows drift with column {column}.", clock.field.title)
            yield Finding(notice, {"time": seen.name_of(clock.field)}, clock.field.position)
            return


def time_as_a_feature(seen: Evidence) -> Iterator[Finding]:
    """Where it is a number, and the rows were not split by it."""
    for field in dict.fromkeys(clock.field for clock in _clocks(seen)):
        if field.role == "feature":
            finding = "Column {column} holds the rows' own time."
            yield seen.dropping(field, Notice("own_time", finding, field.title))


def own_time(seen: Evidence) -> Field | None:
    for option in ("as_of", "time"):
        if (column := getattr(seen.keys, option)) is not None:
            return seen.schema.fields[seen.table.find(column, option)]
    clocks = sorted(_clocks(seen), key=lambda clock: not clock.is_in_order)
    return clocks[0].field if clocks else None


def _clocks(seen: Evidence) -> Iterator[Clock]:
    """The columns that may hold each row's own time, in each way that they can be read."""
    for field in seen.schema.fields:
        may_be_one = field.role in ("feature", "left out", "group") and not seen.is_a_cost(field)
        is_claimed = field.form or field.position in seen.kept
        if not may_be_one or is_claimed or OF_BIRTH.search(field.name):
            continue
        is_named = bool(OF_TIME.search(field.name))
        if field.role == "feature" and not is_named:
            continue
        cells = seen.cells_of(field)
        readings = rough_dates(
            field.filled(cells), seen.schema.mark, seen.keys.date_order, is_named
        )
        for days in readings:
            if _dates_the_rows(days, seen.rows.y):
                is_in_order = _is_in_order(days)
                if is_in_order or (_spans_some_years(days) and not OF_A_LIFE.search(field.name)):
                    yield Clock(field, days, is_in_order)
        if not readings and is_named and field.categories is None:  # a count of days or the like
            times = field.read(cells, seen.schema.mark, lax=True)
            if _dates_the_rows(times, seen.rows.y) and _is_in_order(times):
                yield Clock(field, times, is_in_order=True)


def _dates_the_rows(times: np.ndarray, y: np.ndarray) -> bool:
    """Rows with no time would be left out, so they must be few, and like the others."""
    gaps = np.isnan(times)
    if gaps.mean() > 1 - DATED or len(pd.unique(times[~gaps])) < LEAST_TIMES:
        return False
    return bool(abs((y[gaps] - y.mean()).sum()) <= LUCK * y.std() * np.sqrt(gaps.sum()))


def _is_in_order(times: np.ndarray) -> bool:
    ranks = pd.Series(times).dropna().rank()
    return bool(abs(np.corrcoef(ranks, np.arange(len(ranks)))[0, 1]) >= IN_ORDER)


def _spans_some_years(days: np.ndarray) -> bool:
    return SHORTEST <= _span(days) <= LONGEST


def is_no_clock(name: str, days: np.ndarray) -> bool:
    """Whether these dates are plainly not the rows' own time."""
    return bool(OF_BIRTH.search(name) or OF_A_LIFE.search(name)) or _span(days) > LONGEST


def _span(days: np.ndarray) -> float:
    first, last = np.nanquantile(days, [0.01, 0.99])
    return float(last - first)
