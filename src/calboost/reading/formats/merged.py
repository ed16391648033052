"""A sheet's merged cells. The file has a value for only the first cell of each range."""

from collections.abc import Collection
from typing import Protocol

import pandas as pd

from calboost.reading.cells import Unreadable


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
    ranges = [merged for merged in ranges if _value_of(merged, cells) is not None]
    upper_tier = _upper_tier(cells, filled, ranges)
    banners = {}
    for merged in ranges:
        value = _value_of(merged, cells)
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


def _value_of(merged: Range, cells: pd.DataFrame) -> object:
    if merged.min_row > len(cells) or merged.min_col > cells.shape[1]:
        return None
    return cells.iat[merged.min_row - 1, merged.min_col - 1]


def _upper_tier(cells: pd.DataFrame, filled: pd.Series, ranges: list[Range]) -> int | None:
    """The first line of a header of two, in which each name spans both or heads some columns."""
    line = int((filled > 1).idxmax())
    starting = [merged for merged in ranges if merged.min_row == line]
    are_names = all(isinstance(_value_of(merged, cells), str) for merged in starting)
    reaches_down = any(merged.max_row > line for merged in starting)
    if len(starting) == filled[line] and are_names and reaches_down:
        return line
    return None
