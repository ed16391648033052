"""Frames with text, categories and gaps, through the schema that the workflow uses."""

import warnings
from collections.abc import Hashable, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from calboost.core.errors import listing, worded
from calboost.core.notice import Notice, Remedy, Wording, few_of_each
from calboost.data.dates import rough_dates
from calboost.data.field import DATES, TEXT, UNSEEN, Field, Form
from calboost.data.given import BY_DEFAULT
from calboost.data.learn import FIRST_ROWS, check_features, is_id, learn, numbers_rows
from calboost.data.matching import settled
from calboost.data.schema import Schema
from calboost.data.text import is_free_text
from calboost.data.traps.dates import is_no_clock
from calboost.deciding.drift import ODD_ROWS
from calboost.reading.files import decimal_of
from calboost.reading.frames import table_of

# What someone who has the frame in hand does, in place of setting each option.
AT_ANY_TIME = {"missing": "make it NaN", "decimal": "give the column a numeric dtype"}
ONLY_IN_FIT = {
    "categorical": "give it the dtype category",
    "keep": "give it a numeric dtype",
    "dates": "turn it into a number, such as an age in days",
    "drop": "drop the column",
    "group": "pass it as `groups`",
}
AN_ID = "Column {column} is left out: it looks like an id or a row number."
ABOUT_AN_ID = (
    Remedy("name it as {}", "group", "If rows that share a value belong together"),
    Remedy("rescale it, so that its values are not whole numbers", purpose="If it is a measure"),
)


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


def ids_among_numbers(X: ArrayLike) -> list[int]:
    """A frame's numeric ids and row numbers, unless it has no other columns."""
    if not isinstance(X, pd.DataFrame):
        return []
    ids = []
    for j, (label, cells) in enumerate(X.items()):
        if cells.dtype.kind not in "iuf":
            continue
        values = cells.to_numpy(float, na_value=np.nan)
        if np.isinf(values).any() or (values[:FIRST_ROWS] % 1 > 0).any():
            continue
        name = str(label).strip()
        filled = values[~np.isnan(values)]
        is_whole = len(filled) > 0 and (filled == filled.round()).all()
        if is_whole and (is_id(filled, name) or numbers_rows(values, name)):
            ids.append(j)
    return ids if len(ids) < X.shape[1] else []


def learn_from(frame: pd.DataFrame, ids: list[int], takes_text: bool) -> tuple[Schema, np.ndarray]:
    """Its schema and its rows. No other numeric column is left out, however telling it is."""
    table = table_of(frame)
    fields = [Field(j, name, missing=BY_DEFAULT) for j, name in enumerate(table.names)]
    for j in ids:
        fields[j] = replace(fields[j], role="left out")
    warn_of([Notice("id", AN_ID, fields[j].title, remedies=ABOUT_AN_ID) for j in ids], IN_FIT)
    numeric = [j for j, dtype in enumerate(frame.dtypes) if dtype.kind in "iuf"]
    text = {j for j, dtype in enumerate(frame.dtypes) if not isinstance(dtype, pd.CategoricalDtype)}
    for j in text.difference(numeric):
        fields[j] = replace(fields[j], form=_form_of(fields[j], frame.iloc[:, j], takes_text))
    text = {j for j in text if not fields[j].form}
    with worded(IN_FIT):
        given = Schema(tuple(fields), decimal=decimal_of(table, text, usual=".") or ".")
        schema, notices = learn(frame, given, keep=numeric)
        check_features(schema, notices)
        rows = schema.apply(frame)
    warn_of(notices, IN_FIT)
    return schema, rows


def _form_of(field: Field, cells: pd.Series, takes_text: bool) -> Form | None:
    """A date is used only if it is plainly not the row's own time."""
    column = field.filled(cells)
    if readings := rough_dates(column, ".", order=None):
        days = readings[0]
        are_all_dates = not np.isnan(days[column.codes >= 0]).any()
        reads_one_way = all(np.array_equal(days, other, equal_nan=True) for other in readings)
        return DATES if are_all_dates and reads_one_way and is_no_clock(field.name, days) else None
    return TEXT if takes_text and is_free_text(column, field.name) else None


def schema_of_numbers(frame: pd.DataFrame) -> Schema:
    """For a model that was fitted to numbers alone, and now meets some as text or objects."""
    names = table_of(frame).names
    return Schema(tuple(Field(j, name) for j, name in enumerate(names)), decimal=".")


def rows_of(frame: pd.DataFrame, schema: Schema) -> np.ndarray:
    with worded(FOR_NEW_ROWS):
        schema, notices = settled(schema, table_of(frame))
        rows = schema.apply(frame)
    for field, codes in zip(schema.features, rows.T):
        if field.categories is not None and (codes == UNSEEN).any():
            counts = {"rows": int((codes == UNSEEN).sum()), "of": len(codes)}
            notices.append(Notice("unseen", ODD_ROWS["unseen"], field.title, counts))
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
    for notice in few_of_each(notices):
        warnings.warn(wording(notice), UserWarning, stacklevel=5)
