"""The record of every decision that was made in reading a table.

It is learned from one table, and applies to any other with those columns, from a file or a frame.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from calboost.core.member import Beside
from calboost.data.field import DATES, TEXT, Field, Role
from calboost.reading.columns import Column
from calboost.support.files import Plain
from calboost.support.parallel import run_in_threads

THREADED_ROWS = 100_000  # a longer table has its columns read side by side


@dataclass(frozen=True)
class Schema:
    fields: tuple[Field, ...]
    as_codes: bool = False  # whether a category's code counts as a number
    # How the table was written. Each is None if the table did not show it.
    decimal: str | None = None
    sep: str | None = None
    encoding: str | None = None  # only if the user had to name it
    last_date: str | None = None  # in training, from which dates are counted if a row has no time

    @classmethod
    def from_plain(cls, plain: Plain) -> Self:
        fields: Plain = {"fields": tuple(map(Field.from_plain, plain["fields"]))}
        schema = cls(**plain | fields)
        positions = [field.position for field in schema.fields]
        if positions != list(range(len(positions))) or schema.decimal not in (".", ",", None):
            raise ValueError("its schema is not sound")
        np.datetime64(schema.last_date or 0, "D")  # raises if it is no date
        return schema

    @property
    def features(self) -> list[Field]:
        return [field for field in self.fields if field.role == "feature"]

    @property
    def label(self) -> Field:
        [label] = [field for field in self.fields if field.role == "label"]
        return label

    def with_role(self, role: Role) -> Field | None:
        return next((field for field in self.fields if field.role == role), None)

    @property
    def has_names(self) -> bool:
        return any(field.name for field in self.fields)

    @property
    def mark(self) -> str:
        """The decimal mark to read under."""
        return self.decimal or "."

    @property
    def levels(self) -> tuple[int, ...]:
        """How many categories each feature has, which is 0 for a number."""
        if self.as_codes:
            return (0,) * len(self.features)
        return tuple(len(field.categories or ()) for field in self.features)

    def apply(self, cells: pd.DataFrame) -> np.ndarray:
        """A column of floats per feature. A row's numbers depend on that row alone."""
        features = self.features
        X = np.empty((len(cells), len(features)), order="F")
        now = self._now(cells)

        def fill(j: int) -> None:
            field = features[j]
            values = field.read(cells.iloc[:, field.position], self.mark)
            X[:, j] = now - values if field.form == DATES else values

        threads = pa.cpu_count() if len(X) > THREADED_ROWS else 1
        run_in_threads(fill, range(len(features)), threads)
        return X

    def beside(self, cells: pd.DataFrame) -> Beside:
        texts = {
            j: field.documents(cells.iloc[:, field.position])
            for j, field in enumerate(self.features)
            if field.form == TEXT
        }
        return Beside(texts=texts)

    @property
    def clock(self) -> Field | None:
        return next((field for field in self.fields if field.dates_the_row), None)

    def _now(self, cells: pd.DataFrame) -> np.ndarray | float:
        """Each row's time, in days since 1970."""
        last = float(np.datetime64(self.last_date or 0, "D").astype(int))
        if self.clock is None:
            return last
        return np.nan_to_num(
            self.clock.read(cells.iloc[:, self.clock.position], self.mark), nan=last
        )

    def narrowed(self, cells: pd.DataFrame) -> Self:
        """With only the categories that these rows have."""
        fields = []
        for field in self.fields:
            if field.categories:
                column = Column.of(cells.iloc[:, field.position], field.missing)
                narrow = field.with_categories_of(column)
                field = narrow if field.blank else replace(narrow, blank=None)
            fields.append(field)
        return replace(self, fields=tuple(fields))
