"""Parquet, which Arrow reads."""

from typing import IO

import pandas as pd
import pyarrow as pa

from calboost.core.errors import InputError
from calboost.reading.formats import reads
from calboost.reading.layout import find_table
from calboost.reading.options import CELL_BYTES, ReadOptions
from calboost.reading.table import Grid, Table

# For `to_pandas`, which would make floats of whole numbers that have a gap, and so lose digits.
WHOLE_NUMBERS = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}


@reads(lambda opening, file: opening.startswith(b"PAR1"))
def read_parquet(file: IO[bytes], options: ReadOptions) -> Table:
    from pyarrow.parquet import ParquetFile  # not needed for other formats

    # In nanoseconds, which is the default, INT96 dates before 1677 or after 2262 overflow.
    parquet = ParquetFile(file, coerce_int96_timestamp_unit="us")
    meta = parquet.metadata
    stored = sum(meta.row_group(k).total_byte_size for k in range(meta.num_row_groups))
    options.check_size(max(stored, CELL_BYTES * meta.num_rows * meta.num_columns))
    try:
        frame = parquet.read().to_pandas(types_mapper=WHOLE_NUMBERS.get)
    except (LookupError, TypeError) as error:
        raise InputError(f"The file is damaged, in what pandas noted in it: {error}") from None
    return find_table(Grid.of_frame(_with_its_index(frame), "Parquet"), options)


def _with_its_index(frame: pd.DataFrame) -> pd.DataFrame:
    """An index that has a name is a column, unless that column is there already."""
    levels = [name for name in frame.index.names if name and name not in frame.columns]
    return frame.reset_index(levels) if levels else frame
