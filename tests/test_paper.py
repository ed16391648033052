"""The compiled loop against the paper's four methods in plain NumPy."""

import numpy as np
import pytest
from conftest import blobs

from calboost import CalibratedBoostClassifier, CostBoostClassifier
from calboost.methods import paper

M = 100
ROUNDS = {"adamec": paper.adaboost_round, "csb2": paper.csb2_round, "adac2": paper.adac2_round}


def rows(seed):
    X, positive = blobs(290, 5, seed)
    return X[:90], np.where(positive[:90], 1, -1), X[90:]


@pytest.mark.parametrize(("seed", "c"), [(0, 1), (0, 2.5), (1, 1.5), (1, 2.5)])
@pytest.mark.parametrize("method", ROUNDS)
def test_a_variant_votes_and_decides_as_the_paper_says(method, seed, c):
    X, y, new = rows(seed)
    model = CostBoostClassifier(method, cost_ratio=c, n_estimators=M).fit(X, y)
    stated = paper.boost(X, y, c, M, ROUNDS[method])
    assert model.n_estimators_ == len(stated.alphas)
    s = (stated.vote(new) / np.abs(stated.alphas).sum() + 1) / 2  # AdaC2's alpha may be negative
    np.testing.assert_allclose(model.predict_proba(new)[:, 1], s, atol=1e-7)
    np.testing.assert_array_equal(model.predict(new), getattr(paper, method)(X, y, c, M)(new))


@pytest.mark.parametrize(("seed", "c"), [(0, 1), (1, 2.5), (2, 5)])
def test_calibrated_adaboost_decides_as_the_paper_says(seed, c):
    X, y, new = rows(seed)
    held = np.arange(len(y)) % 3 == 0
    cv = [(np.flatnonzero(~held), np.flatnonzero(held))]
    model = CalibratedBoostClassifier(cv=cv, cost_ratio=c, n_estimators=M).fit(X, y)
    stated = paper.boost(X[~held], y[~held], c, M, paper.adaboost_round)
    A, B = paper.platt_scaling(stated.s(X[held]), y[held])
    p = paper.sigmoid(A * stated.s(new) + B)
    np.testing.assert_allclose(model.predict_proba(new)[:, 1], p, atol=1e-6)
    decided = paper.calibrated(X, y, c, M, held)(new)
    assert set(decided) == {-1, 1}
    np.testing.assert_array_equal(model.predict(new), decided)
