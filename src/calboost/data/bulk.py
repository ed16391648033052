"""The quick way through a long text file, once its first rows have shown how it is laid out.

Arrow reads it, and makes floats at once of the columns that hold plain numbers. It gives up on
anything irregular, such as a ragged row or a cell of several lines, which text.py then reads.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import IO

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from calboost.config.datasets import Dataset
from calboost.data import numbers
from calboost.data.layout import Table
from calboost.data.text import Dialect
from calboost.errors import InputError

BLOCK = 1 << 22
_UNCOPIED = {pa.float64(): pd.ArrowDtype(pa.float64())}


def read_whole(
    file: IO[bytes], dialect: Dialect, top: Table, width: int, spec: Dataset | None
) -> Table | None:
    """The table that `top` starts, whose lines have `width` cells. With no `spec`, all is text."""
    gaps = {*(spec.missing if spec else ()), "NaN", *numbers.GAPS, *map(str.upper, numbers.GAPS)}
    try:
        shown, floats = _plain_columns(top, gaps, spec) if spec else (None, {})
    except InputError:
        return None
    text = {str(j): pa.large_string() if j < len(top.names) else pa.null() for j in range(width)}
    first, options = top.cells.index[0], {"null_values": [*gaps], "decimal_point": shown or "."}
    for types in (text | floats, text):  # a word may stand among the numbers further down
        convert = csv.ConvertOptions(column_types=types, **options)
        with suppress(pa.ArrowInvalid):
            whole = pa.concat_tables(_blocks(file, dialect, first, list(types), convert))
            cells = whole.select(range(len(top.names))).to_pandas(types_mapper=_UNCOPIED.get)
            cells.index, cells.columns = range(first, first + len(cells)), top.cells.columns
            return replace(top, cells=cells, decimal=shown)
    return None


def _plain_columns(
    top: Table, gaps: set[str], spec: Dataset
) -> tuple[str | None, dict[str, pa.DataType]]:
    """The decimal mark, if the first rows show one, and the columns that can be floats."""
    keys = "label", "drop", "categorical", "group", "time"
    as_text = {j for key in keys for j in top.find_all(getattr(spec, key), key)}
    seen = {j: set(cells.tolist()) - gaps for j, cells in top.cells.items() if j not in as_text}
    shown = spec.decimal or numbers.decimal_mark([*map(sorted, seen.values())], top.sep)
    is_plain = re.compile(numbers.PLAIN[shown or "."]).fullmatch
    plain = [j for j, values in seen.items() if values and all(map(is_plain, values))]
    return shown, {str(j): pa.float64() for j in plain if shown or top.sep != ";"}


def _blocks(
    file: IO[bytes], dialect: Dialect, first: int, names: list[str], convert: csv.ConvertOptions
) -> Iterator[pa.Table]:
    sep, quote, escape = dialect
    marks = {"delimiter": sep, "quote_char": quote, "escape_char": escape or False}
    options = (
        csv.ReadOptions(column_names=names),
        csv.ParseOptions(**marks, ignore_empty_lines=False),
    )
    file.seek(0)
    for _ in range(first - 1):
        file.readline()
    while block := file.read(BLOCK):
        block += file.readline()
        if not block.endswith(b"\n"):
            block += b"\n"
        if sep == " ":
            block = block.replace(b"\r\n", b"\n").replace(b" \n", b"\n")
        table = csv.read_csv(pa.BufferReader(block), *options, convert)
        if quote.encode() in block or b"\r" in block:
            left_open = block[block.rfind(b"\n", 0, -1) + 1 :].count(quote.encode()) % 2
            if len(table) != block.count(b"\n") or left_open or f"{sep} {quote}".encode() in block:
                raise pa.ArrowInvalid("not one row to a line")
        yield table
