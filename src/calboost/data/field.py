"""One column of a schema, and how its cells become numbers."""

from dataclasses import dataclass, replace
from typing import Final, Literal, Self

import numpy as np
import pandas as pd

from calboost.core.documents import LONGEST, Corpus, Documents
from calboost.core.errors import InputError
from calboost.core.notice import Notice, Remedy
from calboost.data.codes import case_counts, code_of
from calboost.data.dates import ORDERS, read_days
from calboost.reading import numbers
from calboost.reading.columns import (
    TRUTH,
    Column,
    class_of,
    in_percent,
    is_numeric,
    is_text,
    plain_as_floats,
)
from calboost.reading.table import title_of
from calboost.support.files import Plain

Role = Literal["feature", "label", "group", "time", "fold", "scores", "cost", "left out"]
Form = Literal["text", "dates"]
TEXT: Final = "text"  # as a feature, it is its length in characters, with its words beside that
DATES: Final = "dates"  # read as days, which the schema counts back from the row's time
UNSEEN = -1  # the code of a category that the first table did not have
FEW_CELLS = 20  # that Python goes through faster than pandas can start
EXACT = 2**53  # a float tells whole numbers apart up to here
# The words that pandas reads as a gap unless it is told not to, folded.
LOST_BY_PANDAS = {"na", "n/a", "none", "null", "nan", "<na>", "#n/a"}

CORRECT_IT = Remedy("correct that cell")


