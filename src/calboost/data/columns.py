"""One column's cells as numbers or as categories. A cell is text, or has the type its file gave."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from calboost.data import numbers


def fold(text: str) -> str:
    """Text without its letter case and stray spaces."""
    return " ".join(unicodedata.normalize("NFC", text).translate(numbers.NARROW).split()).casefold()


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


def spell(cell: Any) -> str:
    """A cell as a text file would have it."""
    if isinstance(cell, float | np.floating):
        return "" if np.isnan(cell) else str(cell).removesuffix(".0")
    return (
        ""
        if cell is None or cell is pd.NA or cell is pd.NaT
        else str(cell).strip().removesuffix(" 00:00:00")
    )


def _number_by_type(cell: Any) -> float:
    return float(cell) if isinstance(cell, Real | Decimal) and type(cell) is not bool else np.nan


class Column(NamedTuple):
    """A column's distinct values, and each row's index into them: -1 where it is missing."""

    values: pd.Series  # as text
    typed: np.ndarray  # the number that a value is by its type, or else NaN
    codes: np.ndarray
    lines: pd.Index

    @classmethod
    def of(cls, cells: pd.Series, missing: Sequence[str] = ()) -> "Column":
        if is_text(cells):
            codes, distinct = cells.factorize()
            values, typed = pd.Series(distinct, dtype=str).str.strip(), [np.nan] * len(distinct)
        else:
            try:
                codes, distinct = cells.factorize()
            except TypeError:  # lists and the like
                return cls.of(cells.map(spell).astype(str), missing)
            values = pd.Series([spell(value) for value in distinct], dtype=str)
            typed = [_number_by_type(value) for value in distinct]
        if "" not in missing and not is_text(cells):  # a text file would have "" for a typed gap
            codes = np.where(codes < 0, len(values), codes)
            values, typed = pd.Series([*values, ""], dtype=str), [*typed, np.nan]
        column = cls(values, np.array(typed, float), codes, cells.index)
        unused = np.bincount(codes + 1, minlength=len(values) + 1)[1:] == 0
        return column.without(values.isin(missing).to_numpy() | unused)

    def without(self, gaps: np.ndarray) -> "Column":
        """With some more of its values taken as missing."""
        if not gaps.any():
            return self
        codes = np.append(np.where(gaps, -1, (~gaps).cumsum() - 1), -1)[self.codes]
        values = self.values[~gaps].reset_index(drop=True)
        return Column(values, self.typed[~gaps], codes, self.lines)

    def without_gap_words(self) -> "Column":
        return self.without(self.values.str.lower().isin(numbers.GAPS).to_numpy())

    @property
    def written(self) -> pd.Series:
        """The values that came as text, and so depend on the file's decimal mark."""
        return self.values[np.isnan(self.typed)]

    def numbers(self, decimal: str, unit: str = "") -> np.ndarray:
        """The number that each value stands for, or NaN."""
        parsed = self.typed.copy()
        parsed[np.isnan(parsed)] = numbers.parse(self.written, decimal, unit)
        return parsed

    def folded(self) -> np.ndarray:
        return np.array([class_of(value) for value in self.values], dtype=object)

    def by_row(self, of_values: np.ndarray, gap: Any = np.nan) -> np.ndarray:
        return np.asarray(np.append(of_values, gap)[self.codes])

    def share(self, chosen: np.ndarray) -> float:
        """The share of the filled cells whose value is among the chosen."""
        return float(chosen[self.codes[self.codes >= 0]].mean())

    def example(self, chosen: np.ndarray) -> str:
        k = chosen.argmax()
        return f"{self.values[k]!r} on line {self.lines[(self.codes == k).argmax()]}"
