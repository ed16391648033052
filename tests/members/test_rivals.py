"""Classifiers from outside calboost are scored as they would decide."""

import json

import numpy as np
import pandas as pd
import pytest
from imblearn.ensemble import EasyEnsembleClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import fbeta_score, make_scorer, roc_auc_score
from sklearn.model_selection import TunedThresholdClassifierCV
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC

from calboost import CalibratedBoostClassifier, average_cost_scorer
from calboost.config.experiment import experiment_of
from calboost.config.methods import to_method
from calboost.core.costs import Costs
from calboost.core.notice import BY_NAME
from calboost.data.arrays import Arrays
from calboost.data.splitter import TEST, TRAIN, VALIDATION
from calboost.evaluation import predictions
from calboost.evaluation.rebalancing import check_thresholds
from calboost.evaluation.reference import Summary, check
from calboost.evaluation.repeats import Repeat
from calboost.evaluation.scoring import score
from calboost.replication.advice import _pairs
from calboost.report.comparison.cautions import cautions
from calboost.report.comparison.cautions import of_the_config as config_cautions
from helpers.steps import InputError, config_of, experiment, predictions_in, results_of
from helpers.tables import ROOT, blobs, read_table

X, y = blobs(400, rate=0.1)

ROLES = np.resize([TRAIN, TRAIN, VALIDATION, TEST], len(y))

SEEN = ROLES != TEST

C = 5

LOGISTIC = {"estimator": "sklearn.linear_model.LogisticRegression"}

TUNED = "sklearn.model_selection.TunedThresholdClassifierCV"

COST = {"estimator": "calboost.average_cost_scorer"}

EASY = {"estimator": "imblearn.ensemble.EasyEnsembleClassifier", "params": {"n_estimators": 2}}

DATASET = {"d": {"path": "d.csv", "label": "y", "positive": 1}}


def said(labels=y, **entry):
    recipe = to_method({"name": "m"} | entry).recipe(C)
    [prediction] = predictions_in(Repeat(Arrays(X, labels, labels), ROLES, 0, True), [recipe])
    [stored] = predictions.from_bytes(predictions.to_bytes([prediction]))
    return stored


def scored(**by_name):
    tested = [
        predictions.TestPredictions(name, C, k, Arrays(X, y, y).of(~SEEN), prediction)
        for name, repeats in by_name.items()
        for k, prediction in enumerate(repeats)
    ]
    return score("d", tested)


def pipeline(*steps):
    steps = [[f"s{i}", step] for i, step in enumerate(steps)]
    return {"estimator": "imblearn.pipeline.Pipeline", "params": {"steps": steps}}


def test_each_way_to_decide():
    model = EasyEnsembleClassifier(2, random_state=0).fit(X[SEEN], y[SEEN])
    p = model.predict_proba(X[~SEEN])[:, 1]
    odds = p / (1 - p) * y[SEEN].sum() / (~y[SEEN]).sum()
    expected = {"threshold": p > 1 / 6, "own": model.predict(X[~SEEN]), "rebalanced": C * odds > 1}
    assert len({decisions.sum() for decisions in expected.values()}) == 3
    for decide, decisions in expected.items():
        prediction = said(**EASY, decide=decide)
        np.testing.assert_array_equal(prediction.decisions(Costs(C)), decisions)
    np.testing.assert_allclose(prediction.score, odds / (1 + odds))


@pytest.mark.parametrize("wrap", [dict, pipeline])
def test_a_threshold_wrapper_is_heeded_unasked(wrap):
    tuned = TunedThresholdClassifierCV(LogisticRegression(), thresholds=20).fit(X[SEEN], y[SEEN])
    entry = wrap({"estimator": TUNED, "params": {"estimator": LOGISTIC, "thresholds": 20}})
    decisions = said(**entry).decisions(Costs(100))
    np.testing.assert_array_equal(decisions, tuned.predict(X[~SEEN]))
    assert said(**entry, decide="threshold").decisions(Costs(100)).sum() > decisions.sum()


F_BETA = {
    "estimator": "sklearn.metrics.make_scorer",
    "params": {"score_func": {"function": "sklearn.metrics.fbeta_score"}},
}


@pytest.mark.parametrize(
    ("wrap", "parameter", "scoring", "scorer"),
    [
        (dict, "scoring__cost_ratio", COST, average_cost_scorer(C)),
        (pipeline, "s0.scoring.cost_ratio", COST, average_cost_scorer(C)),
        (dict, "scoring__beta", F_BETA, make_scorer(fbeta_score, beta=C)),
    ],
)
def test_c_reaches_a_scorer(wrap, parameter, scoring, scorer):
    options = {"thresholds": 20, "cv": 2}
    tuned = TunedThresholdClassifierCV(LogisticRegression(), scoring=scorer, **options)
    entry = {"estimator": TUNED, "params": {"estimator": LOGISTIC, "scoring": scoring, **options}}
    decisions = said(**wrap(entry), cost_parameter=parameter).decisions(Costs(C))
    np.testing.assert_array_equal(decisions, tuned.fit(X[SEEN], y[SEEN]).predict(X[~SEEN]))


