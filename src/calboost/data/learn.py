"""Learning a schema: which columns are numbers, which are categories, and which are no feature."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from calboost.core.errors import InputError
from calboost.core.notice import Notice, Remedy
from calboost.data.codes import zeros_count
from calboost.data.dates import DATE, order_in
from calboost.data.field import DATES, EXACT, TEXT, Field
from calboost.data.schema import Schema
from calboost.data.text import is_free_text
from calboost.reading import numbers
from calboost.reading.columns import Column, is_numeric, is_text, plain_as_floats
from calboost.reading.options import NA

BAND = (
    r"(?i)(?:[<>≤≥]=?|over|under) ?[\d.,]+|[\d.,]+ ?(?:\+|(?:or )?(?:more|less)|(?:-|to) ?[\d.,]+)"
)
LETTERS_AND_DIGITS = "[0-9].*[A-Za-z]|[A-Za-z].*[0-9]"

SAMPLE = 1000  # different values that are looked at one by one
FIRST_ROWS = 100  # searched for a fraction, which shows a column to be neither an id nor a date
PADDING_SAMPLE = 10_000  # rows searched for a leading zero
LEAST_CODES = 5  # values such as PC17, which show the whole numbers beside them to be codes too
LEAST_MEASURES = 5  # values with a unit, in a column of mixed units
MOST_UNITS = 5  # in such a column
DATES_AS_NUMBERS = 19e6, 21e6  # the range of dates such as 20240131
NEVER = 80_000  # days since 1970, from which a date is no real one
LAST_DAY = 39  # in those, since only the first digit of a day tells

READ_AS = "read_as"
REPEATING_ID = "repeating_id"  # the kind of notice that casts doubt on the results
USE_AS_CATEGORIES = Remedy("list it under {}", "categorical", "To use it all the same")
USE_AS_NUMBERS = Remedy("list it under {}", "keep", "To use it")
USE_AS_TEXT = Remedy("list it under {}", "text", "For the blend to go by its words")
USE_AS_DATES = Remedy("list it under {}", "dates", "If it is one such as a date of birth")
SPLIT_BY_IT = Remedy("name it as {}", "time", "To test on later rows")

_WHO = "customer|cust|client|user|patient|subject|participant|member|person|employee|household"
PERSON = re.compile(rf"(?i:(?:{_WHO})[\W_]?(?:id|index|no|nr|num|number|code|name)?\.?)")
ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|key)$|^id[\W_]|^(?:(?:row|record|sample)[\W_]?)?index$)"
    rf"|[a-z]I[Dd]$|^{PERSON.pattern}$"
)
# What pandas and R call the row numbers that they have stored.
INDEX_NAME = re.compile(r"(?i)unnamed: \d+(?:\.\d+)*|__index_level_\d+__|level_0|row.?names|\.{3}1")

FEW = 20  # so few different values are categories, even under the name of an id
FIRST_ROW_NUMBER = 5  # a column that counts the rows starts below this
LEAST_ROWS = 50  # in fewer, a measurement may have no value twice by chance
FULL = 0.9  # the share of the whole numbers in their range that shuffled row numbers take
LONG = 1e11  # numbers of one length that are all above this are no amounts
DENSE = 0.5  # the share of the whole numbers in its range that a measurement takes, and
BUNCHED = 0.33  # the share of that range in which the middle half of its rows lie
CERTAIN_TIES = 14  # pairs. Where chance would tie so many, it ties none once in a million times
EVEN = 0.4  # the least share of their range in which the middle half of rising row numbers lie


def learn(
    cells: pd.DataFrame,
    given: Schema,
    keep: Collection[int] = (),
    categorical: Collection[int] = (),
) -> tuple[Schema, list[Notice]]:
    """Complete a schema that has the columns' names, roles and gaps. Not all stay features."""
    fields = []
    notices = []
    for j, field in enumerate(given.fields):
        if field.form == DATES:
            field = _with_its_order(field, cells.iloc[:, j])
        elif field.role == "feature" and not field.form:
            column = cells.iloc[:, j]
            declared = j in categorical or isinstance(column.dtype, pd.CategoricalDtype)
            field, notice = _judge(field, column, given.mark, j in keep, declared)
            if notice:
                notices.append(replace(notice, column=field.title))
        elif field.role == "scores":
            field = learn_scores(field, cells.iloc[:, j], given.mark)
        fields.append(field)
    return _with_its_last_date(replace(given, fields=tuple(fields)), cells), notices


def check_features(schema: Schema, notices: Sequence[Notice]) -> None:
    if not schema.features:
        raise InputError("No column is left to use as a feature.", context=notices)


def _with_its_order(field: Field, cells: pd.Series) -> Field:
    return replace(field, date_order=field.date_order or order_in(field.filled(cells), field.title))


