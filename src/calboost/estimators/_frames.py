"""DataFrames with text, categories and gaps, through the schema that the workflow uses."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from calboost.core.errors import InputError
from calboost.core.notice import Remedy, Wording
from calboost.data.learn import learn
from calboost.data.schema import Schema
from calboost.reading.options import MISSING

# What someone who has the frame in hand does, in place of setting each option.
ACTIONS = {
    "categorical": "give it the dtype category",
    "keep": "give it a numeric dtype",
    "drop": "drop the column",
    "missing": "make it NaN",
    "group": "pass it as `groups`",
}


class ForFrames(Wording):
    place = "at index"

    def action(self, remedy: Remedy) -> str | None:
        return ACTIONS.get(remedy.option) if remedy.option else remedy.action


FOR_FRAMES = ForFrames()


def schema_of(X: ArrayLike) -> Schema | None:
    """None for anything that scikit-learn takes as numbers. A numeric column is never left out."""
    if not isinstance(X, pd.DataFrame) or all(dtype.kind in "biuf" for dtype in X.dtypes):
        return None
    numeric = [j for j, dtype in enumerate(X.dtypes) if dtype.kind in "iuf"]
    with _errors_for_frames():
        schema, notices = learn(X, [str(name) for name in X.columns], MISSING, keep=numeric)
    for notice in notices:
        warnings.warn(FOR_FRAMES(notice), UserWarning, stacklevel=4)
    return schema


def rows_of(X: ArrayLike, schema: Schema) -> np.ndarray:
    with _errors_for_frames():
        return schema.apply(pd.DataFrame(X))


@contextmanager
def _errors_for_frames() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(error.worded(FOR_FRAMES)) from None
