"""Weights as integers, which add exactly, so that a CPU or its threads may sum in any order."""

import numpy as np

from calboost.members.boosting.jit import inner

# Adding 6 to a term in (-2, 2) leaves it, in units of 2^-50, in the low bits of the double.
OFFSET = 6.0
UNIT = 2.0**-50
LEAST_WEIGHT = 1e-150  # cost factors compound; no weight may underflow and lose its label's sign


@inner
def fixed(term: float) -> np.int64:
    """A term as a whole number of UNITs."""
    return np.float64(term + OFFSET).view(np.int64) - np.float64(OFFSET).view(np.int64)
