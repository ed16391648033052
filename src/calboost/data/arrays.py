"""A prepared dataset, and its file."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from calboost.data.split import INDEPENDENT, Units
from calboost.digest import array_digest
from calboost.files import atomic


class Arrays(NamedTuple):
    X: np.ndarray  # as the schema gives it
    y: np.ndarray
    row: np.ndarray  # counted from 1 among the file's data rows, dropped ones included
    levels: tuple[int, ...] = ()
    units: Units = INDEPENDENT
    costs: np.ndarray | None = None  # each row's miss and false alarm, where they are in money

    def of(self, rows: np.ndarray) -> "Arrays":
        costs = None if self.costs is None else self.costs[rows]
        return Arrays(
            self.X[rows], self.y[rows], self.row[rows], self.levels, self.units.of(rows), costs
        )

    def fingerprint(self) -> str:
        levels = np.array(self.levels if any(self.levels) else [], np.int64)
        group, time = (np.empty(0) if a is None else a for a in self.units)
        return array_digest(self.X, self.y, levels, group, -1 - time)

    def save(self, path: Path) -> None:
        optional = self.units._asdict() | {"costs": self.costs}
        present: dict[str, Any] = {
            name: array for name, array in optional.items() if array is not None
        }
        with atomic(path) as scratch:
            np.savez(scratch, X=self.X, y=self.y, row=self.row, levels=self.levels, **present)

    @classmethod
    def load(cls, path: Path, features: bool = True) -> "Arrays":
        with np.load(path) as saved:
            X, y = saved["X"] if features else np.empty(0), saved["y"]
            units = Units(saved.get("group"), saved.get("time"))
            return cls(
                X, y, saved["row"], tuple(saved["levels"].tolist()), units, saved.get("costs")
            )
