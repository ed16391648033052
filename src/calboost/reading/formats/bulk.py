"""The quick way through a long text file, once its first rows have shown how it is laid out.

Arrow reads it, and makes floats at once of the columns that hold plain numbers. It gives up on
anything irregular, such as a ragged row or a cell of several lines, which delimited.py then reads.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from calboost.core.errors import InputError
from calboost.reading import numbers
from calboost.reading.formats.delimited import Dialect
from calboost.reading.options import ReadOptions
from calboost.reading.table import Table

BLOCK = 1 << 22  # bytes
UNCOPIED = {pa.float64(): pd.ArrowDtype(pa.float64())}


def read_whole(
    file: IO[bytes], dialect: Dialect, top: Table, width: int, options: ReadOptions
) -> Table | None:
    """The table that `top` starts, whose lines have `width` cells."""
    gaps = {*(options.missing or ()), "NaN", *numbers.GAPS, *map(str.upper, numbers.GAPS)}
    try:
        decimal, plain = _plain_columns(top, gaps, options)
    except InputError:
        return None
    named = len(top.names)
    as_text = {str(j): pa.large_string() if j < named else pa.null() for j in range(width)}
    as_floats = {str(j): pa.float64() for j in plain}
    first = top.cells.index[0]
    for types in (as_text | as_floats, as_text):  # a word may stand among the numbers further down
        convert = csv.ConvertOptions(
            column_types=types, null_values=list(gaps), decimal_point=decimal or "."
        )
        try:
            whole = pa.concat_tables(_blocks(file, dialect, first, list(types), convert))
        except pa.ArrowInvalid:
            continue
        cells = whole.select(range(named)).to_pandas(types_mapper=UNCOPIED.get)
        cells.index = range(first, first + len(cells))
        cells.columns = top.cells.columns
        return replace(top, cells=cells, decimal=decimal)
    return None


def _plain_columns(
    top: Table, gaps: set[str], options: ReadOptions
) -> tuple[str | None, list[int]]:
    """The decimal mark, if the first rows show one, and the columns that can be floats."""
    if options.text_columns == "all":
        return None, []
    as_text = {top.find(column, option="") for column in options.text_columns}
    seen = {j: set(cells.tolist()) - gaps for j, cells in top.cells.items() if j not in as_text}
    values = [sorted(distinct) for distinct in seen.values()]
    decimal = options.decimal or numbers.decimal_mark(values, top.sep)
    if decimal is None and top.sep == ";":
        return None, []
    is_plain = re.compile(numbers.PLAIN[decimal or "."]).fullmatch
    return decimal, [j for j, distinct in seen.items() if distinct and all(map(is_plain, distinct))]


def _blocks(
    file: IO[bytes], dialect: Dialect, first: int, names: list[str], convert: csv.ConvertOptions
) -> Iterator[pa.Table]:
    read = csv.ReadOptions(column_names=names)
    parse = csv.ParseOptions(
        delimiter=dialect.sep,
        quote_char=dialect.quote,
        escape_char=dialect.escape or False,
        ignore_empty_lines=False,
    )
    file.seek(0)
    for _ in range(first - 1):
        file.readline()
    while block := file.read(BLOCK):
        block += file.readline()
        if not block.endswith(b"\n"):
            block += b"\n"
        if dialect.sep == " ":
            block = block.replace(b"\r\n", b"\n").replace(b" \n", b"\n")
        table = csv.read_csv(pa.BufferReader(block), read, parse, convert)
        if not _has_a_row_to_a_line(block, len(table), dialect):
            raise pa.ArrowInvalid("not one row to a line")
        yield table


def _has_a_row_to_a_line(block: bytes, rows: int, dialect: Dialect) -> bool:
    quote = dialect.quote.encode()
    if quote not in block and b"\r" not in block:
        return True
    last_line = block[block.rfind(b"\n", 0, -1) + 1 :]
    left_open = last_line.count(quote) % 2
    space_before_quote = f"{dialect.sep} {dialect.quote}".encode() in block  # Arrow would keep both
    return rows == block.count(b"\n") and not left_open and not space_before_quote
