"""Frames with text, categories and gaps, through the schema that the workflow uses."""

import warnings
from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from calboost.core.errors import listing, worded
from calboost.core.notice import Notice, Remedy, Wording
from calboost.data.field import Field
from calboost.data.given import BY_DEFAULT
from calboost.data.learn import learn
from calboost.data.matching import settled
from calboost.data.schema import Schema
from calboost.reading.files import decimal_of
from calboost.reading.frames import table_of

# What someone who has the frame in hand does, in place of setting each option.
AT_ANY_TIME = {"missing": "make it NaN", "decimal": "give the column a numeric dtype"}
ONLY_IN_FIT = {
    "categorical": "give it the dtype category",
    "keep": "give it a numeric dtype",
    "drop": "drop the column",
    "group": "pass it as `groups`",
}


class ForFrames(Wording):
    place = "at index"

    def __init__(self, actions: dict[str, str]) -> None:
        self.actions = actions

    def option(self, name: str) -> None:
        return None

    def action(self, remedy: Remedy) -> str | None:
        return self.actions.get(remedy.option) if remedy.option else remedy.action


IN_FIT = ForFrames(AT_ANY_TIME | ONLY_IN_FIT)
FOR_NEW_ROWS = ForFrames(AT_ANY_TIME)


def has_text(X: ArrayLike) -> bool:
    """Whether it is a frame that scikit-learn cannot take as numbers."""
    return isinstance(X, pd.DataFrame) and any(dtype.kind not in "biuf" for dtype in X.dtypes)


def learn_from(frame: pd.DataFrame) -> tuple[Schema, np.ndarray]:
    """Its schema and its rows. A numeric column is never left out."""
    table = table_of(frame)
    fields = [Field(j, name, missing=BY_DEFAULT) for j, name in enumerate(table.names)]
    numeric = [j for j, dtype in enumerate(frame.dtypes) if dtype.kind in "iuf"]
    text = {j for j, dtype in enumerate(frame.dtypes) if not isinstance(dtype, pd.CategoricalDtype)}
    with worded(IN_FIT):
        given = Schema(tuple(fields), decimal=decimal_of(table, text, usual=".") or ".")
        schema, notices = learn(frame, given, keep=numeric)
        rows = schema.apply(frame)
    warn_of(notices, IN_FIT)
    return schema, rows


def schema_of_numbers(frame: pd.DataFrame) -> Schema:
    """For a model that was fitted to numbers alone, and now meets some as text or objects."""
    names = table_of(frame).names
    return Schema(tuple(Field(j, name) for j, name in enumerate(names)), decimal=".")


def rows_of(frame: pd.DataFrame, schema: Schema) -> np.ndarray:
    with worded(FOR_NEW_ROWS):
        schema, notices = settled(schema, table_of(frame))
        rows = schema.apply(frame)
    warn_of(notices)
    return rows


def unchecked_labels(X: ArrayLike) -> list[Hashable] | None:
    """A frame's column labels if they are no text, since scikit-learn then ignores them."""
    if not isinstance(X, pd.DataFrame) or any(isinstance(label, str) for label in X.columns):
        return None
    return X.columns.tolist()


def in_order_of(fitted: list[Hashable] | None, X: ArrayLike) -> ArrayLike:
    """With its columns found by such labels. Those that pandas gives an array mean nothing."""
    labels = unchecked_labels(X)
    if fitted is None or labels is None or labels == fitted or len(labels) != len(fitted):
        return X
    if set(labels) == set(fitted) and len(set(labels)) == len(labels):
        return pd.DataFrame(X)[fitted]
    if labels != list(range(len(labels))):
        message = f"X has the columns {listing(labels)}, where fit had {listing(fitted)}."
        warnings.warn(f"{message} They are taken in their order.", UserWarning, stacklevel=5)
    return X


def warn_of(notices: Iterable[Notice], wording: Wording = FOR_NEW_ROWS) -> None:
    for notice in notices:
        warnings.warn(wording(notice), UserWarning, stacklevel=5)
