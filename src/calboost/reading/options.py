"""What the reader is told about a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from calboost.core.errors import InputError
from calboost.core.notice import Remedy

ColumnRef = int | str  # a column's name, or its number from 1
NA = "NA"  # by default it is a gap, except among categories, where it may be North America
MISSING = ("", "?", NA)  # the values that mean missing, unless the user lists others
MEGABYTE = 1e6
CELL_BYTES = 8  # in memory, however well a file packs its cells


class Expected(NamedTuple):
    """What a saved model knows of its training table. It holds where a new file leaves doubt."""

    names: Sequence[str]  # of the columns that it needs
    sep: str | None
    encoding: str | None


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    # These help to find the header.
    label: ColumnRef | None  # None to take the one that the file declares
    positive: Sequence[str]
    missing: Sequence[str] | None  # as the user listed them
    # What is None is told from the file.
    sep: str | None
    decimal: str | None
    encoding: str | None
    header: bool | None
    skiprows: int | None
    sheet: str | None
    member: str | None
    unpacked_mb: float
    most_features: int
    # In a long text file, the other columns become floats at once where they can, to save memory.
    text_columns: Sequence[ColumnRef] | Literal["all"] = "all"
    expected: Expected | None = None

    @property
    def gap_values(self) -> set[str]:
        """Those that may be a gap in some column. An entry such as age=999 gives its value too."""
        if self.missing is None:
            return set(MISSING)
        return {*self.missing, *(entry.rpartition("=")[2] for entry in self.missing)}

    def check_size(self, unpacked_bytes: int) -> None:
        if unpacked_bytes > self.unpacked_mb * MEGABYTE:
            raise InputError(
                f"It is over {self.unpacked_mb:g} MB unpacked.",
                Remedy("raise {} to read it", "limits.unpacked_mb"),
            )

    def check_features(self, count: int, *remedies: Remedy) -> None:
        if count > self.most_features:
            raise_it = Remedy(f"raise {{}} from {self.most_features}", "limits.features")
            raise InputError(f"{count} features are too many.", raise_it, *remedies)
