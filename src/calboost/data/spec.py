"""What a user says of a dataset's columns and rows."""

from dataclasses import dataclass
from typing import Literal

from calboost.reading.options import ColumnRef, ReadOptions

Gaps = Literal["drop", "keep"]
Price = float | str  # an amount, or the name of the column that holds it


@dataclass(frozen=True, kw_only=True)
class TableSpec(ReadOptions):
    bundled: str | None  # the name of a dataset inside scikit-learn, in place of any file
    drop: list[ColumnRef]
    keep: list[ColumnRef]
    categorical: list[ColumnRef]
    categories: Literal["indicators", "codes"]
    gaps: Gaps | None
    duplicates: Literal["keep", "drop"]
    group: ColumnRef | None
    time: ColumnRef | None
    fold: ColumnRef | None
    scores: ColumnRef | None
    by: ColumnRef | None
    test_files: int  # how many of its files, at the end, hold the rows to test on
    date_order: str | None
    miss_cost: Price | None
    alarm_cost: Price | None
    action_cost: Price | None
    success_rate: float | None
    prior: float | None
