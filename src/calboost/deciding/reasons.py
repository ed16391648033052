"""Why a row's probability is high: the columns whose usual values would lower it most.

Except to name a text's words, it asks a model only for probabilities, and so serves them all.
"""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa

from calboost.core.documents import Documents
from calboost.core.member import NUMBERS_ONLY, Beside
from calboost.core.model import Model
from calboost.core.newton import logit
from calboost.data.bands import GAP
from calboost.data.field import TEXT, Field
from calboost.data.schema import Schema
from calboost.deciding.drift import Spread
from calboost.deciding.saved_model import SavedModel
from calboost.members.text import Words
from calboost.reading.columns import spell
from calboost.support.parallel import with_a_core_each
from calboost.support.progress import Progress

QUANTILES = np.array([0.1, 0.3, 0.5, 0.7, 0.9])  # that stand for a column of numbers
LEAST_RISE = 0.01  # in the log odds, below which a column is no reason
NEAREST = 1e-9  # to 0 or 1, that a probability is taken to be
WORDS = 3  # that are named of a text
BLOCK = 2048  # rows that a thread takes at a time

Usual = dict[float, float]  # a column's values in training, with their shares


def reasons(saved: SavedModel, schema: Schema, cells: pd.DataFrame, count: int) -> pd.DataFrame:
    """So many for each row, the strongest first. A row with fewer has empty cells."""
    fields = schema.features
    usual = list(map(_usual, fields, saved.spreads))

    def explain(start: int) -> list[list[str]]:
        block = cells.iloc[start : start + BLOCK]
        X = np.ascontiguousarray(schema.apply(block))
        beside = schema.beside(block)
        by_row = rises(saved.model, X, usual, beside)
        cells_of = block.iloc[:, [field.position for field in fields]]
        values = cells_of.to_numpy(object, copy=True)
        for j, text in beside.texts.items():
            values[:, j] = _words_that_count(saved.model, j, text)
        return [_strongest(row, own, fields, count) for row, own in zip(by_row, values)]

    found = []
    with Progress("Finding reasons", len(cells), "rows") as progress:
        for rows in with_a_core_each(explain, range(0, len(cells), BLOCK), pa.cpu_count()):
            found += rows
            progress.update(len(rows))
    names = [f"reason_{k}" for k in range(1, count + 1)]
    return pd.DataFrame(found, columns=names, dtype=str)


def rises(
    model: Model, X: np.ndarray, usual: list[Usual], beside: Beside = NUMBERS_ONLY
) -> np.ndarray:
    """By row and column: its log odds, less their mean with that one cell set to usual values.

    A text of a usual length has no words.
    """
    own = _log_odds(model, X, beside)
    found = np.zeros(X.shape)
    for j, shares in enumerate(usual):
        others = beside
        if text := beside.texts.get(j):
            no_words = text._replace(codes=np.full(len(X), -1))
            others = Beside(texts={**beside.texts, j: no_words})
        for value, share in shares.items():
            differs = ~np.isnan(X[:, j]) if np.isnan(value) else X[:, j] != value
            differs |= j in beside.texts
            if differs.any():
                changed = X[differs]
                changed[:, j] = value
                otherwise = _log_odds(model, changed, others.select(differs))
                found[differs, j] += share * (own[differs] - otherwise)
    return found


def _words_that_count(model: Model, column: int, text: Documents) -> list[str]:
    """For each row, those that raise its log odds most, over all the folds' models."""
    pulls: list[Counter[str]] = [Counter() for _ in text.codes]
    for member in model.members:
        for vocabulary in member.vocabularies if isinstance(member, Words) else ():
            if vocabulary.column == column:
                Z = vocabulary.features(text).tocoo()
                by_term = Z.data * vocabulary.slopes[Z.col]
                raises = by_term > 0
                for row, term, pull in zip(Z.row[raises], Z.col[raises], by_term[raises]):
                    pulls[row][vocabulary.terms[term]] += pull
    return [", ".join(f'"{term}"' for term, _ in own.most_common(WORDS)) for own in pulls]


def _usual(field: Field, spread: Spread) -> Usual:
    values = spread.cuts
    shares = spread.shares[:-1]
    if field.categories is None:
        places = np.minimum(shares.cumsum().searchsorted(QUANTILES), len(values) - 1)
        values, counts = np.unique(values[places], return_counts=True)
        shares = counts / len(QUANTILES)
    usual = dict(zip(values, shares * (1 - spread.gaps))) | {np.nan: spread.gaps}
    return {value: share for value, share in usual.items() if share}


def _log_odds(model: Model, X: np.ndarray, beside: Beside) -> np.ndarray:
    with np.errstate(all="ignore"):
        return logit(model.probability(X, beside), NEAREST)


def _strongest(rise: np.ndarray, values: np.ndarray, fields: list[Field], count: int) -> list[str]:
    leading = [j for j in np.argsort(-rise, kind="stable")[:count] if rise[j] > LEAST_RISE]
    named = [_named(fields[j], spell(values[j])) for j in leading]
    return named + [""] * (count - len(named))


def _named(field: Field, value: str) -> str:
    if field.form != TEXT:
        return f"{field.plain_title} = {value or GAP}"
    return f"{field.plain_title} has {value}" if value else f"the length of {field.plain_title}"
