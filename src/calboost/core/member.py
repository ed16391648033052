"""What it takes to be a part of a model, and the rows that it learns from.

The members themselves are in calboost.members.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, Protocol, Self, get_args

import numpy as np

from calboost.core.documents import Documents
from calboost.core.newton import logistic
from calboost.support.files import Plain

if TYPE_CHECKING:
    import pandas as pd

Selection = np.ndarray | slice  # a mask, positions or a slice
ALL = slice(None)
NONE = slice(0)
LEAST_FOLDS = 2

Gives = Literal["decisions", "scores", "probabilities"]  # each says more than the one before
LEAST_TO_MOST = get_args(Gives)


def smaller_class(y: np.ndarray) -> int:
    """Its number of rows."""
    return int(min(y.sum(), (~y).sum()))


class Part(NamedTuple):
    """The rows that a member trains on, and those held out to tune and calibrate it."""

    train: Selection
    held_out: Selection


@dataclass(frozen=True)
class Beside:
    """What some members take of the rows, beside their numbers."""

    frame: pd.DataFrame | None = None  # as the user gave them, if as a DataFrame
    texts: Mapping[int, Documents] = field(default_factory=dict)  # by the column of their length

    def select(self, chosen: Selection) -> Beside:
        frame = None if self.frame is None else self.frame.iloc[chosen]
        return Beside(frame, {j: text.select(chosen) for j, text in self.texts.items()})


NUMBERS_ONLY = Beside()


@dataclass(frozen=True)
class Rows:
    X: np.ndarray  # floats, with NaN for a gap
    y: np.ndarray  # booleans
    weight: np.ndarray  # a weight counts as that many copies of its row
    levels: tuple[int, ...] = ()  # each column's number of categories, or 0 if it holds numbers
    beside: Beside = NUMBERS_ONLY

    def select(self, chosen: Selection) -> Rows:
        beside = self.beside.select(chosen)
        return Rows(self.X[chosen], self.y[chosen], self.weight[chosen], self.levels, beside)


class Member(Protocol):
    """A member before it is fitted: a frozen dataclass of options. Equal ones fit alike."""

    def fit(self, task: Task) -> Iterable[Candidate]:
        """One fit, or a series of them from which the held-out rows choose.

        It gives none if the rows have nothing of what it goes by.
        """


class Fitted(Protocol):
    """A fitted member. The defaults suit one whose raw score is its log odds."""

    kind: ClassVar[str]  # its name in a saved model

    def raw_score(self, X: np.ndarray, beside: Beside = NUMBERS_ONLY) -> np.ndarray:
        """A number for each row, on its own scale. Higher is more likely positive."""

    def score(self, raw: np.ndarray) -> np.ndarray:
        """The raw score on a scale from 0 to 1."""
        return logistic(raw)

    def calibrator_input(self, raw: np.ndarray) -> np.ndarray:
        return raw

    @property
    def offers_a_share(self) -> bool:
        """Whether that input is a share of votes, and not on the scale of log odds."""
        return False

    @property
    def cut(self) -> float | None:
        """The score above which it calls a row positive by itself, if it has one."""
        return None

    def own_decisions(self, X: np.ndarray) -> np.ndarray | None:
        """Its answers, if they do not follow from `cut`."""
        return None

    @property
    def gives(self) -> Gives:
        """The most that its score can be taken for."""
        return "probabilities"

    @property
    def fewer_folds(self) -> int | None:
        """How many folds it made of its rows, if they allowed fewer than it asked for."""
        return None

    @property
    def tuned(self) -> dict[str, object]:
        """What a search inside it chose, by parameter."""
        return {}

    @property
    def leading_words(self) -> list[tuple[int, str, float]]:
        """If it goes by text: each one's column, itself, and its weight."""
        return []

    @property
    def n_learners(self) -> float:
        """NaN, unless it is an ensemble."""
        return math.nan

    def to_json(self) -> Plain:
        """Numbers, text, arrays and lists of these, by name."""

    @classmethod
    def from_json(cls, plain: Plain, columns: int) -> Self:
        """The reverse, for rows of so many columns. It raises ValueError if they do not fit."""


class Candidate(NamedTuple):
    fitted: Fitted
    held_out: np.ndarray | None = None  # its raw scores there, if it has them at hand


@dataclass(frozen=True)
class Task:
    """One part of some rows, for a member to train on."""

    rows: Rows
    part: Part
    seed: int  # the same in every fold
    fold: int
    threads: int
    # Gives any number of folds of the training rows that respect their groups and times. It is
    # None where the rows are independent.
    inner_folds: Callable[[int], list[Part]] | None
    # Where a member may leave work for the next one that trains on the same rows.
    memo: dict[object, object]

    def training_rows(self) -> Rows:
        """A copy, so keep it no longer than needed."""
        return self.rows.select(self.part.train)

    def held_out_rows(self) -> Rows:
        return self.rows.select(self.part.held_out)
