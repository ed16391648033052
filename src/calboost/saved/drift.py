"""How new rows differ from those that a model learned from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calboost.data.schema import UNSEEN, Schema

MOVED = 0.25  # the share of the rows that lie in other tenths, beyond what chance would move
COUNTED = (
    "There are gaps in {}. Those rows get a prediction from their other cells.",
    "There are categories that the model has not seen in {}. They count as unknown.",
    "Some values lie far outside the training table's range in {}.",
)
SHIFTED = "Values have moved far from the training table's in {}. Check their unit."


class Spread(NamedTuple):
    """A feature's values in training."""

    cuts: np.ndarray  # its least value, its deciles and its greatest, with no repeats
    shares: np.ndarray  # of the filled cells, as `_counts` divides them

    @classmethod
    def of(cls, x: np.ndarray) -> "Spread":
        x = x[~np.isnan(x)] if not np.isnan(x).all() else np.zeros(1)
        cuts = np.unique(np.quantile(x, np.linspace(0, 1, 11), method="inverted_cdf"))
        return cls(cuts, _counts(x, cuts) / len(x))


def _counts(x: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """Up to each cut, and beyond the last."""
    return np.bincount(cuts.searchsorted(x), minlength=len(cuts) + 1)


def tally(X: np.ndarray, schema: Schema, spreads: tuple[Spread, ...]) -> list[np.ndarray]:
    """By feature, counts that add up over blocks of rows: gaps, unseen, far, then `_counts`."""
    found = []
    for field, x, (cuts, _) in zip(schema.features, X.T, spreads):
        gaps, is_number = np.isnan(x), field.categories is None
        unseen = (x == UNSEEN) & (not is_number)
        known, span = x[~(gaps | unseen)], cuts[-1] - cuts[0]
        far = ((known < cuts[0] - span) | (known > cuts[-1] + span)) & is_number
        found.append(np.r_[gaps.sum(), unseen.sum(), far.sum(), _counts(known, cuts)])
    return found


def differences(
    tallies: Sequence[list[np.ndarray]], schema: Schema, spreads: tuple[Spread, ...]
) -> list[str]:
    """A warning for each kind of difference."""
    found: dict[str, list[str]] = {sentence: [] for sentence in (*COUNTED, SHIFTED)}
    for field, blocks, spread in zip(schema.features, zip(*tallies), spreads):
        odd, counts = np.split(np.sum(blocks, axis=0), [len(COUNTED)])
        for sentence, rows in zip(COUNTED, odd):
            found[sentence] += [f"{field.title} ({rows} row{'s' * int(rows > 1)})"] * bool(rows)
        if known := counts.sum():
            moved = np.abs(counts / known - spread.shares).sum() / 2
            found[SHIFTED] += [field.title] * bool(
                moved > MOVED + np.sqrt(len(spread.cuts) / known)
            )
    return [sentence.format(", ".join(titles)) for sentence, titles in found.items() if titles]
