"""What each method said of a dataset's test rows, and the file that holds it all."""

import io
import json
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self
from zipfile import ZipFile

import numpy as np

from calboost.core.costs import Costs, decide, threshold_for
from calboost.core.member import Gives
from calboost.data.arrays import Arrays
from calboost.data.splitter import TEST
from calboost.support.files import atomic

INDEX = "index.json"
ROLES = "roles.npz"
NOTHING = np.empty(0)
NO_SCORES = np.empty((0, 1))
NO_ROWS = np.empty(0, int)


class Prediction(NamedTuple):
    """One fit's scores. Decisions follow from them at any costs that the fit serves."""

    score: np.ndarray
    uncalibrated: np.ndarray = NOTHING  # unless a calibrator was fitted and c played no part
    decided: np.ndarray = NOTHING  # unless a classifier gave its own answers
    # If it has a calibrator: what that is given of the test rows, and what it is fitted to. Those
    # two go by row and kind of member.
    raw: np.ndarray = NO_SCORES
    held_out: np.ndarray = NO_SCORES
    held_out_rows: np.ndarray = NO_ROWS  # their positions in the dataset
    is_share: bool = False  # whether they are shares of votes
    share: float = math.nan  # of positives, as the featureless rule knows it in this split
    gives: Gives = "decisions"
    threshold: float | None = None  # None for that of the costs
    n_learners: float = math.nan
    fewer_folds: int | None = None  # how many it made of its rows, if they allowed too few
    tuned: Sequence[tuple[str, str]] = ()  # each parameter that a search chose, and its value
    words: Sequence[tuple[int, str, float]] = ()  # the leading ones of each member that has any
    seconds: float = 0.0
    failure: str = ""  # why there is no score, if a classifier could not cope

    def decisions(self, costs: Costs) -> np.ndarray:
        if len(self.decided):
            return self.decided > 0
        return decide(self.score, threshold_for(costs, self.threshold))


class TestPredictions(NamedTuple):
    """What a method said at one cost ratio in one repeat, and of which rows."""

    method: str
    c: float
    repeat: int
    rows: Arrays
    prediction: Prediction
    fit: str = ""  # the same at all the ratios that one fit serves

    @property
    def y(self) -> np.ndarray:
        return self.rows.y

    @property
    def costs(self) -> Costs:
        return self.rows.costs or Costs(self.c)

    @property
    def decisions(self) -> np.ndarray:
        return self.prediction.decisions(self.costs)

    @property
    def baselines(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The decisions of acting on all, of acting on none, and of the featureless rule."""
        everyone = np.ones_like(self.y)
        return everyone, ~everyone, self.by_the_rule

    @property
    def by_the_rule(self) -> np.ndarray:
        return self.costs.featureless(self.prediction.share, len(self.y))


class Entry(NamedTuple):
    """Which fit serves a method at a ratio. One that trains on no costs serves them all."""

    variation: str
    method: str  # as the tables call it
    c: float
    fit: str


ARRAYS = "score", "uncalibrated", "decided", "raw", "held_out", "held_out_rows"
FACTS = Prediction._fields[len(ARRAYS) :]


def to_bytes(repeats: Sequence[Prediction]) -> bytes:
    """One fit's predictions, with each array's repeats end to end."""
    facts = [[getattr(one, name) for name in FACTS] for one in repeats]
    arrays = {"facts": np.array(json.dumps(facts))}
    for name in ARRAYS:
        pieces = [getattr(one, name) for one in repeats]
        filled = [piece for piece in pieces if len(piece)]  # a failed fit's have another shape
        arrays[name] = np.concatenate(filled or pieces)
        arrays[f"{name}_ends"] = np.cumsum([len(piece) for piece in pieces])
    return _packed(arrays)


def from_bytes(content: bytes) -> list[Prediction]:
    with np.load(io.BytesIO(content)) as saved:
        by_name = [np.split(saved[name], saved[f"{name}_ends"][:-1]) for name in ARRAYS]
        facts = json.loads(saved["facts"].item())
    return [Prediction(*arrays, *rest) for *arrays, rest in zip(*by_name, facts)]


class Predictions(NamedTuple):
    """All that was said of one dataset. Only one fit is unpacked at a time."""

    entries: list[Entry]
    roles: dict[str, np.ndarray]  # for each variation, each row's in each repeat
    content_of: Callable[[str], bytes]  # a fit, as `to_bytes` gives it

    def of(
        self, data: Arrays, method: str | None = None, c: float | None = None
    ) -> Iterator[TestPredictions]:
        """Those of one method and ratio, or of all, each with its labels."""
        labels = data._replace(X=data.X[:, :0])
        tested = {name: list(map(labels.of, roles == TEST)) for name, roles in self.roles.items()}
        loaded = None
        for entry in self.entries:
            if method not in (None, entry.method) or c not in (None, entry.c):
                continue
            if entry.fit != loaded:
                loaded = entry.fit
                repeats = from_bytes(self.content_of(entry.fit))
            for repeat, rows in enumerate(tested[entry.variation]):
                yield TestPredictions(
                    entry.method, entry.c, repeat, rows, repeats[repeat], entry.fit
                )

    def save(self, path: Path) -> None:
        """As a zip file of the fits."""
        by_variation = {f"of {name}": roles for name, roles in self.roles.items()}
        with atomic(path) as scratch, ZipFile(scratch, "w") as file:
            file.writestr(INDEX, json.dumps(self.entries))
            file.writestr(ROLES, _packed(by_variation))
            for fit in dict.fromkeys(entry.fit for entry in self.entries):
                file.writestr(fit, self.content_of(fit))

    @classmethod
    def load(cls, path: Path) -> Self:
        entries = [Entry(*fields) for fields in json.loads(_member_of(path, INDEX))]
        with np.load(io.BytesIO(_member_of(path, ROLES))) as saved:
            by_variation = {name.removeprefix("of "): roles for name, roles in saved.items()}
        return cls(entries, by_variation, partial(_member_of, path))


def _member_of(path: Path, name: str) -> bytes:
    with ZipFile(path) as file:
        return file.read(name)


def _packed(arrays: dict[str, np.ndarray]) -> bytes:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()
