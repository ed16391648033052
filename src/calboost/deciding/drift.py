"""How new rows differ from those that a model learned from."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from calboost.core.notice import Notice, Remedy
from calboost.core.saved_numbers import check_rising, checked_numbers, checked_share
from calboost.data.field import TEXT, UNSEEN, Field
from calboost.support.files import Plain

DECILES = np.linspace(0, 1, 11)  # with the least value and the greatest
MOVED = 0.25  # the share of the rows that lie in other tenths, beyond what chance would move

# The fields of a Tally that count odd rows, and what a notice says of them.
ODD_ROWS = {
    "gaps": "There are gaps in {column}. Those rows get a prediction from their other cells.",
    "unseen": (
        "There are categories that the model has not seen in {column}. They count as unknown."
    ),
    "far": "Some values lie far outside the training table's range in {column}.",
}


class Spread(NamedTuple):
    """A feature's values in training."""

    cuts: np.ndarray  # its least value, its deciles and its greatest, with no repeats
    shares: np.ndarray  # of the filled cells: up to each cut, and beyond the last
    gaps: float = 0.0  # their share of all the cells

    @classmethod
    def of(cls, x: np.ndarray) -> Self:
        filled = x[~np.isnan(x)]
        if not len(filled):
            filled = np.zeros(1)
        cuts = np.unique(np.quantile(filled, DECILES, method="inverted_cdf"))
        return cls(cuts, _count_between(cuts, filled) / len(filled), float(np.isnan(x).mean()))

    @classmethod
    def from_plain(cls, plain: Plain) -> Self:
        cuts = checked_numbers(plain["cuts"], -1)
        if not len(cuts):
            raise ValueError("a feature has no range")
        check_rising(cuts)
        shares = checked_numbers(plain["shares"], len(cuts) + 1)
        return cls(cuts, shares, checked_share(plain.get("gaps", 0)))


class Tally(NamedTuple):
    """Counts of a feature's values in some new rows. They add up over blocks of rows."""

    gaps: int
    unseen: int
    far: int  # further outside the training range than that range is wide
    between_cuts: np.ndarray

    @classmethod
    def of(cls, x: np.ndarray, field: Field, spread: Spread) -> Self:
        filled = x[~np.isnan(x)]
        gaps = len(x) - len(filled)
        if field.categories is not None:
            known = filled[filled != UNSEEN]
            return cls(gaps, len(filled) - len(known), 0, _count_between(spread.cuts, known))
        low = spread.cuts[0]
        high = spread.cuts[-1]
        far = (filled < low - (high - low)) | (filled > high + (high - low))
        far &= field.form != TEXT  # which may have any length
        return cls(gaps, 0, int(far.sum()), _count_between(spread.cuts, filled))

    @classmethod
    def total(cls, blocks: Sequence[Self]) -> Self:
        gaps, unseen, far, between_cuts = zip(*blocks)
        return cls(sum(gaps), sum(unseen), sum(far), np.sum(between_cuts, axis=0))

    def has_moved_from(self, spread: Spread) -> bool:
        rows = self.between_cuts.sum()
        if not rows:
            return False
        moved = np.abs(self.between_cuts / rows - spread.shares).sum() / 2
        by_chance = np.sqrt(len(spread.cuts) / rows)
        return bool(moved > MOVED + by_chance)


def differences(
    fields: Sequence[Field], spreads: Sequence[Spread], tallies: Sequence[Tally]
) -> list[Notice]:
    """A notice for each kind of difference, which names all the columns that show it."""
    notices = []
    for kind, finding in ODD_ROWS.items():
        columns = []
        for field, tally in zip(fields, tallies):
            if rows := getattr(tally, kind):
                columns.append(f"{field.title} ({rows} {'row' if rows == 1 else 'rows'})")
        if columns:
            notices.append(Notice(kind, finding, ", ".join(columns)))

    moved = [
        field.title
        for field, spread, tally in zip(fields, spreads, tallies)
        if tally.has_moved_from(spread)
    ]
    if moved:
        finding = "Values have moved far from the training table's in {column}."
        remedy = Remedy("check their unit")
        notices.append(Notice("moved", finding, ", ".join(moved), remedies=(remedy,)))
    return notices


def _count_between(cuts: np.ndarray, x: np.ndarray) -> np.ndarray:
    return np.bincount(cuts.searchsorted(x), minlength=len(cuts) + 1)
