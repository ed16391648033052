"""The kernels against the formulas and against scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from numba import njit
from scipy.optimize import least_squares
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import AdaBoostClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import IsotonicRegression
from sklearn.model_selection import FixedThresholdClassifier

from calboost import CostBoostClassifier
from calboost.core.calibrators import sigmoid as scaling
from calboost.core.calibrators.base import HeldOut
from calboost.core.calibrators.isotonic import isotonic
from calboost.members.boosting.booster import Booster
from calboost.members.boosting.stumps import logistic
from calboost.members.boosting.stumps.authors_learner import draw
from calboost.members.boosting.stumps.features import exact_features, rounded_features
from calboost.methods.method import Boosting, Method
from calboost.methods.table import VARIANTS
from helpers import transcription
from helpers.formulas import booster, train
from helpers.tables import blobs

LEARNERS = ["logistic", "stump"]

NOT_ADABOOST_AT_ONE = {"csb0", "csb1", "adacost", "adacost_beta2", "rareboost", "gentle"}


def fit(X, y, method="adaboost", c=1.0, start=None, **options):
    return train(booster(method, c, start=start, **options), X, y)


@pytest.mark.parametrize("c", [0.4, 1, 3])
@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("method", VARIANTS)
def test_each_variant_follows_its_formula(method, learner, c):
    X, y = blobs(60, 5, seed=1)
    features, F, s = transcription.boost(X, y, method, c, 6, learner)
    ensemble = fit(X, y, method, c, learner=learner, rounds=6, shrinkage=1.0)
    assert list(ensemble.feature) == features
    np.testing.assert_allclose(ensemble.raw_score(X), F, atol=1e-7)
    np.testing.assert_allclose(ensemble.score(F), s, atol=1e-7)


@pytest.mark.parametrize("start", ["uniform", "cost", "balanced"])
@pytest.mark.parametrize("method", ["adaboost", "csb1", "adac2", "rareboost"])
def test_starting_weights_and_shrinkage(method, start):
    X, y = blobs(60, 4, rate=0.3)
    _, F, _ = transcription.boost(X, y, method, 3, 6, "stump", start, v=0.3)
    ensemble = fit(X, y, method, 3, start, learner="stump", rounds=6, shrinkage=0.3)
    np.testing.assert_allclose(ensemble.raw_score(X), F, atol=1e-9)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("seed", range(5))
def test_variants_equal_adaboost_at_equal_costs(seed, learner):
    X, y = blobs(100, 6, seed)
    plain = fit(X, y, learner=learner, rounds=40).raw_score(X)
    for method in VARIANTS:
        F = fit(X, y, method, learner=learner, rounds=40).raw_score(X)
        assert np.allclose(F, plain, atol=1e-8) == (method not in NOT_ADABOOST_AT_ONE), method


class OurLearner(ClassifierMixin, BaseEstimator):
    """One round of the kernel, for scikit-learn's loop to call."""

    def fit(self, X, y, sample_weight):
        self.classes_ = np.array([False, True])
        self.one_ = train(Booster(rounds=1), X, y, sample_weight)
        return self

    def predict(self, X):
        return self.one_.raw_score(X) > 0


def test_adaboost_cgada_adamec_and_platt_match_scikit_learn():
    (X, y), (new, labels) = blobs(150, 6, seed=3), blobs(200, 6, seed=4)
    ours, theirs = fit(X, y, rounds=30), AdaBoostClassifier(OurLearner(), n_estimators=30).fit(X, y)
    s = ours.score(ours.raw_score(new))
    np.testing.assert_allclose(theirs.estimator_weights_, 2 * ours.weights, atol=1e-10)
    np.testing.assert_allclose(theirs.decision_function(new), 4 * s - 2, atol=1e-10)

    frozen = FrozenEstimator(theirs)
    cut = FixedThresholdClassifier(
        frozen, threshold=4 / 2.5 - 2, response_method="decision_function"
    )
    adamec = CostBoostClassifier("adamec", cost_ratio=1.5, n_estimators=30).fit(X, y)
    np.testing.assert_array_equal(adamec.predict(new), cut.fit(X, y).predict(new))

    sigmoid = CalibratedClassifierCV(frozen, method="sigmoid").fit(new, labels)
    platt = scaling.platt(s, labels, np.ones(len(s)))
    np.testing.assert_allclose(platt(s), sigmoid.predict_proba(new)[:, 1], atol=1e-5)

    weighted = AdaBoostClassifier(OurLearner(), n_estimators=30).fit(X, y, np.where(y, 5.0, 1))
    cgada = fit(X, y, "cgada", 5, rounds=30)
    np.testing.assert_allclose(weighted.estimator_weights_, 2 * cgada.weights, atol=1e-10)


