"""Parquet, which Arrow reads."""

from typing import IO

from calboost.core.errors import InputError
from calboost.reading.frames import WHOLE_NUMBERS, grid_of
from calboost.reading.layout import find_table
from calboost.reading.options import CELL_BYTES, ReadOptions
from calboost.reading.table import Table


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
    return find_table(grid_of(frame, "Parquet"), options)