def _with_its_last_date(schema: Schema, cells: pd.DataFrame) -> Schema:
    """Of the rows' own times, or else of any date. One such as 9999-12-31 means never."""
    dated = [field for field in schema.features if field.form == DATES]
    if not dated:
        return replace(schema, fields=tuple(replace(f, dates_the_row=False) for f in schema.fields))
    fields = [schema.clock] if schema.clock else dated
    days = np.concatenate([f.read(cells.iloc[:, f.position], schema.mark) for f in fields])
    last = days[days < NEVER].max(initial=0)
    return replace(schema, last_date=str(np.datetime64(int(last), "D")))


def about_forms(schema: Schema) -> Iterator[Notice]:
    """How the features that are no plain numbers or categories are read."""
    clock = schema.clock.title if schema.clock else f"{schema.last_date}, the last date in training"
    for field in schema.features:
        how = None
        if field.form == TEXT:
            how = "free text. The blend goes by its words, and any method by its length"
        elif field.form == DATES:
            how = f"days before {clock}"
        elif field.unit in (numbers.HOURS, numbers.MINUTES):
            how = "minutes"
        elif field.case_counts:
            how = "codes, in which capitals count"
        if how:
            yield Notice(READ_AS, "Column {column} is read as {how}.", field.title, {"how": how})


def about_na(fields: Sequence[Field]) -> Notice | None:
    """R writes it for a gap."""
    having_it = [field for field in fields if NA.lower() in (field.categories or ())]
    if not having_it:
        return None
    titles = ", ".join(field.title for field in having_it)
    entries = " ".join(field.as_missing(NA) for field in having_it)
    remedy = Remedy(f"add {entries} to {{}}", "missing", "If it stands for a gap")
    return Notice("na", "NA counts as a category in {column}.", titles, remedies=(remedy,))


def _judge(
    field: Field, cells: pd.Series, decimal: str, keep: bool, declared_categorical: bool
) -> tuple[Field, Notice | None]:
    is_padded = is_text(cells) and cells[:PADDING_SAMPLE].str.match(r"0\d").any()
    has_codes = is_padded and zeros_count(field.filled(cells))
    if not (declared_categorical or has_codes):
        cells = plain_as_floats(cells, decimal)
    if declared_categorical or not is_numeric(cells):
        column = Column.of(cells, field.missing)
        filled = column.without_gap_words()
        if len(filled.values) and declared_categorical:
            return field.with_categories_of(column), None
        as_numbers = field.with_unit_of(filled)
        if has_codes or _is_text(filled, filled.numbers(decimal, as_numbers.unit)):
            if not keep and (reason := _why_no_categories(column, field.name, cells)):
                return replace(field, role="left out"), reason
            return field.with_categories_of(column), _mixed_units(filled, "read as categories")
        field = as_numbers

    if (field.read(cells[:FIRST_ROWS], decimal) % 1 > 0).any():
        return field, None
    values = field.read(cells, decimal)
    values = values[~np.isnan(values)]
    if not len(values):
        return replace(field, role="left out"), _left_out("empty", "it is empty.")
    if not keep and (reason := _why_no_measure(values, field)):
        return replace(field, role="left out"), reason
    return replace(field, is_flag=bool(np.isin(values, (0, 1)).all())), None


def _is_text(column: Column, parsed: np.ndarray) -> bool:
    """Whether words are the rule in it, and not stray cells among numbers. A band is no stray."""
    is_word = np.isnan(parsed)
    if not is_word.any():
        return False
    words = column.values[is_word]
    if len(parsed) <= FEW and words.str.fullmatch(BAND).all():
        return True
    all_whole = (parsed[~is_word] == parsed[~is_word].round()).all()
    if all_whole and words.str.contains(LETTERS_AND_DIGITS).sum() >= LEAST_CODES:
        return True
    some = column.values[:SAMPLE]
    bare = [numbers.is_number(value) and not numbers.unit_in(value).isalpha() for value in some]
    return column.share(~is_word) <= 0.5 and sum(bare) <= len(bare) / 2


def _why_no_categories(column: Column, name: str, cells: pd.Series) -> Notice | None:
    column = column.without(np.asarray(column.values == NA))  # among ids or dates it is a gap
    filled = int((column.codes >= 0).sum())
    distinct = len(column.values)
    typed_as_time = cells.dtype.kind in "mM"
    if typed_as_time or column.share(column.values.str.fullmatch(DATE).to_numpy()) > 0.5:
        return _left_out("dates", "it holds dates or times.", SPLIT_BY_IT, USE_AS_DATES)
    if distinct > filled / 2 and is_free_text(column.without_gap_words(), name):
        return _left_out("free_text", "it holds free text.", USE_AS_TEXT)
    if FEW < distinct < filled and ID_NAME.search(name):
        return _repeating_id(distinct, filled, USE_AS_CATEGORIES)

    mostly_unique = distinct > filled / 2 and (distinct > FEW or distinct == filled)
    if not mostly_unique:
        return None
    if units := _mixed_units(column, "left out"):
        return units
    remedies = [USE_AS_CATEGORIES, Remedy("list it under {}", "text", "If its words say something")]
    if distinct < filled:
        purpose = "If rows that share a value belong together"
        remedies.insert(0, Remedy("name it as {}", "group", purpose))
    why = "it looks like an id or free text ({distinct} different values in {rows} rows)."
    return _left_out("id_or_text", why, *remedies, distinct=distinct, rows=filled)


