"""From a file of any supported format to its table. A format that has types keeps them."""

import gzip
import io
import math
import re
import warnings
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from calboost.config.datasets import Dataset, Limits
from calboost.data import arff, bulk, text
from calboost.data.layout import TOP, Grid, Table, find_table
from calboost.data.tidy import tidy
from calboost.errors import InputError, listing, suggest
from calboost.files import DAMAGED

# Formats that are not read, by how they start. Taken for text, they would get a misleading error.
OTHERS = {
    rb"\xd0\xcf\x11\xe0": "an old or locked Excel file",
    rb"%PDF": "a PDF",
    rb"\s*(?i:<!doctype|<html|<\?xml|<table)": "a web page or XML",
    rb'\s*(?:\[\s*)?\{\s*"': "JSON",
    rb"SQLite format": "a database",
    rb"ARROW1": "a Feather file",
    rb"\$FL[23]|<stata_dta>|RD[XA][23]": "an SPSS, Stata or R file",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "packed with neither gzip nor zip",
}


def read_table(path: Path, spec: Dataset, limits: Limits, as_typed: bool = False) -> Table:
    """`as_typed` keeps all of a text file's cells as text, which takes more memory."""
    try:
        with path.open("rb") as file:
            return tidy(_any_format(file, spec, limits, as_typed))
    except FileNotFoundError:
        raise InputError(f"There is no such file (looked for {path.absolute()}).") from None
    except InputError:
        raise
    except DAMAGED as error:
        raise InputError(f"The file is damaged or cannot be read: {error}") from None


def _any_format(file: IO[bytes], spec: Dataset, limits: Limits, as_typed: bool) -> Table:
    """Tell the format from the first bytes, since a download's name may say nothing."""
    magic = file.read(20)
    _check_size(file.seek(0, io.SEEK_END), limits)
    file.seek(0)
    for start, name in OTHERS.items():
        if re.match(start, magic):
            raise InputError(f"This is {name}. Save the table as CSV, xlsx or Parquet.")
    if magic.startswith(b"PAR1"):
        return find_table(_parquet(file, limits), spec)
    if magic.startswith(b"PK\x03\x04"):
        return _zip(file, spec, limits, as_typed)
    if re.match(rb"MATLAB \d\.\d MAT-file", magic):
        return find_table(_matlab(file, limits), spec)
    return _text(gzip.open(file) if magic.startswith(b"\x1f\x8b") else file, spec, limits, as_typed)


def _check_size(size: int, limits: Limits) -> None:
    if size > limits.unpacked_mb * 1e6:
        raise InputError(
            f"It is over {limits.unpacked_mb:g} MB unpacked. Raise `limits.unpacked_mb` to read it."
        )


def _text(file: Any, spec: Dataset, limits: Limits, as_typed: bool) -> Table:
    """Measure before keeping anything, so that a refusal takes no memory."""
    is_ascii, encoding = not spec.encoding, "ASCII"
    while block := file.read(1 << 20):
        _check_size(file.tell(), limits)
        is_ascii = is_ascii and block.isascii() and b"\0" not in block
    if not is_ascii:  # which needs no decoding, and so need not fit in memory
        file.seek(0)
        decoded, encoding = text.decode(file.read(), spec.encoding)
        file = io.BytesIO(decoded.encode())
        del decoded
    opening = next((s for s in map(str.strip, text.lines_of(file, 0)) if s[:1] not in "%"), "")
    if arff.STARTS.match(opening):
        return find_table(arff.read_arff(text.lines_of(file, 0)), spec)
    dialect = text.sniff(file, spec)
    top = text.split(file, dialect, spec.skiprows, TOP)
    table = find_table(top, spec)
    if len(top.cells) == TOP:
        width = max(table.cells.shape[1], top.cells.shape[1])
        whole = bulk.read_whole(file, dialect, table, width, None if as_typed else spec)
        table = whole or find_table(text.split(file, dialect, spec.skiprows), spec)
    return replace(table, description=f"{encoding} text, {table.description}")


