"""Classifiers from outside calboost are scored as they would decide."""

import re
import time

import numpy as np
import pytest
from imblearn.ensemble import EasyEnsembleClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import fbeta_score, make_scorer, roc_auc_score
from sklearn.model_selection import TunedThresholdClassifierCV
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC

from calboost import CalibratedBoostClassifier, average_cost_scorer
from helpers.studies import Failed, Study, dataset
from helpers.tables import blobs

X, y = blobs(400, rate=0.1)

SEEN = np.arange(len(y)) % 4 != 3

C = 5

LOGISTIC = {"estimator": "sklearn.linear_model.LogisticRegression"}

BALANCED = LOGISTIC | {"params": {"class_weight": "balanced"}}

SMOTE = {"estimator": "imblearn.over_sampling.SMOTE"}

TUNED = "sklearn.model_selection.TunedThresholdClassifierCV"

COST = {"estimator": "calboost.average_cost_scorer"}

F_BETA = {
    "estimator": "sklearn.metrics.make_scorer",
    "params": {"score_func": {"function": "sklearn.metrics.fbeta_score"}},
}

EASY = {
    "estimator": "imblearn.ensemble.EasyEnsembleClassifier",
    "params": {"n_estimators": 2, "random_state": 0},
}


def pipeline(*steps):
    steps = [[f"s{i}", step] for i, step in enumerate(steps)]
    return {"estimator": "imblearn.pipeline.Pipeline", "params": {"steps": steps}}


def around(wrapper, inner, **params):
    return {"estimator": f"sklearn.{wrapper}", "params": {"estimator": inner} | params}


def tuned(**params):
    return {"estimator": TUNED, "params": {"estimator": LOGISTIC, "thresholds": 20} | params}


class Keywords(LogisticRegression):
    """Like LightGBM's, it has parameters that its signature does not list."""

    def __init__(self, max_iter=100, **others):
        super().__init__(max_iter=max_iter)
        self.others = others

    def set_params(self, **others):
        self.others |= others

    def fit(self, X, y):
        self.class_weight = {0: 1, 1: self.others["scale_pos_weight"]}
        return super().fit(X, y)


BY_DEFAULT = {  # each with the way in which it decides
    "easy": (EASY, "rebalanced"),
    "smote": (pipeline(SMOTE, LOGISTIC), "rebalanced"),
    "balanced": (BALANCED, "rebalanced"),
    "search": (
        around("model_selection.GridSearchCV", BALANCED, param_grid={"C": [1]}),
        "rebalanced",
    ),
    "wrapped": (around("calibration.CalibratedClassifierCV", EASY, cv=2), "threshold"),
    "scaled": (
        pipeline({"estimator": "sklearn.preprocessing.StandardScaler"}, LOGISTIC),
        "threshold",
    ),
}

METHODS = {
    **{name: entry for name, (entry, _) in BY_DEFAULT.items()},
    **{
        f"{name}_{way}": entry | {"decide": way}
        for name, (entry, _) in BY_DEFAULT.items()
        for way in ("threshold", "rebalanced")
    },
    "easy_own": EASY | {"decide": "own"},
    "wrapper": tuned(),
    "wrapper_cut": tuned() | {"decide": "threshold"},
    "last_step": pipeline(tuned()),
    "last_step_cut": pipeline(tuned()) | {"decide": "threshold"},
    "scorer": tuned(scoring=COST, cv=2) | {"cost_parameter": "scoring__cost_ratio"},
    "scorer_of_a_step": pipeline(tuned(scoring=COST, cv=2))
    | {"cost_parameter": "s0.scoring.cost_ratio"},
    "f_beta": tuned(scoring=F_BETA, cv=2) | {"cost_parameter": "scoring__beta"},
    "direct": LOGISTIC | {"cost_parameter": "class_weight"},
    "in_a_step": pipeline(LOGISTIC) | {"cost_parameter": "s0__class_weight"},
    "in_a_mapping": LOGISTIC
    | {"params": {"class_weight": {0: 1, 1: 1}}, "cost_parameter": "class_weight__1"},
    "keyword": {"estimator": f"{__name__}.Keywords", "cost_parameter": "scale_pos_weight"},
    "svm": {"estimator": "sklearn.svm.LinearSVC", "cost_parameter": "class_weight"},
    "votes": {
        "estimator": "sklearn.ensemble.VotingClassifier",
        "params": {"estimators": [["a", LOGISTIC]]},
        "decide": "own",
    },
}