def _mixed_units(column: Column, outcome: str) -> Notice | None:
    unit_of = {value: numbers.unit_in(value) for value in column.values[:SAMPLE]}
    example_of = {unit: value for value, unit in unit_of.items() if unit}
    measures = sum(1 for unit in unit_of.values() if unit)
    if len(unit_of) <= FEW or len(example_of) > MOST_UNITS or measures < LEAST_MEASURES:
        return None
    if sum(map(numbers.is_number, unit_of)) <= len(unit_of) / 2:
        return None
    return Notice(
        "mixed_units",
        "Column {column} is {outcome}: it has numbers such as {examples}, but not one unit "
        "throughout.",
        numbers={"outcome": outcome, "examples": " and ".join(map(repr, example_of.values()))},
        remedies=(Remedy("give them all one unit"),),
    )


def _why_no_measure(values: np.ndarray, field: Field) -> Notice | None:
    if field.unit or (values != values.round()).any():
        return None
    if _are_dates(values):
        why = "it looks like dates, such as 20240131."
        return _left_out("dates", why, SPLIT_BY_IT, USE_AS_DATES)
    if not is_id(values, field.name):
        return None
    distinct = len(pd.unique(values))
    if FEW < distinct < len(values) and np.abs(values).max() < EXACT:
        return _repeating_id(distinct, len(values), USE_AS_NUMBERS)
    return _left_out("id", "it looks like an id or a row number.", USE_AS_NUMBERS)


def _are_dates(values: np.ndarray) -> bool:
    earliest, latest = DATES_AS_NUMBERS
    if values.min() <= earliest or values.max() >= latest:
        return False
    month = values // 100 % 100
    day = values % 100
    return bool(((month >= 1) & (month <= 12) & (day <= LAST_DAY)).all())


def _repeating_id(distinct: int, rows: int, to_use_it: Remedy) -> Notice:
    why = (
        "it looks like an id, and {distinct} values stand in {rows} rows. Rows that share one are "
        "not independent, so results may be too good."
    )
    group = Remedy("name it as {}", "group")
    return _left_out(REPEATING_ID, why, group, to_use_it, distinct=distinct, rows=rows)


def _left_out(kind: str, why: str, *remedies: Remedy, **counts: int) -> Notice:
    return Notice(kind, "Column {column} is left out: " + why, numbers=counts, remedies=remedies)


def is_id(values: np.ndarray, name: str) -> bool:
    """Whether these whole numbers label the rows, or groups of them."""
    if _counts_rows(values):
        return True
    distinct = len(pd.unique(values))
    taken = distinct / (np.ptp(values) + 1)
    if distinct == len(values) >= LEAST_ROWS and (taken >= FULL or _are_long(values)):
        return True
    if distinct < len(values) and taken >= DENSE and _are_bunched(values):
        return False
    is_varied = distinct > FEW or distinct > len(values) / 2
    return is_varied and bool(ID_NAME.search(name))


def numbers_rows(values: np.ndarray, name: str) -> bool:
    """Whether they are row numbers, even after a filter or a shuffle.

    They are whole and all different. A measurement is so only by luck, or if it is sorted.
    """
    if (values != values.round()).any():  # as a gap is not
        return False
    if INDEX_NAME.fullmatch(name):
        return True
    rows = len(values)
    if rows < LEAST_ROWS or len(pd.unique(values)) < rows:
        return False
    if rows * (rows - 1) / 2 / np.ptp(values) > CERTAIN_TIES:
        return True
    low, high = np.quantile(values, [0.25, 0.75])
    starts_at_the_top = 0 <= values[0] < np.ptp(values) / FEW
    is_even = high - low > EVEN * np.ptp(values)
    return bool(starts_at_the_top and is_even and (np.diff(values) > 0).all())


def _counts_rows(values: np.ndarray) -> bool:
    if len(values) < 2 or values[0] >= FIRST_ROW_NUMBER:
        return False
    steps = np.diff(values)
    return bool((steps > 0).all() and np.median(steps) == 1)


def _are_long(values: np.ndarray) -> bool:
    if values.min() < LONG:
        return False
    return len(str(int(values.min()))) == len(str(int(values.max())))


def _are_bunched(values: np.ndarray) -> bool:
    """Ids spread evenly over their range, and measurements crowd about a typical value."""
    low, high = np.quantile(values, [0.25, 0.75])
    return bool(high - low < BUNCHED * np.ptp(values))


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
