"""Taking out of a table what is no row: blank lines, a header that stands again, and totals."""

import re

import numpy as np
import pandas as pd

from calboost.reading.columns import LONGEST_WHOLE, Column, Unreadable, spell
from calboost.reading.layout import without_blank_rows
from calboost.reading.table import Table

TOTAL = re.compile(r"(?i)(?:grand )?(?:totals?|sum|summe|gesamt|totale|totaal)\b\S*(?: \S+){0,2}")
MEAN = re.compile(r"(?i)(?:average|mean):?")  # only in the first column, as it may be a category
TOTALS = "totals"  # the kind of notice
SUMS = "sums"  # likewise, where the line's numbers prove it
LEAST_ADDED = 3  # numbers other than 0, for their sum to be no coincidence
ROUNDING = 1e-3  # of a sum, as a share of it
MOST_TOTALS = 3  # rows of totals below a table, such as a sum, a mean and a grand total
OUTSIZE = 1.5  # times the greatest value above it, from which a number looks like a sum
SAMPLE = 1000  # rows searched for that greatest value


def tidy(table: Table) -> Table:
    if table.has_blank_lines:
        table.cells = without_blank_rows(table.cells)
    repeated = _repeated_headers(table.cells, table.names)
    if len(repeated):
        table.cells = table.cells.drop(repeated)
        table.description += f", and {len(repeated)} time(s) more"
    drop_totals(table)
    for j in table.cells.columns[table.cells.dtypes == "object"]:
        table.cells[j] = _typed(table.cells[j])
    return table


def drop_totals(table: Table) -> None:
    lines = []
    cells = table.cells
    while len(cells) > 2 and (word := _total_in_last_row(cells)):
        lines.append((word, cells.iloc[-1:]))
        cells = cells.iloc[:-1]
    add_up = [any(_is_the_sum(line[j], cells[j]) for j in cells) for _, line in lines]
    for (word, line), adds_up in zip(lines, add_up):
        is_a_mean_beside_a_sum = MEAN.fullmatch(word) and any(add_up)
        if adds_up or is_a_mean_beside_a_sum:
            reason = ": it says {word!r}, and sums up the rows above."
            table.leave_out(line.index[0], SUMS, reason, word=word)
        else:
            table.leave_out(line.index[0], TOTALS, ": it says {word!r}.", word=word)


def _is_the_sum(cell: pd.Series, above: pd.Series) -> bool:
    """Under either decimal mark."""
    stated = Column.of(cell)
    for mark in ".,":
        [total] = stated.by_row(stated.numbers(mark))
        if np.isnan(total):
            continue
        column = Column.of(above)
        numbers = column.by_row(column.numbers(mark))
        numbers = numbers[np.isfinite(numbers)]
        is_near = abs(total - numbers.sum()) < ROUNDING * abs(total)
        if is_near and np.count_nonzero(numbers) >= LEAST_ADDED:
            return True
    return False


def _typed(cells: pd.Series) -> pd.Series:
    """With the type that all its cells have. As floats, long whole numbers would lose digits."""
    if pd.api.types.infer_dtype(cells) != "integer":
        return cells.infer_objects()
    if cells.dropna().abs().max() >= LONGEST_WHOLE:
        return cells
    return cells.astype("Int64")


def _repeated_headers(cells: pd.DataFrame, names: list[str]) -> pd.Index:
    """The lines that spell every column's name."""
    named = {j: name.lower() for j, name in enumerate(names) if name}
    if not named or any(cells[j].dtype.kind != "O" for j in named):
        return cells.index[:0]
    for j, name in named.items():
        if cells.empty:
            break
        spelled = cells[j].astype(str).str.strip("\ufeff\"' ").str.lower()
        cells = cells[spelled == name]
    return cells.index


def _total_in_last_row(cells: pd.DataFrame) -> str | None:
    """The word stands nowhere above, and its row has an empty cell or an outsize number."""
    last = ["" if isinstance(cell, Unreadable) else spell(cell) for cell in cells.iloc[-1]]
    for j, cell in enumerate(last):
        pattern = MEAN if j == 0 and MEAN.fullmatch(cell) else TOTAL
        if not pattern.fullmatch(cell):
            continue
        above = cells[j][:-MOST_TOTALS].astype(str)
        if above.str.fullmatch(pattern.pattern).any():
            continue
        if "" in last or any(_ends_outsize(cells[k]) for k in cells):
            return cell
        return None
    return None


def _ends_outsize(cells: pd.Series) -> bool:
    column = Column.of(cells[-SAMPLE:])
    by_either_mark = np.fmin(column.numbers("."), column.numbers(","))
    sizes = np.abs(column.by_row(by_either_mark))
    return bool(sizes[-1] > OUTSIZE * np.fmax.reduce(sizes[:-1]))
