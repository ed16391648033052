"""A file's cells, before and after the table has been found among them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from calboost.core.errors import InputError, suggest
from calboost.core.notice import Notice, Remedy
from calboost.reading.columns import Unreadable, fold, spell
from calboost.reading.numbers import is_number


@dataclass
class Grid:
    """A file's cells, indexed by line, with columns numbered from 0."""

    cells: pd.DataFrame
    description: str
    names: list[str] | None = None  # from a format that keeps them apart from the cells
    widths: pd.Series | None = None  # the number of cells that each line of text had
    sep: str | None = None
    nominal: set[int] = field(default_factory=set)  # the columns that it declares as categories
    label: str | None = None  # the column that it declares as the one to predict
    unused: set[int] = field(default_factory=set)  # the columns that it declares to be no inputs

    @classmethod
    def of_frame(cls, frame: pd.DataFrame, description: str) -> Self:
        rows, columns = frame.shape
        cells = frame.set_axis(range(columns), axis=1).set_axis(range(1, rows + 1))
        return cls(cells, description, [str(name) for name in frame.columns])


class LeftOut(NamedTuple):
    """A line that does not look like a row, such as one of totals."""

    cells: pd.DataFrame
    notice: Notice


@dataclass
class Table:
    """Cells under their column names, which are empty where the file gives none."""

    cells: pd.DataFrame
    names: list[str]
    has_header: bool
    description: str
    sep: str | None = None
    nominal: set[int] = field(default_factory=set)
    left_out: list[LeftOut] = field(default_factory=list)
    remarks: list[Notice] = field(default_factory=list)  # on how it was read
    has_blank_lines: bool = False  # whether its format has lines that are there for the layout
    blank_columns: int = 0  # that stood after its last one
    label: str | None = None
    unused: set[int] = field(default_factory=set)
    file: np.ndarray | None = None  # which of several files each row is from, once they are stacked

    @property
    def notices(self) -> list[Notice]:
        return self.remarks + [line.notice for line in self.left_out]

    def leave_out(self, line: int, kind: str, why: str, **facts: str) -> None:
        numbers: dict[str, float | str] = {"line": int(line), **facts}
        notice = Notice(kind, "Line {line} is left out" + why, numbers=numbers)
        self.left_out.append(LeftOut(self.cells.loc[[line]], notice))
        self.cells = self.cells.drop(line)

    def check_readable(self, columns: Iterable[int]) -> None:
        """Refuse the first cell in these columns whose value the file does not tell."""
        for j in sorted(columns):
            cells = self.cells.iloc[:, j]
            if cells.dtype != object:
                continue
            is_only_layout = not self.names[j] and not any(map(spell, cells))
            unreadable = next((cell for cell in cells if isinstance(cell, Unreadable)), None)
            if unreadable and not is_only_layout:
                problem = f"In column {self.title(j)}, {unreadable.problem}."
                raise InputError(problem, Remedy(unreadable.remedy))

    def title(self, j: int) -> str:
        return title_of(self.names[j], j)

    def find(self, column: int | str, option: str) -> int:
        """The position of the column that an option names, or counts from 1."""
        named = [j for j, name in enumerate(self.names) if fold(name) == fold(str(column))]
        counted = str(column).isdecimal() and 1 <= int(column) <= len(self.names)
        if isinstance(column, int) and counted and named and named != [column - 1]:
            raise InputError(
                f"{column} could be a column's number or its name. Write the name in quotes: "
                f"{self.title(named[0])} or {self.title(column - 1)}.",
                option=option,
            )
        if len(named) > 1:
            raise InputError(
                f"Several columns are called {column!r}.", Remedy("give {} as a number", option)
            )
        if named:
            return named[0]
        if counted:
            return int(column) - 1
        raise self._no_such_column(column, option)

    def find_all(self, columns: list[int | str], option: str) -> set[int]:
        return {self.find(column, option) for column in columns}

    def _no_such_column(self, column: int | str, option: str) -> InputError:
        problem = f"there is no column {column!r}."
        if str(column).isdecimal() or not self.has_header:
            return InputError(
                problem,
                Remedy(f"count its columns from 1 to {len(self.names)}"),
                Remedy("check {}", "header"),
                Remedy("check {}", "sep"),
                option=option,
            )
        if any(map(is_number, self.names)):
            hint = "Its first line looks like data. If it has no header, count the columns from 1."
        else:
            hint = suggest(str(column), filter(None, self.names))
        return InputError(f"{problem} {hint}", option=option)


def title_of(name: str, position: int) -> str:
    """A column as a message should name it, and as an option would."""
    return repr(name) if name else str(position + 1)
