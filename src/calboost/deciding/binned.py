"""The test rows in bins, from which the page works out its totals at other costs.

The page is sent on, so the bins have no feature, and no row's own costs.
"""

import numpy as np
import pandas as pd

from calboost.core.newton import logit
from calboost.data.field import Field
from calboost.data.prices import AMOUNTS, Prices
from calboost.deciding import choice
from calboost.deciding.totals import MODEL, RULE, Pooled
from calboost.evaluation.results import Results

NEIGHBOURS = 3  # rows of one class, at least, whose mean cost stands for each of theirs
FINEST = 0.002  # the width of a bin, in the log of the odds and of each cost
WIDENING = 1.25
MOST_BINS = 5000  # for each method
NEAREST = 1e-9  # to 0 or 1, that a probability is taken to be
DIGITS = 5


def binned(results: Results) -> pd.DataFrame:
    """A method that decides by a fixed vote has `acts` in place of `score`."""
    prices = choice.prices(results)
    tables = []
    for method in choice.shown(results):
        pooled = Pooled(results, method)
        rows = _rows_of(pooled, prices)
        if method == choice.chosen(results):
            tables.append(_in_bins(rows.assign(score=pooled.share)).assign(option=RULE, method=""))
        prediction = pooled.splits[0].prediction
        if prediction.threshold is None and not len(prediction.decided):
            rows["score"] = pooled.score
        else:
            rows["acts"] = pooled.acts.astype(int)
        tables.append(_in_bins(rows).assign(option=MODEL, method=method))
    columns = ["option", "method", "positive", "rows", "score", "acts", *AMOUNTS]
    return pd.concat(tables).reindex(columns=columns)


def _rows_of(pooled: Pooled, prices: Prices) -> pd.DataFrame:
    """With those costs that are columns."""
    rows = pd.DataFrame({"positive": pooled.y.astype(int), "rows": pooled.weight})
    tested = np.concatenate([one.rows.row for one in pooled.splits])
    least = NEIGHBOURS * int(np.bincount(tested).max())
    for name, amounts in zip(AMOUNTS, pooled.costs.parts(prices.success_rate)):
        if isinstance(getattr(prices, name), Field):
            by_class = pd.Series(np.maximum(amounts, 0)).groupby(pooled.y)
            rows[name] = by_class.transform(_among_neighbours, least)
    return rows


def _among_neighbours(amounts: pd.Series, least: int) -> pd.Series:
    """Each as the mean of at least so many, which are next to each other in size."""
    sets = max(len(amounts) // least, 1)
    place = amounts.rank(method="first") - 1
    return amounts.groupby(place * sets // len(amounts)).transform("mean")


def _in_bins(rows: pd.DataFrame) -> pd.DataFrame:
    """The finest that are not too many. Each has the means of its rows."""
    exact = [rows[name] for name in ("positive", "acts") if name in rows]
    measures = rows.drop(columns=["positive", "acts", "rows"], errors="ignore")
    with np.errstate(divide="ignore"):
        logs = np.log(measures)
    if "score" in rows:
        logs["score"] = logit(rows["score"].to_numpy(), NEAREST)

    def bins_at(width: float) -> pd.Series:
        return rows.groupby([*exact, *(np.floor(logs[name] / width) for name in logs)]).ngroup()

    width = FINEST
    while (bins := bins_at(width)).max() >= MOST_BINS:
        width *= WIDENING
    weight = rows["rows"].groupby(bins).sum()
    means = rows.mul(rows["rows"], axis=0).groupby(bins).sum().div(weight, axis=0)
    return means.assign(rows=weight).map(lambda number: float(f"{number:.{DIGITS}g}"))
