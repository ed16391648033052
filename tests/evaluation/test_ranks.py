"""Ranks and tests across datasets."""

from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from calboost.evaluation import chance, ranks


@pytest.mark.parametrize("seed", range(3))
def test_the_permutation_tests_of_ranks_are_exact_where_that_is_quick(seed):
    scores = pd.DataFrame(np.random.RandomState(seed).randint(4, size=(5, 3)) + np.arange(3))
    found = scores.rank(axis=1).to_numpy()
    sums = np.array(list(product(*map(permutations, found)))).sum(axis=1)
    exact = ((sums**2).sum(axis=1) >= (found.sum(axis=0) ** 2).sum()).mean()
    row = ranks.mean_ranks(scores).iloc[0]
    assert row["friedman_p"] == pytest.approx(exact)
    for pair in ranks.pairs_of_ranks(scores).itertuples():
        gap = found[:, pair.other].sum() - found[:, pair.method].sum()
        assert pair.difference == -gap / 5 <= 0
        assert pair.p == pytest.approx((np.ptp(sums, axis=1) >= gap).mean())
        assert (pair.p < 0.05) == (gap / 5 > row["critical_difference"])


def test_a_drawn_p_is_never_below_the_exact_one_and_little_above(monkeypatch):
    tables = [
        pd.DataFrame(np.random.RandomState(k).rand(7, 4) + np.arange(4) / 6) for k in range(8)
    ]
    exact = np.array([ranks.mean_ranks(scores)["friedman_p"][0] for scores in tables])
    monkeypatch.setattr(chance, "MOST_COUNTED", 0)
    drawn = np.array([ranks.mean_ranks(scores)["friedman_p"][0] for scores in tables])
    assert ((drawn > exact) & (drawn < exact + 0.012)).all()


def test_with_many_datasets_the_tests_of_ranks_are_friedmans_and_nemenyis():
    scores = pd.DataFrame(np.random.RandomState(0).rand(60, 6))
    row = ranks.mean_ranks(scores).iloc[0]
    expected = stats.friedmanchisquare(*scores.T.to_numpy()).pvalue
    assert row["friedman_p"] == pytest.approx(expected, abs=0.02)
    q = stats.studentized_range.ppf(0.95, 6, np.inf) / np.sqrt(2)
    assert row["critical_difference"] == pytest.approx(q * np.sqrt(7 / 60), rel=0.02)
