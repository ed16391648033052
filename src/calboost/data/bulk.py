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


def read_whole(
    file: IO[bytes], dialect: Dialect, top: Table, width: int, spec: Dataset
) -> Table | None:
    """The table that `top` starts, whose lines have `width` cells."""
    gaps = {*spec.missing, "NaN", *numbers.GAPS, *map(str.upper, numbers.GAPS)}
    named = {
        key: top.find_all(getattr(spec, key), key)
        for key in ("drop", "categorical", "group", "time")
    }
    as_typed = set().union(top.find_all(spec.label, "label"), *named.values())
    distinct = {
        j: set(cells.tolist()) - gaps for j, cells in top.cells.items() if j not in as_typed
    }
    try:
        shown = spec.decimal or numbers.decimal_mark([*map(sorted, distinct.values())], dialect.sep)
    except InputError:
        return None
    mark = shown or "."
    is_plain = re.compile(numbers.PLAIN[mark]).fullmatch
    plain = [j for j, values in distinct.items() if values and all(map(is_plain, values))]
    floats = {str(j): pa.float64() for j in plain if shown or dialect.sep != ";"}
    text = {str(j): pa.large_string() if j < len(top.names) else pa.null() for j in range(width)}
    first = top.cells.index[0]
    for types in (text | floats, text):  # a word may stand among the numbers further down
        convert = csv.ConvertOptions(column_types=types, null_values=list(gaps), decimal_point=mark)
        with suppress(pa.ArrowInvalid):
            whole = pa.concat_tables(_blocks(file, dialect, first, convert)).select(
                range(len(top.names))
            )
            cells = whole.to_pandas(types_mapper={pa.float64(): pd.ArrowDtype(pa.float64())}.get)
            cells.index, cells.columns = range(first, first + len(cells)), top.cells.columns
            return replace(top, cells=cells, decimal=shown)
    return None


def _blocks(
    file: IO[bytes], dialect: Dialect, first: int, convert: csv.ConvertOptions
) -> Iterator[pa.Table]:
    sep, quote, escape = dialect
    read = csv.ReadOptions(
        use_threads=False, block_size=2 * BLOCK, column_names=list(convert.column_types)
    )
    parse = csv.ParseOptions(
        delimiter=sep, quote_char=quote, escape_char=escape or False, ignore_empty_lines=False
    )
    file.seek(0)
    for _ in range(first - 1):
        file.readline()
    while block := file.read(BLOCK) + file.readline():
        block += b"" if block.endswith(b"\n") else b"\n"
        if sep == " ":
            block = block.replace(b"\r\n", b"\n").replace(b" \n", b"\n")
        table = csv.read_csv(pa.BufferReader(block), read, parse, convert)
        quoted = quote.encode() in block
        open_end = quoted and block[block.rfind(b"\n", 0, -1) + 1 :].count(quote.encode()) % 2
        if (
            len(table) != block.count(b"\n")
            or open_end
            or (quoted and f"{sep} {quote}".encode() in block)
        ):
            raise pa.ArrowInvalid("not one row to a line")
        yield table
