"""The record of what a table's columns are, and how their cells become numbers.

It is learned from one table, and applies to any other with those columns. The pipeline and the
estimators share it.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from calboost.data import numbers
from calboost.data.columns import Column, is_numeric, plain_as_floats
from calboost.errors import InputError

Role = Literal["feature", "label", "group", "time", "cost", "left out"]
UNSEEN = -1  # the code of a category that the first table did not have


@dataclass(frozen=True)
class Field:
    position: int  # in the first table, from 0
    name: str  # empty where the table gives none
    role: Role = "feature"
    categories: tuple[str, ...] | None = None  # folded and sorted; None for a column of numbers
    unit: str = ""

    @property
    def title(self) -> str:
        """As a message should name it, and as a config key would."""
        return repr(self.name) if self.name else str(self.position + 1)

    def with_categories_of(self, column: Column) -> "Field":
        return replace(self, categories=tuple(sorted(set(column.folded()))))

    def read(
        self, cells: pd.Series, missing: tuple[str, ...], decimal: str, lax: bool = False
    ) -> np.ndarray:
        """Each cell's number or its category's code, and NaN for a gap (or a word, if lax)."""
        if self.categories is not None:
            column = Column.of(cells, missing)
            return column.by_row(self._codes(column, decimal))
        if is_numeric(cells := plain_as_floats(cells, decimal)):
            found = cells.to_numpy(float, na_value=np.nan)
        else:
            column = Column.of(cells, missing).without_gap_words()
            parsed = column.numbers(decimal, self.unit)
            if not lax and np.isnan(parsed).any():
                raise InputError(
                    f"Column {self.title} is mostly numbers, but has "
                    f"{column.example(np.isnan(parsed))}. Correct that cell, or add the value to "
                    "`missing`, or list the column under `categorical`."
                )
            found = column.by_row(parsed)
        for stand_in in filter(numbers.is_number, missing):  # -999 is -999.0 too
            found = np.where(found == numbers.parse(pd.Series([stand_in]))[0], np.nan, found)
        if not lax and np.isinf(found).any():
            raise InputError(
                f"Column {self.title} has an infinity on line "
                f"{cells.index[np.isinf(found).argmax()]}. Correct that cell, or add the value to "
                "`missing`, or list the column under `drop`."
            )
        return np.asarray(found)

    def _codes(self, column: Column, decimal: str) -> np.ndarray:
        """A category that is a number may come back spelled otherwise: 1.0 or 1,0 for 1."""
        known = pd.Series(self.categories, dtype=str)
        codes = pd.Index(known, object).get_indexer(column.folded())
        if (codes == UNSEEN).any():
            values = (
                pd.Series(numbers.parse(known.str.replace(",", ".")))
                .dropna()
                .drop_duplicates(keep=False)
            )
            same = pd.Index(values).get_indexer(column.numbers(decimal))
            codes = np.where(codes == UNSEEN, np.append(values.index, UNSEEN)[same], codes)
        return np.asarray(codes)


@dataclass(frozen=True)
class Schema:
    fields: tuple[Field, ...]
    missing: tuple[str, ...]
    as_codes: bool = False  # whether a category's code counts as a number

    @property
    def features(self) -> list[Field]:
        return [field for field in self.fields if field.role == "feature"]

    @property
    def levels(self) -> tuple[int, ...]:
        """How many categories each feature has, which is 0 for a number."""
        return tuple(0 if self.as_codes else len(f.categories or ()) for f in self.features)

    def apply(self, cells: pd.DataFrame, decimal: str = ".") -> np.ndarray:
        """A column of floats per feature."""
        X = np.empty((len(cells), len(self.features)), order="F")

        def fill(column: np.ndarray, field: Field) -> None:
            column[:] = field.read(cells.iloc[:, field.position], self.missing, decimal)

        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            list((pool.map if len(X) > 100_000 else map)(fill, X.T, self.features))
        return X

    def narrowed(self, cells: pd.DataFrame) -> "Schema":
        """With only the categories that these rows have."""
        fields = (
            f.with_categories_of(Column.of(cells.iloc[:, f.position], self.missing))
            if f.categories
            else f
            for f in self.fields
        )
        return replace(self, fields=tuple(fields))
