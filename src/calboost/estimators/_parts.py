"""scikit-learn's `cv` and `groups`, in the splitter's terms."""

import warnings
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import check_cv
from sklearn.utils import check_scalar, column_or_1d

from calboost.core.recipe import Recipe
from calboost.core.rows import LEAST_FOLDS, Part
from calboost.data.splitter import Splitter
from calboost.data.units import INDEPENDENT, Units
from calboost.estimators._types import Folds


def parts_of(recipe: Recipe, cv: Folds, splitter: Splitter, X: np.ndarray) -> list[Part]:
    if isinstance(cv, Integral):
        parts = splitter.folds(check_scalar(cv, "cv", Integral, min_val=LEAST_FOLDS))
        if len(parts) < int(cv) and not splitter.units.by:
            message = f"One class has only {len(parts)} rows, so cv={cv} is lowered to that."
            warnings.warn(message, UserWarning, stacklevel=3)
        return parts
    if cv is not None:
        splits = check_cv(cv).split(X, splitter.y, splitter.units.group)
        return [splitter.given(np.asarray(train), np.asarray(held)) for train, held in splits]
    return splitter.parts(recipe, hold_out=splitter.random_third)


def units_of(groups: ArrayLike | None, rows: int) -> Units:
    if groups is None:
        return INDEPENDENT
    codes, _ = pd.factorize(column_or_1d(groups), sort=True)
    if len(codes) != rows or (codes < 0).any():
        raise ValueError(f"groups must have a value for each of the {rows} rows, and no gap.")
    return Units(group=codes)
