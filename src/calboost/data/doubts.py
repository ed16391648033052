"""Signs that a result will be too good or otherwise wrong. Each check is a row of `CHECKS`."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from calboost.data.arrays import Arrays
from calboost.data.columns import spell
from calboost.data.learn import FEW
from calboost.data.schema import Field, Schema

SAMPLE = 5000  # rows of each class in which columns are set against the label
TELLING = 0.97  # the balanced accuracy at which one column gives the label away
CHANCE = 1e-6  # what luck would do more often than this is no sign
COPIES = 0.1  # this share of the rows, or twice it of a class, may be copies unremarked


def doubts(rows: Arrays, schema: Schema) -> list[str]:
    """A check is given all the rows, a sample of each class, and the features' fields."""
    rng, classes = np.random.default_rng(0), (np.flatnonzero(rows.y == v) for v in (0, 1))
    chosen = np.sort(np.concatenate([rng.choice(c, min(len(c), SAMPLE), False) for c in classes]))
    sample = rows.of(chosen)
    return [message for check in CHECKS for message in check(rows, sample, schema.features)]


def _leaks(rows: Arrays, sample: Arrays, fields: list[Field]) -> Iterator[str]:
    ask = "If it is not known until the label is, list it under `drop`."
    y = sample.y
    for field, x in zip(fields, sample.X.T):
        filled = y[~np.isnan(x)]
        side = 2 * filled.sum() > len(filled)
        if np.mean(y == side) ** len(filled) < CHANCE and np.mean(filled == side) >= 0.99 > np.mean(
            y == side
        ):
            yield (
                f"Column {field.title} is filled only where the label is "
                f"{'positive' if side else 'negative'}, so it gives the label away. {ask}"
            )
            continue
        if min(y.sum(), (~y).sum()) < 10:
            continue
        values, codes = np.unique(x, return_inverse=True)
        by_cut = _by_cut(codes, y) if field.categories is None else 0.0
        by_value = _by_value(codes, y)
        if by_cut >= TELLING or (by_value >= TELLING and len(values) <= FEW):
            yield (
                f"Column {field.title} gives the label away: alone, it gets "
                f"{max(by_cut, by_value):.0%} of each class right, on average. {ask}"
            )
        elif (
            by_value >= TELLING
            and rows.units.group is None
            and not any(_copies(rows, sample, fields))
        ):
            yield (
                f"Rows that share a value in column {field.title} share their label too. If it "
                f"marks one customer or case, name that under `group`. {ask}"
            )


def _by_cut(codes: np.ndarray, y: np.ndarray) -> float:
    """The balanced accuracy of the best threshold."""
    lean = np.bincount(codes, np.where(y, 1 / y.sum(), -1 / (~y).sum()))
    return float(1 + np.abs(lean.cumsum()).max()) / 2


def _by_value(codes: np.ndarray, y: np.ndarray) -> float:
    """The balanced accuracy of going by the other rows that have a row's value."""
    own = np.where(y, 1 / y.sum(), -1 / (~y).sum())
    others = (np.bincount(codes, own)[codes] - own).round(12)
    return float((np.abs(own) * (1 + np.sign(others * own))).sum() / 4)


def _stand_ins(rows: Arrays, sample: Arrays, fields: list[Field]) -> Iterator[str]:
    ends = zip(np.fmin.reduce(rows.X), np.fmax.reduce(rows.X))
    for field, x, extremes in zip(fields, sample.X.T, ends):
        for value in extremes if field.categories is None else ():
            rest = np.unique(x[(x != value) & ~np.isnan(x)])
            if len(rest) < 3:
                continue
            rest = rest[1:-1] if len(rest) > FEW else rest  # the other end may be a stand-in too
            apart = np.abs(rest - value).min() / (rest[-1] - rest[0])
            nines = set(spell(abs(value))[:-1]) <= {"9", "."} and spell(value)[-1] in "789"
            often = (x == value).sum() > 2
            telltale = nines and abs(value) > (96 if often else 996)
            if (telltale and apart > 0.5) or (often and apart > 20):
                yield (
                    f"Column {field.title} has {spell(value)}, far from its other values. If that "
                    "stands for unknown or never, add it to `missing`."
                )


def repeated(X: np.ndarray, y: np.ndarray, group: np.ndarray | None = None) -> np.ndarray:
    """Whether each row repeats an earlier one, in its features and its label."""
    key = y.astype(np.uint64)
    for j, column in enumerate((*X.T, *([] if group is None else [group]))):
        key ^= (column + 0.0).view(np.uint64)  # -0.0 is 0.0
        key ^= key >> np.uint64(32)
        key *= np.uint64(0x9E3779B97F4A7C15)
        if j % 3 == 2 and np.diff(np.sort(key)).all():  # a few columns tell most rows apart
            return np.zeros(len(y), bool)
    return np.asarray(pd.Index(key).duplicated())


def _shuffled(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    X, rng = X.copy(), np.random.default_rng(0)
    for side in (y, ~y):
        X[side] = rng.permuted(X[side], axis=0)
    return X


def _copies(rows: Arrays, sample: Arrays, fields: list[Field]) -> Iterator[str]:
    X, y, group = rows.X, rows.y, rows.units.group
    again = repeated(X, y)
    if group is not None and again.any():  # copies within a group stay on one side
        again &= ~repeated(X, y, group)
    for side, most in ((y | ~y, COPIES), (y, 2 * COPIES), (~y, 2 * COPIES)):
        if (share := again[side].mean()) > most:
            # Few and coarse columns make equal rows by chance, as shuffling each of them shows.
            chance = repeated(_shuffled(X, y), y)[side].mean()
            if share > most + chance + min(5 * chance, 0.2):
                yield (
                    f"{again.sum()} of the {len(y)} rows are copies of another row, so methods "
                    "are tested on rows that they learned from. Set `duplicates` to drop, or name "
                    "the column that they share as `group`."
                )
                return


CHECKS = [_leaks, _copies, _stand_ins]
