"""Reading saved numbers. The kernels check none, so each is checked on the way in."""

import numpy as np
from numpy.typing import ArrayLike


def checked_numbers(values: ArrayLike, *shape: int) -> np.ndarray:
    """Finite numbers of exactly this shape, in which -1 stands for any length."""
    numbers = np.array(values, float)
    if not numbers.size:  # JSON has no shape for an empty array
        numbers = numbers.reshape([max(length, 0) for length in shape])
    fits = [length in (-1, found) for length, found in zip(shape, numbers.shape)]
    if numbers.ndim != len(shape) or not all(fits):
        raise ValueError("a list has the wrong length")
    if not np.isfinite(numbers).all():
        raise ValueError("a number is NaN or infinite")
    return numbers


def checked_share(value: float) -> float:
    """A number from 0 to 1."""
    share = float(checked_numbers(value))
    if not 0 <= share <= 1:
        raise ValueError("a share is not between 0 and 1")
    return share


def checked_indices(values: ArrayLike, count: int, limit: int | np.ndarray) -> np.ndarray:
    """Exactly `count` whole numbers, each from 0 to below its limit."""
    indices = checked_numbers(values, count)
    if ((indices < 0) | (indices >= limit) | (indices % 1 > 0)).any():
        raise ValueError("an index is out of range")
    return indices.astype(np.int64)


def check_rising(values: np.ndarray) -> None:
    if (values[1:] < values[:-1]).any():
        raise ValueError("a list is out of order")
