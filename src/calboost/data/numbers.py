"""Numbers as people write them: 1.5, 1,5, 1,234.5, 1 234,5, $12, 12% and (12) for -12."""

import re

import numpy as np
import pandas as pd

from calboost.errors import InputError

_SPACES = " \u00a0\u202f'"
_UNITS = "$€£¥%"


def _pattern(decimal: str, thousands: str) -> str:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}{_SPACES}][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return rf"[-+]?(?:{digits}(?:[eE][-+]?[0-9]+)?|(?i:infinity|inf))"


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_PLAIN = r"-?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?"
_UNIT = re.compile(f"[ \u00a0]?[{_UNITS}][ \u00a0]?")
_OWED = r"^\((.*[0-9].*)\)$|^(.*[0-9])-$"  # how accounts write a negative number
_EITHER = re.compile("|".join(PATTERNS.values()))


def is_number(text: str) -> bool:
    return bool(_EITHER.fullmatch(_UNIT.sub("", text).replace("\u2212", "-")))


def without_unit(values: pd.Series) -> pd.Series:
    """Take off a currency or per cent sign if every value of the column has the same one."""
    values = values.str.replace("\u2212", "-").str.replace(_OWED, r"-\1\2", regex=True)
    for unit in set(values.iloc[0] if len(values) else "") & set(_UNITS):
        if values.str.contains(unit, regex=False).all():
            return values.str.replace(_UNIT.pattern, "", regex=True)
    return values


def decimal_mark(columns: list[pd.Series], sep: str | None) -> str:
    """The one decimal mark under which the file's columns of numbers can be read."""
    if sep != ";" and not pd.concat(columns).str.contains(",", regex=False).any():
        return "."
    only: dict[str, str] = {}
    either: dict[str, str] = {}
    for column in columns:
        values = without_unit(column)
        fits = {mark: values.str.fullmatch(pattern) for mark, pattern in PATTERNS.items()}
        if (fits["."] | fits[","]).mean() <= 0.5:
            continue
        for mark, other in (".,", ",."):
            marked = values[fits[mark] & values.str.contains(mark, regex=False)]
            if len(marked):
                certain = marked[~fits[other][marked.index]]
                (only if len(certain) else either).setdefault(mark, [*certain[:1], *marked[:1]][0])
    if len(only) == 1:
        return next(iter(only))
    if only:
        problem = f"It has both {only['.']!r} and {only[',']!r}"
    elif "," in either or (either and sep == ";"):
        problem = f"{either.get(',') or either['.']!r} could have a decimal or a thousands mark"
    else:
        return "."
    raise InputError(f'{problem}. Set `decimal` to "." or ",".')


def parse(values: pd.Series, decimal: str) -> np.ndarray:
    """The values as floats, NaN where one is no number."""
    if decimal == "." and values.str.fullmatch(_PLAIN).all():  # most columns, and far quicker
        return values.to_numpy(object).astype(float)
    values = without_unit(values)
    fits = values.str.fullmatch(PATTERNS[decimal]).to_numpy(bool)
    thousands = f"[{',' if decimal == '.' else '.'}{_SPACES}]"
    plain = values[fits].str.replace(thousands, "", regex=True).str.replace(",", ".")
    numbers = np.full(len(values), np.nan)
    numbers[fits] = plain.to_numpy(object).astype(float)  # Python's float rounds correctly
    return numbers
