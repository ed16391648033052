"""How new rows differ from those that a model learned from."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from calboost.core.notice import Notice, Remedy
from calboost.core.saved_numbers import check_rising, checked_numbers, checked_share
from calboost.data.field import TEXT, UNSEEN, Field
from calboost.support.files import Plain

DECILES = np.linspace(0, 1, 11)  # with the least value and the greatest
MOVED = 0.25  # the share of the rows that lie in other tenths, beyond what chance would move
MORE = 0.05  # the share of the rows by which gaps or new categories must have grown, likewise

# The fields of a Tally that count odd rows, and what a notice says of them.
ODD_ROWS = {
    "gaps": (
        "There are gaps in {column}, in {rows} of {of} rows against {usual:.1%} in training. "
        "Those rows get a prediction from their other cells."
    ),
    "unseen": (
        "There are categories that the model has not seen in {column}, in {rows} of {of} rows. "
        "They count as unknown."
    ),
    "far": "In {rows} of {of} rows, {column} lies far outside the training table's range.",
}
HAS_MOVED = "Values have moved far from the training table's in {column}: {share:.0%} of the rows."


class Spread(NamedTuple):
    """A feature's values in training."""

    cuts: np.ndarray  # its least value, its deciles and its greatest, with no repeats
    shares: np.ndarray  # of the filled cells: up to each cut, and beyond the last
    gaps: float = 0.0  # their share of all the cells
    unseen: float = 0.0  # the share of new rows in which to expect a new category

    @classmethod
    def of(cls, x: np.ndarray, field: Field) -> Self:
        filled = x[~np.isnan(x)]
        unseen = 0.0
        if field.categories is not None:  # Good's estimate, from those that were seen once
            unseen = float((np.bincount(filled.astype(int)) == 1).sum() / len(x))
        if not len(filled):
            filled = np.zeros(1)
        cuts = np.unique(np.quantile(filled, DECILES, method="inverted_cdf"))
        shares = _count_between(cuts, filled) / len(filled)
        return cls(cuts, shares, float(np.isnan(x).mean()), unseen)

    @classmethod
    def from_plain(cls, plain: Plain) -> Self:
        cuts = checked_numbers(plain["cuts"], -1)
        if not len(cuts):
            raise ValueError("a feature has no range")
        check_rising(cuts)
        shares = checked_numbers(plain["shares"], len(cuts) + 1)
        return cls(cuts, shares, *(checked_share(plain.get(key, 0)) for key in ("gaps", "unseen")))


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

    @property
    def rows(self) -> int:
        return int(self.between_cuts.sum()) + self.gaps + self.unseen

    def shift_from(self, spread: Spread) -> float:
        """The share of the rows that lie elsewhere: in other tenths, gaps or new categories."""
        odd = [spread.gaps, spread.unseen]
        usual = np.append(spread.shares * (1 - sum(odd)), odd)
        found = np.append(self.between_cuts, [self.gaps, self.unseen]) / self.rows
        return float(np.abs(found - usual).sum() / 2)


def differences(field: Field, spread: Spread, tally: Tally) -> Iterator[Notice]:
    """What training had too is no news, unless there is clearly more of it."""
    by_chance = 1 / np.sqrt(tally.rows)  # two standard errors of any share, or more
    for kind, usual in {"gaps": spread.gaps, "unseen": spread.unseen, "far": 0.0}.items():
        rows = getattr(tally, kind)
        allowed = usual + MORE + by_chance if usual else 0
        if rows / tally.rows > allowed:
            facts = {"rows": rows, "of": tally.rows, "usual": usual}
            yield Notice(kind, ODD_ROWS[kind], field.title, facts)

    shift = tally.shift_from(spread)
    if shift > MOVED + by_chance * np.sqrt(len(spread.cuts)):
        remedy = Remedy("check that it means what it did, in the same unit")
        yield Notice("moved", HAS_MOVED, field.title, {"share": shift}, (remedy,))


def _count_between(cuts: np.ndarray, x: np.ndarray) -> np.ndarray:
    return np.bincount(cuts.searchsorted(x), minlength=len(cuts) + 1)