def test_isotonic_and_least_squares_match_other_implementations():
    rng = np.random.RandomState(0)
    s, w, grid = rng.rand(200).round(2), rng.rand(200) + 0.1, np.linspace(-0.1, 1.1, 50)
    y = rng.rand(200) < s
    theirs = IsotonicRegression(out_of_bounds="clip").fit(s, y, w)
    np.testing.assert_allclose(isotonic(HeldOut(s, y, w))(grid), theirs.predict(grid))
    target = np.where(y, (y.sum() + 1) / (y.sum() + 2), 1 / ((~y).sum() + 2))
    best = least_squares(lambda p: expit(-p[0] * s - p[1]) - target, [0, 0], ftol=1e-14).x
    ours = scaling.platt(s, y, np.ones(200), least_squares=True)
    np.testing.assert_allclose([ours.A, ours.B], best, atol=1e-5)


def test_platt_on_equal_scores_gives_the_mean_target():
    y = np.arange(10) < 2
    p = scaling.platt(np.full(10, 0.3), y, np.ones(10))(np.array([0, 0.3, 1]))
    np.testing.assert_allclose(p, (2 * 3 / 4 + 8 / 10) / 10)


def test_the_sigmoid_is_within_its_stated_error():
    sigmoid = njit(lambda t: logistic.sigmoid(*logistic.pade(t)))
    grid = [*np.linspace(-60, 60, 4001), -1e300, 1e300]
    np.testing.assert_allclose([sigmoid(t) for t in grid], expit(grid), rtol=0, atol=1e-12)


@pytest.mark.parametrize("skew", [2, 7, 50])
@pytest.mark.parametrize("v", [1.0, 0.25])
@pytest.mark.parametrize("learner", LEARNERS)
def test_constant_learners_balance_the_classes_as_the_closed_form_says(skew, v, learner):
    y = np.arange(4 * (skew + 1)) < 4
    X = np.zeros((len(y), 1))
    X[[0, 1], 0] = X[4 : 4 + 2 * skew, 0] = 1  # half of each class: no information
    ensemble = fit(X, y, learner=learner, rounds=12, shrinkage=v)
    t = np.arange(ensemble.n_learners)
    assert ensemble.constant.all()
    assert ensemble.n_learners == (1 if v == 1 else 12)  # once balanced, nothing beats chance
    assert ensemble.weights[0] == pytest.approx(v * np.log(skew) / 2, rel=1e-13)
    np.testing.assert_allclose(ensemble.positive_share, 1 / (1 + skew ** (1 - v) ** t), rtol=1e-13)


def test_one_constant_learner_leaves_the_classes_equal():
    y = np.arange(40) % 5 == 2
    ensemble = fit(np.arange(40.0)[:, None], y, learner="stump", rounds=2)
    assert ensemble.constant[0]
    assert ensemble.positive_share == pytest.approx([0.2, 0.5], rel=1e-14)


@pytest.mark.parametrize("learner", LEARNERS)
def test_ties_go_to_the_first_feature_whatever_the_rounding(learner):
    X, y = blobs(80, 3)
    ensemble = fit(np.c_[X, -X, 3 * X + 0.1], y, learner=learner, rounds=20)
    assert ensemble.feature.max() < 3


