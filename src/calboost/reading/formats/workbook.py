"""Workbooks, which calamine reads: xlsx, xlsb, xls and ods."""

from typing import IO
from zipfile import ZipFile

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from calboost.core.errors import InputError
from calboost.reading.columns import Unreadable, class_of, fold, spell
from calboost.reading.formats import choose, xlsx
from calboost.reading.layout import TITLES, find_table, leave_out_note
from calboost.reading.options import ReadOptions
from calboost.reading.table import Grid, Table

Merged = tuple[tuple[int, int], tuple[int, int]]  # its first row and column, and its last, from 0


def read_workbook(file: IO[bytes], options: ReadOptions, archive: ZipFile | None = None) -> Table:
    try:
        hidden = xlsx.what_calamine_hides(archive, options) if archive else {}
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        names = [one.name for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
        sheets = {name: book.get_sheet_by_name(name) for name in names}
    except PasswordError:
        raise InputError("The workbook has a password. Save it without one.") from None
    except (CalamineError, LookupError, SyntaxError) as error:
        raise InputError(
            f"The workbook is damaged ({error}). Open it in a spreadsheet, and save it again."
        ) from None

    grids = {
        name: pd.DataFrame(sheet.to_python(skip_empty_area=False), dtype=object).replace("", None)
        for name, sheet in sheets.items()
        if sheet.height and options.sheet in (None, name)
    }
    tables = [name for name, cells in grids.items() if _holds_the_table(cells, options)]
    name = choose(tables or list(grids) or names, options.sheet, "sheet")
    cells = grids.get(name, pd.DataFrame()).astype(object)
    for (i, j), value in hidden.get(name, {}).items():
        cells.loc[i, j] = value
    banners = _unmerge(cells, sheets[name].merged_cell_ranges or [])

    cells = cells.sort_index().sort_index(axis=1)
    cells.index += 1
    table = find_table(Grid(cells.loc[1 + (options.skiprows or 0) :], f"sheet {name!r}"), options)
    for line, text in banners.items():
        if line in table.cells.index:
            leave_out_note(table, line, text)
    return table


def _holds_the_table(cells: pd.DataFrame, options: ReadOptions) -> bool:
    """And not notes, or a list of the columns."""
    top = cells.head(TITLES).map(spell).map(fold)
    if options.expected and options.expected.names:
        needed = set(map(fold, options.expected.names))
        return any(needed <= set(row) for row in top.to_numpy())
    if str(options.label).isdecimal():
        return cells.notna().any().sum() > 1
    labels = cells.loc[:, (top == fold(str(options.label))).any()]
    values = {class_of(spell(cell)) for cell in set(labels.to_numpy().ravel())}
    return not values.isdisjoint(map(class_of, options.positive))


def _unmerge(cells: pd.DataFrame, ranges: list[Merged]) -> dict[int, str]:
    """Change the cells in place, and return the text of each line that is just one banner.

    A value that spans rows belongs to each of them. One that spans columns belongs to none.
    """
    filled = cells.notna().sum(axis=1)
    inside = [(at, to) for at, to in ranges if at[0] in cells.index and at[1] in cells]
    values = {(at, to): cells.at[at] for at, to in inside if pd.notna(cells.at[at])}
    banners = {}
    for ((top, left), (bottom, right)), value in values.items():
        if right > left and filled[top] == 1 and isinstance(value, str):
            banners[top + 1] = value
            continue
        cells.loc[top:bottom, left] = value
        if right > left:
            problem = f"the cells on line {top + 1} are merged across columns"
            covered = Unreadable("", problem, "unmerge them, and give each its own value")
            cells.loc[top:bottom, left + 1 : right] = covered

    # In a header of two lines, each name of the upper one spans both or heads some columns.
    line = (filled > 1).idxmax() if values else None
    upper = {to: value for (at, to), value in values.items() if at[0] == line}
    are_names = all(isinstance(value, str) for value in upper.values())
    if any(bottom != line for bottom, _ in upper) and are_names and len(upper) == filled[line]:
        cells.loc[line] = None
    return dict(sorted(banners.items()))
