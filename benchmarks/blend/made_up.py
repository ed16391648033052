"""Families of made-up tables. Each gives its columns, and every row's true probability.

A seed draws the rules or the effects as well as the rows, so two seeds give two problems.
"""

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit

Table = tuple[pd.DataFrame, np.ndarray]

IF_RULE = 0.9  # the probability of a row that meets a rule
OTHERWISE = 0.03
LEVELS = 88  # of a wide category


def three_rules(rng: Generator, rows: int) -> Table:
    """The same three rules for every seed, among 20 normal columns."""
    X = _normal(rng, rows, 20)
    first = (X.x0 > 0.8) & (X.x1 < 0)
    second = (X.x2 > 1) & (X.x3 + X.x4 > 0)
    third = (X.x5 < -1) & (X.x0 < -0.3)
    return X, np.where(first | second | third, IF_RULE, OTHERWISE)


def rules(rng: Generator, rows: int) -> Table:
    """Four rules of two or three thresholds, among 20 normal columns."""
    X = _normal(rng, rows, 20)
    meets_any = np.zeros(rows, bool)
    for length in (2, 2, 3, 3):
        meets = np.ones(rows, bool)
        for column in rng.choice(X.columns[:8], length, replace=False):
            share = 0.05 ** (1 / length) * rng.uniform(0.7, 1.3)
            values = X[column].to_numpy() * rng.choice([-1, 1])
            meets &= values < np.quantile(values, share)
        meets_any |= meets
    return X, np.where(meets_any, IF_RULE, OTHERWISE)


def mixed_rules(rng: Generator, rows: int) -> Table:
    """Rules on a total, a count and two flags, beside a wide category that says nothing."""
    X = _normal(rng, rows, 10)
    total = X.x0 + X.x1 * rng.uniform(0.3, 0.7)
    X["count"] = rng.poisson(1.5, rows)
    X["flag"] = rng.random(rows) < 0.1
    X["exempt"] = rng.random(rows) < 0.3
    X["category"] = _wide_category(rng, rows)
    high = (total > rng.uniform(1.2, 1.6)) & ~X["exempt"]
    often = (X["count"] > 3) & (total < rng.uniform(-0.2, 0.4))
    flagged = X["flag"] & ((X.x2 > rng.uniform(0.6, 1.2)) | (X.x3 < rng.uniform(-1.2, -0.6)))
    return X, np.where(high | often | flagged, IF_RULE, OTHERWISE)


def category_cuts(rng: Generator, rows: int) -> Table:
    """Each level of a wide category has its own threshold on one number."""
    X = _normal(rng, rows, 10)
    X["category"] = _wide_category(rng, rows)
    threshold = rng.normal(1, 0.8, LEVELS)[X["category"].cat.codes]
    return X, np.where((X.x0 > threshold) & (X.x1 > -1), IF_RULE, OTHERWISE)


def nearly_exact(rng: Generator, rows: int) -> Table:
    """Two rules that hardly ever fail, whose thresholds depend on a wide and a narrow category."""
    X = _normal(rng, rows, 8)
    X["category"] = _wide_category(rng, rows)
    X["kind"] = pd.Categorical(rng.choice(list("abcde"), rows))
    by_level = rng.normal(0, 0.7, LEVELS)[X["category"].cat.codes]
    by_kind = rng.normal(0, 0.5, 5)[X["kind"].cat.codes]
    first = X.x0 + 0.5 * X.x1 > 1.5 + by_level + by_kind
    second = (X.x2 * X.x3 > 0.8) & (by_level > 0) & (X.x4 > by_kind)
    return X, np.where(first | second, 0.99, 0.002)


def category_slopes(rng: Generator, rows: int) -> Table:
    """Each level of a wide category has its own intercept, and its own slope on one number."""
    X = _normal(rng, rows, 10)
    X["category"] = _wide_category(rng, rows)
    level = X["category"].cat.codes
    intercept = rng.normal(-2.5, 0.8, LEVELS)[level]
    slope = rng.normal(0.5, 1.5, LEVELS)[level]
    return X, expit(intercept + slope * X.x0 + X.x1).to_numpy()


def smooth(rng: Generator, rows: int) -> Table:
    """Five slopes, a wave, a bend and a product, among 20 normal columns."""
    X = _normal(rng, rows, 20)
    slopes = X.iloc[:, :5] @ rng.normal(0, 0.7, 5)
    wave = np.sin(rng.uniform(1, 2) * X.x5)
    bend = rng.uniform(0.5, 1.5) * (X.x6.abs() - 0.8)
    product = rng.uniform(0.5, 1) * X.x7 * X.x8
    return X, expit(slopes + wave + bend + product - 2).to_numpy()


def mostly_noise(rng: Generator, rows: int) -> Table:
    """Two weak slopes and a step, among 40 normal columns."""
    X = _normal(rng, rows, 40)
    slopes = X.iloc[:, :2] @ rng.uniform(0.3, 0.6, 2)
    step = X.x2 > rng.uniform(0, 1)
    return X, expit(slopes + 0.7 * step - 2.2).to_numpy()


FAMILIES = {
    "three rules": three_rules,
    "rules": rules,
    "mixed rules": mixed_rules,
    "category cuts": category_cuts,
    "nearly exact": nearly_exact,
    "category slopes": category_slopes,
    "smooth": smooth,
    "mostly noise": mostly_noise,
}


def _normal(rng: Generator, rows: int, columns: int) -> pd.DataFrame:
    return pd.DataFrame(rng.standard_normal((rows, columns))).add_prefix("x")


def _wide_category(rng: Generator, rows: int) -> pd.Categorical:
    """The commonest level has about twenty times the rows of the rarest."""
    weight = 1 / (np.arange(LEVELS) + 5)
    codes = rng.choice(LEVELS, rows, p=weight / weight.sum())
    return pd.Categorical.from_codes(codes, [f"level {k}" for k in range(LEVELS)])
