"""Finding the table in a grid: its title lines, its header and its rows."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from calboost.config.datasets import Dataset
from calboost.data.columns import class_of, fold, is_text, spell
from calboost.data.numbers import GAPS, is_number
from calboost.errors import InputError, suggest

TOP = 1000  # rows that show how a table is laid out
TITLES = 50  # rows searched for the header


@dataclass
class Grid:
    """A file's cells, indexed by line, with columns numbered from 0."""

    cells: pd.DataFrame
    description: str
    names: list[str] | None = None  # from a format that keeps them apart from the cells
    widths: pd.Series | None = None  # the number of cells that each line of text had
    sep: str | None = None
    nominal: set[int] = field(default_factory=set)  # the columns that it declares as categories


@dataclass
class Table:
    """Cells under their column names, which are empty where the file gives none."""

    cells: pd.DataFrame
    names: list[str]
    has_header: bool
    description: str
    sep: str | None
    nominal: set[int]
    warnings: list[str]
    decimal: str | None = None  # the mark, if some of its text has already been read under one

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
        elif 2 * sum(map(is_number, self.names)) > 1:
            hint = "Its first line looks like data. If it has no header, count the columns from 1."
        else:
            hint = suggest(str(column), filter(None, self.names))
        raise InputError(f"`{key}`: there is no column {column!r}. {hint}")

    def find_all(self, columns: list[int | str] | int | str | None, key: str) -> set[int]:
        listed = columns if isinstance(columns, list) else [columns]
        return {self.find(column, key) for column in listed if column is not None}


def find_table(grid: Grid, spec: Dataset) -> Table:
    cells = without_blank_rows(grid.cells)
    if cells.empty:
        raise InputError("Too few rows: the file has none.")
    names, description = grid.names, grid.description
    warnings: list[str] = []
    if names is None:
        top = _spelled(cells.head(TOP))
        first = _first_row(top.head(TITLES), spec) if spec.skiprows is None else 0
        description += f", {first} title line(s) skipped" if first else ""
        cells, top = _even(cells.iloc[first:], top.iloc[first:], grid.widths, spec, warnings)
        header = _has_header(top, spec) if spec.header is None else spec.header
        description += f", header on line {top.index[0]}" if header else ", no header"
        if header:
            names, cells = list(top.iloc[0]), cells.iloc[1:]
            if _is_second_header(top.iloc[1:], spec):
                line, cells = cells.index[0], cells.iloc[1:]
                warnings.append(
                    f"Line {line} is left out: it looks like a second header, of units."
                )
    # pandas saves its index under no name, and under this one once it has read the file back.
    given = [re.sub(r"^Unnamed: [\d.]+$", "", name) for name in names or [""] * cells.shape[1]]
    return Table(cells, given, names is not None, description, grid.sep, grid.nominal, warnings)


def _filled(column: pd.Series) -> np.ndarray:
    if is_text(column):
        return np.asarray(column.str.strip().str.len() > 0)
    return np.asarray(column.notna() if column.dtype != object else column.map(spell) != "")


def without_blank_rows(cells: pd.DataFrame) -> pd.DataFrame:
    blank = np.ones(len(cells), bool)
    for j in cells:
        blank[blank] = ~_filled(cells[j][blank] if not blank.all() else cells[j])
        if not blank.any():
            return cells
    return cells[~blank]


