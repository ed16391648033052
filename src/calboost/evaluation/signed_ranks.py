"""Wilcoxon's signed-rank test of two methods across datasets (Demsar, 2006)."""

from typing import NamedTuple

import numpy as np
import pandas as pd

DIGITS = 10  # to which two scores must agree, to tie


class Compared(NamedTuple):
    """On how many datasets the first method has the lower loss, the same, and the higher."""

    wins: int
    ties: int
    losses: int
    p: float


def compare(first: pd.Series, second: pd.Series) -> Compared:
    """Datasets on which either has no score are left out."""
    gaps = (first - second).dropna().round(DIGITS)
    counts = (gaps < 0).sum(), (gaps == 0).sum(), (gaps > 0).sum()
    wins, ties, losses = map(int, counts)
    return Compared(wins, ties, losses, _p(gaps[gaps != 0]))


def _p(gaps: pd.Series) -> float:
    """Two-sided and exact, with tied ranks too, where scipy would approximate or resample."""
    doubled_ranks = (2 * gaps.abs().rank()).astype(int)  # a tie may share half a rank
    chance = np.ones(1)  # of each sum of ranks, if every sign is the toss of a coin
    for rank in doubled_ranks:
        chance = (np.pad(chance, (0, rank)) + np.pad(chance, (rank, 0))) / 2
    smaller_sum = min(doubled_ranks[gaps < 0].sum(), doubled_ranks[gaps > 0].sum())
    return float(min(1, 2 * chance[: smaller_sum + 1].sum()))
