"""A user's table as CSV again, with its cells as they were typed."""

from collections.abc import Iterator, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from calboost.data import numbers
from calboost.data.columns import is_numeric, is_text, spell

BLOCK = 50_000
_RUNS = r"^(?:\s*(?:[=@]|[-+].)|[\t\r])"  # a spreadsheet takes such a cell for a formula
_AMOUNT = rf"\s*[-+]?[$€£¥]?(?:{numbers.PATTERNS['.']}|{numbers.PATTERNS[',']}) ?[%$€£¥]?\s*"


def csv_blocks(names: Sequence[str], cells: pd.DataFrame) -> Iterator[bytes]:
    yield _lines([pd.Series([name], dtype=str) for name in names])
    for start in range(0, len(cells), BLOCK):
        yield _lines([column for _, column in cells[start : start + BLOCK].items()])


def _lines(columns: list[pd.Series]) -> bytes:
    rows = pc.binary_join_element_wise(*map(_cells, columns), ",")
    return ("\n".join(rows.to_pylist()) + "\n").encode()


def _cells(column: pd.Series) -> pa.Array:
    if not (is_text(column) or is_numeric(column)):
        column = (
            column.astype(object)
            .map(lambda cell: cell if isinstance(cell, str) else spell(cell))
            .astype(str)
        )
    text = pa.array(column).cast(pa.string()).fill_null("")
    if is_numeric(column):
        return text
    runs = pc.match_substring_regex(text, _RUNS)
    runs = pc.and_not(runs, pc.match_substring_regex(text, f"^(?:{_AMOUNT})$"))
    text = pc.if_else(runs, pc.binary_join_element_wise("'", text, ""), text)
    if not pc.any(special := pc.match_substring_regex(text, '[",;\t\r\n]')).as_py():
        return text
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(special, quoted, text)
