"""Delimited text in UTF-8: its dialect, and its cells, which Arrow parses."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from statistics import mode
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from calboost.core.errors import InputError
from calboost.core.notice import setting
from calboost.reading.columns import fold
from calboost.reading.options import CELL_BYTES, MEGABYTE, ReadOptions, past
from calboost.reading.table import Grid

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
SAMPLE_LINES = 60  # that show the dialect
SAMPLE_CHARACTERS = 30_000
CLOSED_QUOTES = 0.9  # the share of the opening apostrophes that must close, for them to be quotes
WHOLE_ROWS = 0.8  # the share of a cell's lines that look like rows, from which its quote is a stray
END = "\x01"  # fills a row after the last, which an open quote swallows
Odd = list[csv.InvalidRow]


class Dialect(NamedTuple):
    sep: str
    quote: str
    escape: str | None


def lines_of(text: bytes) -> Iterator[str]:
    return map(bytes.decode, io.BytesIO(text))


def sniff(text: bytes, options: ReadOptions) -> Dialect:
    lines = list(islice(filter(str.strip, lines_of(text)), SAMPLE_LINES))
    sample = "".join(lines)[:SAMPLE_CHARACTERS]
    if not sample:
        raise InputError("The file is empty.")
    known = options.sep or _expected_sep(lines, options)
    candidates = [known] if known else _candidates(options)
    occurring = [sep for sep in candidates if sep in sample]
    if len(occurring) == 1 and all(occurring[0] in line for line in lines) and "\\" not in sample:
        return Dialect(occurring[0], _quote_of(sample, occurring[0]), None)

    import clevercsv  # slow to import, and needed only where there is a choice

    found = clevercsv.Sniffer().sniff(sample, delimiters=candidates)
    sep = known or (found and found.delimiter)
    if not sep:
        if re.search("[,;\t|]", sample):
            raise InputError("It is not clear what separates the columns.", setting("sep"))
        sep = ","  # there is one column
    quote = _quote_of(sample, sep)
    escapes = found and found.escapechar == "\\" and f"\\{quote}" in sample
    return Dialect(sep, quote, "\\" if escapes else None)


def _candidates(options: ReadOptions) -> list[str]:
    """The training table's comes first."""
    usual = options.expected and options.expected.sep
    return list(dict.fromkeys([usual, *SEPARATORS] if usual else SEPARATORS))


def _expected_sep(lines: list[str], options: ReadOptions) -> str | None:
    """One that parts some line into the names that a model needs. A few rows may not show it."""
    if not options.expected or not options.expected.names:
        return None
    needed = {fold(name) for name in options.expected.names}
    for sep in _candidates(options):
        for line in lines:
            if needed <= {fold(cell).strip("\"'") for cell in line.split(sep)}:
                return sep
    return None


def _quote_of(sample: str, sep: str) -> str:
    """An apostrophe may open a cell by itself, so single quotes must also close where cells end."""
    start = rf"(?m)(?:^|{re.escape(sep)}) *"
    end = rf" *(?=$|{re.escape(sep)})"
    opened = len(re.findall(f"{start}'", sample))
    closed = len(re.findall(rf"{start}'(?:\\.|''|[^'\n])*+'{end}", sample))
    if closed > CLOSED_QUOTES * opened and not re.search(f'{start}"', sample):
        return "'"
    return '"'


def split(text: bytes, dialect: Dialect, options: ReadOptions) -> Grid:
    """Its rows, indexed by the line that each starts on. A short one is filled with empty cells."""
    block = int(options.limits.line_mb * MEGABYTE)  # which Arrow takes at a time, and holds any row
    text = _without_padding(text, dialect)
    sample = b"".join(islice(io.BytesIO(text), SAMPLE_LINES))
    _, odd = _parse(sample, dialect, 1, block)
    width = mode([row.actual_columns for row in odd] or [1])
    options.check_width(width)
    end = dialect.sep.join([END] * width)
    text += f"{end}\n".encode() if text.endswith(b"\n") else f"\n{end}\n".encode()
    cells, odd = _parse(text, dialect, width, block)

    widths = np.full(len(cells) + len(odd), width)
    if odd:
        by_width = defaultdict(list)
        for row in odd:
            by_width[row.actual_columns].append(row)
            widths[row.number - 1] = row.actual_columns
        options.check_width(widths.max())
        options.check_size(CELL_BYTES * len(widths) * widths.max())
        blocks = [cells.set_axis(np.flatnonzero(widths == width))]
        for count, rows in by_width.items():
            alike = "\n".join(row.text for row in rows).encode()
            part, _ = _parse(alike, dialect, count, block)
            blocks.append(part.set_axis([row.number - 1 for row in rows]))
        cells = pd.concat(blocks).sort_index().fillna("")

    cells.index = _first_lines(cells, widths, text, dialect, options.skiprows or 0)
    if cells.iat[-1, 0] != END:
        raise InputError(
            f"A quote ({dialect.quote}) on line {cells.index[-1]} is never closed. Mend it."
        )
    description = f"separated by {SEPARATORS.get(dialect.sep, repr(dialect.sep))}"
    return Grid(cells[:-1], description, widths=pd.Series(widths, cells.index), sep=dialect.sep)


