"""From a file of any supported format to a grid of text cells."""

import gzip
import io
import math
import re
import warnings
import zipfile
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from calboost.config.datasets import Dataset, Limits
from calboost.data.text import Grid, parse_text
from calboost.errors import InputError, listing, suggest
from calboost.files import DAMAGED


def read_grid(path: Path, spec: Dataset, limits: Limits) -> Grid:
    """Tell the format from the first bytes, since a download's name may say nothing."""
    try:
        with path.open("rb") as file:
            magic = file.read(20)
            file.seek(0)
            if magic.startswith(b"PAR1"):
                return _parquet(file, limits)
            if magic.startswith(b"PK\x03\x04"):
                return _zip(file, spec, limits)
            if re.match(rb"MATLAB \d\.\d MAT-file", magic):
                return _matlab(file, limits)
            if magic.startswith(b"\xd0\xcf\x11\xe0"):
                raise InputError("This is an old or locked Excel file. Save it as xlsx or CSV.")
            packed = magic.startswith(b"\x1f\x8b")
            return parse_text(_read(gzip.open(file) if packed else file, limits), spec)
    except FileNotFoundError:
        raise InputError(f"There is no such file (looked for {path.absolute()}).") from None
    except InputError:
        raise
    except DAMAGED as error:
        raise InputError(f"The file is damaged or cannot be read: {error}") from None


def _check_size(size: int, limits: Limits) -> None:
    if size > limits.unpacked_mb * 1e6:
        raise InputError(
            f"It is over {limits.unpacked_mb:g} MB unpacked. Raise `limits.unpacked_mb` to read it."
        )


def _read(file: IO[bytes] | gzip.GzipFile, limits: Limits) -> bytes:
    """Measure before keeping anything, so that a refusal takes no memory."""
    _check_size(file.seek(0, io.SEEK_END) if isinstance(file, io.BufferedReader) else 0, limits)
    while file.read(1 << 20):
        _check_size(file.tell(), limits)
    file.seek(0)
    return file.read()


def _choose(names: list[str], chosen: str | None, key: str) -> str:
    if chosen is not None and chosen not in names:
        raise InputError(f"It has no {key} {chosen!r}. {suggest(chosen, names)}")
    if not names:
        raise InputError("The file is empty.")
    if chosen is None and len(names) > 1:
        raise InputError(f"It holds {listing(names)}. Set `{key}` to the one to read.")
    return chosen or names[0]


def _zip(file: IO[bytes], spec: Dataset, limits: Limits) -> Grid:
    with zipfile.ZipFile(file) as archive:
        if "xl/workbook.xml" in archive.namelist():
            _check_size(sum(member.file_size for member in archive.infolist()), limits)
            return _workbook(file, spec)
        names = [
            n for n in archive.namelist() if n[-1:] != "/" and not Path(n).name.startswith(".")
        ]
        member = archive.getinfo(_choose(names, spec.member, "member"))
        _check_size(member.file_size, limits)
        if member.flag_bits & 1:
            raise InputError("The zip file has a password. Unpack it first.")
        return parse_text(archive.read(member), spec)


def _workbook(file: IO[bytes], spec: Dataset) -> Grid:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about cell styles
        sheets = pd.read_excel(file, None, header=None, dtype=str, keep_default_na=False)
    name = _choose([name for name, sheet in sheets.items() if len(sheet)], spec.sheet, "sheet")
    cells = sheets[name].set_axis(sheets[name].index + 1).iloc[spec.skiprows :]
    return Grid(cells.fillna(""), f"xlsx, sheet {name!r}")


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
    """Typed columns go through text too, so that one set of rules cleans every format."""
    cells = frame.astype(str).fillna("").set_axis(range(frame.shape[1]), axis=1)
    names = [str(name) for name in frame.columns]
    return Grid(cells.set_axis(range(1, len(cells) + 1)), description, names)


def bundled(name: str) -> Grid:
    """A dataset inside scikit-learn, with its class names in the column `target`."""
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{name}")(as_frame=True)
    frame = bunch.data.assign(target=bunch.target_names[bunch.target])
    return from_frame(frame, f"scikit-learn's {name}")
