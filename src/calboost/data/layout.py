"""Finding the table in a grid: its title lines, its header and its rows."""

import re
import unicodedata
from dataclasses import dataclass

import pandas as pd

from calboost.config.datasets import Dataset
from calboost.data.numbers import is_number
from calboost.data.text import Grid
from calboost.errors import InputError, suggest

TOP = 50  # rows searched for the header


@dataclass
class Table:
    """Text cells under their column names, which are empty where the file gives none."""

    cells: pd.DataFrame
    names: list[str]
    has_header: bool
    description: str
    sep: str | None
    nominal: set[int]

    def title(self, j: int) -> str:
        """Column j as a message should name it, and as a config key would."""
        return repr(self.names[j]) if self.names[j] else str(j + 1)

    def find(self, column: int | str, key: str) -> int:
        """The index of the column that the config names, or counts from 1."""
        named = [j for j, name in enumerate(self.names) if fold(name) == fold(str(column))]
        counted = str(column).isdecimal() and 1 <= int(column) <= len(self.names)
        if isinstance(column, int) and counted and named and named != [column - 1]:
            raise InputError(
                f"`{key}: {column}` could be a column's number or its name. "
                f"Write the name in quotes: {self.title(named[0])} or {self.title(column - 1)}."
            )
        if len(named) > 1:
            raise InputError(f"Several columns are called {column!r}. Give `{key}` as a number.")
        if named or counted:
            return named[0] if named else int(column) - 1
        if str(column).isdecimal() or not self.has_header:
            hint = f"Count its columns from 1 to {len(self.names)}, or check `header` and `sep`."
        else:
            hint = suggest(str(column), filter(None, self.names))
        raise InputError(f"`{key}`: there is no column {column!r}. {hint}")


def fold(text: str) -> str:
    """Text without its letter case and stray spaces."""
    return " ".join(unicodedata.normalize("NFC", text).split()).casefold()


def find_table(grid: Grid, spec: Dataset) -> Table:
    cells = grid.cells.apply(lambda column: column.str.strip())
    filled = cells != ""
    cells, filled = cells[filled.any(axis=1)], filled[filled.any(axis=1)]
    if cells.empty:
        raise InputError("Too few rows: the file has none.")
    names, description = grid.names, grid.description
    width = len(names or [])
    if names is None:
        first = _first_row(cells.head(TOP), spec) if spec.skiprows is None else 0
        description += f", {first} title line(s) skipped" if first else ""
        cells, filled = cells.iloc[first:], filled.iloc[first:]
        width = int(filled.any().to_numpy().nonzero()[0][-1]) + 1  # separators may end each line
    if grid.widths is not None:
        width = _check_widths(grid.widths[cells.index], filled, width, fixed=names is not None)
    cells = cells.iloc[:, :width]
    if names is None:
        header = _has_header(cells.head(1000), spec) if spec.header is None else spec.header
        description += f", header on line {cells.index[0]}" if header else ", no header"
        if header:
            names, cells = list(cells.iloc[0]), cells.iloc[1:]
    # pandas saves its index under no name, and under this one once it has read the file back.
    given = [re.sub(r"^Unnamed: [\d.]+$", "", name) for name in names or [""] * width]
    return Table(cells, given, names is not None, description, grid.sep, grid.nominal)


def _first_row(top: pd.DataFrame, spec: Dataset) -> int:
    """The first row that is no title: a mostly filled one that has the label's name."""
    counts = (top != "").sum(axis=1).to_numpy()
    if str(spec.label).isdecimal():
        return int((counts > 1).argmax())  # wary, as there may be no header and a row would be lost
    full = counts > counts.max() / 2
    naming = full & (top.map(fold) == fold(spec.label)).any(axis=1).to_numpy()
    return int((naming if naming.any() else full).argmax())


def _check_widths(widths: pd.Series, filled: pd.DataFrame, width: int, fixed: bool) -> int:
    """Refuse rows that lack cells, or that have values beyond the first row's last cell."""
    width = width if fixed else min(width, widths.iloc[0])
    ragged = widths[(widths < width) | filled.iloc[:, width:].any(axis=1)]
    if len(ragged):
        source = "the header declares" if fixed else f"line {widths.index[0]} has"
        raise InputError(
            f"The rows are ragged: {source} {width} cells, but line {ragged.index[0]} has "
            f"{ragged.iloc[0]} ({len(ragged)} such lines). Mend them, or set `sep` or `skiprows`."
        )
    return width


def _has_header(top: pd.DataFrame, spec: Dataset) -> bool:
    """A header has words above columns of numbers, and no class name above the labels."""
    if not str(spec.label).isdecimal():
        return True
    first, rest = list(top.iloc[0]), top.iloc[1:]
    sample = rest.head(20).to_numpy().T
    numeric = [
        j for j, column in enumerate(sample) if 2 * sum(map(is_number, column)) > len(column)
    ]
    signs = set()
    if numeric:
        signs.add(any(not is_number(first[j]) and first[j] not in spec.missing for j in numeric))
    if 0 <= (j := int(spec.label) - 1) < len(first) and first[j] not in spec.missing:
        signs.add(fold(first[j]) not in {*map(fold, rest[j]), *map(fold, spec.positive)})
    named = [cell for cell in first if cell]
    if len(named) > 2 and named == [str(j) for j in range(len(named))]:
        signs.add(True)  # pandas' default column names
    if len(signs) > 1:
        raise InputError(
            f"Line {top.index[0]} could be a header or data. Set `header` to true or false."
        )
    return True in signs
