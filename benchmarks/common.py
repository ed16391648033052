"""The data and the clock that the benchmarks share."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

ROOT = Path(__file__).parents[1]
ROUNDS = 100


class Row(NamedTuple):
    group: str
    case: str
    ours: float
    peer: float = np.nan
    unit: str = "s"


def best_times(*works: Callable[[], object], repeats: int = 3) -> list[float]:
    """The least time of each, taking turns so that a slow spell of the machine hits all alike."""
    times = np.empty((repeats, len(works)))
    for turn, k in np.ndindex(times.shape):
        start = time.perf_counter()
        works[k]()
        times[turn, k] = time.perf_counter() - start
    return list(times.min(axis=0))


def synthetic(rows: int, features: int = 50, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Normal features, of which up to ten matter, with logistic noise in the labels."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((rows, features))
    used = X[:, :10]
    return X, used @ np.linspace(1, 0.2, used.shape[1]) + rng.logistic(size=rows) > 0
