"""For a learner that needs numbers: a fill and a flag for gaps, and indicators for categories.

Rows come as floats, with NaN for a gap. A column with `levels` above 0 holds categories' codes.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from calboost.core.member import Rows
from calboost.core.saved_numbers import checked_indices, checked_numbers
from calboost.support.files import Plain

SAMPLE = 50_000  # rows that place the fills and the bins
MOST_COPIES = 1e15  # weights are scaled to add up to no more, which a float counts exactly
INDICATOR_CELLS = 2_000_000  # that one column may make
LEAST_INDICATORS = 32  # that one column may have, however many rows there are

# The kinds of feature, besides an indicator, whose kind is its category's code.
NUMBER = -1
GAP = -2


@dataclass(frozen=True)
class Encoding:
    """Feature k is column `source[k]`: its NUMBER, whether it has a GAP, or a category's flag."""

    source: np.ndarray
    kind: np.ndarray
    fill: np.ndarray  # by column: the median of the training rows

    def __call__(self, X: np.ndarray) -> np.ndarray:
        has_gaps = np.isnan(X.min(initial=0))
        if (self.kind == NUMBER).all() and not has_gaps:
            return X
        features = X.take(self.source, axis=1)
        gaps = np.isnan(features)
        np.equal(features, self.kind, out=features, where=self.kind >= 0)
        np.copyto(features, self.fill[self.source], where=gaps & (self.kind == NUMBER))
        np.copyto(features, gaps, where=self.kind == GAP)
        return features

    def to_json(self) -> Plain:
        return {"source": self.source, "kind": self.kind, "fill": self.fill}

    @classmethod
    def from_json(cls, plain: Plain, columns: int) -> Self:
        kind = checked_numbers(plain["kind"], -1).astype(np.int64)
        source = checked_indices(plain["source"], len(kind), limit=columns)
        lacks_a_column = len(np.unique(source)) < columns
        repeats_a_number = len(kind) > columns and (kind == NUMBER).all()
        if lacks_a_column or repeats_a_number or (kind < GAP).any():
            raise ValueError("its features are not the schema's")
        return cls(source, kind, checked_numbers(plain["fill"], columns))


def learn_encoding(rows: Rows) -> Encoding:
    """From the training rows alone."""
    columns = np.arange(rows.X.shape[1])
    has_gaps = np.isnan(rows.X.min(axis=0))
    fill = _medians(copies(rows.X, rows.weight))
    if not (any(rows.levels) or has_gaps.any()):
        return Encoding(columns, np.full(len(columns), NUMBER), fill)

    kinds = []
    for j, levels in enumerate(rows.levels or [0] * len(columns)):
        of_column = [*_telling_categories(rows, j, levels)] if levels else [NUMBER]
        if has_gaps[j]:
            of_column.append(GAP)
        kinds.append(of_column)
    source = columns.repeat([len(of_column) for of_column in kinds])
    return Encoding(source, np.concatenate(kinds), fill)


def most_indicators(rows: int) -> int:
    return max(LEAST_INDICATORS, INDICATOR_CELLS // rows)


def width(X: np.ndarray, levels: tuple[int, ...]) -> int:
    """How many features these rows would get."""
    flags = int(np.isnan(X.min(axis=0)).sum())
    most = most_indicators(len(X))
    return flags + sum(min(count, most) if count else 1 for count in levels)


def copies(X: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The rows as if each stood as often as its weight says, or a sample of those if they are many.

    The sample is random, since every k-th row can be in step with a period in the data.
    """
    if len(X) <= SAMPLE and (weight == 1).all():
        return X
    one_copy = max(min(weight.min(), 1), weight.sum() / MOST_COPIES)
    ends = np.cumsum(weight / one_copy)
    total = int(ends[-1])
    if total > SAMPLE:
        places = np.sort(np.random.RandomState(0).choice(total, SAMPLE))
    else:
        places = np.arange(total)
    return np.asarray(X[ends.searchsorted(places, "right")])


def _medians(X: np.ndarray) -> np.ndarray:
    """Each column's upper median, or 0 if it is all gaps."""
    ordered = np.sort(X.T)  # gaps come last
    filled = (~np.isnan(ordered)).sum(axis=1)
    return np.asarray(np.nan_to_num(ordered[np.arange(len(ordered)), filled // 2]))


def _telling_categories(rows: Rows, column: int, levels: int) -> np.ndarray:
    """All the categories or, if too many, those that have the most positives above or below par."""
    codes = rows.X[:, column]
    known = codes >= 0
    excess = rows.weight * (rows.y - np.average(rows.y, weights=rows.weight))
    lean = np.abs(np.bincount(codes[known].astype(int), excess[known], levels)).round(9)
    most_telling_first = np.argsort(-lean, kind="stable")
    return np.sort(most_telling_first[: most_indicators(len(codes))])
