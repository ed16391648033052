"""Delimited text: from bytes to a grid of cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from typing import IO, NamedTuple

import pandas as pd

from calboost.config.datasets import Dataset
from calboost.data.layout import Grid
from calboost.errors import InputError

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
SAMPLE_LINES = 60
BATCH = 20_000  # rows that are held as Python's strings at a time


class Dialect(NamedTuple):
    sep: str
    quote: str
    escape: str | None


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and its encoding: that of a byte-order mark, or the first of these that fits."""
    from bs4.dammit import UnicodeDammit

    tried = [encoding] if encoding else ["utf-16-le"] if data[1:2] == b"\0" else ["utf-8", "cp1252"]
    found = UnicodeDammit(data, user_encodings=tried, smart_quotes_to=None)
    text, name = found.unicode_markup or "", str(found.original_encoding)
    if "\0" in text and len(re.findall("[\0-\10]", text[:1000])) < 5:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"Line {line} has a NUL character, so the file may be damaged. Remove it.")
    if len(found.tried_encodings) > len(tried) or "\0" in text:
        raise InputError(f"It is not text in {' or '.join(tried)}. If it is text, set `encoding`.")
    return text, name


def lines_of(file: IO[bytes], skipped: int | None) -> Iterator[str]:
    """The lines of a file in UTF-8, whatever ends them."""
    file.seek(0)
    text = io.TextIOWrapper(file, "utf-8")
    try:
        yield from islice(text, skipped, None)
    finally:
        if not file.closed:
            text.detach()


def sniff(file: IO[bytes], spec: Dataset) -> Dialect:
    import clevercsv  # slow to import, and not needed for other formats

    lines = islice(filter(str.strip, lines_of(file, spec.skiprows)), SAMPLE_LINES)
    if not (sample := "".join(lines)[:30_000]):
        raise InputError("The file is empty.")
    found = clevercsv.Sniffer().sniff(sample, delimiters=[spec.sep] if spec.sep else [*SEPARATORS])
    one_column = not re.search("[,;\t|]", sample)
    if not (sep := spec.sep or (found and found.delimiter) or "," * one_column):
        raise InputError("It is not clear what separates the columns. Set `sep`.")
    # An apostrophe may open a cell by itself, so single quotes must also close where cells end.
    start, end = rf"(?m)(?:^|{re.escape(sep)}) *", rf" *(?=$|{re.escape(sep)})"
    closed = len(re.findall(rf"{start}'(?:\\.|''|[^'\n])*+'{end}", sample))
    single = closed > 0.9 * len(re.findall(f"{start}'", sample)) and not re.search(
        f'{start}"', sample
    )
    quote = "'" if single else '"'
    escaped = found and found.escapechar == "\\" and f"\\{quote}" in sample
    return Dialect(sep, quote, "\\" if escaped else None)


def split(file: IO[bytes], dialect: Dialect, skipped: int | None, most: int | None = None) -> Grid:
    """The first `most` rows, or all, indexed by the line that each starts on."""
    records, blocks = islice(_records(file, dialect, skipped), most), []
    widths: dict[int, int] = {}
    while batch := dict(islice(records, BATCH)):
        widths |= {line: len(cells) for line, cells in batch.items()}
        columns = dict(enumerate(zip_longest(*batch.values(), fillvalue="")))
        blocks.append(pd.DataFrame(columns, index=list(batch), dtype=str))
    cells = pd.concat(blocks).fillna("")
    return Grid(
        cells,
        f"separated by {SEPARATORS.get(dialect.sep, repr(dialect.sep))}",
        widths=pd.Series(widths),
        sep=dialect.sep,
    )


def _records(
    file: IO[bytes], dialect: Dialect, skipped: int | None
) -> Iterator[tuple[int, list[str]]]:
    sep, quote, escape = dialect
    taken: list[str] = []  # the lines of the row in hand

    def lines() -> Iterator[str]:
        for line in chain(lines_of(file, skipped), ["\0"]):  # an open quote swallows that end mark
            taken.append(line.replace("\t", " ").strip() + "\n" if sep == " " else line)
            yield taken[-1]

    csv.field_size_limit(2**31 - 1)
    number, width = (skipped or 0) + 1, 0
    for cells in csv.reader(
        lines(), delimiter=sep, quotechar=quote, escapechar=escape, skipinitialspace=True
    ):
        if taken[-1].startswith("\0"):
            if len(taken) > 1:
                raise InputError(f"A quote ({quote}) on line {number} is never closed. Mend it.")
            return
        if len(taken) > 1 and _are_rows(taken, dialect, width):
            raise InputError(
                f"A stray quote ({quote}) on line {number} makes one cell of the rows up to line "
                f"{number + len(taken) - 1}. Remove it, and the one there."
            )
        yield number, cells
        number, width = number + len(taken), len(cells) or width
        taken.clear()


def _are_rows(lines: list[str], dialect: Dialect, width: int) -> bool:
    """Whether the lines of one quoted cell are really rows of the table."""
    sep, quote, _ = dialect
    whole = sum(line.count(sep) == width - 1 for line in lines)
    opens_again = lines[-1].lstrip().startswith(quote) or sep + quote in lines[-1]
    return width > 1 and whole > 0.8 * len(lines) and (len(lines) > 2 or opens_again)
