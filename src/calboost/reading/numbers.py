"""Numbers as people write them: 1.5, 1,5, 1,234.5, 1 234,5, $12, 12%, 12 kg and (12) for -12."""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from calboost.core.errors import InputError
from calboost.core.notice import setting

# What programs write for a gap. In small letters, as any case counts.
EXPORTED_GAPS = {"", "n/a", "nan", "null", "(null)", "<na>", "nat", "\\n", "(blank)", ".", "#n/a"}
EXPORTED_GAPS |= {"#value!", "#div/0!", "#ref!", "#name?", "#num!", "#null!", "#nv", "#wert!"}
# Among numbers these are gaps too, though elsewhere they may be a category or a class.
GAPS = EXPORTED_GAPS | {"?", "na", "n.a.", "none", "nil", "missing", "-", "--", "\u2013", "\u2014"}

NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # from East Asian full width
LONGEST_SYMBOL = 2  # letters
_FULL_WIDTH = "[\uff01-\uff5e]"
_SPACES = " \u00a0\u202f'\u2019"
_SIGNS = "$€£¥₹%"
_BEFORE = rf"[A-Z]{{0,2}}[{_SIGNS}]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN"
_MASK = r"[xX]{2}|(?<=\d{4})[xX]$"  # as in the postcode 860xx, which is no unit
_AFTER = rf"[ck]?m[23]|(?!{_MASK})(?:[^\W\d_]|[{_SIGNS}°])\D{{0,11}}?"
_WITH_UNIT = re.compile(
    rf"[-+(\u2212]?(?:({_BEFORE})\s?)?[-+(\u2212]?([0-9][0-9.,{_SPACES}]*?)\s?({_AFTER})?[-)]?"
)
_POINT_OF_NO_THOUSANDS = re.compile(r"(?m)^-?[0-9]*\.(?:[0-9]{1,2}|[0-9]{4,})$")
# The units of a duration, which is read in minutes. They say what 1:17 is, beside 1:17:00.
HOURS, MINUTES = "h:mm", "m:ss"
_CLOCK = r"(?:\d+ days?,? ?)?(?:\d+:\d\d(?::\d\d)?(?:\.\d+)?)?"
DURATION = rf"{_CLOCK}|P(?:\d+D)?T(?:[\d.]+[HMS])+|(?:\d+ ?(?:d|h|m|min|s) ?){{1,4}}"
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
    if values.str.contains(r":|^P|[a-z] ?\d").any() and values.str.fullmatch(DURATION).all():
        has_both_forms = set(values.str.count(":")) >= {1, 2}
        return MINUTES if has_both_forms else HOURS
    if not unit or not values.str.contains(_spellings(unit)).all():
        return ""
    if unit in _SIGNS or _bare(values, unit).str.fullmatch(_EITHER.pattern).all():
        return unit
    return ""


def _spellings(unit: str) -> str:
    """A pattern for the unit in any case and, unless it is a symbol such as kg, in the plural."""
    word = re.escape(unit)
    if len(unit) > LONGEST_SYMBOL:
        word = re.escape(unit.removesuffix("s")) + "s?"
    return f"[ \u00a0]?(?i:{word})[ \u00a0]?"


def _bare(values: pd.Series, unit: str) -> pd.Series:
    """Without the unit, and with any minus sign plain and in front."""
    if values.str.contains(_FULL_WIDTH).any():
        values = values.str.translate(NARROW)
    if unit:
        values = values.str.replace(_spellings(unit), "", regex=True)
    return values.str.replace("\u2212", "-").str.replace(_OWED, r"-\1\2", regex=True)


def decimal_mark(columns: list[list[str]], sep: str | None, usual: str | None = None) -> str | None:
    """The decimal mark that these columns prove, or else the usual one, if there is one."""
    cells = "\n".join(chain.from_iterable(columns))
    if sep != ";" and usual != "," and "," not in cells:
        return "." if _POINT_OF_NO_THOUSANDS.search(cells) else None

    proven: dict[str, str] = {}  # by mark, a value that can be read under it alone
    doubtful: dict[str, str] = {}  # or one in which it could also mark thousands
    for column in columns:
        for mark, value, is_proof in _marks_in(column):
            if is_proof:
                proven.setdefault(mark, value)
            else:
                doubtful.setdefault(mark, value)

    if len(proven) == 1:
        return next(iter(proven))
    if proven:
        problem = f"It has both {proven['.']!r} and {proven[',']!r}."
    elif usual:
        return usual
    elif "," in doubtful or (doubtful and sep == ";"):
        example = doubtful.get(",") or doubtful["."]
        problem = f"{example!r} could have a decimal or a thousands mark."
    else:
        return None
    raise InputError(problem, setting("decimal", '"." or ","'))


def _marks_in(column: list[str]) -> Iterator[tuple[str, str, bool]]:
    """In a column that is mostly numbers: each mark, a value that has it, and if that proves it."""
    values = pd.Series(column, dtype=str).str.strip()
    values = values[~values.str.lower().isin(GAPS)]
    values = _bare(values, unit_of(values))
    fits = {mark: values.str.fullmatch(pattern) for mark, pattern in PATTERNS.items()}
    if (fits["."] | fits[","]).sum() <= len(values) / 2:
        return
    for mark, other in (".,", ",."):
        marked = values[fits[mark] & values.str.contains(mark, regex=False)]
        proofs = marked[~fits[other][marked.index]]
        if len(proofs):
            yield mark, proofs.iloc[0], True
        elif len(marked):
            yield mark, marked.iloc[0], False


def reads_two_ways(values: pd.Series, unit: str) -> np.ndarray:
    """Whether each value, like 8.500, is another number under each decimal mark."""
    under_point = parse(values, ".", unit)
    under_comma = parse(values, ",", unit)
    return np.asarray(np.abs(under_point - under_comma) > 0)


def parse(values: pd.Series, decimal: str = ".", unit: str = "") -> np.ndarray:
    """The values as floats, NaN where one is no number."""
    if unit in (HOURS, MINUTES):
        whole = values.str.replace(
            r"^(\d+:\d\d)$", r"\1:00" if unit == HOURS else r"0:\1", regex=True
        )
        spans = pd.to_timedelta(whole.where(values.str.fullmatch(DURATION)), errors="coerce")
        return np.array(spans.dt.total_seconds() / 60)
    if decimal == "." and values.str.fullmatch(PLAIN["."]).all():  # most columns, and far quicker
        return _floats(values)
    values = _bare(values, unit)
    fits = values.str.fullmatch(PATTERNS[decimal]).to_numpy(bool)
    thousands = "," if decimal == "." else "."
    digits = values[fits].str.replace(f"[{thousands}{_SPACES}]", "", regex=True)
    numbers = np.full(len(values), np.nan)
    numbers[fits] = _floats(digits.str.replace(",", "."))
    return numbers


def _floats(plain: pd.Series) -> np.ndarray:
    return np.array(plain.astype("float64[pyarrow]"), float)  # which rounds correctly
