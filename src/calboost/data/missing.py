"""Which values mean missing in which column, going by what the user listed."""

from collections.abc import Sequence
from typing import NamedTuple

from calboost.reading.columns import fold, is_numeric
from calboost.reading.options import MISSING
from calboost.reading.table import Table

NA = "NA"  # by default it is a gap, except among categories, where it may be North America
BY_DEFAULT = tuple(value for value in MISSING if value != NA)


class Missing(NamedTuple):
    everywhere: tuple[str, ...]
    by_column: dict[int, list[str]]
    is_default: bool  # whether the user listed no values for all the columns

    def of(self, column: int) -> tuple[str, ...]:
        return (*self.everywhere, *self.by_column.get(column, ()))

    def listed(self, column: int) -> tuple[str, ...]:
        """Without the defaults."""
        return tuple(self.by_column.get(column, ())) if self.is_default else self.of(column)

    def with_na(self, column: int) -> tuple[str, ...]:
        """For a column in which NA can be no category."""
        return (*self.of(column), NA) if self.is_default else self.of(column)


def find_missing(table: Table, listed: Sequence[str] | None) -> Missing:
    """An entry such as age=999 is about one column. Any other is about all."""
    everywhere = []
    by_column: dict[int, list[str]] = {}
    for entry in listed or ():
        column, _, value = entry.rpartition("=")
        if _names_a_column(column, entry, table):
            by_column.setdefault(table.find(column, "missing"), []).append(value.strip())
        else:
            everywhere.append(entry)
    if listed is None or (by_column and not everywhere):
        return Missing(BY_DEFAULT, by_column, is_default=True)
    return Missing(tuple(everywhere), by_column, is_default=False)


def _names_a_column(column: str, entry: str, table: Table) -> bool:
    """Or tries to. A value such as <=0 has the sign too."""
    if not any(map(str.isalnum, column)):
        return False
    if fold(column) in map(fold, table.names):
        return True
    texts = (cells for _, cells in table.cells.items() if not is_numeric(cells))
    return not any((cells.astype(str) == entry).any() for cells in texts)
