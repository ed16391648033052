"""The saved work: each dataset's arrays, and each fit's predictions under its key.

    _store/datasets/NAME/data.npz, info.json
    _store/datasets/NAME/fits/BASIS/rows.npz, KEY.npz

A basis stands for the rows, their splits and the code that fits. A key stands for a recipe, and
for the code of its classifier if it has one.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from calboost.boosting.options import Recipe
from calboost.data.arrays import Arrays
from calboost.digest import digest
from calboost.experiment import predictions


class Fit(NamedTuple):
    key: str
    recipe: Recipe


class Trial(NamedTuple):
    """One protocol: how rows are split, and the fit that serves each method at each cost."""

    variation: str
    splitting: dict[str, Any]
    train_on_validation: bool
    code: str
    fits: dict[str, dict[float, Fit]]
    at: Any = None  # gives the same for other costs, if a dataset has its own


class Said(NamedTuple):
    """What a method said at one cost in one repeat, of which rows."""

    method: str
    c: float
    repeat: int
    recipe: Recipe
    row: np.ndarray  # counted from 1 among the file's data rows
    y: np.ndarray
    prediction: predictions.Prediction
    costs: tuple[Any, Any]  # of a miss and a false alarm: numbers, or one for each row

    @property
    def decisions(self) -> np.ndarray:
        return self.prediction.decisions(*self.costs)


@dataclass(frozen=True)
class Stored:
    name: str
    folder: Path

    @property
    def arrays(self) -> Path:
        return self.folder / "data.npz"

    @property
    def info_file(self) -> Path:
        return self.folder / "info.json"

    @property
    def balancing_file(self) -> Path:
        return self.folder / "balancing.json"

    def info(self) -> dict[str, Any]:
        return dict(json.loads(self.info_file.read_bytes()))

    def splitting(self, trial: Trial) -> dict[str, Any]:
        """The protocol's, with the dataset's own `balance` if it has one."""
        return trial.splitting | {"balance": self.info()["balance"] or trial.splitting["balance"]}

    def fits(self, trial: Trial) -> dict[str, dict[float, Fit]]:
        ratio = self.info()["ratio"]
        return dict(trial.at([ratio])) if ratio else trial.fits

    def key(self, *parts: object) -> str:
        """A key for something that is computed from these rows."""
        return digest(self.name, self.info()["fingerprint"], repr(parts))

    def basis(self, trial: Trial) -> Path:
        key = self.key(self.splitting(trial), trial.train_on_validation, trial.code)
        return self.folder / "fits" / key

    def tests(self, trial: Trial) -> np.ndarray:
        """Whether each row is a test row, in each repeat."""
        with np.load(self.basis(trial) / "rows.npz") as rows:
            return np.asarray(rows["test"])

    def said(self, trial: Trial, only: str | None = None) -> Iterator[Said]:
        basis, data = self.basis(trial), Arrays.load(self.arrays, features=False)
        tested = [
            (
                data.row[test],
                data.y[test],
                None if data.costs is None else tuple(data.costs[test].T),
            )
            for test in self.tests(trial)
        ]
        for method, fits in self.fits(trial).items():
            key = None
            for c, fit in fits.items() if only in (None, method) else ():
                if fit.key != key:
                    key, repeats = fit.key, predictions.load(basis / f"{fit.key}.npz")
                for k, (prediction, (row, y, costs)) in enumerate(zip(repeats, tested)):
                    yield Said(method, c, k, fit.recipe, row, y, prediction, costs or (c, 1.0))
