"""The column that stands for the model in use: its scores, or its decisions as 0 and 1."""

from dataclasses import replace

import numpy as np
import pandas as pd

from calboost.core.errors import InputError
from calboost.core.notice import Notice, Remedy
from calboost.data.field import Field
from calboost.reading.columns import Column


def learn_scores(field: Field, cells: pd.Series, decimal: str) -> Field:
    """Yes and no are read as 1 and 0. Other words have no order that could be relied on."""
    column = Column.of(cells, field.missing).without_gap_words()
    if column.values.empty:
        raise InputError(f"column {field.title} is empty.", option="scores")
    field = field.with_unit_of(column)
    numbers = column.numbers(decimal, field.unit)
    is_word = np.isnan(numbers)
    if np.isin(np.where(is_word, column.truths(), numbers), (0, 1)).all():
        return replace(field, is_flag=True)
    if is_word.any():
        value, line = column.first_of(is_word)
        finding = "column {column} has {value!r} {place} {line}, which is no number."
        remedies = (
            Remedy("turn them into numbers", purpose="If it holds grades"),
            Remedy("write 1 for acting and 0 for not", purpose="If it holds decisions"),
            Remedy("add it to {}", "missing", "If that means no score"),
        )
        notice = Notice("no_score", finding, field.title, {"value": value, "line": line}, remedies)
        raise InputError(notice, option="scores")
    return field
