"""The CSV form of every result table."""

import re
from pathlib import Path

import pandas as pd

from calboost.files import write_text

# The columns that are text.
NAMES = ["dataset", "method", "other", "column", "error", "cost", "segment", "band"]
_GUARDED = re.compile(r"[=+\-@\t\r']")  # a spreadsheet runs what starts so, unless a quote leads


def _guard(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _GUARDED.match(cell) else cell


def table_text(table: pd.DataFrame) -> str:
    """Ten significant digits, which hides last-bit differences between maths libraries."""
    table = table.copy()
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].map({cell: _guard(cell) for cell in table[name].unique()})
    table = table.rename(columns=_guard)
    return str(table.to_csv(index=False, float_format="%.10g", lineterminator="\n"))


def write_table(path: Path, table: pd.DataFrame) -> None:
    write_text(path, table_text(table))


def read_table(path: Path) -> pd.DataFrame:
    """Read a table, with names such as `NA` and `007` as they were written."""
    return pd.read_csv(
        path,
        converters=dict.fromkeys(NAMES, lambda name: name.removeprefix("'")) | {"c": float},
        keep_default_na=False,
        na_values=[""],
    )
