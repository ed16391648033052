"""What a trap is looked for in, and what is found."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.notice import Notice
from calboost.data.arrays import Arrays
from calboost.data.field import Field
from calboost.data.prices import Prices
from calboost.data.schema import Schema
from calboost.keys.table import ColumnRef, Dataset
from calboost.reading.columns import fold
from calboost.reading.table import Table
from calboost.support.files import Plain

SAMPLE = 5000  # rows of each class in which columns are set against the label


class Finding(NamedTuple):
    notice: Notice  # what was seen, and what could be done about it by hand
    keys: Plain  # that avoid it. A list is added to what the key already holds
    position: int | None = None  # of the column that `keep` would clear of suspicion


@dataclass(frozen=True)
class Evidence:
    """A table, and what its keys make of it. The rows have both classes."""

    table: Table
    keys: Dataset
    schema: Schema
    prices: Prices | None
    rows: Arrays

    @cached_property
    def sample(self) -> Arrays:
        rng = np.random.default_rng(0)
        chosen = []
        for members in (np.flatnonzero(~self.rows.y), np.flatnonzero(self.rows.y)):
            chosen.append(rng.choice(members, min(len(members), SAMPLE), replace=False))
        return self.rows.of(np.sort(np.concatenate(chosen)))

    @cached_property
    def amounts(self) -> dict[Field, np.ndarray]:
        """The columns of costs."""
        fields = self.prices.fields if self.prices else []
        return {f: f.read(self.cells_of(f), self.schema.mark, lax=True) for f in fields}

    def is_a_cost(self, field: Field) -> bool:
        return any(cost.position == field.position for cost in self.amounts)

    @cached_property
    def kept(self) -> set[int]:
        """The columns that the user wants as they stand."""
        return self.table.find_all(self.keys.keep, "keep")

    def cells_of(self, field: Field) -> pd.Series:
        return self.table.cells.iloc[self.rows.row - 1, field.position]

    def name_of(self, field: Field) -> ColumnRef:
        """As a key names it: by its number, if its name is no use."""
        if field.name and list(map(fold, self.table.names)).count(fold(field.name)) == 1:
            return field.name
        return field.position + 1

    def dropping(self, field: Field, notice: Notice) -> Finding:
        return Finding(notice, {"drop": [self.name_of(field)]}, field.position)
