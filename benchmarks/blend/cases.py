"""A case is one table and one split of it. Here is what a model's decisions cost there."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier
from joblib import Memory
from sklearn.model_selection import train_test_split

from benchmarks import real
from benchmarks.blend.made_up import FAMILIES
from benchmarks.common import ROOT

TRAINING_SHARE = 0.6
TEST_ROWS = 10_000  # of a made-up table, whatever its size, and at most of a real one
RATIOS = (0.5, 1)  # the values of c, over the table's skew
SEEDS_BY_ROWS = {300: 4, 1_500: 3, 5_000: 2, 50_000: 1}  # a small table's cost varies more
WHOLE = 0  # as a real table's number of rows
CUT_SHORT = 400  # each larger real table is also tried as if it had so many rows
REAL_SEEDS = 3
MANY_ROWS = 5_000  # beyond which one split of a real table is enough

remembered = Memory(ROOT / "results/benchmarks/fits", verbose=0).cache


class Case(NamedTuple):
    table: str  # a family of made-up tables, or a real one
    rows: int
    seed: int

    @property
    def family(self) -> str:
        if self.table in FAMILIES:
            return self.table
        return "real" if self.rows == WHOLE else "real, cut short"


class Split(NamedTuple):
    X: pd.DataFrame
    y: np.ndarray
    X_test: pd.DataFrame
    truth: np.ndarray  # of the test rows: their true probabilities if known, or else their labels


def split(case: Case) -> Split:
    training = round(TRAINING_SHARE * case.rows)
    if case.table in FAMILIES:
        rng = np.random.default_rng([case.seed, case.rows])
        X, p = FAMILIES[case.table](rng, training + TEST_ROWS)
        y = rng.random(training) < p[:training]
        return Split(X[:training], y, X[training:], p[training:])
    X, y = real.table(case.table)
    X, X_test, y, y_test = train_test_split(
        X, y, train_size=training or TRAINING_SHARE, stratify=y, random_state=case.seed
    )
    return Split(X, y, X_test[:TEST_ROWS], y_test[:TEST_ROWS].astype(float))


def cost(p: np.ndarray, truth: np.ndarray) -> float:
    """The average cost of cutting p at 1/(1+c), as a mean over the values of c."""
    skew = (1 - truth.mean()) / truth.mean()
    costs = []
    for c in skew * np.array(RATIOS):
        costs.append(np.where(p > 1 / (1 + c), 1 - truth, c * truth).mean())
    return float(np.mean(costs))


def made_up_cases(families: list[str], first_seed: int) -> list[Case]:
    return [
        Case(family, rows, first_seed + k)
        for family in families
        for rows, seeds in SEEDS_BY_ROWS.items()
        for k in range(seeds)
    ]


def real_cases(tables: list[str]) -> list[Case]:
    cases = []
    for table in tables:
        rows = len(real.table(table)[1])
        seeds = 1 if rows > MANY_ROWS else REAL_SEEDS
        cases += [Case(table, WHOLE, seed) for seed in range(seeds)]
        if rows > 2 * CUT_SHORT:
            cases += [Case(table, CUT_SHORT, seed) for seed in range(REAL_SEEDS)]
    return cases


@remembered
def catboost(rows: Split) -> np.ndarray:
    """Its probabilities for the test rows, with its default settings."""
    X, y, X_test, _ = rows
    text = list(X.select_dtypes("category"))
    X = X.assign(**{column: X[column].cat.codes for column in text})
    X_test = X_test.assign(**{column: X_test[column].cat.codes for column in text})
    model = CatBoostClassifier(cat_features=text, thread_count=1, allow_writing_files=False)
    return model.fit(X, y, verbose=0).predict_proba(X_test)[:, 1]
