"""The paper's weak learner: one-feature logistic regression by batch gradient descent."""

import math
from typing import NamedTuple

import numpy as np

from calboost.members.boosting.fixed_point import UNIT, fixed
from calboost.members.boosting.jit import inner


class Descent(NamedTuple):
    """Step size, most steps, and the gradient at which to stop."""

    rate: float
    steps: int
    tolerance: float


# On a standardised feature the loss's gradient is 1/4-Lipschitz, so a step of 4 needs no tuning.
CONVERGE = Descent(rate=4.0, steps=100, tolerance=1e-4)

FURTHEST_LOG_ODDS = 40.0  # beyond this the sigmoid is 0 or 1, to well within its error
ROUNDING = 1e-13  # a deviation this small beside the mean is that of a constant


@inner
def pade(t: float) -> tuple[float, float]:
    """p and q whose ratio is the [4/4] Pade approximant of exp(t / 16)."""
    x = min(max(t, -FURTHEST_LOG_ODDS), FURTHEST_LOG_ODDS) * (1 / 16)
    even = (x * x + 180.0) * (x * x) + 1680.0
    odd = (20.0 * (x * x) + 840.0) * x
    return even + odd, even - odd


@inner
def sigmoid(p: float, q: float) -> float:
    """From `pade(t)`, 1 / (1 + exp(-t)) to within 1e-12: plain arithmetic, which vectorises."""
    for _ in range(4):
        p = p * p
        q = q * q
    return p / (p + q)


@inner
def gradient(
    a: float, b: float, z: np.ndarray, weight: np.ndarray, positive: np.ndarray, spare: np.ndarray
) -> tuple[float, float]:
    """The gradient of the weighted log loss of 1 / (1 + exp(-a z - b)).

    It takes two loops because the CPU overlaps the turns of a short loop better.
    """
    for k in range(len(z)):
        spare[1, k], spare[2, k] = pade(a * z[k] + b)
    da = db = np.int64(0)
    for k in range(len(z)):
        residual = weight[k] * sigmoid(spare[1, k], spare[2, k]) - positive[k]
        da += fixed(residual * z[k])
        db += fixed(residual)
    return float(da) * UNIT, float(db) * UNIT


@inner
def moments(x: np.ndarray, weight: np.ndarray) -> tuple[float, float]:
    """The mean and standard deviation of ascending values, under weights that sum to 1."""
    size = max(abs(x[0]), abs(x[-1]), 1e-300)
    mean = variance = 0.0
    for k in range(len(x)):
        mean += weight[k] * x[k]
    for k in range(len(x)):
        variance += weight[k] * ((x[k] - mean) * (1 / size)) ** 2  # scaled not to overflow
    return mean, math.sqrt(variance) * size


@inner
def boundary(
    x: np.ndarray,
    weight: np.ndarray,
    positive: np.ndarray,
    spare: np.ndarray,
    scaling: tuple[float, float],
    start: tuple[float, float],
    descent: Descent,
) -> tuple[float, float]:
    """Fit to a feature's distinct values. Return the x where the vote changes, and the slope.

    `weight` is the weight of each value's rows, `positive` that of its positive rows, and `spare`
    is three rows of scratch space.
    """
    mean, deviation = scaling
    if deviation <= ROUNDING * abs(mean):
        return -math.inf, 0.0
    z = spare[0, : len(x)]
    for k in range(len(x)):
        z[k] = (x[k] - mean) * (1 / deviation)
    a, b = start
    for _ in range(descent.steps):
        da, db = gradient(a, b, z, weight, positive, spare)
        if max(abs(da), abs(db)) < descent.tolerance:
            break
        a = a - descent.rate * da
        b = b - descent.rate * db
    if a == 0:
        return -math.inf, a
    return mean - b / a * deviation, a
