"""What a miss and a false alarm cost: each a number, or a column."""

from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.data import numbers
from calboost.data.columns import Column, is_numeric
from calboost.data.layout import Table
from calboost.data.schema import Field
from calboost.errors import InputError

KEYS = "miss_cost", "alarm_cost"
EXTREME = 1e6  # the ratio of a cost to one of 0


class Costs(NamedTuple):
    miss: float | Field
    alarm: float | Field

    @property
    def fields(self) -> list[Field]:
        return [cost for cost in self if isinstance(cost, Field)]

    def read(
        self, cells: pd.DataFrame, missing: tuple[str, ...], decimal: str, row: np.ndarray
    ) -> np.ndarray:
        """Both, for each row. `row` numbers the rows, for messages."""
        found = np.empty((len(cells), 2))
        for j, (key, cost) in enumerate(zip(KEYS, self)):
            if not isinstance(cost, Field):
                found[:, j] = cost
                continue
            column = cells.iloc[:, cost.position]
            found[:, j] = cost.read(column, missing, decimal, lax=True)
            if len(bad := np.flatnonzero(~((found[:, j] >= 0) & (found[:, j] < np.inf)))):
                fault = "a negative cost" if found[bad[0], j] < 0 else "no number"
                raise InputError(
                    f"`{key}`: column {cost.title} has {fault} in row {row[bad[0]]}, on line "
                    f"{column.index[bad[0]]} ({len(bad)} such rows). Each row needs a cost of 0 "
                    "or more."
                )
        return found

    def plain(self) -> dict[str, object]:
        return {k: asdict(c) if isinstance(c, Field) else c for k, c in self._asdict().items()}

    def __str__(self) -> str:
        miss, alarm = (f"column {c.title}" if isinstance(c, Field) else f"{c:.10g}" for c in self)
        return f"a miss costs {miss}, and a false alarm {alarm}"


def find_cost(table: Table, given: float | str, key: str) -> float | Field:
    """A number is never a column's. `column 5` is the fifth, unless one has that name."""
    if not isinstance(given, str):
        return float(given)
    j = table.find(given if given in table.names else given.removeprefix("column "), key)
    field, cells = Field(j, table.names[j], "cost"), table.cells[j]
    if is_numeric(cells):
        return field
    return replace(field, unit=numbers.unit_of(Column.of(cells[:1000]).without_gap_words().written))


def mean_ratio(costs: np.ndarray) -> float:
    """The mean cost of a miss over that of a false alarm, which rows that cost 0 leave finite."""
    miss, alarm = costs.mean(axis=0)
    ratio = miss / alarm if alarm else EXTREME if miss else 1
    return float(f"{np.clip(ratio, 1 / EXTREME, EXTREME):.6g}")
