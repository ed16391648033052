"""The inductive Venn-Abers predictor (Vovk, Petej and Fedorova, 2015).

A new row joins the held-out ones, once as a negative and once as a positive. Isotonic regression
then gives it p0 and p1, which are merged into one probability that is never 0 or 1.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from calboost.core.calibrators.base import DIGITS, HeldOut
from calboost.core.saved_numbers import check_rising, checked_numbers

Point = tuple[float, float]  # the weight of the rows up to some score, and of their positives


@dataclass(frozen=True)
class VennAbers:
    scores: np.ndarray
    p0: np.ndarray  # of a row with each score, or up to the next
    p1: np.ndarray  # of a row with each score, or down to the one before

    kind: ClassVar[str] = "venn_abers"
    takes_raw_scores: ClassVar[bool] = False

    def __call__(self, s: np.ndarray) -> np.ndarray:
        s = np.ravel(s).round(DIGITS)
        p0 = np.append(0, self.p0)[self.scores.searchsorted(s, "right")]
        p1 = np.append(self.p1, 1)[self.scores.searchsorted(s, "left")]
        return np.asarray(p1 / (1 - p0 + p1))

    def check(self, kinds: int) -> None:
        check_rising(checked_numbers(self.scores, -1))
        p0, p1 = checked_numbers([self.p0, self.p1], 2, len(self.scores))
        if kinds != 1 or not ((p0 >= 0) & (p0 < 1) & (p1 > 0) & (p1 <= 1)).all():
            raise ValueError("its calibrator gives no probabilities")


def venn_abers(held_out: HeldOut) -> VennAbers:
    """p0 is found as p1 is, with the classes swapped and the scores reversed."""
    scores, totals, positives = held_out.by_score()
    negatives = totals - positives
    p0 = 1 - _if_positive(totals[::-1], negatives[::-1])[::-1]
    return VennAbers(scores, p0, _if_positive(totals, positives))


def _if_positive(totals: np.ndarray, positives: np.ndarray) -> np.ndarray:
    """p1 at each score, in one sweep.

    Isotonic regression is the slope of the lower hull of the running sums. A new positive at some
    score moves the points before it by (-1, -1), and p1 is the slope of the edge that spans it.
    """
    sums: list[Point] = list(zip(totals.cumsum().tolist(), positives.cumsum().tolist()))
    hull: list[Point] = []  # from the right, so that the spanning edge is its last
    for point in reversed(sums):
        _extend(hull, point)
    _extend(hull, (-1.0, -1.0))

    found = []
    for total, positive in sums:
        found.append(_slope(hull[-1], hull[-2]))
        moved = total - 1, positive - 1
        if _is_below(moved, hull[-1], hull[-2]):
            hull.pop()
            _extend(hull, moved)
    return np.minimum(found, 1)


def _extend(hull: list[Point], point: Point) -> None:
    """Put a point at the left end, less the corners that then lie on or above an edge."""
    while len(hull) > 1 and not _is_below(hull[-1], point, hull[-2]):
        hull.pop()
    hull.append(point)


def _is_below(point: Point, left: Point, right: Point) -> bool:
    return point[1] < left[1] + (point[0] - left[0]) * _slope(left, right)


def _slope(left: Point, right: Point) -> float:
    return (right[1] - left[1]) / (right[0] - left[0])
