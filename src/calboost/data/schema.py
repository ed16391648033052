"""The record of what a table's columns are, and how their cells become numbers.

It is learned from one table, and applies to any other with those columns. The workflow and the
estimators share it.
"""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from calboost.core.errors import InputError
from calboost.core.notice import Notice, Remedy
from calboost.core.plain import Plain
from calboost.parallel import run_in_threads
from calboost.reading import numbers
from calboost.reading.columns import Column, is_numeric, plain_as_floats
from calboost.reading.table import title_of

Role = Literal["feature", "label", "group", "time", "cost", "left out"]
UNSEEN = -1  # the code of a category that the first table did not have
THREADED_ROWS = 100_000  # a longer table has its columns read side by side

MEND_THE_CELL = Remedy("correct that cell"), Remedy("add the value to {}", "missing")


@dataclass(frozen=True)
class Field:
    position: int  # in the first table, from 0
    name: str  # empty where the table gives none
    role: Role = "feature"
    categories: tuple[str, ...] | None = None  # folded and sorted; None for a column of numbers
    unit: str = ""

    @classmethod
    def from_plain(cls, plain: Plain) -> Self:
        categories = plain["categories"]
        return cls(
            position=int(plain["position"]),
            name=str(plain["name"]),
            role=plain["role"],
            categories=None if categories is None else tuple(categories),
            unit=str(plain["unit"]),
        )

    @property
    def title(self) -> str:
        return title_of(self.name, self.position)

    def with_categories_of(self, column: Column) -> Self:
        return replace(self, categories=tuple(sorted(set(column.folded()))))

    def read(
        self, cells: pd.Series, missing: tuple[str, ...], decimal: str, lax: bool = False
    ) -> np.ndarray:
        """Each cell's number or its category's code, and NaN for a gap (or a word, if lax)."""
        if self.categories is not None:
            column = Column.of(cells, missing)
            return column.by_row(self._codes(column, decimal))

        cells = plain_as_floats(cells, decimal)
        if is_numeric(cells):
            values = cells.to_numpy(float, na_value=np.nan)
        else:
            column = Column.of(cells, missing).without_gap_words()
            parsed = column.numbers(decimal, self.unit)
            if not lax and np.isnan(parsed).any():
                raise InputError(self._stray_word(*column.first_of(np.isnan(parsed))))
            values = column.by_row(parsed)

        for stand_in in filter(numbers.is_number, missing):  # -999 is -999.0 too
            [number] = numbers.parse(pd.Series([stand_in]))
            values = np.where(values == number, np.nan, values)
        if not lax and np.isinf(values).any():
            raise InputError(self._infinity(str(cells.index[np.isinf(values).argmax()])))
        return np.asarray(values)

    def _codes(self, column: Column, decimal: str) -> np.ndarray:
        """A category that is a number may come back spelled otherwise: 1.0 or 1,0 for 1."""
        known = pd.Series(self.categories, dtype=str)
        codes = pd.Index(known, object).get_indexer(column.folded())
        if not (codes == UNSEEN).any():
            return np.asarray(codes)
        as_numbers = pd.Series(numbers.parse(known.str.replace(",", ".")))
        unambiguous = as_numbers.dropna().drop_duplicates(keep=False)
        place = pd.Index(unambiguous).get_indexer(column.numbers(decimal))  # or -1
        by_number = np.append(unambiguous.index, UNSEEN)[place]
        return np.where(codes == UNSEEN, by_number, codes)

    def _stray_word(self, value: str, line: str) -> Notice:
        return Notice(
            "stray_word",
            "Column {column} is mostly numbers, but has {value!r} {place} {line}.",
            self.title,
            {"value": value, "line": line},
            (*MEND_THE_CELL, Remedy("list the column under {}", "categorical")),
        )

    def _infinity(self, line: str) -> Notice:
        return Notice(
            "infinity",
            "Column {column} has an infinity {place} {line}.",
            self.title,
            {"line": line},
            (*MEND_THE_CELL, Remedy("list the column under {}", "drop")),
        )


@dataclass(frozen=True)
class Schema:
    fields: tuple[Field, ...]
    missing: tuple[str, ...]
    as_codes: bool = False  # whether a category's code counts as a number

    @classmethod
    def from_plain(cls, plain: Plain) -> Self:
        fields = tuple(map(Field.from_plain, plain["fields"]))
        return cls(fields, tuple(plain["missing"]), plain["as_codes"])

    @property
    def features(self) -> list[Field]:
        return [field for field in self.fields if field.role == "feature"]

    @property
    def label(self) -> Field:
        [label] = [field for field in self.fields if field.role == "label"]
        return label

    @property
    def levels(self) -> tuple[int, ...]:
        """How many categories each feature has, which is 0 for a number."""
        if self.as_codes:
            return (0,) * len(self.features)
        return tuple(len(field.categories or ()) for field in self.features)

    def apply(self, cells: pd.DataFrame, decimal: str = ".") -> np.ndarray:
        """A column of floats per feature."""
        features = self.features
        X = np.empty((len(cells), len(features)), order="F")

        def fill(j: int) -> None:
            field = features[j]
            X[:, j] = field.read(cells.iloc[:, field.position], self.missing, decimal)

        threads = pa.cpu_count() if len(X) > THREADED_ROWS else 1
        run_in_threads(fill, range(len(features)), threads)
        return X

    def narrowed(self, cells: pd.DataFrame) -> Self:
        """With only the categories that these rows have."""
        fields = []
        for field in self.fields:
            if field.categories:
                column = Column.of(cells.iloc[:, field.position], self.missing)
                field = field.with_categories_of(column)
            fields.append(field)
        return replace(self, fields=tuple(fields))
