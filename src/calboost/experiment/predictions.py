"""The record of what a method said of a dataset's test rows, and its file."""

import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from calboost.boosting.decision import decide, threshold_for
from calboost.files import DAMAGED, atomic


class Prediction(NamedTuple):
    """One fit's scores. Decisions follow from them at any cost ratio that the fit serves."""

    score: np.ndarray
    uncalibrated: np.ndarray  # empty, unless a calibrator was fitted and c played no part
    threshold: float | None  # None for 1/(1+c)
    n_learners: float

    def decisions(self, miss: Any, alarm: Any = 1.0) -> np.ndarray:
        return decide(self.score, threshold_for(self.threshold, miss, alarm))


def save(path: Path, repeats: Sequence[Prediction]) -> None:
    scores, uncalibrated, thresholds, learners = zip(*repeats)
    facts = np.array([*zip(map(len, scores), thresholds, learners)], float)
    with atomic(path) as scratch:
        arrays = np.concatenate(scores), np.concatenate(uncalibrated)
        np.savez_compressed(scratch, score=arrays[0], uncalibrated=arrays[1], facts=facts)


def sound(path: Path) -> bool:
    """Whether the file is there, and passes its own checksums."""
    try:
        with zipfile.ZipFile(path) as file:
            return file.testzip() is None
    except DAMAGED:
        return False


def load(path: Path) -> list[Prediction]:
    with np.load(path) as saved:
        sizes, thresholds, learners = saved["facts"].T
        ends = sizes.cumsum().astype(int)[:-1]
        scores, uncalibrated = (np.split(saved[name], ends) for name in ("score", "uncalibrated"))
    own = [None if np.isnan(threshold) else threshold for threshold in thresholds.tolist()]
    return list(map(Prediction, scores, uncalibrated, own, learners.tolist()))
