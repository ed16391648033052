"""The formats that keep a table's names and types: Parquet, Stata, SAS and MATLAB."""

import math
from typing import IO

import numpy as np
import pandas as pd

from calboost.core.errors import InputError, listing
from calboost.reading.frames import WHOLE_NUMBERS, grid_of
from calboost.reading.layout import find_table
from calboost.reading.options import CELL_BYTES, ReadOptions
from calboost.reading.table import Table

SAS_ZERO = 16.0**-65  # what pandas makes of a 0 in a transport file


def read_parquet(file: IO[bytes], options: ReadOptions) -> Table:
    from pyarrow.parquet import ParquetFile  # not needed for other formats

    # In nanoseconds, which is the default, INT96 dates before 1677 or after 2262 overflow.
    parquet = ParquetFile(file, coerce_int96_timestamp_unit="us")
    meta = parquet.metadata
    stored = sum(meta.row_group(k).total_byte_size for k in range(meta.num_row_groups))
    options.check_width(meta.num_columns)
    options.check_size(max(stored, CELL_BYTES * meta.num_rows * meta.num_columns))
    try:
        frame = parquet.read().to_pandas(types_mapper=WHOLE_NUMBERS.get)
    except (LookupError, TypeError) as error:
        raise InputError(f"The file is damaged, in what pandas noted in it: {error}") from None
    return find_table(grid_of(frame, "Parquet"), options)


def read_stata(file: IO[bytes], options: ReadOptions) -> Table:
    """A value's label stands in its place, and is judged as text would be."""
    frame = pd.read_stata(file)
    labelled = dict.fromkeys(frame.select_dtypes("category"), object)
    return find_table(grid_of(frame.astype(labelled), "Stata"), options)


def read_sas(file: IO[bytes], options: ReadOptions) -> Table:
    kind = "xport" if file.read(1) == b"H" else "sas7bdat"
    file.seek(0)
    encoding = options.encoding or {"xport": "cp1252", "sas7bdat": "infer"}[kind]
    frame = pd.read_sas(file, format=kind, encoding=encoding).replace(SAS_ZERO, 0.0)
    return find_table(grid_of(frame, "SAS"), options)


def read_matlab(file: IO[bytes], options: ReadOptions) -> Table:
    """Its matrices, side by side. The columns of one named `data` are data1, data2 and so on."""
    from scipy.io import loadmat, whosmat  # not needed for other formats

    shapes = {name: shape for name, shape, _ in whosmat(file)}
    options.check_size(CELL_BYTES * sum(map(math.prod, shapes.values())))
    variables = loadmat(file, squeeze_me=True)
    matrices = {name: np.asarray(variables[name]) for name in shapes}
    numeric = all(m.dtype.kind in "biuf" and m.ndim in (1, 2) for m in matrices.values())
    if not numeric or len({len(matrix) for matrix in matrices.values()}) != 1:
        raise InputError(
            f"Its variables, {listing(shapes)}, must all be matrices of numbers with the same "
            "number of rows. Save it as CSV instead."
        )

    columns = {}
    for name, matrix in matrices.items():
        if matrix.ndim == 1:
            columns[name] = matrix
        else:
            columns |= {f"{name}{j}": column for j, column in enumerate(matrix.T, 1)}
    return find_table(grid_of(pd.DataFrame(columns), "MATLAB"), options)
