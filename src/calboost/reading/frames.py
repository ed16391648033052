"""A pandas, polars or Arrow frame as a table."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from calboost.core.errors import InputError
from calboost.reading.layout import find_table
from calboost.reading.options import ReadOptions
from calboost.reading.table import Grid, Table
from calboost.reading.tidy import tidy

# For `to_pandas`, which would make floats of whole numbers that have a gap, and so lose digits.
WHOLE_NUMBERS = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}


def in_pandas(X: Any) -> Any:
    """A polars or an Arrow frame, or dicts, as a DataFrame. In an array, pd.NA becomes NaN."""
    if isinstance(X, dict) and not hasattr(X, "shape"):  # of columns, or else one row
        has_columns = any(map(pd.api.types.is_list_like, X.values()))
        return pd.DataFrame(X if has_columns else [X])
    if isinstance(X, list) and X and isinstance(X[0], dict):
        return pd.DataFrame(X)
    if hasattr(X, "to_pandas") and hasattr(X, "schema"):
        return X.to_pandas(types_mapper=WHOLE_NUMBERS.get)
    if isinstance(X, np.ndarray) and X.dtype == object:
        return np.where(pd.isna(X), np.nan, X)
    return X


def read_frame(given: object, options: ReadOptions) -> Table:
    """To learn from. It is read as the same frame would be from a Parquet file."""
    frame = in_pandas(given)
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            "The data must be a path, or a pandas, polars or Arrow frame, and not "
            f"{type(given).__name__}."
        )
    return tidy(find_table(grid_of(frame, "a frame"), options))


def grid_of(frame: pd.DataFrame, description: str) -> Grid:
    """An index that has a name is a column, unless that column is there already."""
    levels = [name for name in frame.index.names if name and name not in frame.columns]
    return Grid.of_frame(frame.reset_index(levels) if levels else frame, description)


def table_of(frame: pd.DataFrame, names: list[str] | None = None) -> Table:
    """To decide on. It keeps every row, and its index."""
    if names is None:
        names = [str(label).strip() for label in frame.columns]
    return Table(frame, names, has_header=True, description="a frame")
