"""A result table reshaped for reading. The page and the LaTeX files show the same ones."""

from typing import NamedTuple

import pandas as pd

from calboost.report.text import as_frame, as_text
from calboost.report.words import evenly

MOST_ROWS = 36  # on a printed page

Grid = list[list[str]]


class Best(str):
    """The cell of the cheapest method."""


class View(NamedTuple):
    caption: str
    head: list[str]
    rows: list[list[str]]  # each starts with its name
    data: pd.DataFrame  # what it shows, unrounded
    columns: int = 6  # how many fit across a page, besides the names
    prose: bool = False  # whether the last column is words
    bars: tuple[float, ...] = ()  # lengths up to 1, for the first column of numbers

    def parts(self, most_rows: int = MOST_ROWS) -> list[Grid]:
        """Grids that each fit a page, each with the head and the names."""
        grids = []
        for columns in evenly(list(range(1, len(self.head))), self.columns):
            for rows in evenly(self.rows, most_rows):
                grids.append([[row[j] for j in (0, *columns)] for row in (self.head, *rows)])
        return grids

    def as_text(self) -> str:
        return as_text(self.head, self._flat_rows())

    def as_html(self) -> str:
        return str(as_frame(self.head, self._flat_rows()).to_html(border=0))

    def _flat_rows(self) -> Grid:
        """With a cell's second line in brackets."""
        return [list(map(_on_one_line, row)) for row in self.rows]


def _on_one_line(cell: str) -> str:
    first, _, second = cell.partition("\n")
    return f"{first} ({second})" if second else first
