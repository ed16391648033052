"""A result table reshaped for reading. The page and the LaTeX files show the same ones."""

from typing import NamedTuple

import pandas as pd

from calboost.report.words import evenly

MOST_ROWS = 36  # on a printed page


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

    def parts(self) -> list[list[list[str]]]:
        """Grids that each fit a page, each with the head and the names."""
        grids = []
        for columns in evenly(list(range(1, len(self.head))), self.columns):
            for rows in evenly(self.rows, MOST_ROWS):
                grids.append([[row[j] for j in (0, *columns)] for row in (self.head, *rows)])
        return grids
