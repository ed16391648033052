"""Logistic regression by Newton's method, for the calibrators and the regressions."""

import numpy as np

LOWEST_LOG_ODDS = -700  # exp of minus this is still finite
MOST_STEPS = 200
SMALLEST_STEP = 1e-9
ROUNDING = 1e-14
MANY_FEATURES = 50
FAST = 0.2  # a step's size over the last one's
NEAR = 10  # the size of a step, below which the curvature changes little
BLOCK_ROWS = 4096  # scaled at a time, so that no copy of the features is made


def logistic(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.maximum(log_odds, LOWEST_LOG_ODDS)))


def logit(p: np.ndarray, nearest: float) -> np.ndarray:
    """The reverse, of probabilities that are taken no nearer than that to 0 or 1."""
    p = np.clip(p, nearest, 1 - nearest)
    return np.asarray(np.log(p / (1 - p)))


def log_loss(log_odds: np.ndarray, target: np.ndarray) -> np.ndarray:
    return np.asarray(np.logaddexp(0, log_odds) - target * log_odds)


def newton(
    z: np.ndarray,
    target: np.ndarray,
    weight: np.ndarray,
    penalty: np.ndarray,
    start: np.ndarray,
    least_squares: bool = False,
) -> np.ndarray:
    """The b that minimises the weighted loss of logistic(b z), plus b penalty b / 2.

    `z` is by feature and row. A step that raises the loss is halved. With many features the
    curvature is nearly all of the work, so it is then kept for as long as the steps shrink fast.
    """

    def loss(b: np.ndarray, log_odds: np.ndarray) -> float:
        if least_squares:
            by_row = (logistic(log_odds) - target) ** 2
        else:
            by_row = log_loss(log_odds, target)
        return float((weight * by_row).sum() + b @ penalty @ b / 2)

    b = start
    log_odds = b @ z
    current = loss(b, log_odds)
    is_stale = True
    size = np.inf
    for _ in range(MOST_STEPS):
        p = logistic(log_odds)
        pull = weight * (p * (1 - p)) if least_squares else weight
        gradient = z @ (pull * (p - target)) + penalty @ b
        if is_stale:
            curvature = _curvature(z, pull * p * (1 - p), penalty)
        step = np.linalg.solve(curvature, gradient)
        log_odds = (b - step) @ z
        while (trial := loss(b - step, log_odds)) > current + ROUNDING:
            step = step / 2
            log_odds = (b - step) @ z
        b = b - step
        current = trial
        last_size = size
        size = np.abs(step).sum()
        if size < SMALLEST_STEP:
            break
        is_stale = len(z) < MANY_FEATURES or size > min(FAST * last_size, NEAR)
    return b


def _curvature(z: np.ndarray, weight: np.ndarray, penalty: np.ndarray) -> np.ndarray:
    """It only steers the steps, so where it is dear, single precision leads to the same end."""
    precision = np.float64 if len(z) < MANY_FEATURES else np.float32
    root = np.sqrt(weight)
    curvature = penalty + ROUNDING * np.eye(len(z))
    for start in range(0, len(weight), BLOCK_ROWS):
        block = slice(start, start + BLOCK_ROWS)
        scaled = np.multiply(z[:, block], root[block], dtype=precision)
        curvature += scaled @ scaled.T
    return np.asarray(curvature)
