"""Labelled rows to learn from, and the parts that they are cut into."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

Selection = np.ndarray | slice  # a mask, positions or a slice
ALL = slice(None)
NONE = slice(0)
LEAST_FOLDS = 2


def smaller_class(y: np.ndarray) -> int:
    """Its number of rows."""
    return int(min(y.sum(), (~y).sum()))


class Part(NamedTuple):
    """The rows that a member trains on, and those held out to tune and calibrate it."""

    train: Selection
    held_out: Selection


@dataclass(frozen=True)
class Rows:
    X: np.ndarray  # floats, with NaN for a gap
    y: np.ndarray  # booleans
    weight: np.ndarray  # a weight counts as that many copies of its row
    levels: tuple[int, ...] = ()  # each column's number of categories, or 0 if it holds numbers
    frame: pd.DataFrame | None = None  # the same rows as the user gave them, if as a DataFrame

    def select(self, chosen: Selection) -> Rows:
        frame = None if self.frame is None else self.frame.iloc[chosen]
        return Rows(self.X[chosen], self.y[chosen], self.weight[chosen], self.levels, frame)
