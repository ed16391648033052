"""xlsx, which openpyxl reads."""

from __future__ import annotations

import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import zip_longest
from typing import IO, TYPE_CHECKING, Protocol

import pandas as pd

from calboost.core.errors import InputError
from calboost.reading.columns import Percent, Unreadable
from calboost.reading.formats import choose
from calboost.reading.layout import find_table, leave_out_note
from calboost.reading.options import CELL_BYTES, ReadOptions
from calboost.reading.table import Grid, Table

if TYPE_CHECKING:
    from openpyxl.cell import Cell
    from openpyxl.worksheet.worksheet import Worksheet

BOOK = "xl/workbook.xml"
SHEETS = "xl/worksheets/"
STRICT = b"purl.oclc.org/ooxml"  # the namespace of Strict Open XML
# A program that cannot calculate leaves this in the workbook, and 0 or nothing for each formula.
UNCALCULATED = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
LISTED_SHEET = re.compile(rb"<(?:\w+:)?sheet\s")
FORMULA, FORMULAS_TEXT, ERROR, NUMBER = "f", "str", "e", "n"  # openpyxl's types of cell

Place = tuple[int, int]  # a row and a column, from 0


def is_workbook(members: list[str]) -> bool:
    """From the names in a zip file."""
    return BOOK in members or any(re.fullmatch(rf"{SHEETS}\w+\.xml", name) for name in members)


def read_workbook(file: IO[bytes], options: ReadOptions) -> Table:
    with _saying_it_is_damaged():
        book, has_merges = _look_inside(file, options)
        # The mode that saves memory knows nothing of merged cells.
        sheets = _sheets(file, book, read_only=not has_merges)
        filled = [name for name, sheet in sheets.items() if _is_filled(sheet, options)]
        name = choose(filled, options.sheet, "sheet")
        rows, formulas = _read(sheets[name], options)
        if formulas:
            results = _sheets(file, book, read_only=True, data_only=True)[name]
            _put_results(rows, formulas, results, bool(UNCALCULATED.search(book)))

    columns = dict(enumerate(zip_longest(*rows)))
    cells = pd.DataFrame(columns, index=range(1, len(rows) + 1), dtype=object)
    banners = unmerge(cells, sheets[name].merged_cells.ranges) if has_merges else {}
    table = find_table(Grid(cells.iloc[options.skiprows :], f"xlsx, sheet {name!r}"), options)
    for line, text in banners.items():
        if line in table.cells.index:
            leave_out_note(table, line, text)
    return table


@contextmanager
def _saying_it_is_damaged() -> Iterator[None]:
    """openpyxl has no exception of its own for that. It warns only about what is not read here."""
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"The workbook is damaged ({error}). Open it in a spreadsheet, and save it again."
        ) from None


def _look_inside(file: IO[bytes], options: ReadOptions) -> tuple[bytes, bool]:
    """The workbook's own XML, and whether any sheet has merged cells."""
    with zipfile.ZipFile(file) as archive:
        options.check_size(sum(member.file_size for member in archive.infolist()))
        book = archive.read(BOOK)
        if STRICT in book:
            raise InputError(
                "This is a Strict Open XML workbook. Save it as an ordinary xlsx, or as CSV."
            )
        sheets = [name for name in archive.namelist() if name.startswith(SHEETS)]
        return book, any(b"mergeCell " in archive.read(name) for name in sheets)


def _sheets(file: IO[bytes], book: bytes, **mode: bool) -> dict[str, Worksheet]:
    from openpyxl import load_workbook  # not needed for other formats

    workbook = load_workbook(file, keep_links=False, **mode)
    if len(workbook.sheetnames) < len(LISTED_SHEET.findall(book)):
        raise ValueError("a sheet is missing")
    if workbook.read_only:
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # some programs state them wrongly
    return {sheet.title: sheet for sheet in workbook.worksheets}


def _rows_of(sheet: Worksheet, options: ReadOptions) -> Iterator[tuple[Cell, ...]]:
    """One stray cell far from the rest makes a huge grid, so that is measured."""
    options.check_size(CELL_BYTES * (sheet.max_row or 0) * (sheet.max_column or 0))
    width = 0
    for count, row in enumerate(sheet.iter_rows(), 1):
        width = max(width, len(row))
        options.check_size(CELL_BYTES * count * width)
        yield row


