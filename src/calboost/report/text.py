"""A small table for the terminal or a notebook."""

from collections.abc import Sequence

import pandas as pd


def as_frame(head: Sequence[str], rows: Sequence[Sequence[str]]) -> pd.DataFrame:
    """Each row starts with its name."""
    table = pd.DataFrame([row[1:] for row in rows], [row[0] for row in rows], list(head[1:]))
    return table.rename_axis(columns=head[0])


def as_text(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    _, *columns = zip(head, *rows)
    widths = [1 + max(map(len, column)) for column in columns]
    return str(as_frame(head, rows).to_string(col_space=widths))
