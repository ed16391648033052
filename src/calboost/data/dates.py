"""Dates as people spell them: their order for a split, and their days for a feature."""

import re
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from calboost.core.errors import InputError
from calboost.core.notice import Notice, Remedy, setting
from calboost.reading.columns import Column

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = (
    r"(?i)(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d{4}-\d\d|\d\d?:\d\d(?::\d\d)?"
    rf"|(?:\d\d?[-. ]+)?{_MONTH}[-. ]+(?:\d\d?,? )?\d{{2,4}})(?:[T, ].*)?"
)
_THREE_NUMBERS = r"^(?:[A-Za-z]+,? )?(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)((?:[T, ].*)?)$"
_FIRST, _MARK, _SECOND, _THIRD, _CLOCK = range(5)  # the groups of that pattern
_YEAR_MONTH_DAY = {
    "dmy": (_THIRD, _SECOND, _FIRST),
    "mdy": (_THIRD, _FIRST, _SECOND),
    "ymd": (_FIRST, _SECOND, _THIRD),
}
ORDERS = tuple(_YEAR_MONTH_DAY)
# These two would pass for numbers.
_MONTH_DOT_YEAR = r"(?:0?[1-9]|1[0-2])\.(?:19|20)\d\d"
_YEAR_DOT_PART = r"^((?:19|20)\d\d)[.,](\d\d?)$"  # a month or a week
MONTHS = 12
# The parser takes GMT+2 for two hours behind GMT, as only POSIX means it. Browsers add a name.
_NAMED_OFFSET = r"(?i) ?(?<![a-z])(?:GMT|UTC?) ?([-+])(\d\d?):?(\d\d)?(?: \(.*\))?(?= |$)"
_MONTH_ABOVE_12 = r"\d{4}-(?:1[3-9]|[2-9]\d)-"
_LAST_CENTURY = "70"  # a year of two digits is 19xx from here on
_LAST_CENTURY_OF_A_BIRTH = "30"
EPOCH = pd.Timestamp(0, tz="UTC")
_EARLIEST_YEAR = 1000  # a date with no year gets the year 1
SECONDS_A_DAY = 86_400
_AS_DIGITS = r"^((?:19|20)\d\d)([01]\d)([0-3]\d)$"  # such as 20240131
# Dates from 1990 to 2040 as a count: its least and its greatest, and how many make a day.
_COUNTS = [
    (32_874, 51_136, 1),  # a spreadsheet's
    (6.3e8, 2.2e9, SECONDS_A_DAY),  # Unix time
    (6.3e11, 2.2e12, 1000 * SECONDS_A_DAY),
]
_RESPELLED = {  # what pandas would misread or refuse
    rf"(?i)^({_MONTH})[-'/] ?([0-6]\d)$": r"\1 20\2",  # Excel's Jan-24
    rf"(?i)^({_MONTH})[-'/] ?([7-9]\d)$": r"\1 19\2",
    r"(?i)^Q([1-4])[-/ ]?(\d{4})$": r"\2Q\1",
    r"(?i)^(\d{4})[-/ ]Q([1-4])$": r"\1Q\2",
    r"^(\d\d?)[./](\d{4})$": r"\2-\1",
    r"(\d)年(\d\d?)月(\d\d?)日": r"\1-\2-\3",
}


def _named(words: str) -> re.Pattern[str]:
    """Any of these as the start of a word in a name, such as birth_date or DateOfBirth."""
    return re.compile(rf"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:{words})")


OF_BIRTH = _named(r"dob(?![a-z])|b.?day|born|geb|naiss|nacim|nasc|[a-z]*birth")
OF_A_LIFE = _named("join|sign.?up|since|hire|regist|enrol|expir|built|found|last|prev|first")
OF_TIME = _named("(?:date|time|datetime|timestamp|ts|year|quarter|month|week|day|period|step)s?$")
PLANNED = _named("due|expir|renew|plan|sched|matur|deadline|until")