def _is_filled(sheet: Worksheet, options: ReadOptions) -> bool:
    return any(cell.value not in (None, "") for row in _rows_of(sheet, options) for cell in row)


def _read(sheet: Worksheet, options: ReadOptions) -> tuple[list[list[object]], dict[Place, Cell]]:
    """The values by row, and the cells that have a formula."""
    rows = []
    formulas: dict[Place, Cell] = {}
    for i, row in enumerate(_rows_of(sheet, options)):
        values = [_value_of(cell) for cell in row]
        while values and values[-1] is None:
            values.pop()
        rows.append(values)
        formulas |= {(i, j): cell for j, cell in enumerate(row) if cell.data_type == FORMULA}
    return rows, formulas


def _value_of(cell: Cell) -> object:
    value = cell.value
    if value in (None, "") or cell.data_type == ERROR:
        return None
    if cell.data_type != NUMBER:
        return value
    if _shows_percent(cell.number_format):
        return Percent(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


@cache
def _shows_percent(number_format: str) -> bool:
    """A sign in quotes or after a backslash is mere text, and scales nothing."""
    return "%" in re.sub(r'"[^"]*"|[\\_].', "", number_format)


def _put_results(
    rows: list[list[object]], formulas: dict[Place, Cell], results: Worksheet, uncalculated: bool
) -> None:
    """Replace each formula by the value that the workbook stores for it."""
    stored = {
        (i, j): cell
        for i, row in enumerate(results.iter_rows())
        for j, cell in enumerate(row)
        if (i, j) in formulas
    }
    are_placeholders = uncalculated and not any(cell.value for cell in stored.values())
    for (i, j), formula in formulas.items():
        result = stored[i, j]
        if are_placeholders or (result.value is None and result.data_type != FORMULAS_TEXT):
            rows[i][j] = Unreadable(
                text=formula.value if isinstance(formula.value, str) else "=",
                problem=f"cell {formula.coordinate} has a formula with no stored value",
                remedy="open the workbook in a spreadsheet, have it calculated, and save it",
            )
        else:
            rows[i][j] = _value_of(result)


class Range(Protocol):
    """Rows and columns count from 1."""

    min_row: int
    max_row: int
    min_col: int
    max_col: int
    coord: str


def unmerge(cells: pd.DataFrame, ranges: Collection[Range]) -> dict[int, str]:
    """Change the cells in place, and return the text of each line that is just one banner.

    A value that spans rows belongs to each of them. One that spans columns belongs to none.
    """
    filled = cells.notna().sum(axis=1)
    ranges = [merged for merged in ranges if _merged_value(merged, cells) is not None]
    upper_tier = _upper_tier(cells, filled, ranges)
    banners = {}
    for merged in ranges:
        value = _merged_value(merged, cells)
        lines = slice(merged.min_row, merged.max_row)
        first = merged.min_col - 1
        is_wide = merged.max_col > merged.min_col
        if is_wide and filled[merged.min_row] == 1 and isinstance(value, str):
            banners[merged.min_row] = value
            continue
        cells.loc[lines, first] = value
        if is_wide:
            problem = f"the cells {merged.coord} are merged across columns"
            covered = Unreadable("", problem, "unmerge them, and give each its own value")
            cells.loc[lines, first + 1 : merged.max_col - 1] = covered
    if upper_tier:
        cells.loc[upper_tier] = None
    return dict(sorted(banners.items()))


def _merged_value(merged: Range, cells: pd.DataFrame) -> object:
    if merged.min_row > len(cells) or merged.min_col > cells.shape[1]:
        return None
    return cells.iat[merged.min_row - 1, merged.min_col - 1]


def _upper_tier(cells: pd.DataFrame, filled: pd.Series, ranges: list[Range]) -> int | None:
    """The first line of a header of two, in which each name spans both or heads some columns."""
    line = int((filled > 1).idxmax())
    starting = [merged for merged in ranges if merged.min_row == line]
    are_names = all(isinstance(_merged_value(merged, cells), str) for merged in starting)
    reaches_down = any(merged.max_row > line for merged in starting)
    if len(starting) == filled[line] and are_names and reaches_down:
        return line
    return None
