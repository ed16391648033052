"""Where a table's costs come from: each is a number, or a column."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import pandas as pd

from calboost.core.costs import Amount, Costs
from calboost.core.errors import LARGEST_COST, InputError, suggest
from calboost.core.notice import Notice
from calboost.data.field import Field
from calboost.data.schema import Schema
from calboost.reading.columns import Column, fold, is_numeric
from calboost.reading.table import Table
from calboost.support.files import Plain

if TYPE_CHECKING:  # the jobs that only show results need not wait for pydantic
    from calboost.keys.table import Money, Price

AMOUNTS = "miss", "alarm", "action"
UNIT_SAMPLE = 1000  # rows that show a column's unit
ELSEWHERE = -1  # the position of a column that only new tables have


class Prices(NamedTuple):
    miss: float | Field
    alarm: float | Field
    action: float | Field = 0.0
    success_rate: float = 1.0

    @classmethod
    def from_plain(cls, plain: object, schema: Schema) -> Self:
        """As `plain` wrote them, or as a user has edited them since."""
        if not isinstance(plain, dict):
            raise InputError("they must be given as miss and alarm.")
        for key in plain:
            if key not in cls._fields:
                raise InputError(f"there is no cost {key!r}. {suggest(key, cls._fields)}")
        given = cls._field_defaults | plain
        miss, alarm, action = (_from_plain(given.get(key), key, schema) for key in AMOUNTS)
        return cls(miss, alarm, action, check_success_rate(given["success_rate"]))

    def plain(self) -> Plain:
        return {key: _plain(price) for key, price in self._asdict().items()}

    @property
    def fields(self) -> list[Field]:
        return [price for price in self if isinstance(price, Field)]

    def with_columns(self, change: Callable[[Field], Field]) -> Self:
        amounts = self.miss, self.alarm, self.action
        miss, alarm, action = (change(one) if isinstance(one, Field) else one for one in amounts)
        return type(self)(miss, alarm, action, self.success_rate)

    def changed_by(self, money: Money, column: Callable[[str, str], float | Field]) -> Self:
        """With those that the user has given. `column` finds one from its name and its option."""

        def price(own: float | Field, given: Price | None, option: str) -> float | Field:
            if isinstance(given, str):
                return column(given, option)
            return own if given is None else given

        return type(self)(
            miss=price(self.miss, money.miss_cost, "miss_cost"),
            alarm=price(self.alarm, money.alarm_cost, "alarm_cost"),
            action=price(self.action, money.action_cost, "action_cost"),
            success_rate=money.success_rate or self.success_rate,
        )

    def read(self, cells: pd.DataFrame, decimal: str, row: np.ndarray) -> Costs:
        """The costs of these rows. `row` numbers them, for messages."""

        def amount(price: float | Field, option: str) -> Amount:
            if not isinstance(price, Field):
                return price
            column = cells.iloc[:, price.position]
            amounts = price.read(column, decimal, lax=True)
            bad = np.flatnonzero(~((amounts >= 0) & (amounts <= LARGEST_COST)))
            if len(bad):
                finding = (
                    "column {column} has {fault} in row {row}, {place} {line} ({count} such rows). "
                    "Each row needs a cost of 0 or more, and at most {most:g}."
                )
                facts: dict[str, float | str] = {
                    "fault": _fault_of(amounts[bad[0]]),
                    "most": LARGEST_COST,
                    "row": row[bad[0]],
                    "line": str(column.index[bad[0]]),
                    "count": len(bad),
                }
                raise InputError(Notice("bad_cost", finding, price.title, facts), option=option)
            return amounts

        miss, alarm, action = (amount(getattr(self, key), f"{key}_cost") for key in AMOUNTS)
        return Costs.of_acting(miss, alarm, action, self.success_rate)

    def __str__(self) -> str:
        clauses = [f"a miss costs {_in_words(self.miss)}"]
        if self.alarm or not self.action:
            clauses.append(f"a false alarm {_in_words(self.alarm)}")
        if self.action:
            clauses.append(f"acting on any row costs {_in_words(self.action)}")
        if self.success_rate < 1:
            clauses.append(f"acting averts {100 * self.success_rate:.4g}% of the misses")
        return f"{', '.join(clauses[:-1])}, and {clauses[-1]}"


def _fault_of(amount: float) -> str:
    if not np.isfinite(amount):
        return "no number"
    return "a negative cost" if amount < 0 else f"a cost of {amount:g}"


def check_success_rate(rate: object) -> float:
    if isinstance(rate, bool) or not isinstance(rate, Real) or not 0 < float(rate) <= 1:
        raise InputError(f"success_rate must be above 0 and at most 1, such as 0.3; got {rate!r}.")
    return float(rate)


def find_column(table: Table, name: str, option: str) -> Field:
    """`column 5` is the fifth, unless one has that name."""
    j = table.find(name if name in table.names else name.removeprefix("column "), option)
    return cost_column(table, j)


def cost_column(table: Table, position: int) -> Field:
    field = Field(position, table.names[position], "cost")
    cells = table.cells.iloc[:, position]
    if is_numeric(cells):
        return field
    return field.with_unit_of(Column.of(cells[:UNIT_SAMPLE]).without_gap_words())


def _plain(price: float | Field) -> float | Plain:
    if isinstance(price, Field):
        return {"name": price.name, "position": price.position}
    return price


def _from_plain(given: object, key: str, schema: Schema) -> float | Field:
    if isinstance(given, dict):
        return _column(str(given.get("name") or ""), given.get("position"), key, schema)
    if isinstance(given, bool) or not isinstance(given, int | float | str):
        raise InputError(f"{key} must be a number, or a column's name.")
    try:
        amount = float(given)
    except (ValueError, OverflowError):
        return column_in(schema, str(given), key)
    if not 0 <= amount <= LARGEST_COST:
        raise InputError(f"{key} must be 0 or more, and at most {LARGEST_COST:g}, not {given}.")
    return amount


def column_in(schema: Schema, name: str, key: str) -> Field:
    """The same as `find_column`, with no table at hand."""
    number = name.removeprefix("column ")
    if number.isdecimal() and not schema.has_names:
        return _column("", int(number) - 1, key, schema)
    return _column(name, None, key, schema)


def _column(name: str, position: object, key: str, schema: Schema) -> Field:
    """A name counts for more than a position, since it is what a user would edit."""
    at_position = [field for field in schema.fields if field.position == position]
    for field in (*at_position, *schema.fields):
        if fold(field.name) != fold(name) or not (name or field in at_position):
            continue
        if field.role == "label":
            raise InputError(f"{key} cannot be the label, {field.title}.")
        return Field(field.position, field.name, "cost")
    if not name:
        raise InputError(f"{key} names no column.")
    return Field(ELSEWHERE, name, "cost")


def _in_words(price: float | Field) -> str:
    return f"column {price.title}" if isinstance(price, Field) else f"{price:.10g}"