def _parse(text: bytes, dialect: Dialect, width: int, block: int) -> tuple[pd.DataFrame, Odd]:
    """The rows that have so many cells, and the others, which Arrow numbers only on one thread."""
    names = list(map(str, range(width)))
    how = csv.ReadOptions(column_names=names, block_size=block)
    rules = csv.ParseOptions(
        delimiter=dialect.sep,
        quote_char=dialect.quote,
        escape_char=dialect.escape or False,
        newlines_in_values=True,
        ignore_empty_lines=False,
    )
    types = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()))
    odd: Odd = []

    def set_aside(row: csv.InvalidRow) -> str:
        odd.append(row)
        return "skip"

    def read() -> pd.DataFrame:
        table = csv.read_csv(pa.BufferReader(text), how, rules, types)
        return table.to_pandas().set_axis(range(width), axis=1)

    if len(text) > block:
        with suppress(pa.ArrowInvalid):  # as it is if any row is odd
            return read(), odd
    how.use_threads = False
    rules.invalid_row_handler = set_aside
    try:
        return read(), odd
    except pa.ArrowInvalid:
        raise past("line_mb", "A row is too long, or a quote is never closed.") from None


def _without_padding(text: bytes, dialect: Dialect) -> bytes:
    """Arrow would keep a quote that follows a space, and take two spaces for an empty cell."""
    sep, quote, _ = dialect
    quoted = rf"(?<![^{re.escape(sep)}\n]) *({quote}(?:[^{quote}\\]|\\.?|{quote}{{2}})*+{quote})"
    if sep == " ":
        text = text.replace(b"\t", b" ")
        quoted = quoted.replace(" *", "", 1)
        return re.sub(rf"(?m){quoted}|^ +| +$|( ) +".encode(), rb"\1\2", text)
    if f"{sep} {quote}".encode() in text or f"  {quote}".encode() in text[:SAMPLE_CHARACTERS]:
        return re.sub(quoted.encode(), rb"\1", text)
    return text


def _first_lines(
    cells: pd.DataFrame, widths: np.ndarray, text: bytes, dialect: Dialect, skipped: int
) -> pd.Index:
    """It refuses a cell of several lines that are really rows of the table."""
    if len(cells) == text.count(b"\n"):
        return pd.RangeIndex(skipped + 1, skipped + 1 + len(cells))
    spans = 1 + np.sum([cells[j].str.count("\n") for j in cells], axis=0)
    starts = np.cumsum(spans) - spans
    lines = text.decode().split("\n")
    for k in np.flatnonzero(spans[:-1] > 1):
        first = starts[k] + skipped + 1
        if k and _are_rows(lines[starts[k] : starts[k + 1]], dialect, widths[k - 1]):
            raise InputError(
                f"A stray quote ({dialect.quote}) on line {first} makes one cell of the rows up to "
                f"line {first + spans[k] - 1}. Remove it, and the one there."
            )
    return pd.Index(starts + skipped + 1)


def _are_rows(lines: list[str], dialect: Dialect, width: int) -> bool:
    """Whether the lines of one quoted cell are really rows of the table."""
    sep, quote, _ = dialect
    whole = sum(line.count(sep) == width - 1 for line in lines)
    opens_again = lines[-1].lstrip().startswith(quote) or sep + quote in lines[-1]
    return width > 1 and whole > WHOLE_ROWS * len(lines) and (len(lines) > 2 or opens_again)
