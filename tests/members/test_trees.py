"""The tree kernel against a plain search, and the blend against its formula."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC

from calboost import CalibratedBlendClassifier as Blend
from calboost import CalibratedBoostClassifier as Calibrated
from calboost import CostBoostClassifier as Cost
from calboost.core.calibrators.base import HeldOut
from calboost.core.calibrators.sigmoid import platt
from calboost.core.calibrators.table import CALIBRATIONS
from calboost.core.fit import Sample
from calboost.core.member import ALL, NONE, Part, Rows
from calboost.members import regressions
from calboost.methods.table import VARIANTS
from helpers import transcription
from helpers.formulas import booster, train
from helpers.tables import blobs

X, y = blobs(200, 5, rate=0.4)


def trees(**options):
    return Cost("gentle", **{"learner": "tree", "n_estimators": 20} | options)


@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize("method", VARIANTS)
def test_each_variant_follows_its_formula_on_trees(method, gaps):
    rows = np.where(np.random.RandomState(1).rand(*X.shape) < gaps, np.nan, X)[:90]
    _, F, _ = transcription.boost(rows, y[:90], method, 3, 4, "tree", v=0.5)
    member = booster(method, 3, learner="tree", depth=3, rounds=4, shrinkage=0.5)
    np.testing.assert_allclose(train(member, rows, y[:90]).raw_score(rows), F, atol=1e-7)


@pytest.mark.parametrize("c", [1, 3])
@pytest.mark.parametrize("method", VARIANTS)
def test_each_variant_scores_and_decides_by_its_formula_where_leaves_vote_alike(method, c):
    """The classes are skewed and overlap, so the first trees call every row negative."""
    rng = np.random.RandomState(4)
    rows = rng.randint(4, size=(200, 3)).astype(float)
    labels = rng.rand(200) < 0.03 + 0.07 * rows[:, 0]
    _, F, s = transcription.boost(rows, labels, method, c, 5, "tree", v=0.5, depth=2)
    options = {"learner": "tree", "max_depth": 2, "n_estimators": 5, "shrinkage": 0.5}
    ratio = 1 if method in ("adaboost", "rareboost") else c
    model = Cost(method, cost_ratio=ratio, **options).fit(rows, labels)
    np.testing.assert_allclose(model.predict_proba(rows)[:, 1], s, atol=1e-7)
    moves_threshold = method in ("adamec", "gentle") or not F.any()
    expected = s > 1 / (1 + c) if moves_threshold else F > 0
    np.testing.assert_array_equal(model.predict(rows), expected)


def test_adamec_on_trees_is_adaboost_at_equal_costs():
    rng = np.random.RandomState(0)
    rows = rng.randn(3000, 5)
    labels = rng.rand(3000) < expit(rows[:, 0] - 3)
    adamec, adaboost = (
        Cost(method, learner="tree", max_depth=2).fit(rows, labels).predict(rows)
        for method in ("adamec", "adaboost")
    )
    np.testing.assert_array_equal(adamec, adaboost)


def test_categories_are_split_as_sets_and_the_unknown_go_with_the_most():
    letters = np.array(list("abcdefg" * 30))
    frame, labels = pd.DataFrame({"x": letters}), np.isin(letters, list("beg"))
    model = trees(max_depth=1, n_estimators=1, shrinkage=1).fit(frame, labels)
    new = pd.DataFrame({"x": [*"abcdefg", "z", None]})
    F = np.where(new["x"].isin(list("beg")), 90 / 91, -120 / 121)
    with pytest.warns(UserWarning, match="has not seen in 'x'"):
        np.testing.assert_allclose(model.predict_proba(new)[:, 1], expit(2 * F))


@pytest.mark.parametrize("cut", [20, 80])
def test_a_gap_that_training_never_saw_goes_to_the_heavier_side(cut):
    rows = np.arange(100.0)[:, None]
    model = trees(max_depth=1).fit(rows, rows[:, 0] >= cut)
    assert list(model.predict([[np.nan], [cut - 0.6], [cut - 0.4]])) == [cut < 50, False, True]


def test_beyond_255_categories_the_rarest_count_as_gaps():
    codes = np.r_[np.arange(3000) % 250 + 50, np.arange(50)]
    frame = pd.DataFrame({"x": pd.Categorical(codes)})
    model = trees().fit(frame, codes % 2 == 0)
    assert model.score(frame[:3000], codes[:3000] % 2 == 0) == 1


@pytest.mark.parametrize(("penalty", "splits_on_it"), [(0, True), (4.0, True), (4.1, False)])
def test_a_category_must_gain_its_penalty_more_than_a_number(penalty, splits_on_it):
    """Ten categories score 2 * 30² / 31, and the number 2 * 20² / 31. That is 8 * 4.03 less."""
    labels = np.arange(60) % 10 < 5
    number = labels ^ (np.arange(60) >= 50)
    X = np.column_stack([number, np.arange(60) % 10]).astype(float)
    member = booster("gentle", learner="tree", depth=1, rounds=1, category_penalty=penalty)
    sample = Sample(Rows(X, labels, np.ones(60), levels=(0, 10)))
    tree = sample.train(member, [Part(ALL, NONE)]).candidates[0].fitted
    expected = labels if splits_on_it else number
    np.testing.assert_array_equal(tree.raw_score(X) > 0, expected)


def test_random_thresholds_follow_the_seed():
    a, b, c = (
        trees(splitter="random", random_state=s).fit(X, y).predict_proba(X) for s in (0, 0, 1)
    )
    assert (a == b).all()
    assert (a != c).any()
    assert ((a[:, 1] > 0.5) == y).mean() > 0.75


@pytest.mark.parametrize("splitter", ["best", "random"])
def test_threads_change_no_byte(monkeypatch, splitter):
    monkeypatch.setattr("calboost.estimators._base.CORES", 3)
    rows, labels = blobs(13_000, 11)
    frame = pd.DataFrame(np.where(rows > 2, np.nan, rows)).astype({1: "category"})
    models = (trees(n_jobs=n, splitter=splitter, random_state=0, max_depth=5) for n in (1, 2, 3))
    assert len({model.fit(frame, labels).predict_proba(frame).tobytes() for model in models}) == 1


def test_importances_go_to_the_columns_that_matter():
    labels = (X[:, 2] > 0) ^ (X[:, 4] > 0.5)
    assert trees().fit(X, labels).feature_importances_[[2, 4]].sum() > 0.95


def test_gentle_that_trains_on_the_cost_does_not_count_it_twice():
    model = trees(start="cost", cost_ratio=4).fit(X, y)
    assert model.threshold_ == 0.5
    assert trees(cost_ratio=4).fit(X, y).threshold_ == 0.2


@pytest.mark.parametrize(("name", "evenness"), [("platt", 10), ("stacked", 1)])
def test_the_blends_weights_minimise_its_penalised_loss(name, evenness):
    rng = np.random.RandomState(0)
    z = y[:, None] * [2, 1, -3] + rng.randn(200, 3)
    target = np.where(y, 81 / 82, 1 / 122)

    def loss(v):
        t = z @ v[:3] + v[3]
        unevenness = ((v[:3] - v[:3].mean()) ** 2).sum()
        return (np.logaddexp(0, t) - target * t).sum() + evenness * unevenness

    best = minimize(loss, np.zeros(4), bounds=[(0, None)] * 3 + [(None, None)], tol=1e-14).x
    found = CALIBRATIONS[name].fit(HeldOut(z, y, np.ones(200), tilt=0, least_squares=False))
    np.testing.assert_allclose([*found.A, found.B], -best, atol=1e-4)
    assert found.A[2] == 0


def test_a_blend_cross_fits_any_classifiers():
    splits = list(StratifiedKFold(3).split(X, y))
    kinds = LogisticRegression, LinearSVC
    fits = [[kind().fit(X[a], y[a]) for kind in kinds] for a, _ in splits]
    z = np.array([[m.decision_function(X) for m in fold] for fold in fits])
    held = np.vstack([z[k][:, b].T for k, (_, b) in enumerate(splits)])
    sigmoid = platt(held, np.concatenate([y[b] for _, b in splits]), np.ones(200), evenness=1)
    model = Blend([LogisticRegression(), ("svm", LinearSVC())], cv=splits).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X)[:, 1], sigmoid(z.mean(axis=0).T), atol=1e-6)
    np.testing.assert_allclose(-model.weights_, sigmoid.A, atol=1e-5)


def test_cross_fitting_pools_the_folds_into_one_sigmoid():
    splits = list(StratifiedKFold(5).split(X, y))
    members = [Cost().fit(X[a], y[a]) for a, _ in splits]
    s = np.concatenate([m.predict_proba(X[b])[:, 1] for m, (_, b) in zip(members, splits)])
    sigmoid = platt(s, np.concatenate([y[b] for _, b in splits]), np.ones(len(s)))
    expected = sigmoid(np.mean([m.predict_proba(X)[:, 1] for m in members], axis=0))
    np.testing.assert_allclose(Calibrated(cv=splits).fit(X, y).predict_proba(X)[:, 1], expected)


def test_calibrated_cv_is_the_blend_of_one():
    one, cross = Blend(["adaboost"]), Calibrated(cv=5, random_state=0)
    np.testing.assert_array_equal(*(m.fit(X, y).predict_proba(X) for m in (one, cross)))


def test_a_member_gets_numbers_unless_it_picks_its_own_columns():
    frame = pd.DataFrame({"plan": np.where(y, "a", "b"), "x": np.where(X[:, 0], np.nan, 1)})
    own = make_pipeline(make_column_transformer((OneHotEncoder(), ["plan"])), LogisticRegression())
    assert Blend([own, GaussianNB(), KNeighborsClassifier()]).fit(frame, y).score(frame, y) == 1
    with pytest.raises(ValueError, match="KNeighborsClassifier takes no sample_weight"):
        Blend([KNeighborsClassifier()]).fit(X, y, 1 + y)


def test_rounds_are_few_on_noise_and_many_on_signal():
    def rounds(labels):
        return Blend(["calibrated_trees"]).fit(X, labels)._model.n_learners

    assert 2 * rounds(np.random.RandomState(0).permutation(y)) < rounds(X[:, 2] > X[:, 3])


@pytest.mark.parametrize("limit", ["MOST_ROWS", "DIRECTIONS"])
def test_the_blend_beats_its_ancestor_on_a_curved_boundary_whatever_its_size(monkeypatch, limit):
    monkeypatch.setattr(regressions, limit, {"MOST_ROWS": 150, "DIRECTIONS": 3}[limit])
    rows = np.random.RandomState(0).randn(1300, 4)
    labels = rows[:, 0] * rows[:, 1] + rows[:, 2] / 2 > 0
    new, old = (
        m.fit(rows[:300], labels[:300]) for m in (Blend(), Calibrated(cv=5, random_state=0))
    )
    assert 1 - new.score(rows[300:], labels[300:]) < (1 - old.score(rows[300:], labels[300:])) / 2


def test_the_blend_finds_sharp_rules_that_randomised_trees_blur():
    rng = np.random.RandomState(0)
    rows = rng.randn(12_000, 12)
    x = rows.T
    meets = ((x[0] > 0.8) & (x[1] < 0)) | ((x[2] > 1) & (x[3] > 0)) | ((x[5] < -1) & (x[0] < -0.3))
    labels = rng.rand(12_000) < np.where(meets, 0.9, 0.03)

    def off_the_rules(model):
        model.set_params(cost_ratio=3).fit(rows[:2000], labels[:2000])
        return (model.predict(rows[2000:]) != meets[2000:]).mean()

    assert off_the_rules(Blend()) < off_the_rules(Blend(["calibrated_trees"])) / 2
