"""What the reader is told about a file."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self

from calboost.core.errors import InputError
from calboost.core.notice import Remedy
from calboost.keys.table import ColumnRef, Format, Limits

NA = "NA"  # by default it is a gap, except among categories, where it may be North America
MISSING = ("", "?", NA)  # the values that mean missing, unless the user lists others
MEGABYTE = 1e6
CELL_BYTES = 8  # in memory, however well a file packs its cells


class Expected(NamedTuple):
    """What a saved model knows of its training table. It holds where a new file leaves doubt."""

    names: Sequence[str]  # of the columns that it needs
    sep: str | None
    encoding: str | None


class ReadOptions(Format):
    """The user's keys, and what else the caller knows."""

    limits: Limits
    # These two help to find the header.
    label: ColumnRef | None  # None to take the one that the file declares
    positive: list[str]
    # In a long text file, the other columns become floats at once where they can, to save memory.
    text_columns: list[ColumnRef] | Literal["all"] = "all"
    expected: Expected | None = None

    @classmethod
    def of(cls, keys: Format, **known: Any) -> Self:
        given = {name: getattr(keys, name) for name in Format.model_fields}
        return cls.model_construct(**given | known)

    @property
    def gap_values(self) -> set[str]:
        """Those that may be a gap in some column. An entry such as age=999 gives its value too."""
        if self.missing is None:
            return set(MISSING)
        return {*self.missing, *(entry.rpartition("=")[2] for entry in self.missing)}

    def check_size(self, unpacked_bytes: int) -> None:
        if unpacked_bytes > self.limits.unpacked_mb * MEGABYTE:
            raise InputError(
                f"It is over {self.limits.unpacked_mb:g} MB unpacked.",
                Remedy("raise {} to read it", "limits.unpacked_mb"),
            )
