"""A blend's smooth members: ridge logistic regression, on the features or on a Gaussian kernel.

Trees answer in steps, and need many rows to follow a slope. These two follow it at once.
"""

from dataclasses import dataclass, replace

import numpy as np

from calboost.boosting.calibration import logistic, newton
from calboost.boosting.encoding import Encoding, copies

PENALTIES = {"linear": (300, 30, 3, 0.3), "kernel": (1, 0.1, 0.01)}  # the held-out loss picks one
ROWS = 20_000  # that a fit uses
KNOTS = 64  # of a feature's transform
LANDMARKS = 200  # rows that the kernel measures distance from
DIRECTIONS = 500  # a wider table is first projected on to this many
BLOCK = 4096


@dataclass(frozen=True)
class Smooth:
    """Its vote is its log odds."""

    encoding: Encoding
    knots: list[np.ndarray]  # by feature: its values, and what they become
    landmarks: np.ndarray | None  # in units of the kernel's width
    width: float
    coefficients: np.ndarray  # the last is the intercept

    def standardised(self, X: np.ndarray) -> np.ndarray:
        columns = np.array(self.encoding(X).T, float, order="C")
        for column, (x, z) in zip(columns, self.knots):
            column[:] = np.interp(column, x, z)
        return columns

    def features(self, X: np.ndarray) -> np.ndarray:
        """By feature and row."""
        Z, L = self.standardised(X), self.landmarks
        if L is None:
            return Z
        Z /= self.width
        return _kernel(L, Z)

    def vote(self, X: np.ndarray) -> np.ndarray:
        *slopes, intercept = self.coefficients
        blocks = (self.features(X[i : i + BLOCK]) for i in range(0, len(X), BLOCK))
        return np.concatenate([np.empty(0), *(slopes @ Z + intercept for Z in blocks)])

    def score(self, vote: np.ndarray) -> np.ndarray:
        return logistic(vote)

    def evidence(self, vote: np.ndarray) -> np.ndarray:
        return vote


def _kernel(landmarks: np.ndarray, Z: np.ndarray) -> np.ndarray:
    near = (2 * landmarks) @ Z
    near -= (landmarks**2).sum(axis=1)[:, None]
    near -= (Z**2).sum(axis=0)
    return np.asarray(np.exp(near, out=near))


def _knots(column: np.ndarray) -> np.ndarray:
    """Values become the log odds of their rank, standardised, so no outlier has much pull."""
    x, counts = np.unique(column, return_counts=True)
    share = (counts.cumsum() - counts / 2) / len(column)
    z = np.log(share / (1 - share)) if len(x) > 2 else 2.0 * np.arange(len(x))
    z = z - np.average(z, weights=counts)
    if len(x) > 2:
        z = np.clip(z / np.sqrt(np.average(z * z, weights=counts)), -4, 4)
    kept = np.unique(z.searchsorted(np.linspace(z[0], z[-1], KNOTS) - 1e-9))
    return np.array([x, z], float)[:, kept if len(x) > KNOTS else slice(None)]


def train_smooth(
    basis: str, X: np.ndarray, y: np.ndarray, weight: np.ndarray, encoding: Encoding, seed: int
) -> list[Smooth]:
    """One fit for each penalty."""
    rng = np.random.RandomState(seed % 2**32)
    sample = copies(X, weight)[:: 1 + len(X) // ROWS]
    if len(X) > ROWS:  # as evenly from the two classes as they allow, and weighted to match
        classes = sorted((np.flatnonzero(y == v) for v in (0, 1)), key=len)
        sizes = min(len(classes[0]), ROWS // 2), ROWS - min(len(classes[0]), ROWS // 2)
        rows = np.concatenate([rng.permutation(c)[:n] for c, n in zip(classes, sizes)])
        scale = np.repeat([len(c) / n for c, n in zip(classes, sizes)], sizes)
        X, y, weight = X[rows], y[rows], weight[rows] * scale * ROWS / len(X)
    model = Smooth(encoding, [*map(_knots, encoding(sample).T)], None, 1.0, np.empty(0))
    project = None
    if basis == "kernel" or len(model.knots) > DIRECTIONS:
        Z = model.standardised(sample)
        distinct = np.unique(Z.T, axis=0)
        some = distinct[
            rng.permutation(len(distinct))[: LANDMARKS if basis == "kernel" else DIRECTIONS]
        ]
        if basis == "kernel":  # Nystroem's features, on which a ridge is the kernel's own penalty
            width = float(np.sqrt(Z.var(axis=1).sum())) or 1.0
            model = replace(model, landmarks=some / width, width=width)
            gram = _kernel(some / width, some.T / width) + 1e-3 * np.eye(len(some))
            project = np.linalg.inv(np.linalg.cholesky(gram))
        else:
            project = np.linalg.qr(some.T)[0].T
    Z = np.ones((1 + len(model.knots if project is None else project), len(X)))
    for i in range(0, len(X), BLOCK):
        block = model.features(X[i : i + BLOCK])
        Z[:-1, i : i + BLOCK] = block if project is None else project @ block
    ridge, b, fits = np.diag([1.0] * (len(Z) - 1) + [0.0]) / weight.sum(), np.zeros(len(Z)), []
    for penalty in PENALTIES[basis]:
        b = newton(Z, y, weight / weight.sum(), penalty * ridge, b)
        slopes = b[:-1] if project is None else b[:-1] @ project
        fits.append(replace(model, coefficients=np.append(slopes, b[-1])))
    return fits