def read_times(
    cells: pd.Series, title: str, missing: Sequence[str], decimal: str, order: str | None
) -> tuple[np.ndarray, str]:
    """Each row's place among the distinct times, or -1, and their range in words."""
    column = Column.of(cells, missing).without_gap_words()
    if not len(column.values):
        raise InputError(f"column {title} is empty.", option="time")
    times = _years_and_parts(column, title)
    if times is None:
        times = pd.Series(column.numbers(decimal))  # years, serial dates, 20240131 and the like
    shown = column.values
    if times.isna().any() or _are_months_and_years(column):
        times = shown = _dates(column, title, order)
    ranks = times.rank(method="dense").to_numpy(int) - 1
    span = f"{_briefly(shown[times.idxmin()])} to {_briefly(shown[times.idxmax()])}"
    return column.by_row(ranks, -1), span


def rough_dates(
    column: Column, decimal: str, order: str | None, may_count: bool = False
) -> list[np.ndarray]:
    """Each row's day, in each way that reads most of them. It refuses nothing: a stray cell is NaN.

    The list is empty if the column holds no dates. With `may_count`, plain numbers can be some.
    """
    if not len(column.values):
        return []
    values = _as_dates(column)
    if column.share(values.str.fullmatch(rf"{DATE}|\d{{4}}Q[1-4]").to_numpy()) > 0.5:
        readings = _readings(values, order).values()
        most = max(times.count() for times in readings)
        return [column.by_row(_days(times)) for times in readings if times.count() == most]

    counts = column.numbers(decimal)
    for least, greatest, a_day in _COUNTS if may_count else ():
        if ((counts >= least) & (counts <= greatest)).all():
            return [column.by_row(counts / a_day)]
    return []


def order_in(column: Column, title: str) -> str | None:
    """That of day, month and year. It is None if no date needs one, or none fits them all."""
    values = _as_dates(column)
    values = values[values.str.fullmatch(_THREE_NUMBERS)]
    valid = _valid(_readings(values, None)) if len(values) else {}
    if "ymd" in valid and OF_BIRTH.search(title):  # whose years do spread so
        valid = (
            _valid({order: _readings(values, order)[order] for order in ("dmy", "mdy")}) or valid
        )
    if len(valid) > 1 and not valid["dmy"].equals(valid["mdy"]):
        differs = (valid["dmy"] != valid["mdy"]).reindex(column.values.index, fill_value=False)
        value, line = column.first_of(differs.to_numpy())
        finding = (
            "In column {column}, {value!r} {place} {line} could have the day or the month first."
        )
        remedies = setting("date_order", "dmy or mdy"), Remedy("write dates like 2024-01-31")
        raise InputError(
            Notice("date_order", finding, title, {"value": value, "line": line}, remedies)
        )
    return next(iter(valid), None)


def read_days(column: Column, name: str, title: str, order: str | None, lax: bool) -> np.ndarray:
    """Each row's days since 1970, and NaN for a gap (or for what is no date, if lax)."""
    values = _as_dates(column)
    century = _LAST_CENTURY_OF_A_BIRTH if OF_BIRTH.search(name) else _LAST_CENTURY
    days = _days(
        _parse(values, values.str.extract(_THREE_NUMBERS).dropna(), order or "dmy", century)
    )
    if not lax and np.isnan(days).any():
        value, line = column.first_of(np.isnan(days))
        finding = (
            "Column {column} has {value!r} {place} {line}, which is no date, or not in the order "
            "of the others."
        )
        remedies = Remedy("correct that cell"), Remedy("add the value to {}", "missing")
        facts = {"value": value, "line": line}
        raise InputError(Notice("no_date", finding, title, facts, remedies))
    return column.by_row(days)


def _as_dates(column: Column) -> pd.Series:
    return _respelled(column.values.str.replace(_AS_DIGITS, r"\1-\2-\3", regex=True))


def _days(times: pd.Series) -> np.ndarray:
    return np.array((times - EPOCH.as_unit("us")) / pd.Timedelta(days=1), float)


def _briefly(time: object) -> str:
    return str(time).removesuffix("+00:00").removesuffix(" 00:00:00").removesuffix(".0")


def _are_months_and_years(column: Column) -> bool:
    return len(column.written) > 0 and bool(column.written.str.fullmatch(_MONTH_DOT_YEAR).all())


