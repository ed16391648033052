"""The estimators on real frames, and among scikit-learn's tools."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sklearn
from sklearn.base import clone
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    TunedThresholdClassifierCV,
    cross_val_predict,
    cross_validate,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from calboost import CalibratedBlendClassifier as Blend
from calboost import CalibratedBoostClassifier as Calibrated
from calboost import CostBoostClassifier as Cost
from calboost import average_cost_scorer
from helpers.tables import blobs

X, y = blobs(300, 4, rate=0.3)

PLAN = np.array(["basic", "max", "plus"])[X[:, 1].astype(int)]

GAP = np.arange(300) % 7 == 0

FRAME = pd.DataFrame({"a": np.where(GAP, np.nan, X[:, 2]), "plan": PLAN, "b": X[:, 3]})

GROUPS = np.array([f"g{k // 10}" for k in range(300)])


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.astype({"plan": "category", "a": "Float64"}),
        FRAME.astype(object),
        FRAME.assign(a=[" " if gap else repr(v) for gap, v in zip(GAP, X[:, 2].tolist())]),
        FRAME.convert_dtypes(dtype_backend="pyarrow"),
    ],
    ids=["plain", "typed", "objects", "numbers as text", "arrow"],
)
def test_a_frame_gets_fills_flags_and_indicators(frame):
    fill = np.sort(X[~GAP, 2])[(~GAP).sum() // 2]
    by_hand = np.c_[
        FRAME["a"].fillna(fill), GAP, PLAN[:, None] == ["basic", "max", "plus"], X[:, 3]
    ]
    model, plain = Cost().fit(frame, y), Cost().fit(by_hand, y)
    found = pickle.loads(pickle.dumps(model)).predict_proba(frame)
    np.testing.assert_array_equal(found, plain.predict_proba(by_hand))
    shares = np.bincount([0, 0, 1, 1, 1, 2], plain.feature_importances_)
    np.testing.assert_allclose(model.feature_importances_, shares)


def test_new_rows_may_have_new_gaps_and_categories():
    model = Calibrated(cv=3, random_state=0).fit(FRAME, y)
    new = pd.DataFrame({"a": 0.0, "plan": ["gold", None, " MAX", "max"], "b": np.nan})
    with pytest.warns(UserWarning, match="categories that the model has not seen in 'plan'"):
        p = model.predict_proba(new)[:, 1]
    assert np.isfinite(p).all()
    assert (p[0], p[2]) == (p[1], p[3])
    plain = Cost().fit(X, y)
    np.testing.assert_array_equal(
        *(plain.predict_proba([[0, 1, 0, v]]) for v in (np.nan, np.sort(X[:, 3])[150]))
    )
    with pytest.raises(ValueError, match=r"'a' is mostly numbers, but has 'x' at index 0.*NaN.$"):
        model.predict(new.assign(a="x"))
    with pytest.raises(ValueError, match="feature names"):
        model.predict(new[["b", "plan", "a"]])


def test_an_id_and_dates_are_left_out_with_advice_for_a_frame():
    frame = FRAME.assign(customer=GROUPS, opened=pd.date_range("2024", periods=300))
    with pytest.warns(UserWarning, match="left out") as caught:
        model = Cost().fit(frame, y)
    assert "Pass it as `groups`" in str(caught[0].message)
    assert "`time`" not in str(caught[1].message)
    assert list(model.feature_importances_[3:]) == [0, 0]


@pytest.mark.parametrize(
    ("cv", "groups", "message"),
    [
        (GroupKFold(2), y, "A fold lacks a class"),
        (3, y, "A fold lacks a class"),
        (None, y, "a part lacks a class"),
        (GroupKFold(3), None, "groups"),
        (list(KFold(7).split(X)), GROUPS, "a group on both sides"),
        (3, GROUPS[1:], "each of the 300 rows"),
    ],
    ids=range(6),
)
def test_groups_that_cannot_be_kept_apart_get_a_clear_error(cv, groups, message):
    with pytest.raises(ValueError, match=message):
        Calibrated(cv=cv).fit(X, y, groups=groups)


def test_groups_and_weights_are_routed():
    with sklearn.config_context(enable_metadata_routing=True):
        model = Calibrated(cv=GroupKFold(3)).set_fit_request(groups=True, sample_weight=False)
        scorer = average_cost_scorer(2).set_score_request(sample_weight=True)
        params = {"groups": GROUPS, "sample_weight": ~y}
        found = cross_validate(
            model.set_params(cost_ratio=1e-6), X, y, cv=GroupKFold(2), params=params, scoring=scorer
        )
    assert list(found["test_score"]) == [0, 0]  # it misses every positive, and those weigh nothing


def test_text_labels_with_a_cost_name_the_class_that_was_chosen():
    labels = np.where(y, "bad", "good")
    with pytest.warns(UserWarning, match="'good' is the positive class"):
        Cost(cost_ratio=5).fit(X, labels)
    Cost().fit(X, labels)


@pytest.mark.parametrize(("positive", "negative"), [("Yes", "no"), ("Yes", "No"), ("bad", "good")])
@pytest.mark.parametrize("ensemble", [VotingClassifier, StackingClassifier])
def test_a_recoded_class_is_never_guessed_and_the_advice_mends_it(positive, negative, ensemble):
    labels = np.where(y, positive, negative)
    model = Calibrated(cost_ratio=5, pos_label=positive, random_state=0)
    with pytest.raises(ValueError, match=f"Leave pos_label unset, .* to `y == '{positive}'`"):
        ensemble([("m", model)]).fit(FRAME, labels)

    alone = model.fit(FRAME, labels).predict(FRAME) == positive
    mended = ensemble([("m", model.set_params(pos_label=None))]).fit(FRAME, labels == positive)
    np.testing.assert_array_equal(mended.estimators_[0].predict(FRAME), alone)


@pytest.mark.parametrize(
    "numbers",
    [
        {"id": np.arange(300) * 37 % 1009},
        {"n": np.arange(300) * 3 + 500},
        {"user_id": np.arange(300) // 3},
    ],
    ids=lambda numbers: next(iter(numbers)),
)
@pytest.mark.parametrize("frame", [FRAME, FRAME[["a", "b"]]], ids=["with text", "numbers"])
def test_a_frames_ids_and_row_numbers_are_left_out_and_a_strong_column_is_not(frame, numbers):
    [name] = numbers
    with pytest.warns(UserWarning, match=f"'{name}' is left out: it looks like an id"):
        model = Cost().fit(frame.assign(**numbers), y)
    found = model.predict_proba(frame.assign(**{name: 0}))
    np.testing.assert_array_equal(found, Cost().fit(frame, y).predict_proba(frame))
    assert model.feature_importances_[-1] == 0
    assert Cost().fit(frame.assign(copy=1 * y), y).score(frame.assign(copy=1 * y), y) == 1


def test_the_scorer_says_when_the_estimator_has_the_other_positive_class():
    search = GridSearchCV(make_pipeline(Cost(cost_ratio=5, pos_label=0)), {}).fit(X, y * 1)
    with pytest.warns(UserWarning, match="scorer takes 1 .* estimator takes 0"):
        average_cost_scorer(5)(search, X, y * 1)
    assert pickle.loads(pickle.dumps(average_cost_scorer(5, pos_label=0)))(search, X, y * 1) < 0


@pytest.mark.parametrize("most", [4, 400], ids=["all copies", "a sample of them"])
def test_with_bins_and_gaps_a_weight_counts_as_copies(most):
    weight, rows = np.random.RandomState(0).randint(most, size=300), FRAME[["a", "b"]].to_numpy()
    model = Cost(learner="stump", max_bins=8, n_estimators=20)
    copied = model.fit(rows.repeat(weight, axis=0), y.repeat(weight)).predict_proba(rows)
    np.testing.assert_allclose(model.fit(rows, y, weight).predict_proba(rows), copied)


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas])
@pytest.mark.parametrize("frame", [FRAME, FRAME.astype({"plan": "category"}), FRAME[["a", "b"]]])
def test_polars_and_arrow_frames_are_dataframes(convert, frame):
    expected = Cost().fit(frame, y).predict_proba(frame)
    model = Cost().fit(convert(frame), pl.Series(y))
    for rows in (frame, convert(frame)):
        np.testing.assert_array_equal(model.predict_proba(rows), expected)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(convert(frame[frame.columns[::-1]]))


@pytest.mark.parametrize("frame", [FRAME, FRAME[["a", "b"]]])
def test_columns_that_are_named_by_whole_numbers_go_by_name(frame):
    frame = frame.set_axis(range(2020, 2020 + frame.shape[1]), axis=1)
    model = Cost().fit(frame, y)
    expected = model.predict_proba(frame)
    for rows in (frame[frame.columns[::-1]], pd.DataFrame(frame.to_numpy())):
        np.testing.assert_array_equal(model.predict_proba(rows), expected)
    with pytest.warns(UserWarning, match="columns 2021, .* where fit had 2020"):
        model.predict(frame.rename(columns=lambda year: year + 1))


def test_pd_na_is_a_gap():
    numbers = FRAME[["a", "b"]].set_axis([0, 1], axis=1)
    objects = numbers.astype(object).fillna(pd.NA)
    expected = Cost().fit(numbers, y).predict_proba(numbers)
    forms = [numbers, numbers.convert_dtypes(), objects, objects.to_numpy()]
    for fitted_to in forms:
        model = Cost().fit(fitted_to, y)
        for rows in forms:
            np.testing.assert_array_equal(model.predict_proba(rows), expected)


def test_a_frames_decimal_commas_hold_for_new_rows():
    amounts = pd.DataFrame({"amount": 5000 + 1000 * X[:, 3].round(3)})
    text = amounts.map(lambda amount: f"{amount:.2f}".replace(".", ","))
    found = Cost().fit(text, y).predict_proba(pd.DataFrame({"amount": ["8.500"]}))
    expected = Cost().fit(amounts, y).predict_proba(pd.DataFrame({"amount": [8500]}))
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("positive", [y, ~y], ids=["rare", "common"])
@pytest.mark.parametrize(
    "use",
    [
        lambda model, labels: cross_val_predict(model, X, labels, method="predict_proba", cv=2),
        lambda model, labels: BaggingClassifier(model, 2).fit(X, labels),
        lambda model, labels: VotingClassifier([("m", model)]).fit(X, labels),
    ],
)
def test_a_recoded_1_never_flips_silently_and_the_remedy_works(use, positive):
    labels = np.where(positive, 1, 2)
    with pytest.warns(UserWarning, match="pos_label=1 is in doubt.*fit to `y == 1`"):
        use(Cost("cgada", cost_ratio=5, pos_label=1), labels)
    use(Cost("cgada", cost_ratio=5), labels == 1)


def test_a_class_that_is_in_no_doubt_gets_no_warning():
    model = Cost(cost_ratio=5, pos_label=1)
    for labels in (y * 1, ~y * 1, 2 - y):
        assert model.fit(X, labels).pos_label_ == 1
    for labels in (2 - y, 2 * y - 1, pd.Series(y * 1), y):
        cross_validate(model, X, labels, cv=2, error_score="raise")


def test_a_guess_is_pointed_out_whenever_it_comes_to_matter():
    with pytest.warns(UserWarning, match="so 2 is the positive class"):
        Cost(cost_ratio=5).fit(X, 2 - y)
    model = Cost().fit(X, 2 - y)
    model.predict(X)
    with pytest.warns(UserWarning, match="so 2 is the positive class"):
        model.predict(X, cost_ratio=5)
    with pytest.warns(UserWarning, match="so 2 is the positive class"):
        model.set_params(cost_ratio=5).predict(X)


@pytest.mark.parametrize(("positive", "negative"), [("bad", "good"), (1, 2), (0, 1), (1, 0)])
def test_a_tuned_threshold_is_that_of_the_scorers_class(positive, negative):
    scorer = average_cost_scorer(6, pos_label=positive)
    tuned = TunedThresholdClassifierCV(LogisticRegression(), scoring=scorer)
    tuned.fit(X, np.where(y, positive, negative))
    assert tuned.best_threshold_ < 0.3
    p = tuned.predict_proba(X)[:, list(tuned.classes_).index(positive)]
    np.testing.assert_array_equal(tuned.predict(X) == positive, p >= tuned.best_threshold_)


@pytest.mark.parametrize(
    "model", [Calibrated(random_state=0), Cost("gentle", learner="tree"), Blend(cv=2)], ids=str
)
def test_weights_that_sum_to_1_are_shares(model):
    model = clone(model).set_params(cost_ratio=2)
    expected = model.fit(X, y).predict_proba(X)
    np.testing.assert_array_equal(model.fit(X, y, np.full(300, 1 / 300)).predict_proba(X), expected)
    weight = np.where(y, 2.0, 1.0) / np.where(y, 2.0, 1.0).mean()
    expected = model.fit(X, y, weight).predict_proba(X)
    np.testing.assert_allclose(model.fit(X, y, weight / 300).predict_proba(X), expected, atol=1e-6)


def test_a_blends_named_members_can_be_tuned_and_replaced():
    members = [("lr", LogisticRegression()), ("other", "adaboost")]
    blend = Blend(members, cv=2)
    assert blend.get_params()["lr__C"] == 1
    search = GridSearchCV(blend, {"lr__C": [0.01], "other": [GaussianNB()]}, cv=2).fit(X, y)
    by_hand = Blend([LogisticRegression(C=0.01), GaussianNB()], cv=2).fit(X, y)
    np.testing.assert_array_equal(search.predict_proba(X), by_hand.predict_proba(X))
    assert blend.set_params(other="gentle").estimators[1] == ("other", "gentle")
    assert members[1] == ("other", "adaboost")
    with pytest.raises(ValueError, match="Invalid parameter"):
        blend.set_params(svm__C=1)


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize(
    "wrap",
    [
        make_pipeline,
        lambda model: make_pipeline(make_pipeline(model)),
        lambda model: GridSearchCV(model, {}, cv=2),
        lambda model: VotingClassifier([("m", model)], voting="soft"),
    ],
)
@pytest.mark.filterwarnings("ignore:The scoring .* does not support sample_weight")
def test_weights_reach_a_member_through_params_or_routing(wrap, routing):
    def blended(member):
        return Blend([member], cv=2).fit(X, y, weight).predict_proba(X)

    weight = np.where(X[:, 2] > 0, 9.0, 1.0)
    expected = blended(GaussianNB())
    with sklearn.config_context(enable_metadata_routing=routing):
        inner = GaussianNB()
        if routing:
            inner.set_fit_request(sample_weight=True).set_score_request(sample_weight=False)
        np.testing.assert_allclose(blended(wrap(inner)), expected)


def test_a_member_that_takes_no_weights_says_so():
    for member in (KNeighborsClassifier(), GridSearchCV(make_pipeline(KNeighborsClassifier()), {})):
        with pytest.raises(ValueError, match="takes no sample_weight"):
            Blend([member], cv=2).fit(X, y, 1.0 + y)
