"""An experiment's repeated splits of one dataset."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from calboost.core.errors import InputError
from calboost.core.member import Part, smaller_class
from calboost.core.notice import Remedy
from calboost.data.arrays import INDEPENDENT, Units
from calboost.data.splitter import LEAST_ROWS, Splitter, part_sizes
from calboost.support.digests import derive_seed

Balance = Literal["undersample", "none"]
MOST_REPEATS = 3  # of a short table's folds
ENOUGH_TESTS = 2000  # rows times repeats, from which it is not repeated further
ENOUGH_CELLS = 500_000  # likewise, since a wide table is slow to fit


@dataclass(frozen=True)
class Splitting:
    seed: int
    repeats: int | None  # None to repeat folds only on a short table
    validation: float  # shares of the rows
    test: float
    balance: Balance = "undersample"
    stratify: bool = True
    one_undersample: bool = False  # whether all the repeats use the same rows
    folds: int | None = None  # to test on in turn, in each repeat, in place of the shares
    by_name: bool = True  # whether a dataset's name is a part of its seeds

    def seed_for(self, dataset: str, *what: object) -> int:
        if self.by_name:
            return derive_seed(self.seed, dataset, *what)
        return derive_seed(self.seed, *what)

    @property
    def count(self) -> int:
        """Of its splits. A table's own folds, or its times, may make them fewer."""
        return (self.repeats or MOST_REPEATS) * (self.folds or 1)

    def draw(
        self,
        name: str,
        y: np.ndarray,
        units: Units = INDEPENDENT,
        fold: np.ndarray | None = None,
        columns: int = 1,
    ) -> np.ndarray:
        """Each row's role in each split. `fold` has the rows' folds, if the user gave them.

        A repeat depends on the seed, the dataset's name and its own number. Windows in time roll
        evenly from the earliest to the latest, so they depend on the number of repeats too.
        Folds that are given, or that go by time, would be the same again, so they are run once.
        """
        if fold is not None:
            splitter = Splitter(y, units, self.seed_for(name, 0, "split"))
            return np.array([splitter.roles_in(part) for part in splitter.given_folds(fold)])

        self.check_enough(y)
        enough_rows = min(ENOUGH_TESTS, ENOUGH_CELLS / columns)
        repeats = self.repeats or min(math.ceil(enough_rows / len(y)), MOST_REPEATS)
        if self.folds and units.time is not None:
            repeats = 1
        places = np.linspace(1, 0, repeats)[::-1]  # a lone window is the latest
        splits: list[np.ndarray] = []
        for repeat, place in enumerate(places):
            usable = None
            if self.balance == "undersample":
                draw = 0 if self.one_undersample else repeat
                usable = _undersample(y, self.seed_for(name, draw, "balance"))
            splitter = Splitter(y, units, self.seed_for(name, repeat, "split"), usable)
            if self.folds:
                splits += map(splitter.roles_in, self._all_folds(splitter, self.folds))
            else:
                splits.append(splitter.roles(self.validation, self.test, self.stratify, place))
        return np.array(splits)

    def _all_folds(self, splitter: Splitter, count: int) -> list[Part]:
        """If the repeats were left to calboost, so is making do with fewer folds."""
        folds = splitter.folds(count)
        if (time := splitter.units.time) is not None:  # one time to train, and one to validate
            folds = [fold for fold in folds if np.ptp(time[fold.train])]
        if len(folds) < (count if self.repeats else 1):
            raise InputError(
                f"Split by {splitter.units.by}, the rows make only {len(folds)} folds.",
                Remedy("ask for fewer" if folds else "add rows of other times"),
            )
        return folds

    def check_enough(self, y: np.ndarray) -> None:
        """Refuse labels that would leave a part nearly without one class."""
        rows = smaller_class(y)
        if self.folds:
            needed = max(self.folds, 2 * LEAST_ROWS)
            is_enough = rows >= needed
            why = f"{self.folds} folds need {needed} of each class"
        else:
            is_enough = min(part_sizes(rows, self.validation, self.test)) >= LEAST_ROWS
            why = f"training, validation and test each need {LEAST_ROWS} of each class"
        if not is_enough:
            name = "positive" if rows == y.sum() else "negative"
            raise InputError(
                f"Too few rows to split: {rows} are {name}, and {why}.",
                Remedy("add rows"),
                Remedy("ask for fewer folds") if self.folds else Remedy("change {}", "split"),
            )


def _undersample(y: np.ndarray, seed: int) -> np.ndarray:
    """A mask of the smaller class's rows, and as many drawn uniformly from the larger."""
    rng = np.random.RandomState(seed)
    classes = [np.flatnonzero(~y), np.flatnonzero(y)]
    size = min(map(len, classes))
    kept = np.zeros(len(y), bool)
    for rows in classes:
        kept[rng.permutation(rows)[:size]] = True
    return kept
