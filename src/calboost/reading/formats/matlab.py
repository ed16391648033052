"""MATLAB's matrices, side by side. The columns of one named `data` are data1, data2 and so on."""

import math
from typing import IO

import numpy as np
import pandas as pd

from calboost.core.errors import InputError, listing
from calboost.reading.layout import find_table
from calboost.reading.options import CELL_BYTES, ReadOptions
from calboost.reading.table import Grid, Table


def read_matlab(file: IO[bytes], options: ReadOptions) -> Table:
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
    return find_table(Grid.of_frame(pd.DataFrame(columns), "MATLAB"), options)
