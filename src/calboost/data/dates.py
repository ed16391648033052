"""Dates as people spell them. A split needs only their order."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from calboost.data.columns import Column
from calboost.errors import InputError

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = (
    r"(?i)(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d{4}-\d\d|\d\d?:\d\d(?::\d\d)?"
    rf"|(?:\d\d?[-. ]+)?{_MONTH}[-. ]+(?:\d\d?,? )?\d{{2,4}})(?:[T, ].*)?"
)
_THREE_NUMBERS = r"^(?:[A-Za-z]+,? )?(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)((?:[T, ].*)?)$"
_ORDERS = {"dmy": (3, 2, 0), "mdy": (3, 0, 2), "ymd": (0, 2, 3)}  # where year, month and day stand
_RESPELLED = {  # what pandas would misread or refuse
    rf"(?i)^({_MONTH})[-'/] ?([0-6]\d)$": r"\1 20\2",  # Excel's Jan-24
    rf"(?i)^({_MONTH})[-'/] ?([7-9]\d)$": r"\1 19\2",
    r"(?i)^Q([1-4])[-/ ]?(\d{4})$": r"\2Q\1",
    r"(?i)^(\d{4})[-/ ]Q([1-4])$": r"\1Q\2",
    r"^(\d\d?)[./](\d{4})$": r"\2-\1",
    r"(\d)年(\d\d?)月(\d\d?)日": r"\1-\2-\3",
}


def read_times(
    cells: pd.Series, title: str, missing: Sequence[str], decimal: str, order: str | None
) -> tuple[np.ndarray, str]:
    """Each row's place among the distinct times, or -1, and their range in words."""
    column = Column.of(cells, missing).without_gap_words()
    if not len(column.values):
        raise InputError(f"`time`: column {title} is empty.")
    times = pd.Series(column.numbers(decimal))  # years, serial dates, 20240131 and the like
    if times.isna().any() or column.written.str.fullmatch(r"(?:0\d|1[0-2])\.(?:19|20)\d\d").any():
        times = _dates(column, title, order)
    ends = (
        str(t).removesuffix("+00:00").removesuffix(" 00:00:00") for t in times.agg(["min", "max"])
    )
    ranks = times.rank(method="dense").to_numpy(int) - 1
    return column.by_row(ranks, -1), " to ".join(end.removesuffix(".0") for end in ends)


def _dates(column: Column, title: str, order: str | None) -> pd.Series:
    values = column.values
    for spelling, plain in _RESPELLED.items():
        values = values.str.replace(spelling, plain, regex=True)
    parts = values.str.extract(_THREE_NUMBERS).dropna()
    dotted = (parts[1] == ".").all()  # nobody who writes dots puts the month first
    orders = [order] if order else ["dmy"] if dotted else ["dmy", "mdy"]
    if not order and len(parts) and (parts[3].str.len() == 2).all():
        orders.append("ymd")
    readings = {name: _parse(values, parts, name) for name in orders}
    valid = {name: times for name, times in readings.items() if times.notna().all()}
    if not valid:
        nearest = max(readings.values(), key=pd.Series.count)
        raise InputError(
            f"`time`: column {title} has {column.example(nearest.isna().to_numpy())}, which is no "
            "date, or not in the order of the others. Correct that cell, or add it to `missing`."
        )
    if "ymd" in valid:  # days that are taken for years spread over decades
        tightest = min(valid, key=lambda name: valid[name].max() - valid[name].min())
        valid = {name: valid[name] for name in valid if (name == "ymd") == (tightest == "ymd")}
    first, *others = valid.values()
    if others and (first.rank() != others[0].rank()).any():
        raise InputError(
            f"`time`: in column {title}, {column.example((first != others[0]).to_numpy())} could "
            "have the day or the month first. Set `date_order` to dmy or mdy."
        )
    return first


def _parse(values: pd.Series, parts: pd.DataFrame, order: str) -> pd.Series:
    year, month, day = (parts[k].str.zfill(2) for k in _ORDERS[order])
    year = year.where(
        year.str.len() == 4, year.lt("70").map({True: "20", False: "19"}).astype(str) + year
    )
    values = values.copy()
    values[parts.index] = year + "-" + month + "-" + day + parts[4].str.replace(",", "")
    times = pd.to_datetime(values, format="ISO8601", utc=True, errors="coerce").dt.as_unit("us")
    # The slower parser would swap a month above 12 with the day.
    rest = times.isna() & ~values.str.match(r"\d{4}-(?:1[3-9]|[2-9]\d)-")
    with warnings.catch_warnings(action="ignore"):
        others = pd.to_datetime(values[rest], format="mixed", utc=True, errors="coerce")
    times[rest] = others.dt.as_unit("us")
    return times.where(times.dt.year > 1000)  # a date with no year gets the year 1
