"""What every member must do. One that is among the BASES is tested unasked."""

import json

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold

from calboost import CalibratedBlendClassifier, CalibratedBoostClassifier
from calboost.config.methods import to_method
from calboost.core.documents import TOKEN, Corpus, Documents, plain
from calboost.core.fit import Recipe, Sample, fit
from calboost.core.member import Beside, Part, Rows
from calboost.data.arrays import Arrays, Units
from calboost.data.splitter import Splitter
from calboost.deciding import model_file
from calboost.deciding.last_fit import LastFit
from calboost.deciding.model_file import json_text, model_from_json, model_to_json
from calboost.evaluation.current import as_seen_by
from calboost.members import encoding
from calboost.members.classifier import Classifier
from calboost.members.text import TextRegression
from calboost.methods.table import BASES
from helpers.formulas import booster
from helpers.messages import messages
from helpers.steps import InputError
from helpers.tables import blobs
from helpers.traps import PLAIN

SAVED = {member.kind for member in model_file.MEMBERS}

LOGISTIC = {"estimator": "sklearn.linear_model.LogisticRegression"}

MEMBERS = {
    "logistic learners": booster("adaboost", rounds=20),
    "binned logistic learners": booster("adaboost", rounds=20, max_bins=64),
    "stumps": booster("adaboost", learner="stump", rounds=20),
    "binned stumps": booster("adaboost", learner="stump", rounds=20, max_bins=16),
    "trees": booster("gentle", learner="tree", rounds=20),
    "chosen rounds": booster("gentle", learner="tree", randomised=True, choose_rounds=True),
    "classifier": Classifier(**LOGISTIC, params={"tol": 1e-10, "max_iter": 1000}),
    "classifier with folds": Classifier(
        "sklearn.calibration.CalibratedClassifierCV", {"estimator": LOGISTIC}
    ),
    **{name: member for name, member in BASES.items() if name not in ("scores", "text")},
}

LEVELS = 0, 3, 0, 0  # the second column holds categories

each_member = pytest.mark.parametrize("member", MEMBERS.values(), ids=MEMBERS)


def with_gaps(count):
    X, y = blobs(count)
    X[np.random.RandomState(0).rand(*X.shape) < 0.05] = np.nan
    return X, y


(X, NEW), (y, LABELS) = (np.split(array, 2) for array in with_gaps(600))

HOLD_OUT = Part(np.arange(200), np.arange(200, 300))


def fitted(member, X=X, y=y, weight=None, part=HOLD_OUT, group=None):
    weight = np.ones(len(y)) if weight is None else weight
    sample = Splitter(y, Units(group)).sample(Rows(X, y, weight, LEVELS), seed=0)
    return fit(Recipe((member,), "platt"), sample, [part])


def test_every_kind_that_can_be_saved_is_tested():
    of_the_model_in_use = {"curve", "decisions"}  # which see one column
    tested = {fitted(member).members[0].kind for member in MEMBERS.values()}
    assert tested >= SAVED - of_the_model_in_use - {"words"}  # which needs a text


@each_member
def test_it_learns_from_rows_with_gaps_and_categories(member):
    [one] = fitted(member).members
    raw = one.raw_score(NEW)
    assert roc_auc_score(LABELS, raw) > 0.7
    score = one.score(np.sort(raw))
    assert (np.diff([0, *score, 1]) >= 0).all()


@each_member
def test_a_rows_score_depends_on_that_row_and_the_seed_alone(member):
    together = fitted(member).probability(NEW[:5])
    again = fitted(member)
    np.testing.assert_allclose([again.probability(row[np.newaxis])[0] for row in NEW[:5]], together)


@each_member
def test_it_comes_back_from_json_the_same_or_refuses_to_go(member):
    model = fitted(member)
    if model.members[0].kind not in SAVED:
        with pytest.raises(InputError, match="cannot be saved"):
            model_to_json(model)
        return
    text = json_text(model_to_json(model))
    loaded = model_from_json(json.loads(text), columns=4)
    np.testing.assert_array_equal(loaded.probability(NEW), model.probability(NEW))
    assert json_text(model_to_json(loaded)) == text
    with pytest.raises(ValueError):  # noqa: PT011  # each words it in its own way
        model_from_json(json.loads(text), columns=1)


@each_member
def test_a_weight_counts_as_that_many_copies(member):
    """One that draws its own folds would part the copies, so they are a group."""
    weight = np.random.RandomState(0).randint(1, 4, len(y))
    row = np.repeat(np.arange(len(y)), weight)
    weighted = fitted(member, weight=weight.astype(float), group=np.arange(len(y)))
    copied = fitted(member, X[row], y[row], part=Part(row < 200, row >= 200), group=row)
    np.testing.assert_allclose(weighted.probability(NEW), copied.probability(NEW), atol=1e-5)
    assert np.abs(weighted.probability(NEW) - fitted(member).probability(NEW)).max() > 0.01


