"""The folds that a user gives, by a column or by a file of test rows."""

import numpy as np
import pandas as pd

from calboost.core.errors import InputError
from calboost.data.field import Field
from calboost.data.roles import ONLY_TRAINS
from calboost.reading.columns import Column

NEVER_TESTED = "-1", "train", "training"
MOST_FOLDS = 1000


def by_column(cells: pd.Series, field: Field, decimal: str) -> np.ndarray:
    """Each row's fold, counted from 0 in the order of their names."""
    column = Column.of(cells, ["", *field.missing]).without_gap_words()
    gaps = column.codes < 0
    if gaps.any():
        problem = f"{field.title} has a gap on line {cells.index[gaps][0]}; each row needs a fold."
        raise InputError(problem, option="fold")
    numbers = column.numbers(decimal)
    names = column.folded()
    is_tested = ~np.isin(names, NEVER_TESTED) & (numbers != ONLY_TRAINS)
    is_numbered = np.isfinite(numbers[is_tested]).all()
    folds, place = np.unique((numbers if is_numbered else names)[is_tested], return_inverse=True)
    if len(folds) > MOST_FOLDS:
        problem = f"{field.title} has {len(folds):,} values, and the most is {MOST_FOLDS:,}."
        raise InputError(problem, option="fold")
    fold_of_value = np.full(len(names), ONLY_TRAINS)
    fold_of_value[is_tested] = place
    return np.asarray(fold_of_value[column.codes])


def by_file(file: np.ndarray, first_test_file: int) -> np.ndarray:
    return np.where(file >= first_test_file, 0, ONLY_TRAINS)


def describe(fold: np.ndarray) -> str:
    """For the account of the reading. It refuses folds that leave nothing to test or to train."""
    tested = fold[fold != ONLY_TRAINS]
    if not len(tested) or len(np.unique(fold)) == 1:
        lacking = "train" if len(tested) else "test"
        raise InputError(f"The split that you gave leaves no rows to {lacking} on.")
    return f"split as given: {len(tested)} rows are tested, in {len(np.unique(tested))} fold(s)"
