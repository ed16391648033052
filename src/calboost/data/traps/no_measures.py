"""Numbers that measure nothing: row numbers, and stand-ins for unknown such as 999."""

from collections.abc import Iterator

import numpy as np

from calboost.core.notice import Notice, Remedy
from calboost.data.field import Field
from calboost.data.learn import FEW, numbers_rows
from calboost.data.traps.evidence import Evidence, Finding
from calboost.reading.columns import spell

# Of a stand-in. Distances are in ranges of the column's other values.
LEAST_OTHERS = 3  # different values beside it
OFTEN = 3  # rows that have it
LEAST_NINES = 996  # a run of nines must be above this
LEAST_NINES_IF_OFTEN = 96  # or this, so that 97, 98 and 99 count
APART_IF_NINES = 0.5
APART_IF_OFTEN = 20
# The one value below 0 is a stand-in if it lies further from the next than this many values span.
LOWEST_VALUES = 10
MOST_CODES = 3  # side by side at one end, such as 997, 998 and 999

FAR_OFF = "Column {column} has {value}, far from its other values."


def row_numbers(seen: Evidence) -> Iterator[Finding]:
    for field, x in zip(seen.schema.features, seen.rows.X.T):
        if field.is_measured and not seen.is_a_cost(field) and numbers_rows(x, field.name):
            notice = Notice("row_numbers", "Column {column} only numbers the rows.", field.title)
            yield seen.dropping(field, notice)


def stand_ins(seen: Evidence) -> Iterator[Finding]:
    for field, x in zip(seen.schema.features, seen.rows.X.T):
        if not field.is_measured or seen.is_a_cost(field):
            continue
        for value in _stand_ins_of(x):
            entry = f"{seen.name_of(field)}={value}"
            remedy = Remedy(
                f"add {entry} to {{}}", "missing", "If that stands for unknown or never"
            )
            yield Finding(_notice(field, value, remedy), {"missing": [entry]}, field.position)


def stand_ins_in_costs(seen: Evidence) -> Iterator[Finding]:
    """A cost can have no gap."""
    remedy = Remedy("put a likely cost in its place", purpose="If that stands for unknown")
    for field, x in seen.amounts.items():
        for value in _stand_ins_of(x):
            yield Finding(_notice(field, value, remedy), {}, field.position)


def _notice(field: Field, value: str, remedy: Remedy) -> Notice:
    return Notice("stand_in", FAR_OFF, field.title, {"value": value}, (remedy,))


def _stand_ins_of(x: np.ndarray) -> Iterator[str]:
    values, counts = np.unique(x[~np.isnan(x)], return_counts=True)
    for inwards in (slice(None), slice(None, None, -1)):  # from the lowest, and from the highest
        yield from map(spell, _at_the_end(values[inwards], counts[inwards]))


def _at_the_end(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The first of these values, or the first few, if they all are stand-ins beside the rest."""
    for size in range(MOST_CODES, 0, -1):
        others = values[size:]
        if len(others) < LEAST_OTHERS:
            continue
        if all(_is_stand_in(value, count, others) for value, count in zip(values[:size], counts)):
            return values[:size]
    return values[:0]


def _is_stand_in(value: float, count: int, others: np.ndarray) -> bool:
    """The others stand in order, the nearest first."""
    is_often = count >= OFTEN
    if len(others) > FEW:
        is_impossible = value < 0 <= others[0] and value == round(value)
        if is_often and is_impossible and others[0] - value > others[LOWEST_VALUES] - others[0]:
            return True
        others = others[1:-1]  # the other end may be a stand-in too
    apart = abs((others[0] - value) / (others[-1] - others[0]))
    if is_often and apart > APART_IF_OFTEN:
        return True
    digits = spell(abs(value))
    is_nines = set(digits[:-1]) <= {"9", "."} and digits[-1] in "789"
    least = LEAST_NINES_IF_OFTEN if is_often else LEAST_NINES
    return bool(is_nines and abs(value) > least and apart > APART_IF_NINES)
