"""The rows that an estimator trains on, and those that it calibrates on."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import check_cv
from sklearn.utils import check_random_state, check_scalar, column_or_1d

from calboost.boosting.sample import Part
from calboost.data.split import TEST, Fold, Units, assign, folds


def parts_of(
    X: np.ndarray, y: np.ndarray, used: np.ndarray, groups: Any, cv: Any, holds_out: bool, seed: Any
) -> list[Part]:
    units = _units(groups, len(y))
    if cv is None and not holds_out:
        return [(slice(None) if used.all() else used, slice(0))]
    rng, rows = check_random_state(seed), np.flatnonzero(used)
    if isinstance(cv, Integral):
        count = check_scalar(cv, "cv", Integral, min_val=2)
        return [(rows[a], rows[b]) for a, b in folds(y[rows], count, rng, units.of(rows))]
    if cv is not None:
        return [(a[used[a]], b[used[b]]) for a, b in _given_splits(cv, X, y, units.group)]
    if (fewest := min(y[rows].sum(), (~y[rows]).sum())) < 3:
        raise ValueError(
            f"Too few rows to calibrate: one class has {fewest}, and a hold-out needs 3."
        )
    held = assign(y, rows, 0, 1 / 3, True, rng, units) == TEST
    return [(used & ~held, held)]


def _units(groups: Any, rows: int) -> Units:
    if groups is None:
        return Units()
    codes = pd.factorize(column_or_1d(groups), sort=True)[0]
    if len(codes) != rows or (codes < 0).any():
        raise ValueError(f"groups must have a value for each of the {rows} rows, and no gap.")
    return Units(codes)


def _given_splits(cv: Any, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> list[Fold]:
    splits = [(np.asarray(a), np.asarray(b)) for a, b in check_cv(cv).split(X, y, groups)]
    if groups is not None and any(np.isin(groups[b], groups[a]).any() for a, b in splits):
        raise ValueError("cv puts a group on both sides of a split. Use GroupKFold, or a number.")
    return splits