@each_member
def test_it_learns_nothing_of_a_group_that_it_is_calibrated_on(member):
    """Each group is ten copies of a row with a random label, so only a leak looks like skill."""
    group = np.repeat(np.arange(100), 10)
    noise = np.random.RandomState(0).permutation(y[:100])[group]
    splitter = Splitter(noise, Units(group))
    sample = splitter.sample(Rows(X[group], noise, np.ones(1000), LEVELS), seed=0)
    parts = splitter.folds(5)
    scores = sample.out_of_fold(sample.train(member, parts), parts)
    labels, _ = sample.held_out(parts)
    assert roc_auc_score(labels, scores) < 0.65


def test_the_inner_folds_of_a_blends_member_respect_the_groups(monkeypatch):
    given = []
    original = CalibratedClassifierCV.fit

    def recording(classifier, X, y):
        given.append((classifier.cv, X[:, 0]))
        return original(classifier, X, y)

    monkeypatch.setattr(CalibratedClassifierCV, "fit", recording)
    group = np.arange(300) // 6
    blend = CalibratedBlendClassifier([CalibratedClassifierCV(cv=3)], cv=2)
    blend.fit(group[:, np.newaxis], y, groups=group)
    assert [len(folds) for folds, _ in given] == [3, 3]
    for folds, group_of_row in given:
        for train, held_out in folds:
            assert not set(group_of_row[train]) & set(group_of_row[held_out])


@pytest.mark.parametrize("rows", [40, 900])
def test_a_blend_holds_no_ones_row(rows):
    X = PLAIN.drop(columns="y").assign(c=PLAIN["a"] ** 2, d=PLAIN["b"].abs())[:rows].to_numpy()
    members = CalibratedBlendClassifier(random_state=0).fit(X, PLAIN["y"][:rows])._model.members
    kernels = [member for member in members if hasattr(member, "landmarks")]
    assert len(kernels) == 5
    for kernel in kernels:
        assert cdist(kernel.landmarks * kernel.width, kernel.standardised(X).T).min() > 0.01


def test_of_too_many_categories_the_telling_ones_get_indicators(monkeypatch):
    monkeypatch.setattr(encoding, "INDICATOR_CELLS", 1)
    codes = np.arange(2000.0)[:, None] % 200
    found = encoding.learn_encoding(Rows(codes, codes[:, 0] > 189, np.ones(2000), (200,)))
    assert found(codes).shape == (2000, 32)
    assert {*range(190, 200)} < {*found.kind}


def test_the_text_member_is_scikit_learns_regression_on_the_training_rows_tf_idf():
    table = messages()
    y = table["y"].to_numpy(bool)
    weight = np.ones(len(y))
    beside = Beside(texts={0: Documents(Corpus(list(table["note"])), np.arange(len(y)))})
    rows = Rows(np.zeros((len(y), 1)), y, weight, (0,), beside)
    part = Part(np.arange(100), np.arange(100, len(y)))
    [(fitted, _)] = Sample(rows, 0).train(TextRegression(), [part]).candidates

    options = {"token_pattern": TOKEN, "ngram_range": (1, 2), "min_df": 3, "sublinear_tf": True}
    words = TfidfVectorizer(preprocessor=plain, **options).fit(table["note"][:100])
    Z = words.transform(table["note"])
    peer = LogisticRegression(C=1 / TextRegression().penalty, solver="liblinear")
    expected = peer.fit(Z[:100], y[:100]).decision_function(Z)
    assert list(fitted.vocabularies[0].terms) == list(words.get_feature_names_out())
    np.testing.assert_allclose(fitted.raw_score(rows.X, beside), expected, atol=2e-3)


@pytest.mark.parametrize("scores", [X[:, 2], np.exp(X[:, 2]), 1.0 * y], ids=range(3))
def test_the_model_in_use_comes_back_from_json_the_same(scores):
    recipe = to_method("current").recipe()
    data = as_seen_by(recipe, Arrays(X, y, np.arange(len(y)), LEVELS, scores=scores))
    model = LastFit(recipe, data, seed=0).model()
    loaded = model_from_json(json.loads(json_text(model_to_json(model))), columns=1)
    np.testing.assert_array_equal(loaded.probability(data.X), model.probability(data.X))


@pytest.mark.parametrize("cv", [None, 3, GroupKFold(3)], ids=str)
def test_an_estimators_parts_share_no_group(monkeypatch, cv):
    groups = np.array([f"g{k // 10}" for k in range(300)])
    seen = []
    monkeypatch.setattr(
        "calboost.estimators._base.fit",
        lambda r, s, parts: seen.extend(parts) or fit(r, s, parts),
    )
    CalibratedBoostClassifier(cv=cv, random_state=0).fit(*blobs(300, rate=0.3), groups=groups)
    assert len(seen) == (3 if cv else 1)
    assert not any({*groups[train]} & {*groups[held]} for train, held in seen)
