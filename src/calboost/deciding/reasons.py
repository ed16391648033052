"""Why a row's probability is high: the columns whose usual values would lower it most.

It asks a model for nothing but probabilities, and so serves them all.
"""

import numpy as np
import pandas as pd
import pyarrow as pa

from calboost.core.model import Model
from calboost.core.newton import logit
from calboost.data.bands import GAP
from calboost.data.field import Field
from calboost.data.schema import Schema
from calboost.deciding.drift import Spread
from calboost.deciding.saved_model import SavedModel
from calboost.reading.columns import spell
from calboost.support.parallel import with_a_core_each
from calboost.support.progress import Progress

QUANTILES = np.array([0.1, 0.3, 0.5, 0.7, 0.9])  # that stand for a column of numbers
LEAST_RISE = 0.01  # in the log odds, below which a column is no reason
NEAREST = 1e-9  # to 0 or 1, that a probability is taken to be
BLOCK = 2048  # rows that a thread takes at a time

Usual = dict[float, float]  # a column's values in training, with their shares


def reasons(saved: SavedModel, schema: Schema, cells: pd.DataFrame, count: int) -> pd.DataFrame:
    """So many for each row, the strongest first. A row with fewer has empty cells."""
    fields = schema.features
    usual = list(map(_usual, fields, saved.spreads))

    def explain(start: int) -> list[list[str]]:
        block = cells.iloc[start : start + BLOCK]
        by_row = rises(saved.model, np.ascontiguousarray(schema.apply(block)), usual)
        values = block.iloc[:, [field.position for field in fields]].to_numpy(object)
        return [_strongest(row, own, fields, count) for row, own in zip(by_row, values)]

    found = []
    with Progress("Finding reasons", len(cells), "rows") as progress:
        for rows in with_a_core_each(explain, range(0, len(cells), BLOCK), pa.cpu_count()):
            found += rows
            progress.update(len(rows))
    names = [f"reason_{k}" for k in range(1, count + 1)]
    return pd.DataFrame(found, columns=names, dtype=str)


def rises(model: Model, X: np.ndarray, usual: list[Usual]) -> np.ndarray:
    """By row and column: its log odds, less their mean with that one cell set to usual values."""
    own = _log_odds(model, X)
    found = np.zeros(X.shape)
    for j, shares in enumerate(usual):
        for value, share in shares.items():
            differs = ~np.isnan(X[:, j]) if np.isnan(value) else X[:, j] != value
            if differs.any():
                changed = X[differs]
                changed[:, j] = value
                found[differs, j] += share * (own[differs] - _log_odds(model, changed))
    return found


def _usual(field: Field, spread: Spread) -> Usual:
    values = spread.cuts
    shares = spread.shares[:-1]
    if field.categories is None:
        places = np.minimum(shares.cumsum().searchsorted(QUANTILES), len(values) - 1)
        values, counts = np.unique(values[places], return_counts=True)
        shares = counts / len(QUANTILES)
    usual = dict(zip(values, shares * (1 - spread.gaps))) | {np.nan: spread.gaps}
    return {value: share for value, share in usual.items() if share}


def _log_odds(model: Model, X: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        return logit(model.probability(X), NEAREST)


def _strongest(rise: np.ndarray, values: np.ndarray, fields: list[Field], count: int) -> list[str]:
    leading = [j for j in np.argsort(-rise, kind="stable")[:count] if rise[j] > LEAST_RISE]
    named = [f"{fields[j].plain_title} = {spell(values[j]) or GAP}" for j in leading]
    return named + [""] * (count - len(named))
