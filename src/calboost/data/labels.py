"""Which rows are positive, which are negative, and which have no label."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.data import numbers
from calboost.data.columns import Column, class_of
from calboost.errors import InputError, listing

SYNONYMS = {"true": ("yes", "on"), "false": ("no", "off")}  # Snakemake's YAML reads `yes` as true
RARE = 0.05  # a class number that fewer of the rows have may be a slip


class Labels(NamedTuple):
    column: Column  # a row with no label has the code -1
    positive: np.ndarray  # for each of its values
    classes: np.ndarray  # likewise; values that are spellings of one class have one name here

    def doubt(self, title: str) -> str | None:
        """A warning if the negatives are of several kinds, since one may be neither class."""
        kinds = self.classes[~self.positive]
        rows = np.bincount(self.column.codes + 1)[1:][~self.positive]
        kind = pd.DataFrame({"value": self.column.values[~self.positive], "rows": rows})
        kind = kind.groupby(kinds, sort=False).agg({"value": "first", "rows": "sum"})
        numbered = all(map(numbers.is_number, self.column.values))
        if len(kind) < 2 or (numbered and kind["rows"].min() >= RARE * rows.sum()):
            return None
        rarest = kind.sort_values("rows", kind="stable")[:8].itertuples()
        return (
            f"{len(kind)} different values of the label {title} count as negative: "
            f"{', '.join(f'{k.value!r} ({k.rows} rows)' for k in rarest)}. If one is not, add it "
            "to `positive` or to `missing`."
        )


def read_labels(
    cells: pd.Series, title: str, positive: Sequence[str], missing: Sequence[str], decimal: str
) -> Labels:
    column, wanted = Column.of(cells, missing), [class_of(value) for value in positive]
    gaps = column.values.str.lower().isin(numbers.EXPORTED_GAPS - {*wanted}).to_numpy()
    stand_ins = numbers.parse(pd.Series(missing, dtype=str))
    column = column.without(gaps | np.isin(column.numbers(decimal), stand_ins))
    parsed = column.numbers(decimal)
    names = column.folded()
    for value in positive:
        if not among(column, [value], decimal).any():
            raise InputError(
                f"`positive`: {value!r} never occurs in column {title}, whose values are "
                f"{listing(column.values) or 'all missing'}."
            )
    classes = np.where(np.isnan(parsed), names, parsed.astype(str))
    return Labels(column, among(column, positive, decimal), classes)


def among(column: Column, values: Sequence[str], decimal: str) -> np.ndarray:
    """Whether each of the column's values is one of these, however it is spelled."""
    names = [name for value in map(class_of, values) for name in (value, *SYNONYMS.get(value, ()))]
    same_number = np.isin(column.numbers(decimal), numbers.parse(pd.Series(values, dtype=str)))
    return np.asarray(np.isin(column.folded(), names) | same_number)
