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


class Said(NamedTuple):
    """What a method said at one cost in one repeat, of which rows."""

    method: str
    c: float
    repeat: int
    recipe: Recipe
    row: np.ndarray  # counted from 1 among the file's data rows
    y: np.ndarray
    prediction: predictions.Prediction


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

    def said(self, trial: Trial) -> Iterator[Said]:
        basis, data = self.basis(trial), Arrays.load(self.arrays, features=False)
        tested = [(data.row[test], data.y[test]) for test in self.tests(trial)]
        for method, fits in trial.fits.items():
            key = None
            for c, fit in fits.items():
                if fit.key != key:
                    key, repeats = fit.key, predictions.load(basis / f"{fit.key}.npz")
                for repeat, prediction in enumerate(repeats):
                    yield Said(method, c, repeat, fit.recipe, *tested[repeat], prediction)
