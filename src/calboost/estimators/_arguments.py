"""scikit-learn's labels, `cv` and `groups`, in calboost's terms."""

import warnings
from collections.abc import Hashable, Iterable
from numbers import Integral
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import BaseCrossValidator, check_cv
from sklearn.utils import check_scalar, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from calboost.core.errors import listing
from calboost.core.fit import Recipe
from calboost.core.member import LEAST_FOLDS, Part
from calboost.data.arrays import INDEPENDENT, Units
from calboost.data.splitter import Splitter

Label = Hashable
Seed = int | np.random.RandomState | None
Folds: TypeAlias = int | BaseCrossValidator | Iterable[tuple[ArrayLike, ArrayLike]] | None

SELF_EVIDENT = [0, 1], [-1, 1]  # classes of which the second is positive; so are False and True
WHICH_ONE = (
    "pos_label=1 is in doubt: tools such as cross_val_predict and BaggingClassifier recode labels "
    "such as 1 and 2 as 0 and 1, which would make your 2 the positive class. If your labels are 0 "
    "and 1, or -1 and 1, leave pos_label unset. Otherwise do so too, and fit to `y == 1`."
)


def classes_of(y: np.ndarray) -> np.ndarray:
    if y.dtype.kind not in "biuU":  # those hold classes, and the check outlasts a small fit
        check_classification_targets(y)
    classes = np.unique(y)
    if len(classes) == 1:
        raise ValueError(f"y has only one class, {classes.tolist()[0]!r}; two are needed.")
    if len(classes) > 2:
        raise ValueError(
            f"Only binary classification is supported; y has {listing(classes.tolist())}."
        )
    return classes


def positive_class(
    y: np.ndarray, classes: list[Label], pos_label: Label, may_be_recoded: bool
) -> tuple[int, str]:
    """Its place in `classes`, and a warning if the user may have meant the other.

    cross_val_predict, BaggingClassifier, VotingClassifier and StackingClassifier hand on an array
    of 0 and 1 in place of the labels, and keep the names to themselves.
    """
    looks_recoded = y.dtype.kind == "i" and classes == [0, 1]
    if pos_label is None:
        if classes in SELF_EVIDENT:
            return 1, ""
        return 1, (
            f"pos_label is not set, so {classes[1]!r} is the positive class, whose misses cost "
            f"cost_ratio. Set pos_label to {classes[1]!r} or {classes[0]!r}."
        )
    if pos_label in classes:
        is_one = pos_label == 1 and not isinstance(pos_label, bool | np.bool_)
        in_doubt = is_one and looks_recoded and may_be_recoded
        return classes.index(pos_label), WHICH_ONE if in_doubt else ""
    problem = f"pos_label={pos_label!r} is not in y: {listing(classes)}."
    if not looks_recoded:
        raise ValueError(problem)
    raise ValueError(
        f"{problem} Tools such as VotingClassifier and cross_val_predict recode the labels so, and "
        f"hide which is which. Leave pos_label unset, and fit that tool to `y == {pos_label!r}`."
    )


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
