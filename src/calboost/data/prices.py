"""Where a table's costs come from: each is a number, or a column."""

from dataclasses import asdict, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from calboost.core.costs import Amount, Costs
from calboost.core.errors import InputError
from calboost.core.plain import Plain
from calboost.data.schema import Field
from calboost.data.spec import Price
from calboost.reading import numbers
from calboost.reading.columns import Column, is_numeric
from calboost.reading.table import Table

UNIT_SAMPLE = 1000  # rows that show a column's unit


class Prices(NamedTuple):
    miss: float | Field
    alarm: float | Field

    @classmethod
    def from_plain(cls, plain: Plain) -> Self:
        return cls(_from_plain(plain["miss"]), _from_plain(plain["alarm"]))

    def plain(self) -> Plain:
        prices = self._asdict().items()
        return {name: asdict(p) if isinstance(p, Field) else p for name, p in prices}

    @property
    def fields(self) -> list[Field]:
        return [price for price in self if isinstance(price, Field)]

    def read(
        self, cells: pd.DataFrame, missing: tuple[str, ...], decimal: str, row: np.ndarray
    ) -> Costs:
        """The costs of these rows. `row` numbers them, for messages."""

        def amount(price: float | Field, option: str) -> Amount:
            if not isinstance(price, Field):
                return price
            column = cells.iloc[:, price.position]
            amounts = price.read(column, missing, decimal, lax=True)
            bad = np.flatnonzero((amounts < 0) | ~np.isfinite(amounts))
            if len(bad):
                fault = "a negative cost" if amounts[bad[0]] < 0 else "no number"
                raise InputError(
                    f"column {price.title} has {fault} in row {row[bad[0]]}, on line "
                    f"{column.index[bad[0]]} ({len(bad)} such rows). Each row needs a cost of 0 "
                    "or more.",
                    option=option,
                )
            return amounts

        return Costs(amount(self.miss, "miss_cost"), amount(self.alarm, "alarm_cost"))

    def __str__(self) -> str:
        return f"a miss costs {_in_words(self.miss)}, and a false alarm {_in_words(self.alarm)}"


def find_price(table: Table, given: Price, option: str) -> float | Field:
    """A number is never a column's. `column 5` is the fifth, unless one has that name."""
    if not isinstance(given, str):
        return float(given)
    j = table.find(given if given in table.names else given.removeprefix("column "), option)
    field = Field(j, table.names[j], "cost")
    if is_numeric(table.cells[j]):
        return field
    some = Column.of(table.cells[j][:UNIT_SAMPLE]).without_gap_words()
    return replace(field, unit=numbers.unit_of(some.written))


def _from_plain(plain: Plain | float) -> float | Field:
    if isinstance(plain, dict):
        return Field.from_plain(plain)
    if not 0 <= float(plain) < np.inf:
        raise ValueError("a cost is negative")
    return float(plain)


def _in_words(price: float | Field) -> str:
    return f"column {price.title}" if isinstance(price, Field) else f"{price:.10g}"