def on_one_split(folder, methods, labels=y, fold=-1 * SEEN, **config):
    datasets = {"d": dataset(folder, "d", X, labels, fold=fold)}
    entries = [{"name": name} | entry for name, entry in methods.items()]
    return Study(folder, datasets=datasets, methods=entries, **{"costs": C} | config)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return on_one_split(tmp_path_factory.mktemp("rivals"), METHODS, costs=[C, 100]).run()


@pytest.fixture(scope="module")
def said(results):
    rows = results.predictions()
    return lambda method, c=C: rows[(rows["method"] == method) & (rows["c"] == c)]


def test_each_way_to_decide(said):
    model = EasyEnsembleClassifier(2, random_state=0).fit(X[SEEN], y[SEEN])
    p = model.predict_proba(X[~SEEN])[:, 1]
    odds = p / (1 - p) * y[SEEN].sum() / (~y[SEEN]).sum()
    expected = {"threshold": p > 1 / 6, "own": model.predict(X[~SEEN]), "rebalanced": C * odds > 1}
    assert len({decisions.sum() for decisions in expected.values()}) == 3
    for way, decisions in expected.items():
        np.testing.assert_array_equal(said(f"easy_{way}")["predicted"], decisions)
    np.testing.assert_allclose(said("easy_rebalanced")["score"], odds / (1 + odds))


@pytest.mark.parametrize("name", ["wrapper", "last_step"])
def test_a_threshold_wrapper_is_heeded_unasked(said, name):
    peer = TunedThresholdClassifierCV(LogisticRegression(), thresholds=20).fit(X[SEEN], y[SEEN])
    decisions = said(name, 100)["predicted"]
    np.testing.assert_array_equal(decisions, peer.predict(X[~SEEN]))
    assert said(f"{name}_cut", 100)["predicted"].sum() > decisions.sum()


@pytest.mark.parametrize(
    ("name", "scorer"),
    [
        ("scorer", average_cost_scorer(C)),
        ("scorer_of_a_step", average_cost_scorer(C)),
        ("f_beta", make_scorer(fbeta_score, beta=C)),
    ],
)
def test_c_reaches_a_scorer(said, name, scorer):
    peer = TunedThresholdClassifierCV(LogisticRegression(), scoring=scorer, thresholds=20, cv=2)
    expected = peer.fit(X[SEEN], y[SEEN]).predict(X[~SEEN])
    np.testing.assert_array_equal(said(name)["predicted"], expected)


@pytest.mark.parametrize("name", ["in_a_step", "in_a_mapping", "keyword"])
def test_c_reaches_a_step_a_mapping_or_a_keyword(said, name):
    np.testing.assert_array_equal(said(name)["score"], said("direct")["score"])
    assert said(name, 100)["predicted"].sum() > said(name)["predicted"].sum()


def test_a_method_that_is_told_c_has_an_auc_unless_it_only_decides(results):
    svm = LinearSVC(class_weight={0: 1, 1: C}, random_state=0).fit(X[SEEN], y[SEEN])
    runs = results["runs"].query(f"c == {C}").set_index("method").loc[["svm", "votes"]]
    auc = roc_auc_score(y[~SEEN], svm.decision_function(X[~SEEN]))
    assert runs["roc_auc"]["svm"] == pytest.approx(auc)
    assert np.isnan([runs["roc_auc"]["votes"], *runs["brier"]]).all()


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
        (METHODS["keyword"] | {"cost_parameter": "max_itre"}, "Did you mean 'max_iter'"),
    ],
)
def test_what_cannot_be_meant_is_refused(refusal, entry, message):
    assert message in refusal(methods=[{"name": "m"} | entry])


class Unannounced(LogisticRegression):
    """Its parameters do not show that it rebalances."""

    def fit(self, X, y):
        return super().fit(X, y, np.where(y, 9, 1))


def test_a_rebalanced_method_under_the_wrong_cut_gets_a_warning_and_an_honest_one_none(results):
    warned = set(re.findall(r"(\w+) predicts far more positives than there are", results.words))
    assert warned == {f"{name}_threshold" for name in ("easy", "smote", "balanced", "search")}
    assert "set decide to own or to rebalanced" in results.words


def test_unless_the_cut_was_asked_for_such_a_method_is_not_ranked(tmp_path):
    with pytest.raises(Failed, match=r"m predicts far more.*set `decide` to threshold"):
        on_one_split(tmp_path, {"m": {"estimator": f"{__name__}.Unannounced"}}).scored()


@pytest.mark.parametrize("name", BY_DEFAULT)
def test_a_resampler_is_corrected_by_default(said, name):
    def is_alike(way):
        return list(said(name)["score"]) == list(said(f"{name}_{way}")["score"])

    assert list(filter(is_alike, ["threshold", "rebalanced"])) == [BY_DEFAULT[name][1]]


