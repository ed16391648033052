"""One file, or several, as one table."""

import io
import re
import struct
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from calboost.core.errors import InputError, about, listing
from calboost.reading.columns import Column, fold, is_numeric
from calboost.reading.formats import packed, typed, workbook
from calboost.reading.formats.text import read_text
from calboost.reading.layout import find_table
from calboost.reading.numbers import decimal_mark
from calboost.reading.options import ReadOptions
from calboost.reading.table import Grid, Table
from calboost.reading.tidy import tidy
from calboost.support.files import DAMAGED

MARK_SAMPLE = 10_000  # a column's different values that are searched for the decimal mark
OPENING = 32  # bytes that tell a format

Reader = Callable[[IO[bytes], ReadOptions], Table]

# By how a file opens. Any other file is text.
READERS: dict[bytes, Reader] = {
    rb"PAR1": typed.read_parquet,
    rb"MATLAB \d\.\d MAT-file": typed.read_matlab,
    rb"<stata_dta>|[f-s][\x01\x02]\x01": typed.read_stata,
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIBRARY": typed.read_sas,
    rb"\xd0\xcf\x11\xe0": workbook.read_workbook,
    rb"\x1f\x8b": packed.read_gzip,
    rb"PK\x03\x04": packed.read_zip,
}
# Taken for text, these would get a misleading error.
NOT_READ = {
    rb"%PDF": "a PDF",
    rb"\s*(?i:<!doctype|<html|<\?xml|<table)": "a web page or XML",
    rb"SQLite format": "a database",
    rb"ARROW1": "a Feather file",
    rb"\$FL[23]": "an SPSS file",
    rb"HEADER RECORD\*{7}LIBV8": "a SAS transport file of version 8",
    rb"RD[XA][23]\n|X\n\0\0\0": "an R file",
    rb"\x89HDF": "an HDF5 file",
    rb"\x80[\x02-\x05]": "a pickle",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "packed with neither gzip nor zip",
}


def _reader_for(file: IO[bytes]) -> Reader:
    """It leaves the file at its start."""
    file.seek(0)
    opening = file.read(OPENING)
    file.seek(0)
    for start, name in NOT_READ.items():
        if re.match(start, opening):
            raise InputError(f"This is {name}. Save the table as CSV, xlsx or Parquet.")
    return next((read for start, read in READERS.items() if re.match(start, opening)), read_text)


def read_file(path: Path, options: ReadOptions) -> Table:
    """The format is told from the content, since a download's name may say nothing."""
    try:
        with path.open("rb") as file:
            options.check_size(file.seek(0, io.SEEK_END))
            read = _reader_for(file)
            return tidy(read(file, options))
    except FileNotFoundError:
        raise InputError(f"There is no such file (looked for {path.absolute()}).") from None
    except InputError:
        raise
    except (*DAMAGED, struct.error) as error:
        raise InputError(f"The file is damaged or cannot be read: {error}") from None


def read_files(paths: list[Path], options: ReadOptions) -> Table:
    """Read the files and stack them, matching columns by name where they have names."""
    tables = []
    for path in paths:
        with about(path.name):
            tables.append(read_file(path, options))

    stacked = tables[0]
    wanted = [fold(name) for name in stacked.names]
    blocks = [stacked.cells]
    for path, table in zip(paths[1:], tables[1:]):
        names = [fold(name) for name in table.names]
        if sorted(names) != sorted(wanted):
            differing = listing(sorted(set(names) ^ set(wanted))) or "their number"
            raise InputError(f"{path.name} and {paths[0].name} differ in columns: {differing}.")
        place_when_sorted = np.argsort(np.argsort(wanted, kind="stable"))
        order = np.argsort(names, kind="stable")[place_when_sorted]
        cells = table.cells.iloc[:, order].set_axis(stacked.cells.columns, axis=1)
        blocks.append(cells.set_axis([f"{line} of {path.name}" for line in cells.index]))
        stacked.remarks += [replace(notice, source=path.name) for notice in table.remarks]
        for line in table.left_out:
            stacked.left_out.append(line._replace(notice=replace(line.notice, source=path.name)))

    stacked.cells = _stack(blocks)
    stacked.file = np.repeat(np.arange(len(blocks)), [len(block) for block in blocks])
    if len(stacked.cells) < 2:
        raise InputError("Too few rows: there is at most one.")
    return stacked


def _stack(blocks: list[pd.DataFrame]) -> pd.DataFrame:
    """A column that the files type differently keeps each cell's own type, and so its digits."""
    dtypes = pd.DataFrame([block.dtypes.astype(str) for block in blocks])
    mixed = dict.fromkeys(dtypes.columns[dtypes.nunique() > 1], object)
    return pd.concat([block.astype(mixed) for block in blocks])


def read_bundled(name: str, options: ReadOptions) -> Table:
    """A dataset inside scikit-learn, with its class names in the column `target`."""
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{name}")(as_frame=True)
    frame = bunch.data.assign(target=bunch.target_names[bunch.target])
    return find_table(Grid.of_frame(frame, f"scikit-learn's {name}"), options)


def decimal_of(table: Table, measured: set[int], usual: str | None = None) -> str | None:
    """The decimal mark, going by the columns that are measured. With None, a point will do."""
    columns = [table.cells.iloc[:, j] for j in sorted(measured)]
    columns = [cells for cells in columns if not is_numeric(cells)]
    has_commas = any(cells.astype(str).str.contains(",", regex=False).any() for cells in columns)
    if not has_commas and table.sep != ";" and usual != ",":
        return None
    written = [Column.of(cells).written[:MARK_SAMPLE].tolist() for cells in columns]
    return decimal_mark(written, table.sep, usual)
