"""Learning a schema: which columns are numbers, which are categories, and which are no feature."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from calboost.data import numbers
from calboost.data.columns import Column, is_numeric, plain_as_floats
from calboost.data.dates import DATE
from calboost.data.schema import Field, Role, Schema
from calboost.errors import InputError

_WHO = "customer|cust|client|user|patient|subject|participant|member|person|employee|household"
ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|index|uuid|key)$|^id[\W_])|[a-z]I[Dd]$"
    rf"|(?i:^(?:{_WHO})[\W_]?(?:id|no|nr|num|number|code|name)?\.?$)"
)
FEW = 20  # so few different values are categories, even under the name of an id
BAND = (
    r"(?i)(?:[<>≤≥]=?|over|under) ?[\d.,]+|[\d.,]+ ?(?:\+|(?:or )?(?:more|less)|(?:-|to) ?[\d.,]+)"
)
TIED = "Rows that share one are not independent: name it as `group`, or results may be too good"
REPEATS = "it looks like an id, and {} values stand in {} rows. " + TIED
DATES = (
    "it holds dates or times. To test on later rows, name it as `time`; to use it, turn it into a "
    "number, such as an age in days"
)


def learn(
    cells: pd.DataFrame,
    names: Sequence[str],
    missing: tuple[str, ...],
    decimal: str = ".",
    roles: Mapping[int, Role] | None = None,
    keep: Collection[int] = (),
    categorical: Collection[int] = (),
) -> tuple[Schema, list[str]]:
    """The schema, and warnings. Columns that have no role are features if they can be."""
    fields, warnings = [], []
    for j, name in enumerate(names):
        field = Field(j, name, (roles or {}).get(j, "feature"))
        if field.role == "feature":
            column = cells.iloc[:, j]
            declared = j in categorical or isinstance(column.dtype, pd.CategoricalDtype)
            field, remark = _judge(field, column, missing, decimal, j in keep, declared)
            verb = "left out" if field.role == "left out" else "read as categories"
            warnings += [f"Column {field.title} is {verb}: {remark}."] if remark else []
        fields.append(field)
    schema = Schema(tuple(fields), missing)
    if not schema.features:
        raise InputError(" ".join(["No column is left to use as a feature.", *warnings]))
    return schema, warnings


def _judge(
    field: Field, cells: pd.Series, missing: tuple[str, ...], decimal: str, keep: bool, text: bool
) -> tuple[Field, str | None]:
    if text or not is_numeric(cells := plain_as_floats(cells, decimal)):
        column = Column.of(cells, missing)
        filled = column.without_gap_words()
        unit = numbers.unit_of(filled.written)
        if len(filled.values) and (text or _is_text(filled, filled.numbers(decimal, unit))):
            if not (text or keep) and (reason := _why_no_categories(column, field.name, cells)):
                return replace(field, role="left out"), reason
            return field.with_categories_of(column), None if text else _mixed_units(filled)
        field = replace(field, unit=unit)
    if (field.read(cells[:100], missing, decimal) % 1 > 0).any():  # so neither an id nor a date
        return field, None
    values = field.read(cells, missing, decimal)
    values = values[~np.isnan(values)]
    reason = "it is empty" if not len(values) else None if keep else _why_no_measure(values, field)
    return replace(field, role="left out") if reason else field, reason


def _is_text(column: Column, parsed: np.ndarray) -> bool:
    """Whether words are the rule in it, and not stray cells among numbers. A band is no stray."""
    words = np.isnan(parsed)
    if not words.any():
        return False
    if len(parsed) <= FEW and column.values[words].str.fullmatch(BAND).all():
        return True
    whole = (parsed[~words] == parsed[~words].round()).all()
    if whole and column.values[words].str.contains("[0-9].*[A-Za-z]|[A-Za-z].*[0-9]").sum() >= 5:
        return True  # codes, some of which are all digits
    first = column.values[:1000]
    bare = [numbers.is_number(value) and not numbers.unit_in(value).isalpha() for value in first]
    return column.share(~words) <= 0.5 and 2 * sum(bare) <= len(bare)


def _why_no_categories(column: Column, name: str, cells: pd.Series) -> str | None:
    filled, distinct = int((column.codes >= 0).sum()), len(column.values)
    if cells.dtype.kind in "mM" or column.share(column.values.str.fullmatch(DATE).to_numpy()) > 0.5:
        return DATES
    anyway = "To use it all the same, list it under `categorical`"
    if FEW < distinct < filled and ID_NAME.search(name):
        return f"{REPEATS.format(distinct, filled)}. {anyway}"
    if distinct > filled / 2 and (distinct > FEW or distinct == filled):
        if units := _mixed_units(column):
            return units
        group = "If rows that share a value belong together, name it as `group`. "
        return (
            f"it looks like an id or free text ({distinct} different values in {filled} rows). "
            f"{group * (distinct < filled)}{anyway}"
        )
    return None


def _mixed_units(column: Column) -> str | None:
    units = {value: numbers.unit_in(value) for value in column.values[:1000]}
    measures = {unit: value for value, unit in units.items() if unit}
    if len(units) <= FEW or len(measures) > 5 or sum(map(bool, units.values())) < 5:
        return None
    if np.mean([numbers.is_number(value) for value in units]) <= 0.5:
        return None
    example = " and ".join(map(repr, measures.values()))
    return f"it has numbers such as {example}, but not one unit throughout. Give them all one unit"


def _why_no_measure(values: np.ndarray, field: Field) -> str | None:
    if field.unit or (values != values.round()).any():
        return None
    anyway = "To use it, list it under `keep`"
    if values.min() > 19e6 and values.max() < 21e6:
        month, day = values // 100 % 100, values % 100
        if ((month >= 1) & (month <= 12) & (day < 40)).all():
            later = "To test on later rows, name it as `time`"
            return f"it looks like dates, such as 20240131. {later}. {anyway}"
    steps, named = np.diff(values), ID_NAME.search(field.name)
    distinct = len(pd.unique(values)) if named else 0
    if FEW < distinct < len(values):
        return f"{REPEATS.format(distinct, len(values))}. {anyway}"
    counts_rows = values[0] < 5 and len(steps) and (steps > 0).all() and np.median(steps) == 1
    if counts_rows or distinct > len(values) / 2:
        return f"it looks like an id or a row number. {anyway}"
    return None
