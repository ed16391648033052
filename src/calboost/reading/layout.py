"""Finding the table in a grid: its title lines, its header and its rows."""

import re

import numpy as np
import pandas as pd

from calboost.core.errors import InputError
from calboost.core.notice import Remedy, setting
from calboost.reading.columns import class_of, fold, is_text, spell
from calboost.reading.numbers import GAPS, is_number
from calboost.reading.options import ReadOptions
from calboost.reading.table import Grid, Table

TOP = 1000  # rows that show how a table is laid out
TITLES = 50  # rows searched for the header
SAMPLE = 20  # rows that show whether a column holds numbers
QUOTED = 40  # characters of a note that a message shows
NOTE = re.compile(r"(?i)(?:(?:foot)?notes?|sources?|n\.?b\.?|key|legend)(?: \d+)? ?:|\*+ ?\w+ |©")
ID_NAME = re.compile(r"(?i:(?:^|[\W_])(?:id|no|nr|number|key|index|row|ref)\.?$)|[a-z]I[Dd]$|#")
LETTER = re.compile(r"[^\W\d]")
# pandas saves its index under no name, and under this one once it has read the file back.
UNNAMED = re.compile(r"^Unnamed: [\d.]+$")


def find_table(grid: Grid, options: ReadOptions) -> Table:
    options.check_width(grid.cells.shape[1])
    if grid.names is None:
        table = Table(without_blank_rows(grid.cells), [], False, grid.description, grid.sep)
        table.has_blank_lines = True
    else:
        table = Table(grid.cells, grid.names, True, grid.description, nominal=grid.nominal)
        table.label = grid.label
        table.unused = grid.unused
    if table.cells.empty:
        raise InputError("Too few rows: the file has none.")
    if grid.names is None:
        _find_header(table, grid.widths, options)
    else:
        drop_notes(table)
    table.names = [UNNAMED.sub("", name) for name in table.names]
    return table


def without_blank_rows(cells: pd.DataFrame) -> pd.DataFrame:
    blank = np.ones(len(cells), bool)
    for j in cells:
        still_blank = cells[j] if blank.all() else cells[j][blank]
        blank[blank] = ~_filled(still_blank)
        if not blank.any():
            return cells
    return cells[~blank]


def _find_header(table: Table, widths: pd.Series | None, options: ReadOptions) -> None:
    """Take the titles and the header out of the cells, and cut the rest to the table's width."""
    top = _spelled(table.cells.head(TOP))
    titles = _count_titles(top.head(TITLES), options) if options.skiprows is None else 0
    for line in top.index[:titles]:
        table.leave_out(line, "title", ", as a title.")
    if titles:
        table.description += f", {titles} title line(s) skipped"
    top = top.iloc[titles:]

    width = next(j + 1 for j in table.cells.columns[::-1] if _filled(table.cells[j]).any())
    drop_notes(table, widths)
    top = top.iloc[: len(table.cells)]
    if widths is not None:
        widths = widths[table.cells.index]
        if _has_row_names(top, widths, table.sep, options):
            top = pd.concat([top[:1].shift(axis=1, fill_value=""), top[1:]])
            widths.iloc[0] = width
        width = min(width, widths.iloc[0])
        table.blank_columns = widths.iloc[0] - width
        _refuse_ragged(table.cells, widths, width)
    table.cells = table.cells.iloc[:, :width]
    top = top.iloc[:, :width]

    table.has_header = _has_header(top, options) if options.header is None else options.header
    if not table.has_header:
        table.description += ", no header"
        table.names = [""] * width
        return
    table.description += f", header on line {top.index[0]}"
    table.left_out = table.left_out[titles:]  # what stands above a header is surely no row
    table.names = list(top.iloc[0])
    table.cells = table.cells.iloc[1:]
    if _is_second_header(top.iloc[1:], options):
        why = ": it looks like a second header, of units."
        table.leave_out(table.cells.index[0], "second_header", why)


def leave_out_note(table: Table, line: int, note: str) -> None:
    table.leave_out(line, "note", ", as a note: {note!r}.", note=note[:QUOTED])


def _filled(column: pd.Series) -> np.ndarray:
    if is_text(column):
        return np.asarray(column.str.strip().str.len() > 0)
    if column.dtype == object:
        return np.asarray(column.map(spell) != "")
    return np.asarray(column.notna())


def _spelled(cells: pd.DataFrame) -> pd.DataFrame:
    def as_text(column: pd.Series) -> pd.Series:
        if is_text(column):
            return column.fillna("").str.strip()
        return column.map(spell).astype(str)

    return cells.apply(as_text)


def _count_titles(top: pd.DataFrame, options: ReadOptions) -> int:
    """The rows above the first mostly filled one that has the label's name."""
    filled = (top != "").sum(axis=1).to_numpy()
    if str(options.label).isdecimal():
        return int((filled > 1).argmax())  # wary, as there may be no header and a row would be lost
    mostly_filled = filled > filled.max() / 2
    has_label = (top.map(fold) == fold(str(options.label))).any(axis=1).to_numpy()
    if (mostly_filled & has_label).any():
        return int((mostly_filled & has_label).argmax())
    return int(mostly_filled.argmax())


