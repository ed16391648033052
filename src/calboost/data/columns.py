"""What one column is: numbers, categories, labels, or something that is no feature."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.data import numbers
from calboost.data.layout import fold
from calboost.errors import InputError, listing

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = (
    r"(?i)(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d{4}-\d\d|\d\d?:\d\d(?::\d\d)?"
    rf"|(?:\d\d?[-. ]+)?{_MONTH}[-. ]+(?:\d\d?,? )?\d{{2,4}})(?:[T, ].*)?"
)
COMPACT_DATE = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d"
ID_NAME = re.compile(r"(?i:(?:^|[\W_])(?:id|index|uuid|key)$|^id[\W_])|[a-z]I[Dd]$")
SYNONYMS = {"true": ("yes", "on"), "false": ("no", "off")}  # Snakemake's YAML reads `yes` as true


class Column(NamedTuple):
    """A column's distinct values, and each row's index into them: -1 where it is missing."""

    title: str
    values: pd.Series
    codes: np.ndarray
    lines: pd.Index

    @classmethod
    def of(cls, title: str, cells: pd.Series, missing: list[str]) -> "Column":
        index, values = cells.mask(cells.isin(missing)).factorize()
        return cls(title, pd.Series(values, dtype=str), index, cells.index)

    def share(self, chosen: np.ndarray) -> float:
        """The share of the filled cells whose value is among the chosen."""
        return float(chosen[self.codes[self.codes >= 0]].mean())

    def example(self, chosen: np.ndarray) -> str:
        k = chosen.argmax()
        return f"{self.values[k]!r} on line {self.lines[(self.codes == k).argmax()]}"


def as_numbers(column: Column, decimal: str) -> np.ndarray | None:
    """The number that each distinct value stands for, or None for a column of text."""
    parsed = numbers.parse(column.values, decimal)
    words = np.isnan(parsed)
    if words.any():
        resembles = np.array([numbers.is_number(value) for value in column.values[:1000]])
        if column.share(~words) <= 0.5 and resembles.mean() <= 0.5:
            return None
        raise InputError(
            f"Column {column.title} is mostly numbers, but has {column.example(words)}. Correct "
            "that cell, or add the value to `missing`, or list the column under `categorical`."
        )
    if np.isinf(parsed).any():
        raise InputError(
            f"Column {column.title} has an infinity, {column.example(np.isinf(parsed))}. Correct "
            "that cell, or add the value to `missing`, or list the column under `drop`."
        )
    return parsed


def why_no_feature(column: Column, name: str, parsed: np.ndarray | None) -> str | None:
    """Why a column should be left out, and what would bring it back."""
    filled, distinct = int((column.codes >= 0).sum()), len(column.values)
    if parsed is None:
        if column.share(column.values.str.fullmatch(DATE).to_numpy(bool)) > 0.5:
            return (
                "it holds dates or times. To use it, turn it into a number, such as an age in days"
            )
        if distinct > filled / 2 and (distinct > 20 or distinct == filled):
            return (
                f"it looks like an id or free text ({distinct} different values in {filled} "
                "rows). To use it all the same, list it under `categorical`"
            )
    elif parsed.min() > 19e6 and column.values.str.fullmatch(COMPACT_DATE).all():
        return "it looks like dates, such as 20240131. To use it, list it under `keep`"
    elif (parsed == parsed.round()).all() and distinct > filled / 2:
        counts_rows = distinct == filled and parsed[0] in (0, 1) and (np.diff(parsed) == 1).all()
        if counts_rows or ID_NAME.search(name):
            return "it looks like an id or a row number. To use it, list it under `keep`"
    return None


def as_categories(column: Column, kept: np.ndarray) -> tuple[int, np.ndarray]:
    """The number of categories among the kept rows, and each row's code, in alphabetical order."""
    folded = np.array([fold(value) for value in column.values], dtype=object)
    used, index = np.unique(column.codes[kept], return_inverse=True)
    levels, codes = np.unique(folded[used], return_inverse=True)
    return len(levels), codes[index]


def as_labels(column: Column, positive: list[str], decimal: str) -> np.ndarray:
    """Whether each distinct value is positive. Case and spaces do not count, and 1 is 1.0."""
    texts = np.array([fold(value) for value in column.values], dtype=object)
    parsed = numbers.parse(column.values, decimal)
    chosen = np.zeros(len(texts), bool)
    for value, number in zip(positive, numbers.parse(pd.Series(positive, dtype=str), ".")):
        same = np.isin(texts, [fold(value), *SYNONYMS.get(fold(value), ())]) | (parsed == number)
        if not same.any():
            raise InputError(
                f"`positive`: {value!r} never occurs in column {column.title}, whose values are "
                f"{listing(column.values) or 'all missing'}."
            )
        chosen |= same
    return chosen
