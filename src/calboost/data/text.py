"""Delimited text and ARFF."""

import csv
import io
import re
from dataclasses import dataclass, field

import charset_normalizer
import pandas as pd

from calboost.config.datasets import Dataset
from calboost.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]
SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
SAMPLE_LINES = 60
ATTRIBUTE = re.compile(r"""(?im)^\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(\{?)""")


@dataclass
class Grid:
    """Cells as text, indexed by line, with columns numbered from 0."""

    cells: pd.DataFrame
    description: str
    names: list[str] | None = None  # from a format that keeps them apart from the cells
    widths: pd.Series | None = None  # the number of cells that each line of text had
    sep: str | None = None
    nominal: set[int] = field(default_factory=set)  # the columns that it declares as categories


def parse_text(data: bytes, spec: Dataset) -> Grid:
    if not data.strip():
        raise InputError("The file is empty.")
    allowed = [spec.encoding] if spec.encoding else ENCODINGS
    match = charset_normalizer.from_bytes(
        data, cp_isolation=allowed, threshold=1e9, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(f"It is not text in {', '.join(allowed)}. If it is text, set `encoding`.")
    text = str(match).replace("\r\n", "\n").replace("\r", "\n")
    if section := re.search(r"(?im)^[ \t]*@data[ \t]*$", text[:1_000_000]):
        return _arff(text, section.end())
    skipped = spec.skiprows or 0
    text = text.split("\n", skipped)[-1]
    sep = spec.sep or _sniff(text)
    grid = _split(text, sep, '"', skipped + 1)
    grid.description = f"{match.encoding} text, separated by {SEPARATORS.get(sep, repr(sep))}"
    return grid


def _sniff(text: str) -> str:
    import clevercsv  # slow to import, and not needed where `sep` is given

    lines = filter(str.strip, text.split("\n", SAMPLE_LINES)[:SAMPLE_LINES])
    sample = "\n".join(lines)[:30_000]
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(SEPARATORS))
    if dialect is None or not dialect.delimiter:
        raise InputError("It is not clear what separates the columns. Set `sep`.")
    return str(dialect.delimiter)


def _split(text: str, sep: str, quote: str, first_line: int) -> Grid:
    if sep == " ":
        text = "\n".join(line.strip() for line in text.replace("\t", " ").split("\n"))
    # pandas pads short rows without a word, so the cells of each row are counted first.
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(io.StringIO(text), delimiter=sep, quotechar=quote, skipinitialspace=True)
    counts = ((reader.line_num + first_line - 1, len(row)) for row in reader)
    widths = pd.Series(dict(counts), dtype=int)
    if not widths.any():
        raise InputError("The file has no rows.")
    try:
        cells = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=sep,
            quotechar=quote,
            skipinitialspace=True,
            names=range(widths.max()),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
        )
    except pd.errors.ParserError:
        line = widths.index[-2] + 1 if len(widths) > 1 else first_line
        raise InputError(f"A quote ({quote}) on line {line} is never closed. Mend it.") from None
    return Grid(cells.set_axis(widths.index), "", widths=widths, sep=sep)


def _arff(text: str, start: int) -> Grid:
    body = re.sub(r"(?m)^[ \t]*%.*$", "", text[start:])
    if body.lstrip().startswith("{"):
        raise InputError("Sparse ARFF is not supported. Save it as dense ARFF or as CSV.")
    quote = '"' if re.search(r'(?m)(^|,)\s*"', body) else "'"
    grid = _split(body, ",", quote, text.count("\n", 0, start) + 1)
    attributes = ATTRIBUTE.findall(text[:start])
    grid.names = ["".join(name) for *name, _ in attributes]
    grid.nominal = {j for j, (*_, brace) in enumerate(attributes) if brace}
    grid.description = "ARFF"
    return grid
