"""Delimited text in UTF-8: its dialect, and its cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from typing import IO, NamedTuple

import pandas as pd

from calboost.core.errors import InputError
from calboost.core.notice import setting
from calboost.reading.columns import fold
from calboost.reading.options import ReadOptions
from calboost.reading.table import Grid

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
SAMPLE_LINES = 60  # that show the dialect
SAMPLE_CHARACTERS = 30_000
CLOSED_QUOTES = 0.9  # the share of the opening apostrophes that must close, for them to be quotes
WHOLE_ROWS = 0.8  # the share of a cell's lines that look like rows, from which its quote is a stray
BATCH = 20_000  # rows that are held as Python's strings at a time
LONGEST_CELL = 2**31 - 1
END = "\0"  # stands after the last line, where an open quote swallows it


class Dialect(NamedTuple):
    sep: str
    quote: str
    escape: str | None


def lines_of(file: IO[bytes], skipped: int | None = None) -> Iterator[str]:
    """The lines of a file, whatever ends them."""
    file.seek(0)
    text = io.TextIOWrapper(file, "utf-8")
    try:
        yield from islice(text, skipped, None)
    finally:
        if not file.closed:
            text.detach()


def sniff(file: IO[bytes], options: ReadOptions) -> Dialect:
    lines = list(islice(filter(str.strip, lines_of(file, options.skiprows)), SAMPLE_LINES))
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


def split(file: IO[bytes], dialect: Dialect, skipped: int | None, most: int | None = None) -> Grid:
    """The first `most` rows, or all, indexed by the line that each starts on."""
    records = islice(_records(file, dialect, skipped), most)
    blocks = []
    widths: dict[int, int] = {}
    while batch := dict(islice(records, BATCH)):
        widths |= {line: len(cells) for line, cells in batch.items()}
        columns = dict(enumerate(zip_longest(*batch.values(), fillvalue="")))
        blocks.append(pd.DataFrame(columns, index=list(batch), dtype=str))
    return Grid(
        pd.concat(blocks).fillna(""),
        f"separated by {SEPARATORS.get(dialect.sep, repr(dialect.sep))}",
        widths=pd.Series(widths),
        sep=dialect.sep,
    )


def _records(
    file: IO[bytes], dialect: Dialect, skipped: int | None
) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line, and its cells."""
    sep, quote, escape = dialect
    taken: list[str] = []  # the lines of the row in hand

    def lines() -> Iterator[str]:
        for line in chain(lines_of(file, skipped), [END]):
            if sep == " ":
                line = line.replace("\t", " ").strip() + "\n"
            taken.append(line)
            yield line

    csv.field_size_limit(LONGEST_CELL)
    rows = csv.reader(
        lines(), delimiter=sep, quotechar=quote, escapechar=escape, skipinitialspace=True
    )
    number = (skipped or 0) + 1
    width = 0
    for cells in rows:
        if taken[-1].startswith(END):
            if len(taken) > 1:
                raise InputError(f"A quote ({quote}) on line {number} is never closed. Mend it.")
            return
        if len(taken) > 1 and _are_rows(taken, dialect, width):
            raise InputError(
                f"A stray quote ({quote}) on line {number} makes one cell of the rows up to line "
                f"{number + len(taken) - 1}. Remove it, and the one there."
            )
        yield number, cells
        number += len(taken)
        width = len(cells) or width
        taken.clear()


def _are_rows(lines: list[str], dialect: Dialect, width: int) -> bool:
    """Whether the lines of one quoted cell are really rows of the table."""
    sep, quote, _ = dialect
    whole = sum(line.count(sep) == width - 1 for line in lines)
    opens_again = lines[-1].lstrip().startswith(quote) or sep + quote in lines[-1]
    return width > 1 and whole > WHOLE_ROWS * len(lines) and (len(lines) > 2 or opens_again)
