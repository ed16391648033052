"""Parquet, which pandas reads through Arrow."""

from typing import IO

import pandas as pd

from calboost.reading.formats import reads
from calboost.reading.layout import find_table
from calboost.reading.options import ReadOptions
from calboost.reading.table import Grid, Table

CELL_BYTES = 8  # in memory, however well the file packs it


@reads(lambda opening, file: opening.startswith(b"PAR1"))
def read_parquet(file: IO[bytes], options: ReadOptions) -> Table:
    from pyarrow.parquet import ParquetFile  # not needed for other formats

    meta = ParquetFile(file).metadata
    stored = sum(meta.row_group(k).total_byte_size for k in range(meta.num_row_groups))
    options.check_size(max(stored, CELL_BYTES * meta.num_rows * meta.num_columns))
    frame = pd.read_parquet(file)
    frame = frame.reset_index(drop=not any(frame.index.names))  # a named index is a column
    return find_table(Grid.of_frame(frame, "Parquet"), options)
