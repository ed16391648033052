"""Rows in a few named sets, by their value in one column. Gaps make a set of their own."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.errors import InputError
from calboost.core.notice import Remedy
from calboost.data.field import Field
from calboost.reading.columns import Column

GAP = "(empty)"
SEGMENT_VALUES = 20  # different numbers that are each a segment
SEGMENT_BANDS = 5  # into which more numbers are cut
MOST_SEGMENTS = 200
DIGITS = 4  # of a fraction, at the ends of a band


class Bands(NamedTuple):
    codes: np.ndarray  # each row's place among the names
    names: list[str]


def of_numbers(x: np.ndarray, most_values: int, count: int) -> Bands:
    """Each value by itself if they are few, or else `count` bands with about as many rows each."""
    filled = x[~np.isnan(x)]
    highest = np.unique(filled)
    lowest = highest
    if len(highest) > most_values:
        values = highest
        shares = np.arange(1, count + 1) / count
        highest = np.unique(np.quantile(filled, shares, method="inverted_cdf"))
        lowest = values[np.append(0, values.searchsorted(highest[:-1], side="right"))]
    names = list(map(_span, lowest, highest))
    if len(set(names)) < len(names):
        names = [_span(low, high, digits=None) for low, high in zip(lowest, highest)]
    return Bands(highest.searchsorted(x), [*names, GAP])  # NaN sorts last


def of_categories(x: np.ndarray, names: list[str]) -> Bands:
    return Bands(np.nan_to_num(x, nan=len(names)).astype(int), [*names, GAP])


def spellings(field: Field, cells: pd.Series) -> list[str]:
    """A field's categories, each as the table first writes it."""
    if field.categories is None:
        return []
    column = Column.of(cells, field.missing)
    first: dict[str, str] = {}
    for category, value in zip(map(field.category_of, column.values), column.values):
        first.setdefault(category, value or GAP)
    return [first.get(category, category) for category in field.categories]


def segments_by(field: Field, cells: pd.Series, decimal: str) -> Bands:
    """By any column, whether or not it is a feature."""
    if field.role == "label":
        raise InputError(f"column {field.title} is the label. Choose another.", option="by")
    column = Column.of(cells, ["", *field.missing])
    if field.categories is None:
        filled = column.without_gap_words()
        numbers = filled.numbers(decimal, filled.unit())
        if not np.isnan(numbers).any():
            return of_numbers(filled.by_row(numbers), SEGMENT_VALUES, SEGMENT_BANDS)

    field = Field(field.position, field.name, missing=("", *field.missing))
    field = field.with_categories_of(column)
    names = spellings(field, cells)
    if len(names) > MOST_SEGMENTS:
        raise InputError(
            f"column {field.title} has {len(names):,} values, and {MOST_SEGMENTS} segments is the "
            "most.",
            Remedy("merge some"),
            Remedy("choose another column"),
            option="by",
        )
    return of_categories(field.read(cells, decimal), names)


def _span(low: float, high: float, digits: int | None = DIGITS) -> str:
    if low == high:
        return _written(low, digits)
    return f"{_written(low, digits)} to {_written(high, digits)}"


def _written(value: float, digits: int | None) -> str:
    """Never in powers of ten, and with all of its whole part."""
    if digits and abs(value) >= 10**digits:
        return f"{value:.0f}"
    return np.format_float_positional(value, digits, fractional=False, trim="-")
