"""Some members and CatBoost, fitted to every one of some cases. Any blend of them can be judged."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from benchmarks.blend.cases import WHOLE, Case, catboost, cost, split
from benchmarks.blend.members import Member, Scores, blended, scores

CELL = ["family", "table", "rows"]  # cases that differ only in their seed


class Fits(NamedTuple):
    truth: np.ndarray
    catboost_cost: float
    members: dict[str, Scores]


class Field:
    def __init__(self, cases: list[Case], members: dict[str, Member]) -> None:
        self.fits = Parallel(n_jobs=-1)(delayed(_fit)(case, members) for case in cases)
        cells = [(case.family, case.table, case.rows) for case in cases]
        self.index = pd.MultiIndex.from_tuples(cells, names=CELL)

    def relative_costs(self, names: Iterable[str], evenness: float) -> pd.Series:
        """For each table and size, the blend's mean cost over CatBoost's."""
        ours = []
        for fits in self.fits:
            p = blended([fits.members[name] for name in names], evenness)
            ours.append(cost(p, fits.truth))
        return self._by_cell(ours) / self._by_cell([fits.catboost_cost for fits in self.fits])

    def seconds(self, names: Iterable[str]) -> pd.Series:
        """For each table and size, the CPU time to fit those members."""
        totals = [sum(fits.members[name].seconds for name in names) for fits in self.fits]
        return self._by_cell(totals)

    def _by_cell(self, values: list[float]) -> pd.Series:
        return pd.Series(values, self.index).groupby(CELL, sort=False).mean()


def by_table(cells: pd.Series) -> pd.Series:
    """The same values, each named by its table and size."""
    names = [
        table if rows == WHOLE else f"{table}, {rows:,} rows" for _, table, rows in cells.index
    ]
    return cells.set_axis(names)


def by_family(cells: pd.Series) -> pd.Series:
    return cells.groupby("family", sort=False).mean()


def overall(cells: pd.Series) -> float:
    """Each family counts once."""
    return float(by_family(cells).mean())


def _fit(case: Case, members: dict[str, Member]) -> Fits:
    rows = split(case)
    fitted = {name: scores(rows, member) for name, member in members.items()}
    return Fits(rows.truth, cost(catboost(rows), rows.truth), fitted)
