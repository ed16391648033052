"""A prepared dataset, with the groups and times that tie its rows together, and its file."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from calboost.core.costs import Costs
from calboost.core.documents import Corpus, Documents
from calboost.core.member import NUMBERS_ONLY, Beside, Rows, Selection
from calboost.support.digests import array_digest
from calboost.support.files import atomic

EXTRAS = "fold", "weight", "scores", "segment"  # the arrays that a dataset may lack


class Units(NamedTuple):
    """Each row's group, and its place in time, as whole numbers."""

    group: np.ndarray | None = None
    time: np.ndarray | None = None

    def of(self, rows: Selection) -> "Units":
        group = None if self.group is None else self.group[rows]
        time = None if self.time is None else self.time[rows]
        return Units(group, time)

    @property
    def by(self) -> str:
        """Such as "group and time". It is empty if the rows are independent."""
        return " and ".join(name for name, unit in self._asdict().items() if unit is not None)


INDEPENDENT = Units()


class Arrays(NamedTuple):
    X: np.ndarray  # as the schema gives it
    y: np.ndarray
    row: np.ndarray  # counted from 1 among the file's data rows, dropped ones included
    levels: tuple[int, ...] = ()
    units: Units = INDEPENDENT
    costs: Costs | None = None  # where they are in money
    fold: np.ndarray | None = None  # where the user has said which rows to test on
    weight: np.ndarray | None = None  # in the metrics, where the table is an extract
    scores: np.ndarray | None = None  # of the model in use
    segment: np.ndarray | None = None  # where results are wanted by the values of a column
    beside: Beside = NUMBERS_ONLY  # its free text

    def of(self, rows: np.ndarray) -> "Arrays":
        return Arrays(
            X=self.X[rows],
            y=self.y[rows],
            row=self.row[rows],
            levels=self.levels,
            units=self.units.of(rows),
            costs=self.costs and self.costs.of(rows),
            beside=self.beside.select(rows),
            **{name: array[rows] for name, array in self._extras().items()},
        )

    def _extras(self) -> dict[str, np.ndarray]:
        return {name: array for name in EXTRAS if (array := getattr(self, name)) is not None}

    @property
    def identities(self) -> np.ndarray:
        """X, in which two rows are equal only if their texts are too."""
        if not self.beside.texts:
            return self.X
        X = self.X.copy()
        for j, text in self.beside.texts.items():
            X[:, j] = text.codes
        return X

    def at_prior(self, prior: float) -> "Arrays":
        """With weights under which that share of the rows is positive."""
        share = self.y.mean()
        return self._replace(weight=np.where(self.y, prior / share, (1 - prior) / (1 - share)))

    @property
    def weights(self) -> np.ndarray:
        """`weight`, or 1 for every row."""
        return np.ones(len(self.y)) if self.weight is None else self.weight

    @property
    def prior(self) -> float | None:
        """Of the whole table."""
        if self.weight is None:
            return None
        return float(f"{np.average(self.y, weights=self.weight):.12g}")

    def ratio_to_train_on(self, c: float) -> float:
        """A method that learns its costs heeds a prior through them."""
        if self.weight is None:
            return c
        return float(c * self.weight[self.y][0] / self.weight[~self.y][0])

    def unweighted(self) -> Rows:
        return Rows(self.X, self.y, np.ones(len(self.y)), self.levels, self.beside)

    def fingerprint(self) -> str:
        """A digest of all that a fit can see. References record it, so it must never change."""
        levels = np.array(self.levels if any(self.levels) else [], np.int64)
        group = np.empty(0) if self.units.group is None else self.units.group
        time = np.empty(0) if self.units.time is None else -1 - self.units.time
        given = [] if self.fold is None else [self.fold]
        if self.scores is not None:
            given.append(self.scores)
        given += self._of_the_texts().values()
        return array_digest(self.X, self.y, levels, group, time, *given)

    def _of_the_texts(self) -> dict[str, np.ndarray]:
        arrays = {}
        for j, (corpus, codes) in self.beside.texts.items():
            arrays[f"cells {j}"] = np.frombuffer(json.dumps(corpus.cells).encode(), np.uint8)
            arrays[f"codes {j}"] = codes
        return arrays

    def save(self, path: Path) -> None:
        arrays = {"X": self.X, "y": self.y, "row": self.row, "levels": np.array(self.levels)}
        arrays |= {name: unit for name, unit in self.units._asdict().items() if unit is not None}
        arrays |= self._extras() | self._of_the_texts()
        if self.costs:
            arrays["costs"] = np.array(np.broadcast_arrays(*vars(self.costs).values()))
        with atomic(path) as scratch, scratch.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path, features: bool = True) -> "Arrays":
        """Without `features`, X has no columns."""
        with np.load(path) as saved:
            y = saved["y"]
            texts = {
                j: Documents(Corpus(json.loads(saved[f"cells {j}"].tobytes())), saved[f"codes {j}"])
                for j in range(len(saved["levels"]))
                if features and f"cells {j}" in saved
            }
            return cls(
                beside=Beside(texts=texts),
                X=saved["X"] if features else np.empty((len(y), 0)),
                y=y,
                row=saved["row"],
                levels=tuple(saved["levels"].tolist()),
                units=Units(saved.get("group"), saved.get("time")),
                costs=Costs(*saved["costs"]) if "costs" in saved else None,
                **{name: saved.get(name) for name in EXTRAS},
            )