def test_c_reaches_a_step_or_an_entry_of_a_mapping():
    direct = said(**LOGISTIC, cost_parameter="class_weight").score
    in_a_step = said(**pipeline(LOGISTIC), cost_parameter="s0__class_weight")
    weights = {"class_weight": {0: 1, 1: 1}}
    in_a_mapping = said(**LOGISTIC, params=weights, cost_parameter="class_weight__1")
    np.testing.assert_array_equal(in_a_step.score, direct)
    np.testing.assert_array_equal(in_a_mapping.score, direct)


def test_a_method_that_is_told_c_has_an_auc_unless_it_only_decides():
    svm = LinearSVC(class_weight={0: 1, 1: C}, random_state=0).fit(X[SEEN], y[SEEN])
    told = said(estimator="sklearn.svm.LinearSVC", cost_parameter="class_weight")
    voting = {"estimators": [["a", LOGISTIC]]}
    blunt = said(estimator="sklearn.ensemble.VotingClassifier", params=voting, decide="own")
    runs = scored(told=[told], blunt=[blunt]).runs.set_index("method")
    auc = roc_auc_score(y[~SEEN], svm.decision_function(X[~SEEN]))
    assert runs["roc_auc"]["told"] == pytest.approx(auc)
    assert np.isnan([runs["roc_auc"]["blunt"], *runs["brier"]]).all()


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"decide": "own"}, "is for an `estimator`"),
        (LOGISTIC | {"decide": "own", "calibration": "platt"}, "remove `decide`"),
        ({"estimator": "sklearn.svm.SVC", "decide": "rebalanced"}, "set `decide` to own"),
        (pipeline(LOGISTIC) | {"cost_parameter": "s0__clas_weight"}, "mean 'class_weight'"),
        (
            {"estimator": TUNED, "params": {"scoring": COST}, "cost_parameter": "scoring__c"},
            "unexpected keyword argument 'c'",
        ),
    ],
)
def test_what_cannot_be_meant_is_refused(entry, message):
    with pytest.raises(InputError, match=message):
        config_of(datasets=DATASET, methods=[{"name": "m"} | entry])


def warnings_for(methods, found):
    about = experiment([{"name": name} | entry for name, entry in methods.items()], ["d"], [C])
    datasets = pd.DataFrame({"dataset": ["d"], "instances": len(y)})
    results = results_of(about, runs=found.runs, fits=found.fits, datasets=datasets)
    return results, [BY_NAME(notice) for notice in cautions(results)]


def test_a_rebalanced_method_under_the_wrong_cut_gets_a_warning_and_an_honest_one_none():
    methods = {
        "easy": EASY | {"decide": "threshold"},
        "own": EASY | {"decide": "own"},
        "logistic": LOGISTIC,
    }
    found = scored(**{name: [said(**entry)] for name, entry in methods.items()})
    results, [warning] = warnings_for(methods, found)
    check_thresholds(results)  # which that `decide` has overruled
    assert warning.startswith("easy predicts far more positives than there are")
    assert "set `decide` to own or to rebalanced" in warning

    results, _ = warnings_for(methods | {"easy": EASY}, found)  # as if its parameters had not told
    with pytest.raises(InputError, match=r"easy predicts far more.*set `decide` to threshold"):
        check_thresholds(results)


SMOTE = {"estimator": "imblearn.over_sampling.SMOTE"}

BALANCED = LOGISTIC | {"params": {"class_weight": "balanced"}}


def around(wrapper, inner, **params):
    return {"estimator": f"sklearn.{wrapper}", "params": {"estimator": inner} | params}


@pytest.mark.parametrize(
    ("entry", "decides"),
    [
        (EASY, "rebalanced"),
        (pipeline(SMOTE, LOGISTIC), "rebalanced"),
        (BALANCED, "rebalanced"),
        (around("model_selection.GridSearchCV", BALANCED, param_grid={"C": [1]}), "rebalanced"),
        (around("calibration.CalibratedClassifierCV", EASY), "threshold"),
        (pipeline({"estimator": "sklearn.preprocessing.StandardScaler"}, LOGISTIC), "threshold"),
        (pipeline(SMOTE | {"params": {"sampling_strategy": 0.5}}, LOGISTIC), None),
        (pipeline({"estimator": "imblearn.under_sampling.TomekLinks"}, LOGISTIC), None),
        (LOGISTIC | {"params": {"class_weight": {0: 1, 1: 4}}}, None),
        (around("ensemble.BaggingClassifier", BALANCED), None),
    ],
)
def test_a_resampler_is_corrected_by_default_or_must_say_how_it_decides(entry, decides):
    if decides:
        assert to_method({"name": "m"} | entry).decides == decides
    else:
        with pytest.raises(InputError, match=r"move its threshold twice\. Set `decide`"):
            to_method({"name": "m"} | entry)
    assert to_method({"name": "m", "decide": "threshold"} | entry).decides == "threshold"


