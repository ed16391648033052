"""One column's cells as numbers or as categories. A cell is text, or has the type its file gave."""

import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from calboost.reading import numbers

TRUTH = dict.fromkeys(["1", "true", "t", "yes", "y", "wahr", "vrai", "verdadero"], 1.0)
TRUTH |= dict.fromkeys(["0", "false", "f", "no", "n", "falsch", "faux", "falso"], 0.0)
PERCENT_DIGITS = 10  # so that 0.29 is 29%, and not 28.999999999999996%
LONGEST_WHOLE = 2**63  # floats below this are written in digits, where they are whole


def as_spelled(text: str) -> str:
    """Text without its stray spaces."""
    return " ".join(unicodedata.normalize("NFC", text).translate(numbers.NARROW).split())


def fold(text: str) -> str:
    """And without its letter case."""
    return as_spelled(text).casefold()


def class_of(text: str) -> str:
    """The category or class that a cell names. A closing full stop does not count either."""
    return fold(text).removesuffix(".") or text


def is_numeric(cells: pd.Series) -> bool:
    return cells.dtype.kind in "iuf"


def is_text(cells: pd.Series) -> bool:
    return isinstance(cells.dtype, pd.StringDtype)


def plain_as_floats(cells: pd.Series, decimal: str) -> pd.Series:
    """Text that is nothing but plain numbers needs none of the slower rules."""
    if decimal == "." and is_text(cells):
        with suppress(ValueError):
            return pd.Series(np.array(pa.array(cells).cast(pa.float64())), cells.index)
    return cells


def spell(cell: object) -> str:
    """A cell as a text file would have it."""
    if isinstance(cell, float | np.floating):
        if cell.is_integer() and abs(float(cell)) < LONGEST_WHOLE:
            return str(int(cell))
        return "" if np.isnan(cell) else str(cell)
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return ""
    return str(cell).strip().removesuffix(" 00:00:00")


def _number_by_type(cell: object) -> float:
    if isinstance(cell, Percent):
        return cell.fraction
    if isinstance(cell, Real | Decimal) and not isinstance(cell, bool):
        return float(cell)
    return np.nan


class Column(NamedTuple):
    """A column's distinct values, and each row's index into them: -1 where it is missing."""

    values: pd.Series  # as text
    typed: np.ndarray  # the number that a value is by its type, or else NaN
    codes: np.ndarray
    lines: pd.Index

    @classmethod
    def of(cls, cells: pd.Series, missing: Sequence[str] = ()) -> "Column":
        try:
            codes, distinct = cells.factorize()
        except TypeError:  # lists and the like
            return cls.of(cells.map(spell).astype(str), missing)
        if is_text(cells):
            values = pd.Series(distinct, dtype=str).str.strip()
            typed = np.full(len(distinct), np.nan)
        else:
            values = pd.Series([spell(value) for value in distinct], dtype=str)
            typed = np.array([_number_by_type(value) for value in distinct], float)
        if "" not in missing and (codes < 0).any():  # a text file would have "" for a typed gap
            codes = np.where(codes < 0, len(values), codes)
            values = pd.concat([values, pd.Series([""], dtype=str)], ignore_index=True)
            typed = np.append(typed, np.nan)
        column = cls(values, typed, codes, cells.index)
        return column.without(values.isin(missing).to_numpy() | (column.counts() == 0))

    def counts(self) -> np.ndarray:
        """How many rows have each value."""
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    def without(self, gaps: np.ndarray) -> "Column":
        """With some more of its values taken as missing."""
        if not gaps.any():
            return self
        new_code = np.where(gaps, -1, (~gaps).cumsum() - 1)
        values = self.values[~gaps].reset_index(drop=True)
        return Column(values, self.typed[~gaps], self.by_row(new_code, gap=-1), self.lines)

    def without_gap_words(self, words: Collection[str] = numbers.GAPS) -> "Column":
        return self.without(self.values.str.lower().isin(words).to_numpy())

    @property
    def written(self) -> pd.Series:
        """The values that came as text, and so depend on the file's decimal mark."""
        return self.values[np.isnan(self.typed)]

    @property
    def in_percent(self) -> np.ndarray:
        """Whether each value has that sign."""
        return np.asarray(self.values.str.contains("[%\uff05]"), bool)

    def unit(self) -> str:
        """The one that all its text has or, in a spreadsheet, that all its cells show."""
        if len(self.values) and self.written.empty and self.in_percent.all():
            return "%"
        return numbers.unit_of(self.written)

    def numbers(self, decimal: str, unit: str = "") -> np.ndarray:
        """The number that each value stands for in this unit, or NaN."""
        parsed = self.typed.copy()
        if unit == "%":
            parsed = np.where(self.in_percent, in_percent(parsed), parsed)
        parsed[np.isnan(parsed)] = numbers.parse(self.written, decimal, unit)
        return parsed

    def truths(self) -> np.ndarray:
        """1 for each value that means true, 0 for false, and NaN for any other."""
        return np.array([TRUTH.get(value, np.nan) for value in self.folded()], float)

    def folded(self) -> np.ndarray:
        return np.array([class_of(value) for value in self.values], dtype=object)

    def by_row(self, of_values: np.ndarray, gap: float = np.nan) -> np.ndarray:
        return np.asarray(np.append(of_values, gap)[self.codes])

    def share(self, chosen: np.ndarray) -> float:
        """The share of the filled cells whose value is among the chosen."""
        return float(chosen[self.codes[self.codes >= 0]].mean())

    def first_of(self, chosen: np.ndarray) -> tuple[str, str]:
        """The first of the chosen values, and the first line that has it."""
        code = chosen.argmax()
        return self.values[code], str(self.lines[(self.codes == code).argmax()])


def in_percent(fractions: np.ndarray) -> np.ndarray:
    return (100 * fractions).round(PERCENT_DIGITS)


@dataclass(frozen=True)
class Percent:
    """A fraction that is shown as a percentage."""

    fraction: float

    def __str__(self) -> str:
        return f"{100 * self.fraction:.12g}%"


@dataclass(frozen=True)
class Unreadable:
    """A cell whose value the file does not tell. That is an error only if the value is needed."""

    text: str  # what stands for it in the output
    problem: str
    remedy: str

    def __str__(self) -> str:
        return self.text