def _has_row_names(
    top: pd.DataFrame, widths: pd.Series, sep: str | None, options: ReadOptions
) -> bool:
    """R's write.table names each row, and leaves its header one name short.

    The last cell could as well be the one with no name. If that is likely, the rows are ragged.
    """
    if not (widths.iloc[1:] == widths.iloc[0] + 1).all():
        return False
    names = [fold(name) for name in top.iloc[0]]
    rows = top[1:].iloc[:, : widths.iloc[0] + 1]
    label = fold(str(options.label))
    if len(rows) < 2 or not rows[0].is_unique or (rows.iloc[:, -1] == "").all():
        return False
    if label not in names[:-1]:
        return False
    are_ids_too = rows[1].is_unique and not rows[1].str.contains(r"[.,]\d").any()
    if ID_NAME.search(top.iat[0, 0]) and not are_ids_too:
        return False

    positive = set(map(class_of, options.positive))
    j = names.index(label)
    as_it_stands, if_so = (not positive.isdisjoint(map(class_of, rows[k])) for k in (j, j + 1))
    if as_it_stands and not options.expected:
        return if_so and sep in (" ", "\t")  # as R writes by default
    return if_so or list(rows[0]) == [str(k + 1) for k in range(len(rows))]


def drop_notes(table: Table, widths: pd.Series | None = None) -> None:
    """Leave out the lines of words below the table, which have nothing that its rows have."""
    while len(table.cells) > 1:
        line = table.cells.index[-1]
        cells = table.cells.iloc[-1].map(spell)
        filled = cells[cells != ""]
        if filled.empty or not LETTER.search(filled.iloc[0]):
            return
        rows = _spelled(table.cells[:-1].head(TITLES))
        is_one_cell = widths is not None and widths[line] == 1 and widths.median() > 2
        is_marked = bool(NOTE.match(filled.iloc[0]))
        lacks_numbers = _numeric_columns(rows) and not any(map(is_number, filled))
        is_new = not (rows[filled.index] == filled).any(axis=None)
        is_words = is_marked or (" " in filled.iloc[0] and lacks_numbers)
        if not (is_one_cell or (is_new and is_words and len(cells) > 1)):
            return
        leave_out_note(table, line, ", ".join(filled))


def _refuse_ragged(cells: pd.DataFrame, widths: pd.Series, width: int) -> None:
    too_long = np.any([_filled(cells[j]) for j in cells.columns[width:]], axis=0)
    ragged = widths[(widths < width) | too_long]
    if len(ragged):
        raise InputError(
            f"The rows are ragged: line {widths.index[0]} has {width} cells, but line "
            f"{ragged.index[0]} has {ragged.iloc[0]} ({len(ragged)} such lines).",
            Remedy("mend them"),
            setting("sep"),
            setting("skiprows"),
        )


def _numeric_columns(rows: pd.DataFrame) -> list[int]:
    """The columns that are mostly numbers in the first of these rows."""
    columns = rows.head(SAMPLE).to_numpy().T
    return [j for j, cells in enumerate(columns) if sum(map(is_number, cells)) > len(cells) / 2]


def _is_word(cell: str, options: ReadOptions) -> bool:
    return not (is_number(cell) or cell in options.gap_values or cell.lower() in GAPS)


def _is_second_header(rows: pd.DataFrame, options: ReadOptions) -> bool:
    """It has words above the numbers, and no word that stands again further down."""
    if len(rows) < 3:
        return False
    first = list(rows.iloc[0])
    rest = rows[1:]
    words = {j: cell for j, cell in enumerate(first) if _is_word(cell, options)}
    if not words:
        return False
    numeric = _numeric_columns(rest)
    if any(is_number(first[j]) for j in numeric) or words.keys().isdisjoint(numeric):
        return False
    return not any((rest[j] == word).any() for j, word in words.items())


def _has_header(top: pd.DataFrame, options: ReadOptions) -> bool:
    """A header has words above columns of numbers, and no class name above the labels."""
    if not str(options.label).isdecimal():
        return True
    first = list(top.iloc[0])
    rest = top.iloc[1:]
    verdicts = set()

    if numeric := _numeric_columns(rest):
        verdicts.add(any(_is_word(first[j], options) for j in numeric))

    label = int(str(options.label)) - 1
    if 0 <= label < len(first) and first[label] not in options.gap_values:
        classes = {class_of(value) for value in (*rest[label], *options.positive)}
        verdicts.add(class_of(first[label]) not in classes)

    named = [cell for cell in first if cell]
    if len(named) > 2 and named == [str(j) for j in range(len(named))]:
        verdicts.add(True)  # pandas' default column names

    if len(verdicts) > 1:
        raise InputError(
            f"Line {top.index[0]} could be a header or data.", setting("header", "true or false")
        )
    return True in verdicts