def test_a_corrected_resampler_predicts_as_many_positives_as_there_are():
    entry = pipeline(SMOTE, LOGISTIC)
    assert said(**entry).score.mean() == pytest.approx(0.1, abs=0.04)
    assert said(**entry, decide="threshold").score.mean() > 0.2


@pytest.mark.parametrize(
    ("entry", "warns"),
    [
        (EASY, True),
        (pipeline({"estimator": "imblearn.over_sampling.SMOTE"}, LOGISTIC), True),
        (LOGISTIC | {"params": {"class_weight": "balanced"}}, True),
        (pipeline(LOGISTIC), False),
    ],
)
def test_a_resampler_after_undersampling_gets_a_warning(entry, warns):
    for balance in ("undersample", "none"):
        config = config_of(datasets=DATASET, methods=[{"name": "m"} | entry], balance=balance)
        found = config_cautions(experiment_of(config))
        assert len(found) == (warns and balance == "undersample")


def test_advice_pairs_only_learners_whose_whole_definitions_agree():
    bayes = pipeline({"estimator": "sklearn.naive_bayes.GaussianNB"})
    methods = {
        "a": pipeline(LOGISTIC) | {"calibration": "platt"},
        "same": pipeline(LOGISTIC) | {"cost_parameter": "s0__class_weight"},
        "other_step": bayes,
        "other_penalty": pipeline(LOGISTIC | {"params": {"C": 0.01}}),
        "scaled": pipeline(LOGISTIC) | {"standardise": True},
        "b": {"calibration": "platt"},
        "variant": {"variant": "csb2"},
        "shorter": {"variant": "csb2", "rounds": 5},
    }
    about = experiment([{"name": name} | entry for name, entry in methods.items()])
    assert [(a.name, b.name) for a, b in _pairs(about)] == [("a", "same"), ("b", "variant")]


@pytest.mark.parametrize("name", ["calibrated_cv", "calibrated_hgb"])
def test_too_few_positives_for_five_folds_get_fewer(name):
    few = np.arange(len(y)) < 4  # of which one is a test row
    prediction = said(few, name=name)
    assert (prediction.fewer_folds, prediction.failure) == (3, "")
    _, [warning] = warnings_for({name: {}}, scored(**{name: [prediction]}))
    assert warning.endswith("So fewer were used, down to 3.")


def test_an_estimator_says_when_it_uses_fewer_folds():
    few = np.arange(len(y)) < 3
    with pytest.warns(UserWarning, match="only 3 rows, so cv=5 is lowered"):
        lowered = CalibratedBoostClassifier(cv=5, random_state=0).fit(X, few)
    asked = CalibratedBoostClassifier(cv=3, random_state=0).fit(X, few)
    np.testing.assert_array_equal(lowered.predict_proba(X), asked.predict_proba(X))


class Fragile(GaussianNB):
    def fit(self, X, y):
        raise ValueError("worse than random")


def test_a_failed_fit_has_no_numbers_and_wins_nothing():
    failed = said(estimator=f"{__name__}.Fragile")
    perfect = predictions.Prediction(y[~SEEN] * 1.0, share=0.1)
    found = scored(fragile=[perfect, failed, perfect], steady=[said(**LOGISTIC)] * 3)
    results, [warning] = warnings_for({"fragile": {}, "steady": {}}, found)
    assert found.runs["average_cost"].isna().tolist() == [False, True, *[False] * 4]
    assert results["failures"].to_numpy().tolist() == [["d", "fragile", C, 1, "worse than random"]]
    assert warning.startswith("fragile failed on 1 split, of d")
    ranking = results["ranking"].set_index("method")
    assert list(ranking.index) == ["steady", "fragile"]
    assert ranking.loc["fragile", ["mean", "failed", "p_constant"]].tolist() == [0, 1, 1]


def test_a_bad_parameter_stops_the_run():
    with pytest.raises(InputError, match="The 'C' parameter"):
        said(**LOGISTIC, params={"C": -1})


def test_a_method_is_charged_the_time_of_a_fit_that_it_shares():
    recipes = [
        to_method({"name": "m", "decide": way} | EASY).recipe() for way in ("own", "rebalanced")
    ]
    repeat = Repeat(Arrays(X, y, y), ROLES, 0, True)
    _, second = predictions_in(repeat, recipes)
    [shared] = repeat.trained
    assert second.seconds > shared.seconds > 0


def test_a_reference_from_before_such_a_method_had_an_auc_still_passes():
    folder = ROOT / "data/reference/modern"
    source = json.loads((folder / "protocol.json").read_text())
    rows = read_table(folder / "summary.csv")
    told = rows["method"] == "logistic_weighted"
    old = rows[~(told & (rows["metric"] == "roc_auc"))]
    new = pd.concat([old, old[told & (old["metric"] == "recall")].assign(metric="roc_auc")])
    passed, lines = check(Summary(new, source), Summary(old, source), dict)
    assert (passed, lines[0]) == (True, "no reference for the roc_auc of logistic_weighted")
    assert not check(Summary(old, source), Summary(new, source), dict)[0]
