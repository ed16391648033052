"""xlsx, which pandas reads through openpyxl."""

import warnings
import zipfile
from typing import IO

import pandas as pd

from calboost.reading.formats import choose, reads
from calboost.reading.layout import find_table
from calboost.reading.options import ReadOptions
from calboost.reading.table import Grid, Table

ZIP = b"PK\x03\x04"


def is_workbook(opening: bytes, file: IO[bytes]) -> bool:
    if not opening.startswith(ZIP):
        return False
    with zipfile.ZipFile(file) as archive:
        return "xl/workbook.xml" in archive.namelist()


@reads(is_workbook)
def read_workbook(file: IO[bytes], options: ReadOptions) -> Table:
    with zipfile.ZipFile(file) as archive:
        options.check_size(sum(member.file_size for member in archive.infolist()))
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about cell styles
        sheets = pd.read_excel(file, None, header=None, dtype=object, keep_default_na=False)
    filled = [name for name, sheet in sheets.items() if len(sheet)]
    name = choose(filled, options.sheet, "sheet")
    sheet = sheets[name]
    cells = sheet.set_axis(sheet.index + 1).iloc[options.skiprows :]
    return find_table(Grid(cells.where(cells != ""), f"xlsx, sheet {name!r}"), options)
