"""Numbers as people write them: 1.5, 1,5, 1,234.5, 1 234,5, $12, 12%, 12 kg and (12) for -12."""

import re
from itertools import chain

import numpy as np
import pandas as pd

from calboost.errors import InputError

MISSING = ("", "?", "NA")  # the default of the config's `missing`
# What programs write for a gap. In small letters, as any case counts.
EXPORTED_GAPS = {"", "n/a", "nan", "null", "(null)", "<na>", "nat", "\\n", "(blank)", ".", "#n/a"}
EXPORTED_GAPS |= {"#value!", "#div/0!", "#ref!", "#name?", "#num!", "#null!", "#nv", "#wert!"}
# Among numbers these are gaps too, though elsewhere they may be a category or a class.
GAPS = EXPORTED_GAPS | {"?", "na", "n.a.", "none", "nil", "missing", "-", "--", "\u2013", "\u2014"}

NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # from East Asian full width
_SPACES = " \u00a0\u202f'\u2019"
_SIGNS = "$€£¥₹%"
_BEFORE = rf"[A-Z]{{0,2}}[{_SIGNS}]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN"
_AFTER = rf"[ck]?m[23]|(?:[^\W\d_]|[{_SIGNS}°])\D{{0,11}}?"
_WITH_UNIT = re.compile(
    rf"[-+(\u2212]?(?:({_BEFORE})\s?)?[-+(\u2212]?([0-9][0-9.,{_SPACES}]*?)\s?({_AFTER})?[-)]?"
)
_OWED = r"^\((.*[0-9].*)\)$|^(.*[0-9])-$"  # how accounts write a negative number


def _pattern(decimal: str, thousands: str) -> str:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}{_SPACES}][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return rf"[-+]?(?:{digits}(?:[eE][-+]?[0-9]+)?|(?i:infinity|inf))"


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
PLAIN = {mark: rf"-?[0-9]+(?:[{mark}][0-9]*)?(?:[eE][-+]?[0-9]+)?" for mark in ".,"}
_EITHER = re.compile("|".join(PATTERNS.values()))


def is_number(text: str) -> bool:
    """Under either decimal mark, and with any unit."""
    found = _WITH_UNIT.fullmatch(text)
    return bool(_EITHER.fullmatch(found[2] if found else text.replace("\u2212", "-")))


def unit_in(text: str) -> str:
    found = _WITH_UNIT.fullmatch(text)
    return (found[1] or found[3] or "") if found else ""


def unit_of(values: pd.Series) -> str:
    """The unit that every value has. A word counts only if it leaves nothing but numbers."""
    unit = unit_in(values.iloc[0]) if len(values) else ""
    if not unit or not values.str.contains(_spellings(unit)).all():
        return ""
    return (
        unit if unit in _SIGNS or _bare(values, unit).str.fullmatch(_EITHER.pattern).all() else ""
    )


def _spellings(unit: str) -> str:
    word = re.escape(unit.removesuffix("s")) + "s?" if len(unit) > 2 else re.escape(unit)
    return f"[ \u00a0]?(?i:{word})[ \u00a0]?"


def _bare(values: pd.Series, unit: str) -> pd.Series:
    if values.str.contains("[\uff01-\uff5e]").any():
        values = values.str.translate(NARROW)
    values = values.str.replace(_spellings(unit), "", regex=True) if unit else values
    return values.str.replace("\u2212", "-").str.replace(_OWED, r"-\1\2", regex=True)


def decimal_mark(columns: list[list[str]], sep: str | None) -> str | None:
    """The one decimal mark under which these columns can be read, or None if they show none."""
    cells = "\n".join(chain.from_iterable(columns))
    if sep != ";" and "," not in cells:
        return "." if re.search(r"(?m)^-?[0-9]*\.(?:[0-9]{1,2}|[0-9]{4,})$", cells) else None
    only: dict[str, str] = {}
    either: dict[str, str] = {}
    for column in columns:
        values = pd.Series(column, dtype=str).str.strip()
        values = values[~values.str.lower().isin(GAPS)]
        values = _bare(values, unit_of(values))
        fits = {mark: values.str.fullmatch(pattern) for mark, pattern in PATTERNS.items()}
        if not (fits["."] | fits[","]).mean() > 0.5:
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
        return None
    raise InputError(f'{problem}. Set `decimal` to "." or ",".')


def parse(values: pd.Series, decimal: str = ".", unit: str = "") -> np.ndarray:
    """The values as floats, NaN where one is no number."""
    if decimal == "." and values.str.fullmatch(PLAIN["."]).all():  # most columns, and far quicker
        return _floats(values)
    values = _bare(values, unit)
    fits = values.str.fullmatch(PATTERNS[decimal]).to_numpy(bool)
    thousands = f"[{',' if decimal == '.' else '.'}{_SPACES}]"
    numbers = np.full(len(values), np.nan)
    numbers[fits] = _floats(
        values[fits].str.replace(thousands, "", regex=True).str.replace(",", ".")
    )
    return numbers


def _floats(plain: pd.Series) -> np.ndarray:
    return np.array(plain.astype("float64[pyarrow]"), float)  # which rounds correctly
