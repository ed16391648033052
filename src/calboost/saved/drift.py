"""How new rows differ from those that a model learned from."""

from typing import NamedTuple

import numpy as np

from calboost.data.schema import UNSEEN, Schema

MOVED = 0.25  # the share of the rows that lie in other tenths, beyond what chance would move


class Spread(NamedTuple):
    """A feature's values in training."""

    cuts: np.ndarray  # its least value, its deciles and its greatest, with no repeats
    shares: np.ndarray  # of the filled cells, in each of their `_parts`

    @classmethod
    def of(cls, x: np.ndarray) -> "Spread":
        x = x[~np.isnan(x)] if not np.isnan(x).all() else np.zeros(1)
        cuts = np.unique(np.quantile(x, np.linspace(0, 1, 11), method="inverted_cdf"))
        return cls(cuts, _shares(x, cuts))


def _shares(x: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """Up to each cut, and beyond the last."""
    return np.bincount(cuts.searchsorted(x), minlength=len(cuts) + 1) / len(x)


def differences(X: np.ndarray, schema: Schema, spreads: tuple[Spread, ...]) -> list[str]:
    """A warning for each kind of difference."""
    found: dict[str, list[str]] = {"gaps": [], "unseen": [], "moved": [], "far": []}
    for field, x, (cuts, shares) in zip(schema.features, X.T, spreads):
        gaps, is_number = np.isnan(x), field.categories is None
        unseen = (x == UNSEEN) & (not is_number)
        known, span = x[~(gaps | unseen)], cuts[-1] - cuts[0]
        far = (known < cuts[0] - span) | (known > cuts[-1] + span)
        for kind, rows in (("gaps", gaps), ("unseen", unseen), ("far", far & is_number)):
            found[kind] += [f"{field.title} ({rows.sum()} rows)"] * bool(rows.any())
        by_chance = np.sqrt(len(cuts) / max(len(known), 1))
        if len(known) and np.abs(_shares(known, cuts) - shares).sum() / 2 > MOVED + by_chance:
            found["moved"].append(field.title)
    sentences = {
        "gaps": "There are gaps in {}. Those rows get a prediction from their other cells.",
        "unseen": "There are categories that the model has not seen in {}. They count as unknown.",
        "moved": "Values have moved far from the training table's in {}. Check their unit.",
        "far": "Some values lie far outside the training table's range in {}.",
    }
    return [sentences[kind].format(", ".join(titles)) for kind, titles in found.items() if titles]