@dataclass(frozen=True)
class Field:
    position: int  # in the table, from 0
    name: str  # empty where the table gives none
    role: Role = "feature"
    categories: tuple[str, ...] | None = None  # folded and sorted; None for a column of numbers
    unit: str = ""
    missing: tuple[str, ...] = ()  # the values that are a gap in it
    blank: str | None = None  # the category that an empty cell stands for, if any does
    is_flag: bool = False  # whether it has only 0 and 1, so that False and True can be those
    fractions: bool = False  # whether, with the unit %, a bare 0.36 is 36%, as in a spreadsheet
    case_counts: bool = False  # whether AA, Aa and aa are three categories
    form: Form | None = None  # in place of numbers and categories
    date_order: str | None = None  # if it had dates that need one
    dates_the_row: bool = False  # whether the other dates are counted back from it

    @classmethod
    def from_plain(cls, plain: Plain) -> Self:
        categories = plain["categories"]
        if categories is not None:
            categories = tuple(map(str, categories))
            if len(set(categories)) < len(categories) or not categories:
                raise ValueError("a column's categories repeat, or it has none")
        as_tuples: Plain = {"categories": categories, "missing": tuple(map(str, plain["missing"]))}
        field = cls(**plain | as_tuples)
        if field.form not in (None, TEXT, DATES) or field.date_order not in (None, *ORDERS):
            raise ValueError("a column has no known form")
        if field.blank is not None and field.blank not in (categories or ()):
            raise ValueError("a column lacks the category of its empty cells")
        return replace(field, position=int(field.position), name=str(field.name))

    @property
    def title(self) -> str:
        return title_of(self.name, self.position)

    @property
    def plain_title(self) -> str:
        """With no quotes, for a table or a figure."""
        return self.name or f"column {self.title}"

    @property
    def is_measured(self) -> bool:
        """Whether it is read, and as numbers."""
        return self.role in ("feature", "cost") and self.categories is None and not self.form

    @property
    def easily_lost(self) -> list[str]:
        """The categories that come out of pandas as gaps."""
        return sorted(LOST_BY_PANDAS.intersection(self.categories or ()))

    def category_of(self, text: str) -> str:
        return code_of(text) if self.case_counts else class_of(text)

    def with_categories_of(self, column: Column) -> Self:
        """If it has NA and no gaps, a gap in a new table is most likely an NA that got lost."""
        field = replace(self, case_counts=case_counts(column), blank=None)
        field = replace(field, categories=tuple(sorted(set(map(field.category_of, column.values)))))
        has_gaps = (column.codes < 0).any() or (column.values == "").any()
        if len(field.easily_lost) == 1 and not has_gaps:
            return replace(field, blank=field.easily_lost[0])
        return field

    def with_unit_of(self, column: Column) -> Self:
        unit = column.unit()
        return replace(self, unit=unit, fractions=unit == "%" and column.written.empty)

    def with_missing(self, values: tuple[str, ...]) -> Self:
        return replace(self, missing=(*self.missing, *values))

    def as_missing(self, value: str) -> str:
        """The entry under `missing` that makes a value a gap in this column alone."""
        return f"{self.name or self.position + 1}={value}"

    def read(self, cells: pd.Series, decimal: str, lax: bool = False) -> np.ndarray:
        """Each cell's number or its category's code, and NaN for a gap (or a word, if lax)."""
        if self.categories is not None:
            return self._read_codes(cells, decimal)
        if self.form == TEXT:
            column = self.filled(cells)
            return column.by_row(column.values.str.len().clip(upper=LONGEST).to_numpy(float))
        if self.form == DATES:
            return read_days(self.filled(cells), self.name, self.title, self.date_order, lax)

        cells = plain_as_floats(cells, decimal)
        if is_numeric(cells):
            values = cells.to_numpy(float, na_value=np.nan)
            values = in_percent(values) if self.fractions else values
        else:
            values = self._read_spelled(cells, decimal, lax)

        for stand_in in filter(numbers.is_number, self.missing):  # -999 is -999.0 too
            [number] = numbers.parse(pd.Series([stand_in]))
            values = np.where(values == number, np.nan, values)
        if not lax and np.isinf(values).any():
            raise InputError(self._infinity(str(cells.index[np.isinf(values).argmax()])))
        return np.asarray(values)

    def filled(self, cells: pd.Series) -> Column:
        return Column.of(cells, ["", *self.missing]).without_gap_words()

    def documents(self, cells: pd.Series) -> Documents:
        column = self.filled(cells)
        return Documents(Corpus(column.values.tolist()), column.codes)

    def _read_spelled(self, cells: pd.Series, decimal: str, lax: bool) -> np.ndarray:
        column = Column.of(cells, self.missing).without_gap_words()
        parsed = column.numbers(decimal, self.unit)
        if self.fractions:
            parsed = np.where(column.in_percent, parsed, in_percent(parsed))
        if self.is_flag:
            parsed = np.where(np.isnan(parsed), column.truths(), parsed)
        if not lax and np.isnan(parsed).any():
            raise InputError(self._stray_word(*column.first_of(np.isnan(parsed))))
        return column.by_row(parsed)

    def _read_codes(self, cells: pd.Series, decimal: str) -> np.ndarray:
        """A value that is none of the categories as it stands may be one in another spelling."""
        if (codes := self._codes_as_they_stand(cells)) is not None:
            return codes
        column = Column.of(cells, [value for value in self.missing if value or not self.blank])
        known = pd.Index(self.categories, object)
        codes = known.get_indexer(list(map(self.category_of, column.values))).astype(float)
        if self.blank:
            codes[np.asarray(column.values == "")] = known.get_loc(self.blank)
        if not (codes == UNSEEN).any():
            return column.by_row(codes)

        known_numbers = numbers.parse(pd.Series(known, dtype=str).str.replace(",", "."))
        known_numbers[np.abs(known_numbers) >= EXACT] = np.nan
        parsed = column.numbers(decimal)
        codes = np.where(codes == UNSEEN, _places(parsed, known_numbers), codes)  # 1.0 for 1

        if all(name in TRUTH or name in numbers.GAPS for name in known):
            known_truths = np.array([TRUTH.get(name, np.nan) for name in known])
            truths = np.where(np.isnan(parsed), column.truths(), parsed)
            codes = np.where(codes == UNSEEN, _places(truths, known_truths), codes)  # 1 for True

        is_gap_word = column.values.str.lower().isin(LOST_BY_PANDAS | numbers.EXPORTED_GAPS)
        codes[(codes == UNSEEN) & is_gap_word.to_numpy()] = np.nan
        return column.by_row(codes)

    def _codes_as_they_stand(self, cells: pd.Series) -> np.ndarray | None:
        """A few cells that are all plainly categories need none of the slower rules."""
        if len(cells) > FEW_CELLS or not is_text(cells):
            return None
        categories = self.categories or ()
        codes = []
        for cell in cells.tolist():
            text = cell.strip() if isinstance(cell, str) else ""
            if not text or text in self.missing or self.category_of(text) not in categories:
                return None
            codes.append(categories.index(self.category_of(text)))
        return np.array(codes, float)

    def _stray_word(self, value: str, line: str) -> Notice:
        remedies = (
            CORRECT_IT,
            Remedy("add the value to {}", "missing"),
            Remedy("list the column under {}", "categorical"),
        )
        finding = "Column {column} is mostly numbers, but has {value!r} {place} {line}."
        return Notice("stray_word", finding, self.title, {"value": value, "line": line}, remedies)

    def _infinity(self, line: str) -> Notice:
        remedies = (
            CORRECT_IT,
            Remedy("add the value to {}", "missing"),
            Remedy("list the column under {}", "drop"),
        )
        finding = "Column {column} has an infinity {place} {line}."
        return Notice("infinity", finding, self.title, {"line": line}, remedies)


def _places(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Where each value stands among the known ones, or UNSEEN unless it does so just once."""
    unambiguous = pd.Series(known).dropna().drop_duplicates(keep=False)
    place = pd.Index(unambiguous).get_indexer(values)  # or -1
    return np.asarray(np.append(unambiguous.index, UNSEEN)[place])
