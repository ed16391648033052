"""What the reader is told about a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from calboost.core.errors import InputError
from calboost.core.notice import Remedy

ColumnRef = int | str  # a column's name, or its number from 1
MISSING = ("", "?", "NA")  # the values that mean missing, unless the user lists others
MEGABYTE = 1e6


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    # These help to find the header.
    label: ColumnRef
    positive: Sequence[str]
    missing: Sequence[str]
    # What is None is told from the file.
    sep: str | None
    decimal: str | None
    encoding: str | None
    header: bool | None
    skiprows: int | None
    sheet: str | None
    member: str | None
    unpacked_mb: float
    # In a long text file, the other columns become floats at once where they can, to save memory.
    text_columns: Sequence[ColumnRef] | Literal["all"] = "all"

    def check_size(self, unpacked_bytes: int) -> None:
        if unpacked_bytes > self.unpacked_mb * MEGABYTE:
            raise InputError(
                f"It is over {self.unpacked_mb:g} MB unpacked.",
                Remedy("raise {} to read it", "limits.unpacked_mb"),
            )
