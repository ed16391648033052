"""For a learner that needs numbers: a fill and a flag for gaps, and indicators for categories.

Rows come as floats, with NaN for a gap. A column with `levels` above 0 holds categories' codes.
"""

from dataclasses import dataclass

import numpy as np

SAMPLE = 50_000  # rows that place the fills and the bins
INDICATOR_CELLS = 2_000_000  # that one column may make
NUMBER, GAP = -1, -2


@dataclass(frozen=True)
class Encoding:
    """Feature k is column `source[k]`: its NUMBER, whether it has a GAP, or a category's flag."""

    source: np.ndarray
    kind: np.ndarray
    fill: np.ndarray  # by column: the median of the training rows

    def __call__(self, X: np.ndarray) -> np.ndarray:
        if (self.kind == NUMBER).all() and not np.isnan(X.min(initial=0)):
            return X
        out = X.take(self.source, axis=1)
        gaps = np.isnan(out)
        np.equal(out, self.kind, out=out, where=self.kind >= 0)
        np.copyto(out, self.fill[self.source], where=gaps & (self.kind == NUMBER))
        np.copyto(out, gaps, where=self.kind == GAP)
        return out


def most_indicators(rows: int) -> int:
    return max(32, INDICATOR_CELLS // rows)


def width(X: np.ndarray, levels: tuple[int, ...]) -> int:
    """How many features these rows would get."""
    gaps = int(np.isnan(X.min(axis=0)).sum())
    return gaps + sum(min(max(n, 1), most_indicators(len(X))) for n in levels)


def copies(X: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The rows as if each stood as often as its weight says, or a sample of those if they are many.

    The sample is random, since every k-th row can be in step with a period in the data.
    """
    if len(X) <= SAMPLE and (weight == 1).all():
        return X
    ends = np.cumsum(weight / max(min(weight.min(), 1), weight.sum() / 1e15))
    total = int(ends[-1])
    places = np.random.RandomState(0).choice(total, SAMPLE) if total > SAMPLE else np.arange(total)
    return np.asarray(X[ends.searchsorted(np.sort(places), "right")])


def learn_encoding(
    X: np.ndarray, y: np.ndarray, weight: np.ndarray, levels: tuple[int, ...] = ()
) -> Encoding:
    """From the training rows alone."""
    columns, has_gaps = np.arange(X.shape[1]), np.isnan(X.min(axis=0))
    ordered = np.sort(copies(X, weight).T)  # gaps come last
    filled = (~np.isnan(ordered)).sum(axis=1) if has_gaps.any() else ordered.shape[1]
    fill = np.nan_to_num(ordered[columns, filled // 2])
    if not (any(levels) or has_gaps.any()):
        return Encoding(columns, np.full(len(columns), NUMBER), fill)
    kinds = [
        [*(_telling(X[:, j], y, weight, n) if n else [NUMBER]), *[GAP] * int(has_gaps[j])]
        for j, n in enumerate(levels or [0] * len(columns))
    ]
    return Encoding(columns.repeat([*map(len, kinds)]), np.concatenate(kinds), fill)


def _telling(codes: np.ndarray, y: np.ndarray, weight: np.ndarray, levels: int) -> np.ndarray:
    """All the categories or, if too many, those that have the most positives above or below par."""
    known = codes >= 0
    excess = (weight * (y - np.average(y, weights=weight)))[known]
    lean = np.abs(np.bincount(codes[known].astype(int), excess, levels)).round(9)
    return np.sort(np.argsort(-lean, kind="stable")[: most_indicators(len(codes))])
