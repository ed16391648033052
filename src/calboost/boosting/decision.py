"""From scores to decisions."""

from typing import Any

import numpy as np


def threshold_for(own: float | None, miss: Any, alarm: Any = 1.0) -> Any:
    """The score above which a row is called positive: a model's own cut, or else 1/(1+c).

    Each cost is a number, or one per row. A row for which both are 0 is never called positive.
    """
    if own is not None:
        return own
    free = alarm + miss == 0
    return (alarm + free) / (alarm + miss + free)


def expected_saving(p: np.ndarray, miss: Any, alarm: Any) -> np.ndarray:
    """From calling a row positive, and not negative."""
    return np.asarray(p * miss - (1 - p) * alarm)


def settle(p: np.ndarray, threshold: Any) -> np.ndarray:
    """Put on the threshold what only rounding keeps off it, so that ties go to the negatives."""
    near = np.abs(p - threshold) <= 1e-12 * np.minimum(threshold, 1 - threshold)
    return np.where(near, threshold, p)


def decide(p: np.ndarray, threshold: Any) -> np.ndarray:
    """Whether each row is called positive."""
    return np.asarray(settle(p, threshold) > threshold)
