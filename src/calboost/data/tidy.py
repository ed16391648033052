"""Taking out of a table what is no row: blank lines, a header that stands again, and totals."""

import re

import numpy as np
import pandas as pd

from calboost.data.columns import Column, spell
from calboost.data.layout import Table, without_blank_rows

TOTAL = re.compile(r"(?i)(?:grand )?(?:totals?|sum|summe|gesamt|totale|totaal)\b\S*(?: \S+){0,2}")
MEAN = re.compile(r"(?i)(?:average|mean):?")  # only in the first column, as it may be a category


def tidy(table: Table) -> Table:
    cells = without_blank_rows(table.cells)
    if len(again := _headers(cells, table.names)):
        cells = cells.drop(again)
        table.description += f", and {len(again)} time(s) more"
    while len(cells) > 2 and (word := _total_in_last_row(cells)):
        table.warnings.append(f"Line {cells.index[-1]} is left out: it says {word!r}.")
        cells = cells[:-1]
    table.cells = cells.infer_objects() if (cells.dtypes == "object").any() else cells
    return table


def _headers(cells: pd.DataFrame, names: list[str]) -> pd.Index:
    named = [(j, name.lower()) for j, name in enumerate(names) if name]
    if not named or any(cells[j].dtype.kind != "O" for j, _ in named):
        return cells.index[:0]
    for j, name in named:
        if len(cells):
            cells = cells[cells[j].astype(str).str.strip("\ufeff\"' ").str.lower() == name]
    return cells.index


def _total_in_last_row(cells: pd.DataFrame) -> str | None:
    """The word stands nowhere above, and its row has an empty cell or an outsize number."""
    last = [spell(cell) for cell in cells.iloc[-1]]
    for j, cell in enumerate(last):
        pattern = MEAN if j == 0 and MEAN.fullmatch(cell) else TOTAL
        if (
            pattern.fullmatch(cell)
            and not cells[j][:-3].astype(str).str.fullmatch(pattern.pattern).any()
        ):
            return cell if "" in last or any(_tops_the_rest(cells[k]) for k in cells) else None
    return None


def _tops_the_rest(cells: pd.Series) -> bool:
    column = Column.of(cells[-1000:])
    found = np.abs(column.by_row(np.fmin(column.numbers("."), column.numbers(","))))
    return bool(found[-1] > 1.5 * np.fmax.reduce(found[:-1]))
