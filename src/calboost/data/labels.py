"""Which rows are positive, which are negative, and which have no label."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.errors import MOST_LISTED, InputError, listing
from calboost.core.notice import Notice, Remedy
from calboost.reading import numbers
from calboost.reading.columns import Column, class_of

# Snakemake's YAML reads `yes` as true, and a database writes true as 1.
SYNONYMS = {
    "true": ("yes", "on", "1"),
    "false": ("no", "off", "0"),
    "1": ("true",),
    "0": ("false",),
}
RARE = 0.05  # a class number that fewer of the rows have may be a slip


class Labels(NamedTuple):
    column: Column  # a row with no label has the code -1
    positive: np.ndarray  # for each of its values
    classes: np.ndarray  # likewise; values that are spellings of one class have one name here

    def several_negatives(self, title: str) -> Notice | None:
        """A warning if the negatives are of several kinds, since one may be neither class."""
        negative = ~self.positive
        values = pd.DataFrame({"value": self.column.values, "rows": self.column.counts()})
        kinds = values[negative].groupby(self.classes[negative], sort=False)
        kinds = kinds.agg({"value": "first", "rows": "sum"})
        if len(kinds) < 2:
            return None
        numbered = all(map(numbers.is_number, self.column.values))
        if numbered and kinds["rows"].min() >= RARE * kinds["rows"].sum():
            return None
        rarest = kinds.sort_values("rows", kind="stable")[:MOST_LISTED]
        listed = ", ".join(f"{kind.value!r} ({kind.rows} rows)" for kind in rarest.itertuples())
        return Notice(
            "several_negatives",
            "{count} different values of the label {column} count as negative: {values}.",
            title,
            {"count": len(kinds), "values": listed},
            (
                Remedy("add it to {}", "positive", "If one is not"),
                Remedy("to {}", "missing", "If one is not"),
            ),
        )


def read_labels(
    cells: pd.Series, title: str, positive: Sequence[str], missing: Sequence[str], decimal: str
) -> Labels:
    gap_words = numbers.EXPORTED_GAPS - {class_of(value) for value in positive}
    stand_ins = numbers.parse(pd.Series(missing, dtype=str))
    column = Column.of(cells, [value for value in missing if value not in positive])
    column = column.without_gap_words(gap_words)
    column = column.without(np.isin(column.numbers(decimal), stand_ins))
    for value in positive:
        if not among(column, [value], decimal).any():
            raise InputError(
                f"{value!r} never occurs in column {title}, whose values are "
                f"{listing(column.values) or 'all missing'}.",
                option="positive",
            )
    parsed = column.numbers(decimal)
    classes = np.where(np.isnan(parsed), column.folded(), parsed.astype(str))
    return Labels(column, among(column, positive, decimal), classes)


def among(column: Column, values: Sequence[str], decimal: str) -> np.ndarray:
    """Whether each of the column's values is one of these, however it is spelled."""
    names = [class_of(value) for value in values]
    names += [synonym for name in names for synonym in SYNONYMS.get(name, ())]
    same_name = np.isin(column.folded(), names)
    same_number = np.isin(column.numbers(decimal), numbers.parse(pd.Series(names, dtype=str)))
    return np.asarray(same_name | same_number)
