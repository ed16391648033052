"""A user's table as CSV again, with its cells as they were typed."""

from collections.abc import Iterator, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from calboost.reading import numbers
from calboost.reading.columns import LONGEST_WHOLE, is_numeric, is_text, spell
from calboost.support.parallel import in_threads

BLOCK = 50_000
_FORMULA = r"^(?:\s*(?:[=@]|[-+].)|[\t\r])"
_AMOUNT = rf"\s*[-+]?[$€£¥]?(?:{numbers.PATTERNS['.']}|{numbers.PATTERNS[',']}) ?[%$€£¥]?\s*"


def csv_blocks(names: Sequence[str], cells: pd.DataFrame) -> Iterator[bytes]:
    yield _lines([pd.Series([name], dtype=str) for name in names])

    def lines_from(start: int) -> bytes:
        return _lines([column for _, column in cells[start : start + BLOCK].items()])

    yield from in_threads(lines_from, range(0, len(cells), BLOCK), pa.cpu_count())


def _lines(columns: list[pd.Series]) -> bytes:
    rows = pc.binary_join_element_wise(*map(_cells, columns), ",")
    return ("\n".join(rows.to_pylist()) + "\n").encode()


def _cells(column: pd.Series) -> pa.Array:
    if not (is_text(column) or is_numeric(column)):
        column = column.astype(object).map(_as_typed).astype(str)
    elif column.dtype.kind == "f" and _is_whole(column):  # or a long id would get an exponent
        column = column.astype("Int64")
    text = pa.array(column).cast(pa.string()).fill_null("")
    if is_numeric(column) or _are_plain_numbers(text):
        return text
    return _quoted(_guarded(text))


def _are_plain_numbers(text: pa.Array) -> bool:
    """Those need neither quotes nor a guard, and are much quicker to tell."""
    try:
        return bool(pc.all(pc.is_finite(text.cast(pa.float64()))).as_py())
    except pa.ArrowInvalid:
        return False


def _is_whole(column: pd.Series) -> bool:
    filled = column.dropna()
    return bool((filled.abs() < LONGEST_WHOLE).all() and (filled == filled.round()).all())


def _as_typed(cell: object) -> str:
    return cell if isinstance(cell, str) else spell(cell)


def _guarded(text: pa.Array) -> pa.Array:
    """With an apostrophe before whatever a spreadsheet would run."""
    looks_like_formula = pc.match_substring_regex(text, _FORMULA)
    is_amount = pc.match_substring_regex(text, f"^(?:{_AMOUNT})$")
    runs = pc.and_not(looks_like_formula, is_amount)
    return pc.if_else(runs, pc.binary_join_element_wise("'", text, ""), text)


def _quoted(text: pa.Array) -> pa.Array:
    needs_quotes = pc.match_substring_regex(text, '[",;\t\r\n]')
    if not pc.any(needs_quotes).as_py():
        return text
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(needs_quotes, quoted, text)
