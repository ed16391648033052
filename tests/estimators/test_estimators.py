import pickle
import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import calboost
from calboost import CalibratedBlendClassifier as Blend
from calboost import CalibratedBoostClassifier as Calibrated
from calboost import CostBoostClassifier as Cost
from calboost import average_cost_scorer
from helpers.studies import VARIANTS
from helpers.tables import ROOT, blobs

X, y = blobs(300, 5)

COSTLESS = {"adaboost", "rareboost"}

CALIBRATIONS = ["platt", "isotonic", "logistic_correction"]


def every_model(c=1, **options):
    for learner in ("logistic", "stump", "tree"):
        for method in VARIANTS:
            yield Cost(
                method, cost_ratio=1 if method in COSTLESS else c, learner=learner, **options
            )
        for calibration in CALIBRATIONS:
            for cv in (None, 3):
                yield Calibrated(
                    calibration=calibration,
                    cv=cv,
                    cost_ratio=c,
                    learner=learner,
                    random_state=0,
                    **options,
                )


@parametrize_with_checks(
    [
        Cost(),
        Cost("csb2", learner="stump"),
        Calibrated(),
        Calibrated(calibration="isotonic", cv=2, learner="stump"),
        Calibrated(calibration="logistic_correction"),
        Cost("gentle", learner="tree", n_estimators=20),
        Blend(cv=2),
    ]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_few_names_are_public():
    classes = {cls.__name__ for cls in (Blend, Calibrated, Cost)} | {"Comparison", "Variant"}
    assert set(calboost.__all__) == classes | {"average_cost_scorer", "compare", "load_model"}


@pytest.mark.parametrize("method", sorted(set(VARIANTS) - COSTLESS))
def test_costs_change_the_predictions(method):
    low, high = (Cost(method, cost_ratio=c).fit(X, y).predict(X).mean() for c in (0.25, 4))
    assert abs(high - low) > 0.1
    assert high > low or method == "adacost"


@pytest.mark.parametrize("method", sorted(COSTLESS))
def test_a_method_that_takes_no_costs_says_so(method):
    with pytest.warns(UserWarning, match="takes no costs"):
        Cost(method, cost_ratio=5).fit(X, y)


@pytest.mark.parametrize("pos_label", ["a", "b"])
@pytest.mark.parametrize("c", [0.5, 1, 2])
def test_predict_agrees_with_probabilities_threshold_and_stages(c, pos_label):
    labels = np.where(y, "b", "a")
    for model in every_model(c, n_estimators=8, pos_label=pos_label):
        predicted, p = model.fit(X, labels).predict(X), model.predict_proba(X)
        above = p[:, list(model.classes_).index(pos_label)] > model.threshold_
        np.testing.assert_array_equal(predicted == pos_label, above)
        np.testing.assert_array_equal(predicted == "b", model.decision_function(X) > 0)
        np.testing.assert_array_equal(list(model.staged_predict(X))[-1], predicted)
        np.testing.assert_array_equal(list(model.staged_predict_proba(X))[-1], p)


def test_a_stage_is_the_shorter_model():
    stages = list(Cost(cost_ratio=2, n_estimators=9).fit(X, y).staged_predict_proba(X))
    np.testing.assert_array_equal(
        stages[3], Cost(cost_ratio=2, n_estimators=4).fit(X, y).predict_proba(X)
    )


def test_a_tie_goes_to_the_negative_class():
    rows, labels = np.zeros((9, 1)), np.arange(9) < 3
    model = Calibrated(calibration="isotonic", cost_ratio=2, random_state=0).fit(rows, labels)
    assert model.predict_proba(rows)[0, 1] == model.threshold_ == 1 / 3
    assert not model.predict(rows).any()


@pytest.mark.parametrize("cls", [Cost, Calibrated])
def test_cost_and_prior_move_without_a_refit(cls):
    model = cls(random_state=0).fit(X, y)
    before, p = model.predict(X), model.predict_proba(X)[:, 1]
    after = model.set_params(cost_ratio=5).predict(X)
    assert after.sum() > before.sum()
    np.testing.assert_array_equal(after, cls(cost_ratio=5, random_state=0).fit(X, y).predict(X))
    odds = p / (1 - p) / 9
    np.testing.assert_allclose(
        model.set_params(prior=0.1).predict_proba(X)[:, 1], odds / (1 + odds)
    )
    assert model.predict(X).sum() < after.sum()


@pytest.mark.parametrize("model", [Cost(), Calibrated(cv=3), Calibrated(calibration="isotonic")])
def test_a_prior_is_measured_against_the_base_rate(model):
    rows, labels = blobs(300, 5, rate=0.2)
    p = model.set_params(random_state=0).fit(rows, labels).predict_proba(rows)[:, 1]
    np.testing.assert_allclose(model.set_params(prior=0.2).predict_proba(rows)[:, 1], p)
    shifted = model.set_params(prior=0.6).predict_proba(rows)[:, 1]
    np.testing.assert_allclose(shifted, 6 * p / (6 * p + 1 - p))  # 0.6 / 0.4 over 0.2 / 0.8


@pytest.mark.parametrize(
    "model", [Cost("csb2"), Cost("adaboost"), Cost(start="cost"), Calibrated("cgada")]
)
def test_a_learned_cost_cannot_be_changed_silently(model):
    model.fit(X, y).set_params(cost_ratio=2)
    for call in (model.predict, model.predict_proba, model.decision_function):
        with pytest.raises(ValueError, match="Fit it again"):
            call(X)


def test_logistic_correction_of_one_learner_is_its_accuracy():
    model = Calibrated(calibration="logistic_correction", n_estimators=1).fit(X, y)
    alpha = np.log(model.score(X, y) / (1 - model.score(X, y))) / 2
    np.testing.assert_allclose(model.predict_proba(X).max(axis=1), expit(2 * alpha))


@pytest.mark.parametrize(
    "options",
    [{"method": "cgada"}, {"method": "asymada"}, {"start": "cost"}, {"start": "balanced"}],
    ids=str,
)
def test_logistic_correction_takes_the_trainings_tilt_out_of_its_odds(options):
    rows, labels = (
        np.repeat([[0.0], [1.0]], 50, axis=0),
        np.arange(100) % 50 < np.repeat([5, 20], 50),
    )
    model = Calibrated(calibration="logistic_correction", cost_ratio=4, learner="stump", **options)
    p = model.fit(rows, labels).predict_proba([[0], [1]])[:, 1]
    np.testing.assert_allclose(p, [0.1, 0.4], atol=0.01)
    assert list(model.predict([[0], [1]])) == [False, True]


def test_pipeline_grid_search_pickle_frames_and_text_labels():
    frame, labels = pd.DataFrame(X, columns=list("abcde")), pd.Series(np.where(y, "bad", "good"))
    pipeline = make_pipeline(StandardScaler(), Calibrated(pos_label="bad", random_state=0))
    grid = {"calibratedboostclassifier__cost_ratio": [0.2, 1, 5]}
    search = GridSearchCV(pipeline, grid, scoring=average_cost_scorer(5, pos_label="bad"))
    search = pickle.loads(pickle.dumps(search.fit(frame, labels)))
    assert list(search.best_params_.values()) == [5]
    said = search.predict(frame) == "bad"
    assert search.score(frame, labels) == pytest.approx(-(5 * (y & ~said) + (~y & said)).mean())
    with pytest.raises(ValueError, match="pos_label"):
        average_cost_scorer(5)(search, frame, labels)


def test_importances_find_the_informative_feature():
    rows = np.c_[np.ones(300), y + np.random.RandomState(0).randn(300) / 3]
    assert list(Cost(learner="stump").fit(rows, y).feature_importances_) == [0, 1]


AWKWARD = {
    "constant": (np.ones((60, 2)), np.arange(60) % 2),
    "duplicates": (np.c_[X, X], y),
    "separable": (np.arange(60.0)[:, None], np.arange(60) > 29),
    "chance": (X, np.random.RandomState(1).permutation(y)),
    "huge": (X * [1, 1e9, 1e-9, 1e150, 1] + [1e9, 0, 0, 0, 0], y),
}


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("c", [1, 100])
def test_awkward_data_gives_finite_results(case, c):
    rows, labels = AWKWARD[case]
    for model in every_model(c, n_estimators=500 if c == 100 else 20):
        p = model.fit(rows, labels).predict_proba(rows)
        assert ((p >= 0) & (p <= 1)).all(), model
        assert np.isfinite([*model.feature_importances_, model.threshold_]).all(), model
        if case == "separable" and c == 1 and model.method != "adacost":
            assert model.score(rows, labels) > 0.95, model


def test_the_scale_of_a_feature_does_not_matter():
    rows = AWKWARD["huge"][0]
    np.testing.assert_allclose(
        Cost().fit(rows, y).predict_proba(rows), Cost().fit(X, y).predict_proba(X), atol=1e-9
    )


@pytest.mark.parametrize("method", ["adamec", "csb2", "adac2"])
@pytest.mark.parametrize("c", [0.5, 2])
def test_an_empty_ensemble_gives_the_cheaper_constant(method, c):
    model = Cost(method, cost_ratio=c).fit(*AWKWARD["constant"])
    assert model.n_estimators_ == 0
    assert set(model.predict(AWKWARD["constant"][0])) == {c > 1}


@pytest.mark.parametrize(
    ("model", "changes", "cause"),
    [
        (Cost(), {"y": np.ones(300)}, "one class"),
        (Cost(), {"y": pd.Series([None, *y[1:]], dtype="string")}, "no label"),
        (Cost(), {"y": np.arange(300) % 3}, "Only binary"),
        (Cost(n_estimators=10**6), {}, "<= 100000"),
        (Cost(), {"X": np.where(X > 3, np.inf, X)}, "infinity"),
        (Cost(), {"sample_weight": np.zeros(300)}, "zero"),
        (Cost(), {"sample_weight": y * 1.0}, "both classes need weight"),
        (Cost(), {"sample_weight": -np.ones(300)}, "negative"),
        (Calibrated(), {"y": np.arange(300) < 2}, "Too few rows to calibrate"),
        (Calibrated(cv=5), {"y": np.arange(300) < 1}, "Too few rows to calibrate"),
        *[(Cost(cost_ratio=c), {}, "cost ratio") for c in (0, -1, np.nan, np.inf, "5")],
        (Cost("csb3"), {}, "Did you mean"),
        (Cost(pos_label="yes"), {}, "pos_label"),
        (Cost("csb2", prior=0.1), {}, "cannot use a prior"),
        (Cost(prior=1), {}, "between 0 and 1"),
        (Cost(shrinkage=0), {}, "shrinkage"),
    ],
)
def test_errors_name_their_cause(model, changes, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(**{"X": X, "y": y} | changes)
    assert not model.__sklearn_is_fitted__()


def test_rows_of_zero_weight_are_as_if_absent():
    weight = (np.arange(300) % 3 > 0) * 1.0
    for model in (
        Cost(learner="stump"),
        Calibrated(random_state=0),
        Calibrated(cv=3, random_state=0),
    ):
        expected = model.fit(X[weight > 0], y[weight > 0]).predict_proba(X)
        np.testing.assert_array_equal(model.fit(X, y, weight).predict_proba(X), expected)


def test_prediction_builds_no_rows_by_rounds_matrix():
    model, rows = Cost(n_estimators=400, learner="stump").fit(X, y), np.tile(X, (50, 1))
    model.predict(X)
    tracemalloc.start()
    model.predict(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * 8 * len(rows)


def test_the_examples_in_the_api_page_run():
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/reference/python.md").read_text(), re.S
    )
    assert len(blocks) >= 4
    exec("\n".join(blocks), {})


@pytest.mark.parametrize("cv", [None, 3, GroupKFold(3)], ids=str)
def test_no_group_both_trains_and_calibrates(cv):
    """Each group is ten copies of a row with a random label, so only a leak looks like skill."""
    group = np.arange(1500) // 10
    noise = np.random.RandomState(0).permutation(y)[group]

    def spread(cv, **groups):
        model = Calibrated(learner="tree", cv=cv, random_state=0).fit(X[group], noise, **groups)
        return model.predict_proba(X[:150])[:, 1].std()

    assert spread(cv, groups=[f"g{k}" for k in group]) < 0.25
    assert spread(KFold(3, shuffle=True, random_state=0)) > 0.45