def _spelled(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.apply(lambda c: c.str.strip() if is_text(c) else c.map(spell).astype(str))


def _first_row(top: pd.DataFrame, spec: Dataset) -> int:
    """The first row that is no title: a mostly filled one that has the label's name."""
    counts = (top != "").sum(axis=1).to_numpy()
    if str(spec.label).isdecimal():
        return int((counts > 1).argmax())  # wary, as there may be no header and a row would be lost
    full = counts > counts.max() / 2
    naming = full & (top.map(fold) == fold(spec.label)).any(axis=1).to_numpy()
    return int((naming if naming.any() else full).argmax())


def _even(
    cells: pd.DataFrame,
    top: pd.DataFrame,
    widths: pd.Series | None,
    spec: Dataset,
    warnings: list[str],
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Cut all rows, and the top ones, to the table's width. Refuse lines that do not fit it."""
    width = next(j + 1 for j in cells.columns[::-1] if _filled(cells[j]).any())
    if widths is None:
        return cells.iloc[:, :width], top.iloc[:, :width]
    widths = widths[cells.index]
    if (widths.iloc[1:] == widths.iloc[0] + 1).all() and _has_row_names(top, spec):
        top, widths.iloc[0] = pd.concat([top[:1].shift(axis=1, fill_value=""), top[1:]]), width
    width = min(width, widths.iloc[0])
    while width > 2 and widths.iloc[-1] == 1 and re.search(r"[^\W\d]", note := cells.iloc[-1, 0]):
        warnings.append(f"Line {cells.index[-1]} is left out, as a note: {note[:40]!r}.")
        cells, widths = cells[:-1], widths[:-1]
    beyond = [_filled(cells[j]) for j in cells.columns[width:]]
    if len(ragged := widths[(widths < width) | np.any(beyond, axis=0)]):
        raise InputError(
            f"The rows are ragged: line {widths.index[0]} has {width} cells, but line "
            f"{ragged.index[0]} has {ragged.iloc[0]} ({len(ragged)} such lines). Mend them, or set "
            "`sep` or `skiprows`."
        )
    return cells.iloc[:, :width], top.iloc[: len(cells), :width]


def _has_row_names(top: pd.DataFrame, spec: Dataset) -> bool:
    """R's write.table names each row, and leaves its header one name short."""
    names, rows = [fold(name) for name in top.iloc[0]], top[1:]
    if not (len(rows) > 1 and rows[0].is_unique and (rows.iloc[:, -1] != "").any()):
        return False
    if (label := fold(str(spec.label))) not in names[:-1]:
        return False
    classes = {*map(class_of, rows[names.index(label) + 1])} & {*map(class_of, spec.positive)}
    numbered = list(rows[0]) == [str(k + 1) for k in range(len(rows))]
    return bool(classes) or numbered


def _numeric(rows: pd.DataFrame) -> list[int]:
    """The columns that are mostly numbers in the first of these rows."""
    sample = rows.head(20).to_numpy().T
    return [j for j, column in enumerate(sample) if 2 * sum(map(is_number, column)) > len(column)]


def _is_word(cell: str, spec: Dataset) -> bool:
    return not (is_number(cell) or cell in spec.missing or cell.lower() in GAPS)


def _is_second_header(rows: pd.DataFrame, spec: Dataset) -> bool:
    """It has words above the numbers, and no cell that stands again further down."""
    if len(rows) < 3 or not any(_is_word(cell, spec) for cell in rows.iloc[0]):
        return False
    first, rest = list(rows.iloc[0]), rows[1:]
    above = [first[j] for j in _numeric(rest)]
    if any(map(is_number, above)) or not any(_is_word(cell, spec) for cell in above):
        return False
    return not any(_is_word(cell, spec) and (rest[j] == cell).any() for j, cell in enumerate(first))


def _has_header(top: pd.DataFrame, spec: Dataset) -> bool:
    """A header has words above columns of numbers, and no class name above the labels."""
    if not str(spec.label).isdecimal():
        return True
    first, rest = list(top.iloc[0]), top.iloc[1:]
    signs = set()
    if numeric := _numeric(rest):
        signs.add(any(_is_word(first[j], spec) for j in numeric))
    if 0 <= (j := int(spec.label) - 1) < len(first) and first[j] not in spec.missing:
        signs.add(class_of(first[j]) not in {*map(class_of, [*rest[j], *spec.positive])})
    named = [cell for cell in first if cell]
    if len(named) > 2 and named == [str(j) for j in range(len(named))]:
        signs.add(True)  # pandas' default column names
    if len(signs) > 1:
        raise InputError(
            f"Line {top.index[0]} could be a header or data. Set `header` to true or false."
        )
    return True in signs
