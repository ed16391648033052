"""The compiled loop against the paper's four methods in plain NumPy."""

import numpy as np
import pytest

from calboost import CalibratedBoostClassifier, CostBoostClassifier
from calboost.core.costs import Costs, decide
from calboost.core.fit import Sample, fit
from calboost.core.member import ALL, NONE, Part, Rows
from calboost.methods import paper
from calboost.methods.method import Boosting, Method
from helpers.formulas import booster, train
from helpers.tables import blobs

M = 100

ROUNDS = {"adamec": paper.adaboost_round, "csb2": paper.csb2_round, "adac2": paper.adac2_round}


def rows(seed):
    X, positive = blobs(290, 5, seed)
    return X[:90], np.where(positive[:90], 1, -1), X[90:]


@pytest.mark.parametrize(("seed", "c"), [(0, 1), (0, 2.5), (1, 1.5), (1, 2.5)])
@pytest.mark.parametrize("method", ROUNDS)
def test_a_variant_votes_and_decides_as_the_paper_says(method, seed, c):
    X, y, new = rows(seed)
    recipe = Method.of(method).recipe(c, Boosting(rounds=M, as_printed=True))
    model = fit(recipe, Sample(Rows(X, y == 1, np.ones(len(y)))), [Part(ALL, NONE)])
    stated = paper.boost(X, y, c, M, ROUNDS[method])
    assert model.n_learners == len(stated.alphas)
    s = (stated.vote(new) / np.abs(stated.alphas).sum() + 1) / 2  # AdaC2's alpha may be negative
    np.testing.assert_allclose(model.probability(new), s, atol=1e-7)
    decided = decide(model.probability(new), model.threshold(Costs(c)))
    np.testing.assert_array_equal(decided, getattr(paper, method)(X, y, c, M)(new) == 1)


def test_elsewhere_adac2_is_the_papers_up_to_its_first_negative_alpha():
    X, y, new = rows(0)
    stated = paper.boost(X, y, 2.5, M, paper.adac2_round)
    first = np.argmax(np.array(stated.alphas) < 0)
    model = CostBoostClassifier("adac2", cost_ratio=2.5, n_estimators=M).fit(X, y)
    assert model.n_estimators_ == first > 0
    before = paper.Ensemble(stated.alphas[:first], stated.learners[:first])
    np.testing.assert_allclose(model.predict_proba(new)[:, 1], before.s(new), atol=1e-7)


@pytest.mark.parametrize(("start", "power"), [("cost", 11 / 10), ("uniform", 1)])
def test_asymada_applies_the_cost_once_more_than_it_has_rounds_unless_it_starts_evenly(
    start, power
):
    """With no feature to go by, the vote is half the log of the ratio that was applied."""
    X = np.zeros((10, 1))
    model = train(booster("asymada", 8, rounds=10, start=start), X, np.arange(10) < 5)
    assert np.exp(2 * model.raw_score(X)[0]) == pytest.approx(8**power)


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