def test_a_negative_alpha_votes_as_the_flipped_learner():
    X, y = np.zeros((8, 1)), np.arange(8) < 2  # the best learner says "negative"
    [as_printed] = Method.of("adac2").recipe(10, Boosting(rounds=1, as_printed=True)).members
    ensemble = train(as_printed, X, y)
    F = ensemble.raw_score(X)
    np.testing.assert_allclose(F, -np.log(6 / 20) / 2)
    np.testing.assert_allclose(ensemble.score(F), F > 0)


def test_a_stump_separates_neighbouring_floats():
    X, y = np.array([[1 + 2**-52], [1 + 2**-51]] * 3), np.array([False, True] * 3)
    assert ((fit(X, y, learner="stump").raw_score(X) > 0) == y).all()


@pytest.mark.parametrize(("learner", "bins"), [("logistic", None), ("stump", None), ("stump", 16)])
def test_threads_change_nothing(learner, bins):
    X, y = blobs(300, 11)
    X = np.c_[X > 0.5, X[:, 2:4], X[:, 2:4]]  # two threads group the indicators differently
    one, two = (
        CostBoostClassifier("csb2", cost_ratio=2, learner=learner, max_bins=bins, n_jobs=n).fit(
            X, y
        )
        for n in (1, 2)
    )
    np.testing.assert_array_equal(one.predict_proba(X), two.predict_proba(X))
    [first], [second] = one._model.members, two._model.members
    np.testing.assert_array_equal(first.feature, second.feature)
    np.testing.assert_array_equal(first.threshold, second.threshold)


def test_bins_are_exact_for_few_values_and_nearest_for_many():
    X, y = blobs(3000, 4)
    few, stumps = X.round(1), Booster(learner="stump")
    exact, binned = (train(replace(stumps, max_bins=bins), few, y) for bins in (None, 255))
    np.testing.assert_array_equal(exact.threshold, binned.threshold)
    codes, values, counts = rounded_features(X, np.ones(len(X)), 256)
    assert list(counts) == [2, 3, 256, 256]
    np.testing.assert_array_equal(codes[3], np.abs(X[:, 3:] - values[3]).argmin(axis=1))


def test_the_authors_learner_follows_its_description():
    (X, y), authors = blobs(80, 6), Booster(stream=(), authors=True, rounds=30)
    draws = draw(authors, exact_features(X), seed=5)
    Z, D, F = (X - X.mean(0)) / X.std(0), np.full(80, 1 / 80), np.zeros(80)
    for features, starts in zip(draws.feature, draws.start):
        votes = []
        for j, (a, b) in sorted(zip(features, starts), key=lambda pair: pair[0]):
            for _ in range(10):
                residual = D * (expit(a * Z[:, j] + b) - y)
                a, b = a - 0.3 * residual @ Z[:, j], b - 0.3 * residual.sum()
            votes.append(a * Z[:, j] + b > 0)
        h = min(votes, key=lambda h: round(D[h != y].sum(), 10))
        if (eps := D[h != y].sum()) >= 0.5 - 1e-10:
            break
        alpha = np.log((1 - eps) / eps) / 2
        F += np.where(h, alpha, -alpha)
        D = np.where(h == y, D / (2 - 2 * eps), D / (2 * eps))
    assert F.any()
    np.testing.assert_allclose(train(authors, X, y, seed=5).raw_score(X), F, atol=1e-9)


@pytest.mark.parametrize("c", [0.2, 1, 5])
def test_adacost_stops_before_it_turns_upside_down(c):
    X, y = blobs(200)
    X[:, 3] += 3 * y  # easy
    model = CostBoostClassifier("adacost", cost_ratio=c).fit(X, y)
    assert model.score(X, y) >= 0.5
    assert (model.n_estimators_ > 0) == (c != 1)  # at c = 1 no alpha can be positive


def test_asymada_applies_all_of_its_cost_though_no_learner_beats_chance():
    X, y = np.zeros((8, 1)), np.arange(8) < 4
    assert fit(X, y, "asymada", 1).n_learners == 100
    np.testing.assert_allclose(fit(X, y, "asymada", 9).raw_score(X), np.log(9) / 2, rtol=0.02)
