"""Formats that are not read. Taken for text, they would get a misleading error."""

import re
from typing import IO, NoReturn

from calboost.core.errors import InputError
from calboost.reading.formats import OPENING, reads
from calboost.reading.options import ReadOptions

BY_OPENING = {
    rb"\xd0\xcf\x11\xe0": "an old or locked Excel file",
    rb"%PDF": "a PDF",
    rb"\s*(?i:<!doctype|<html|<\?xml|<table)": "a web page or XML",
    rb'\s*(?:\[\s*)?\{\s*"': "JSON",
    rb"SQLite format": "a database",
    rb"ARROW1": "a Feather file",
    rb"\$FL[23]|<stata_dta>|RD[XA][23]": "an SPSS, Stata or R file",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "packed with neither gzip nor zip",
}


def _name_of(opening: bytes) -> str | None:
    return next((name for start, name in BY_OPENING.items() if re.match(start, opening)), None)


@reads(lambda opening, file: _name_of(opening) is not None)
def refuse(file: IO[bytes], options: ReadOptions) -> NoReturn:
    name = _name_of(file.read(OPENING))
    raise InputError(f"This is {name}. Save the table as CSV, xlsx or Parquet.")
