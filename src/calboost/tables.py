"""The CSV form of every result table."""

from pathlib import Path

import pandas as pd

from calboost.files import write_text

NAMES = ["dataset", "method", "other"]  # the columns that hold names from the user
_GUARDED = r"[=+\-@\t\r']"  # a spreadsheet would run a cell that starts so, unless a quote leads


def write_table(path: Path, table: pd.DataFrame) -> None:
    """Write ten significant digits, which hides last-bit differences between maths libraries."""
    names = table.columns.intersection(NAMES)
    guarded = {
        n: table[n].astype(str).str.replace(f"^({_GUARDED})", r"'\1", regex=True) for n in names
    }
    text = table.assign(**guarded).to_csv(index=False, float_format="%.10g", lineterminator="\n")
    write_text(path, text)


def read_table(path: Path) -> pd.DataFrame:
    """Read a table, with names such as `NA` and `007` as they were written."""
    return pd.read_csv(
        path,
        converters=dict.fromkeys(NAMES, lambda name: name.removeprefix("'")) | {"c": float},
        keep_default_na=False,
        na_values=[""],
    )
