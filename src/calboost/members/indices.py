"""Reading saved indices. The kernels check none, so each is checked on the way in."""

import numpy as np
from numpy.typing import ArrayLike


def checked_indices(values: ArrayLike, count: int, limit: int | np.ndarray) -> np.ndarray:
    """Exactly `count` whole numbers, each from 0 to below its limit."""
    indices = np.array(values, np.int64).reshape(count)
    if ((indices < 0) | (indices >= limit)).any():
        raise ValueError("an index is out of range")
    return indices
