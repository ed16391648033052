"""A test of whether a table's rows drift with time.

It is of the kind that Nyblom (1989) gave. Under a model that ignores time, each row has some terms
that are 0 on average. If nothing drifts, they have no slow wave along the rows' time.
"""

from statistics import NormalDist

import numpy as np
import pandas as pd

from calboost.data.arrays import Arrays
from calboost.members.encoding import learn_encoding

FALSE_ALARMS = 0.03  # the share of tables with no drift that the test flags, at most
OF_THE_SLOPES = 0.3  # the part of that which is spent on the features' own slopes
WAVES = np.arange(1, 5)  # half periods over the table. Slower ones get more of that share
MOST_ROWS = 50_000
MOST_FEATURES = 200
FURTHEST = 3  # standard deviations that a feature may lie from its mean
RIDGE = 10


def drifts(rows: Arrays, times: np.ndarray) -> bool:
    """In the share of positives, in the costs, or in what the features say of the label."""
    dated = np.flatnonzero(~np.isnan(times))
    if len(dated) > MOST_ROWS:
        dated = np.random.default_rng(0).choice(dated, MOST_ROWS, replace=False)
    rows = rows.of(dated)
    times = times[dated]

    Z = _standardised(rows)
    label = rows.y - rows.y.mean()
    fitted = Z @ np.linalg.solve(Z.T @ Z + RIDGE * np.eye(Z.shape[1]), Z.T @ label)
    left_over = label - fitted
    overall = [label, left_over, left_over * fitted]
    if rows.costs and np.ptp(rows.costs.gain):
        overall.append(pd.Series(rows.costs.gain).rank().to_numpy())
    slopes = Z * left_over[:, np.newaxis]

    place = (pd.Series(times).rank().to_numpy() - 0.5) / len(times)
    case = np.arange(len(times)) if rows.units.group is None else rows.units.group
    for terms, part in (np.column_stack(overall), 1 - OF_THE_SLOPES), (slopes, OF_THE_SLOPES):
        for wave, share in zip(WAVES, WAVES**-2.0 / (WAVES**-2.0).sum()):
            level = FALSE_ALARMS * part * share / terms.shape[1]
            errors = _errors_along(np.cos(np.pi * wave * place), terms, case)
            if errors.max() > NormalDist().inv_cdf(1 - level / 2):
                return True
    return False


def _standardised(rows: Arrays) -> np.ndarray:
    """The features. Of a wide table, those that say most of the label."""
    X = learn_encoding(rows.unweighted())(rows.X)
    X = X / np.maximum(np.abs(X).max(axis=0), 1)  # so that no square overflows
    deviations = X.std(axis=0)
    Z = np.clip((X - X.mean(axis=0)) / np.where(deviations, deviations, 1), -FURTHEST, FURTHEST)
    Z -= Z.mean(axis=0)
    return np.asarray(Z[:, np.argsort(-np.abs(rows.y @ Z), kind="stable")[:MOST_FEATURES]])


def _errors_along(wave: np.ndarray, terms: np.ndarray, case: np.ndarray) -> np.ndarray:
    """For each column of terms, its standard errors from 0 along a wave. A group is one case."""
    by_row = (wave - wave.mean())[:, np.newaxis] * (terms - terms.mean(axis=0))
    by_case = pd.DataFrame(by_row).groupby(case).sum().to_numpy()
    error = np.sqrt((by_case**2).sum(axis=0))
    return np.asarray(np.abs(by_case.sum(axis=0)) / np.where(error, error, 1))
