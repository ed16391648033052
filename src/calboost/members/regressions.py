"""Ridge logistic regression, on the features or on a Gaussian kernel.

Trees answer in steps, and need many rows to follow a slope. These two follow it at once.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from calboost.core.member import NUMBERS_ONLY, Beside, Candidate, Fitted, Rows, Task
from calboost.core.newton import newton
from calboost.core.saved_numbers import check_rising, checked_numbers
from calboost.members.encoding import Encoding, copies, learn_encoding
from calboost.support.files import Plain

MOST_ROWS = 20_000  # that a fit uses
KNOTS = 64  # of a feature's transform
FURTHEST = 4  # standard deviations that a transformed value may lie from the mean
LANDMARKS = 200  # points that the kernel measures distance from
NEIGHBOURS = 5  # rows that make one of them
POOL = 1000  # rows among which those are sought
DIGITS = 8  # to which distances are compared, so that ties fall alike on every machine
JITTER = 1e-3  # added to the diagonal of the landmarks' kernel, so that it can be inverted
DIRECTIONS = 500  # a wider table is first projected on to this many
BLOCK = 4096  # rows at a time
CACHED_ROWS = 256  # whose nearness to all the landmarks stays in the CPU's cache


@dataclass(frozen=True)
class LinearRegression:
    penalties: tuple[float, ...] = (300, 30, 3, 0.3)  # the held-out rows choose one

    def fit(self, task: Task) -> list[Candidate]:
        rows, sample, model, rng = _start(task)
        projection = None
        if len(model.knots) > DIRECTIONS:
            some = _some_distinct_rows(model.standardised(sample), DIRECTIONS, rng)
            projection = np.linalg.qr(some.T)[0].T
        return _ridge_fits(model, rows, projection, self.penalties)


@dataclass(frozen=True)
class KernelRegression:
    """It uses Nystroem's features, on which a ridge is the kernel's own penalty."""

    penalties: tuple[float, ...] = (1, 0.1, 0.01)

    def fit(self, task: Task) -> list[Candidate]:
        rows, sample, model, rng = _start(task)
        Z = model.standardised(sample)
        width = float(np.sqrt(Z.var(axis=1).sum())) or 1.0
        some = _centres(Z, rng)
        model = replace(model, landmarks=some / width, width=width)
        left, right = _factors(some / width, some.T / width)
        gram = np.exp(left @ right) + JITTER * np.eye(len(some))
        projection = np.linalg.inv(np.linalg.cholesky(gram))
        return _ridge_fits(model, rows, projection, self.penalties)


@dataclass(frozen=True)
class Regression(Fitted):
    """Either of them, fitted. Its raw score is its log odds."""

    encoding: Encoding
    knots: list[np.ndarray]  # by feature: its values, and what they become
    landmarks: np.ndarray | None  # in units of the kernel's width
    width: float
    coefficients: np.ndarray  # the last is the intercept

    kind: ClassVar[str] = "smooth"

    def standardised(self, X: np.ndarray) -> np.ndarray:
        """By feature and row."""
        features = np.array(self.encoding(X).T, float, order="C")
        for feature, (values, transformed) in zip(features, self.knots):
            feature[:] = np.interp(feature, values, transformed)
        return features

    def features(self, X: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        """Some of the rows at a time, and what the coefficients multiply, by feature and row."""
        for start in range(0, len(X), BLOCK):
            Z = self.standardised(X[start : start + BLOCK])
            if self.landmarks is None:
                yield slice(start, start + BLOCK), Z
                continue
            left, right = _factors(self.landmarks, Z / self.width)
            for k in range(0, Z.shape[1], CACHED_ROWS):
                nearness = left @ right[:, k : k + CACHED_ROWS]
                yield slice(start + k, start + k + CACHED_ROWS), np.exp(nearness, out=nearness)

    def raw_score(self, X: np.ndarray, beside: Beside = NUMBERS_ONLY) -> np.ndarray:
        slopes = self.coefficients[:-1]
        intercept = self.coefficients[-1]
        log_odds = np.empty(len(X))
        for block, features in self.features(X):
            log_odds[block] = slopes @ features + intercept
        return log_odds

    def to_json(self) -> Plain:
        return vars(self) | {"encoding": self.encoding.to_json()}

    @classmethod
    def from_json(cls, plain: Plain, columns: int) -> Self:
        encoding = Encoding.from_json(plain["encoding"], columns)
        knots = [checked_numbers(knots, 2, -1) for knots in plain["knots"]]
        for values, _ in knots:
            check_rising(values)
        width = float(checked_numbers(plain["width"]))
        if len(knots) != len(encoding.source) or not all(map(np.size, knots)) or width <= 0:
            raise ValueError("a regression's parts do not fit together")

        landmarks = plain["landmarks"]
        slopes = len(knots)
        if landmarks is not None:
            landmarks = checked_numbers(landmarks, -1, len(knots))
            slopes = len(landmarks)
        coefficients = checked_numbers(plain["coefficients"], slopes + 1)
        return cls(encoding, knots, landmarks, width, coefficients)


def _start(task: Task) -> tuple[Rows, np.ndarray, Regression, np.random.RandomState]:
    """The rows to fit, a sample that stands for all, and a model that has only its transforms."""
    rows = task.training_rows()
    rng = np.random.RandomState((task.seed + task.fold) % 2**32)
    encoding = learn_encoding(rows)
    sample = copies(rows.X, rows.weight)[:: 1 + len(rows.y) // MOST_ROWS]
    if len(rows.y) > MOST_ROWS:
        rows = _thinned(rows, rng)
    knots = [_knots(feature) for feature in encoding(sample).T]
    return rows, sample, Regression(encoding, knots, None, 1.0, np.empty(0)), rng


def _thinned(rows: Rows, rng: np.random.RandomState) -> Rows:
    """MOST_ROWS rows, as evenly from the two classes as they allow, and weighted to match."""
    smaller, larger = sorted((np.flatnonzero(~rows.y), np.flatnonzero(rows.y)), key=len)
    from_smaller = rng.permutation(smaller)[: MOST_ROWS // 2]
    from_larger = rng.permutation(larger)[: MOST_ROWS - len(from_smaller)]
    stands_for = np.repeat(
        [len(smaller) / len(from_smaller), len(larger) / len(from_larger)],
        [len(from_smaller), len(from_larger)],
    )
    chosen = rows.select(np.concatenate([from_smaller, from_larger]))
    return replace(chosen, weight=chosen.weight * stands_for * MOST_ROWS / len(rows.y))


def _knots(feature: np.ndarray) -> np.ndarray:
    """Values become the log odds of their rank, standardised, so no outlier has much pull."""
    values, counts = np.unique(feature, return_counts=True)
    if len(values) > 2:
        rank = (counts.cumsum() - counts / 2) / len(feature)
        z = np.log(rank / (1 - rank))
        z = z - np.average(z, weights=counts)
        z = np.clip(z / np.sqrt(np.average(z * z, weights=counts)), -FURTHEST, FURTHEST)
    else:  # an indicator, whose two values lie 2 apart
        z = 2.0 * np.arange(len(values))
        z = z - np.average(z, weights=counts)
    knots = np.array([values, z], float)
    if len(values) <= KNOTS:
        return knots
    evenly_spaced = np.linspace(z[0], z[-1], KNOTS) - 1e-9
    return knots[:, np.unique(z.searchsorted(evenly_spaced))]


def _centres(Z: np.ndarray, rng: np.random.RandomState) -> np.ndarray:
    """Random means of distinct rows that lie together. They are saved, so none may be a row."""
    # A random sum of a row's features tells it apart, and sorts it whatever the table's order.
    _, distinct = np.unique((rng.standard_normal(len(Z)) @ Z).round(DIGITS), return_index=True)
    pool = Z.T[rng.permutation(distinct)[:POOL]]
    left, right = _factors(pool[np.arange(LANDMARKS) % len(pool)], pool.T)
    nearest = np.argsort(-(left @ right).round(DIGITS), kind="stable")[:, :NEIGHBOURS]
    weights = rng.uniform(1, 2, (*nearest.shape, 1))
    return np.asarray((weights * pool[nearest]).sum(axis=1) / weights.sum(axis=1))


def _some_distinct_rows(Z: np.ndarray, count: int, rng: np.random.RandomState) -> np.ndarray:
    distinct = np.unique(Z.T, axis=0)
    return np.asarray(distinct[rng.permutation(len(distinct))[:count]])


def _factors(landmarks: np.ndarray, Z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two matrices whose product is minus the squared distance, by landmark and row."""
    left = np.column_stack([2 * landmarks, -(landmarks**2).sum(axis=1), np.ones(len(landmarks))])
    right = np.vstack([Z, np.ones(Z.shape[1]), -(Z**2).sum(axis=0)])
    return left, right


def _ridge_fits(
    model: Regression, rows: Rows, projection: np.ndarray | None, penalties: tuple[float, ...]
) -> list[Candidate]:
    """One for each penalty. Each starts from the one before."""
    features = len(model.knots) if projection is None else len(projection)
    Z = np.ones((features + 1, len(rows.y)))  # the last is the intercept's
    for block, found in model.features(rows.X):
        Z[:-1, block] = found if projection is None else projection @ found

    total = rows.weight.sum()
    ridge = np.diag(np.append(np.ones(features), 0.0)) / total
    b = np.zeros(features + 1)
    candidates = []
    for penalty in penalties:
        b = newton(Z, rows.y, rows.weight / total, penalty * ridge, b)
        slopes = b[:-1] if projection is None else b[:-1] @ projection
        candidates.append(Candidate(replace(model, coefficients=np.append(slopes, b[-1]))))
    return candidates
