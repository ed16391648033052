"""From scores to decisions."""

import numpy as np


def threshold_for(own: float | None, c: float) -> float:
    """The score above which a row is called positive: a model's own cut, or else 1/(1+c)."""
    return 1 / (1 + c) if own is None else own


def settle(p: np.ndarray, threshold: float) -> np.ndarray:
    """Put on the threshold what only rounding keeps off it, so that ties go to the negatives."""
    return np.where(np.abs(p - threshold) <= 1e-12 * min(threshold, 1 - threshold), threshold, p)


def decide(p: np.ndarray, threshold: float) -> np.ndarray:
    """Whether each row is called positive."""
    return settle(p, threshold) > threshold