@pytest.mark.parametrize(
    "entry",
    [
        pipeline(SMOTE | {"params": {"sampling_strategy": 0.5}}, LOGISTIC),
        pipeline({"estimator": "imblearn.under_sampling.TomekLinks"}, LOGISTIC),
        LOGISTIC | {"params": {"class_weight": {0: 1, 1: 4}}},
        around("ensemble.BaggingClassifier", BALANCED),
    ],
)
def test_one_that_rebalances_in_part_must_say_how_it_decides(refusal, study, entry):
    assert "move its threshold twice. Set `decide`" in refusal(methods=[{"name": "m"} | entry])
    assert study(methods=[{"name": "m", "decide": "threshold"} | entry]).plan()


def test_a_corrected_resampler_predicts_as_many_positives_as_there_are(said):
    assert said("smote")["score"].mean() == pytest.approx(0.1, abs=0.04)
    assert said("smote_threshold")["score"].mean() > 0.2


def test_a_resampler_after_undersampling_gets_a_warning(study, results):
    methods = [{"name": name} | METHODS[name] for name in ("easy", "smote", "balanced", "scaled")]
    words = study(methods=methods, repeats=1).run().words
    warned = re.findall(r"(\w+) rebalances the classes, but undersampling", words)
    assert warned == ["easy", "smote", "balanced"]
    assert "but undersampling" not in results.words


def test_advice_pairs_only_learners_whose_whole_definitions_agree(study):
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
    entries = [{"name": name} | entry for name, entry in methods.items()]
    advice = study(methods=entries).scored()["advice"]
    assert advice[["method", "other"]].to_numpy().tolist() == [["a", "same"], ["b", "variant"]]


def test_too_few_positives_for_five_folds_get_fewer(tmp_path):
    few = np.arange(len(y)) < 4  # of which one is a test row
    found = on_one_split(tmp_path, {"calibrated_cv": {}, "calibrated_hgb": {}}, few).run()
    assert list(found["diagnostics"]["fewer_folds"]) == [3, 3]
    assert found["failures"].empty
    assert "So fewer were used, down to 3." in found.words


def test_an_estimator_says_when_it_uses_fewer_folds():
    few = np.arange(len(y)) < 3
    with pytest.warns(UserWarning, match="only 3 rows, so cv=5 is lowered"):
        lowered = CalibratedBoostClassifier(cv=5, random_state=0).fit(X, few)
    asked = CalibratedBoostClassifier(cv=3, random_state=0).fit(X, few)
    np.testing.assert_array_equal(lowered.predict_proba(X), asked.predict_proba(X))


class Fragile(GaussianNB):
    """It knows each row's label, but fails when it has 200 rows to learn from."""

    def fit(self, X, y):
        if len(y) == 200:
            raise ValueError("worse than random")
        return super().fit(X, y)

    def predict_proba(self, rows):
        is_positive = np.isin(rows[:, 2], X[y, 2])
        return np.c_[~is_positive, is_positive].astype(float)


def test_a_failed_fit_has_no_numbers_and_wins_nothing(tmp_path):
    methods = {"fragile": {"estimator": f"{__name__}.Fragile"}, "steady": LOGISTIC}
    found = on_one_split(tmp_path, methods, fold=np.resize([0, 1, 1, 2], len(y))).run()
    assert found["runs"]["average_cost"].isna().tolist() == [False, True, *[False] * 4]
    assert found["failures"].to_numpy().tolist() == [["d", "fragile", C, 1, "worse than random"]]
    assert "fragile failed on 1 split, of d" in found.words
    ranking = found["ranking"].set_index("method")
    assert list(ranking.index) == ["steady", "fragile"]
    assert ranking.loc["fragile", ["mean", "failed", "p_constant"]].tolist() == [0, 1, 1]


def test_a_bad_parameter_stops_the_run(tmp_path):
    with pytest.raises(Failed, match="The 'C' parameter"):
        on_one_split(tmp_path, {"m": LOGISTIC | {"params": {"C": -1}}}).scored()


class Slow(GaussianNB):
    """Each fit puts the clock on by a minute."""

    minutes = 0

    def fit(self, X, y):
        Slow.minutes += 1
        return super().fit(X, y)


def test_a_method_is_charged_the_time_of_a_fit_that_it_shares(study, monkeypatch):
    monkeypatch.setattr(time, "perf_counter", lambda: 60.0 * Slow.minutes)
    ways = "own", "rebalanced"
    methods = [{"name": way, "estimator": f"{__name__}.Slow", "decide": way} for way in ways]
    assert list(study(methods=methods, repeats=1).scored()["timings"]["seconds"]) == [60] * 4
    assert Slow.minutes == 2  # one fit to each dataset