def _years_and_parts(column: Column, title: str) -> pd.Series | None:
    """Numbers that order 2024.9 before 2024.10, or None if the values are right as decimals."""
    found = column.values.str.extract(_YEAR_DOT_PART)
    year, part = found[0], found[1]
    if part.isna().any() or part.str.len().nunique() == 1 or part.str.startswith("0").any():
        return None
    if part.str.endswith("0").any():  # which a decimal beside 2024.9 would not
        return 100 * year.astype(int) + part.astype(int)
    if part.astype(int).max() > MONTHS:
        return None
    value, line = column.first_of(np.asarray(part.str.len() == 2))
    raise InputError(
        f"in column {title}, {value!r} on line {line} could be a decimal, or a year and a month. "
        "As a number, 2024.10 loses its 0.",
        Remedy("write months like 2024-10"),
        option="time",
    )


def _plain_offset(found: re.Match[str]) -> str:
    sign, hours, minutes = found.groups("00")
    return f"{sign}{hours:0>2}:{minutes}"


def _respelled(values: pd.Series) -> pd.Series:
    if values.str.contains("(?i)GMT|UT").any():
        values = values.str.replace(_NAMED_OFFSET, _plain_offset, regex=True)
    for spelling, plain in _RESPELLED.items():
        values = values.str.replace(spelling, plain, regex=True)
    return values


def _readings(values: pd.Series, order: str | None) -> dict[str, pd.Series]:
    """By the order of day, month and year."""
    parts = values.str.extract(_THREE_NUMBERS).dropna()
    orders = [order] if order else _possible_orders(parts)
    return {name: _parse(values, parts, name) for name in orders}


def _dates(column: Column, title: str, order: str | None) -> pd.Series:
    readings = _readings(_respelled(column.values), order)
    valid = _valid(readings)
    if not valid:
        nearest = max(readings.values(), key=pd.Series.count)
        value, line = column.first_of(nearest.isna().to_numpy())
        raise InputError(
            f"column {title} has {value!r} on line {line}, which is no date, or not in the order "
            "of the others.",
            Remedy("correct that cell"),
            Remedy("add it to {}", "missing"),
            option="time",
        )
    first, *others = valid.values()
    if others and (first.rank() != others[0].rank()).any():
        value, line = column.first_of((first != others[0]).to_numpy())
        raise InputError(
            f"in column {title}, {value!r} on line {line} could have the day or the month first.",
            setting("date_order", "dmy or mdy"),
            option="time",
        )
    return first


def _valid(readings: dict[str, pd.Series]) -> dict[str, pd.Series]:
    """Those that read every date. Days that are taken for years would spread over decades."""
    valid = {name: times for name, times in readings.items() if times.notna().all()}
    if "ymd" in valid:
        if min(valid, key=lambda name: valid[name].max() - valid[name].min()) == "ymd":
            return {"ymd": valid["ymd"]}
        del valid["ymd"]
    return valid


def _possible_orders(parts: pd.DataFrame) -> list[str]:
    orders = ["dmy"]
    if (parts[_MARK] != ".").any():  # nobody who writes dots puts the month first
        orders.append("mdy")
    if len(parts) and (parts[_THIRD].str.len() == 2).all():
        orders.append("ymd")
    return orders


def _parse(
    values: pd.Series, parts: pd.DataFrame, order: str, last_century: str = _LAST_CENTURY
) -> pd.Series:
    """The dates, with those of three numbers read in this order. What is none is NaT."""
    year, month, day = (parts[group].str.zfill(2) for group in _YEAR_MONTH_DAY[order])
    century = year.lt(last_century).map({True: "20", False: "19"}).astype(str)
    year = year.where(year.str.len() == 4, century + year)
    values = values.copy()
    values[parts.index] = year + "-" + month + "-" + day + parts[_CLOCK].str.replace(",", "")
    times = pd.to_datetime(values, format="ISO8601", utc=True, errors="coerce").dt.as_unit("us")

    # The slower parser would swap a month above 12 with the day.
    unread = times.isna() & ~values.str.match(_MONTH_ABOVE_12)
    with warnings.catch_warnings(action="ignore"):
        others = pd.to_datetime(values[unread], format="mixed", utc=True, errors="coerce")
    times[unread] = others.dt.as_unit("us")
    return times.where(times.dt.year > _EARLIEST_YEAR)
