"""What each method said of a dataset's test rows, and the file that holds it all."""

import io
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

import numpy as np

from calboost.core.costs import Costs, decide, threshold_for
from calboost.core.recipe import Gives
from calboost.data.arrays import Arrays
from calboost.files import atomic

INDEX = "index.json"
TEST_ROWS = "test_rows.npz"


class Prediction(NamedTuple):
    """One fit's scores. Decisions follow from them at any costs that the fit serves."""

    score: np.ndarray
    uncalibrated: np.ndarray  # empty, unless a calibrator was fitted and c played no part
    threshold: float | None  # None for that of the costs
    n_learners: float
    rises: np.ndarray  # by column, if the drivers were measured in this repeat; or else empty

    def decisions(self, costs: Costs) -> np.ndarray:
        return decide(self.score, threshold_for(costs, self.threshold))


class TestPredictions(NamedTuple):
    """What a method said at one cost ratio in one repeat, and of which rows."""

    method: str
    c: float
    repeat: int
    gives: Gives
    row: np.ndarray  # counted from 1 among the file's data rows
    y: np.ndarray
    costs: Costs
    prediction: Prediction

    @property
    def decisions(self) -> np.ndarray:
        return self.prediction.decisions(self.costs)


class Entry(NamedTuple):
    """Which fit serves a method at a ratio. One that trains on no costs serves them all."""

    variation: str
    method: str  # as the tables call it
    c: float
    gives: Gives
    fit: str


ARRAYS = "score", "uncalibrated", "rises"


def to_bytes(repeats: Sequence[Prediction]) -> bytes:
    """One fit's predictions, with each array's repeats end to end."""
    arrays = {
        "threshold": np.array([one.threshold for one in repeats], float),
        "n_learners": np.array([one.n_learners for one in repeats]),
    }
    for name in ARRAYS:
        pieces = [getattr(one, name) for one in repeats]
        arrays[name] = np.concatenate(pieces)
        arrays[f"{name}_ends"] = np.cumsum([len(piece) for piece in pieces])
    return _packed(arrays)


def from_bytes(content: bytes) -> list[Prediction]:
    with np.load(io.BytesIO(content)) as saved:
        scores, uncalibrated, rises = (
            np.split(saved[name], saved[f"{name}_ends"][:-1]) for name in ARRAYS
        )
        thresholds = [None if np.isnan(cut) else cut for cut in saved["threshold"].tolist()]
        learners = saved["n_learners"].tolist()
    return list(map(Prediction, scores, uncalibrated, thresholds, learners, rises))


def save(
    path: Path,
    entries: Sequence[Entry],
    test_rows: dict[str, np.ndarray],
    content_of: Callable[[str], bytes],
) -> None:
    """A zip file of the fits. `test_rows` has, for each variation, a mask for each repeat."""
    with atomic(path) as scratch, ZipFile(scratch, "w") as file:
        # A bare ZipInfo carries no date, so the same predictions are the same bytes.
        file.writestr(ZipInfo(INDEX), json.dumps(entries))
        file.writestr(ZipInfo(TEST_ROWS), _packed({f"of {k}": v for k, v in test_rows.items()}))
        for fit in dict.fromkeys(entry.fit for entry in entries):
            file.writestr(ZipInfo(fit), content_of(fit))


def load_test_rows(path: Path) -> dict[str, np.ndarray]:
    with ZipFile(path) as file, np.load(io.BytesIO(file.read(TEST_ROWS))) as saved:
        return {name.removeprefix("of "): masks for name, masks in saved.items()}


def load(path: Path, data: Arrays, method: str | None = None) -> Iterator[TestPredictions]:
    """Those of one method, or of all. Only one fit is in memory at a time."""
    tested = {
        variation: [data.of(mask) for mask in masks]
        for variation, masks in load_test_rows(path).items()
    }
    with ZipFile(path) as file:
        entries = [Entry(*fields) for fields in json.loads(file.read(INDEX))]
        loaded = None
        for entry in entries:
            if method not in (None, entry.method):
                continue
            if entry.fit != loaded:
                loaded = entry.fit
                repeats = from_bytes(file.read(entry.fit))
            for repeat, rows in enumerate(tested[entry.variation]):
                yield TestPredictions(
                    method=entry.method,
                    c=entry.c,
                    repeat=repeat,
                    gives=entry.gives,
                    row=rows.row,
                    y=rows.y,
                    costs=rows.costs or Costs(entry.c),
                    prediction=repeats[repeat],
                )


def _packed(arrays: dict[str, np.ndarray]) -> bytes:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()
