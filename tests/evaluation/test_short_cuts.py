"""The short cuts that make the work quick."""

import json
from dataclasses import replace

import numpy as np
import pytest

from calboost.core import newton
from calboost.core.saved_numbers import unpacked
from calboost.data.arrays import Arrays
from calboost.deciding.model_file import json_text
from calboost.evaluation import importance
from helpers.formulas import booster, protocol, train
from helpers.tables import blobs


def test_binned_logistic_learners_find_a_rare_class_in_the_tail():
    X = np.random.RandomState(0).randn(20_000, 1)
    y = X[:, 0] > np.quantile(X, 0.998)
    exact = replace(booster("adaboost", rounds=1), start=None)  # with the classes balanced
    flagged = [
        (train(one, X, y).raw_score(X) > 0).sum() for one in (exact, replace(exact, max_bins=256))
    ]
    assert 40 <= flagged[0] < 400
    assert flagged[1] == pytest.approx(flagged[0], rel=0.05)


def test_keeping_the_curvature_finds_the_same_minimum(monkeypatch):
    X, y = blobs(400, d=80)
    problem = X.T, y, np.full(400, 1 / 400), np.eye(80) / 400, np.zeros(80)
    kept = newton.newton(*problem)
    monkeypatch.setattr(newton, "MANY_FEATURES", 1000)
    np.testing.assert_allclose(kept, newton.newton(*problem), atol=1e-9)


def test_a_wide_tables_drivers_are_found_among_its_shortlist(monkeypatch):
    used = [3, 150, 151, 377]

    class Known:
        def probability(self, X, beside=None):
            return newton.logistic(X[:, 3] + X[:, 150] * X[:, 151] - X[:, 377])

    rng = np.random.RandomState(0)
    X = rng.randn(100, 400)
    test = Arrays(X, rng.rand(100) < Known().probability(X), np.arange(100))
    rises, _ = importance.rises(Known(), test, seed=0)
    monkeypatch.setattr(importance, "WIDE", 400)
    np.testing.assert_array_equal(rises[used], importance.rises(Known(), test, seed=0)[0][used])
    assert np.isnan(rises).sum() == 300
    assert len(protocol(folds=5, repeats=None).splitting.draw("d", test.y, columns=5000)) == 5


def test_a_packed_array_comes_back_exactly_and_damage_is_refused():
    arrays = {"a": np.random.RandomState(0).randn(50, 3), "b": np.arange(200, dtype=np.uint32)}
    plain = json.loads(json_text(arrays))
    np.testing.assert_equal(unpacked(plain), arrays)
    for change in ({"shape": [51, 3]}, {"type": "O"}, {"packed": "AAAA"}, {"shape": [10**12]}):
        with pytest.raises(ValueError):  # noqa: PT011  # each in its own words
            unpacked(plain["a"] | change)