def _choose(names: list[str], chosen: str | None, key: str) -> str:
    if chosen is not None and chosen not in names:
        raise InputError(f"It has no {key} {chosen!r}. {suggest(chosen, names)}")
    if not names:
        raise InputError("The file is empty.")
    if chosen is None and len(names) > 1:
        raise InputError(f"It holds {listing(names)}. Set `{key}` to the one to read.")
    return chosen or names[0]


def _zip(file: IO[bytes], spec: Dataset, limits: Limits, as_typed: bool) -> Table:
    with zipfile.ZipFile(file) as archive:
        if "xl/workbook.xml" in archive.namelist():
            _check_size(sum(member.file_size for member in archive.infolist()), limits)
            return find_table(_workbook(file, spec), spec)
        if {"mimetype", "xl/workbook.bin", "Index/Document.iwa"} & {*archive.namelist()}:
            raise InputError("This is an ods, xlsb or Numbers file. Save it as xlsx or CSV.")
        names = [
            n for n in archive.namelist() if n[-1:] != "/" and not Path(n).name.startswith(".")
        ]
        member = archive.getinfo(_choose(names, spec.member, "member"))
        _check_size(member.file_size, limits)
        if member.flag_bits & 1:
            raise InputError("The zip file has a password. Unpack it first.")
        with archive.open(member) as packed:
            return _text(packed, spec, limits, as_typed)


def _workbook(file: IO[bytes], spec: Dataset) -> Grid:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about cell styles
        sheets = pd.read_excel(file, None, header=None, dtype=object, keep_default_na=False)
    name = _choose([name for name, sheet in sheets.items() if len(sheet)], spec.sheet, "sheet")
    cells = sheets[name].set_axis(sheets[name].index + 1).iloc[spec.skiprows :]
    return Grid(cells.where(cells != ""), f"xlsx, sheet {name!r}")


def _parquet(file: IO[bytes], limits: Limits) -> Grid:
    from pyarrow.parquet import ParquetFile

    meta = ParquetFile(file).metadata
    stored = sum(meta.row_group(i).total_byte_size for i in range(meta.num_row_groups))
    _check_size(max(stored, 8 * meta.num_rows * meta.num_columns), limits)
    frame = pd.read_parquet(file)
    return from_frame(frame.reset_index(drop=not any(frame.index.names)), "Parquet")


def _matlab(file: IO[bytes], limits: Limits) -> Grid:
    """Matrices side by side. The columns of one named `data` are data1, data2 and so on."""
    from scipy.io import loadmat, whosmat

    shapes = {name: shape for name, shape, _ in whosmat(file)}
    _check_size(8 * sum(map(math.prod, shapes.values())), limits)
    variables = loadmat(file, squeeze_me=True)
    matrices = {name: np.asarray(variables[name]) for name in shapes}
    numeric = all(m.dtype.kind in "biuf" and m.ndim in (1, 2) for m in matrices.values())
    if not numeric or len(set(map(len, matrices.values()))) != 1:
        raise InputError(
            f"Its variables, {listing(list(shapes))}, must all be matrices of numbers with the "
            "same number of rows. Save it as CSV instead."
        )
    columns = {
        name if m.ndim == 1 else f"{name}{j}": column
        for name, m in matrices.items()
        for j, column in enumerate(np.atleast_2d(m.T), 1)
    }
    return from_frame(pd.DataFrame(columns), "MATLAB")


def from_frame(frame: pd.DataFrame, description: str) -> Grid:
    cells = frame.set_axis(range(frame.shape[1]), axis=1).set_axis(range(1, len(frame) + 1))
    return Grid(cells, description, [str(name) for name in frame.columns])


def bundled(name: str) -> Grid:
    """A dataset inside scikit-learn, with its class names in the column `target`."""
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{name}")(as_frame=True)
    frame = bunch.data.assign(target=bunch.target_names[bunch.target])
    return from_frame(frame, f"scikit-learn's {name}")
