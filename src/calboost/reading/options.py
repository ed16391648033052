"""What the reader is told about a file."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from calboost.core.errors import InputError
from calboost.core.notice import Remedy
from calboost.keys.table import ColumnRef, Format, Limits

NA = "NA"  # by default it is a gap, except among categories, where it may be North America
MISSING = ("", "?", NA)  # the values that mean missing, unless the user lists others
MEGABYTE = 1e6
HARMLESS_MB = 50  # unpacked, however tightly it was packed
NO_FEATURES = 1000  # columns that a table may have besides its features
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
    expected: Expected | None = None
    packed_bytes: int | None = None  # of a file that is being unpacked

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

    def check_size(self, unpacked: float, packed: int | None = None) -> None:
        """In bytes."""
        limits = self.limits
        stored = packed or self.packed_bytes or unpacked
        if unpacked > limits.unpacked_mb * MEGABYTE:
            raise past("unpacked_mb", f"It is over {limits.unpacked_mb:g} MB unpacked.")
        if unpacked > max(stored * limits.packing, HARMLESS_MB * MEGABYTE):
            raise past("packing", f"It unpacks to over {limits.packing:g} times its size.")

    def check_line(self, length: int) -> None:
        if length > self.limits.line_mb * MEGABYTE:
            raise past("line_mb", f"It has a line of over {self.limits.line_mb:g} MB.")

    def check_width(self, columns: int) -> None:
        """Long before its features can be counted."""
        known = len(self.expected.names) if self.expected else 0
        if columns > self.limits.features + known + NO_FEATURES:
            raise past("features", f"Its {columns:,} columns are too many.")


def past(limit: str, problem: str) -> InputError:
    return InputError(problem, Remedy("raise {} to read it", f"limits.{limit}"))
