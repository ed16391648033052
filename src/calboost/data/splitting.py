"""An experiment's repeated splits of one dataset."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from calboost.core.errors import InputError
from calboost.core.notice import Remedy
from calboost.data.roles import part_sizes
from calboost.data.splitter import LEAST_ROWS, Splitter
from calboost.data.units import INDEPENDENT, Units
from calboost.digest import derive_seed

Balance = Literal["undersample", "none"]


@dataclass(frozen=True)
class Splitting:
    seed: int
    repeats: int
    validation: float  # shares of the rows
    test: float
    balance: Balance = "undersample"
    stratify: bool = True
    one_undersample: bool = False  # whether all the repeats use the same rows

    def draw(self, name: str, y: np.ndarray, units: Units = INDEPENDENT) -> np.ndarray:
        """Each row's role in each repeat.

        A repeat depends on the seed, the dataset's name and its own number. Windows in time roll
        evenly from the earliest to the latest, so they depend on the number of repeats too.
        """
        check_enough(y, self.validation, self.test)
        places = np.linspace(1, 0, self.repeats)[::-1]  # a lone window is the latest
        splits = []
        for repeat, place in enumerate(places):
            usable = None
            if self.balance == "undersample":
                draw = 0 if self.one_undersample else repeat
                usable = _undersample(y, derive_seed(self.seed, name, draw, "balance"))
            splitter = Splitter(y, units, derive_seed(self.seed, name, repeat, "split"), usable)
            splits.append(splitter.roles(self.validation, self.test, self.stratify, place))
        return np.array(splits)


def check_enough(y: np.ndarray, validation: float, test: float) -> None:
    """Refuse labels that would leave a part nearly without one class."""
    for name, count in (("positive", int(y.sum())), ("negative", int((~y).sum()))):
        if min(part_sizes(count, validation, test)) < LEAST_ROWS:
            raise InputError(
                f"Too few rows to split: {count} are {name}, and training, validation and test "
                f"each need {LEAST_ROWS} of each class.",
                Remedy("add rows"),
                Remedy("change {}", "split"),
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
