"""How splits are drawn, and the fits to one of them."""

import numpy as np
import pytest

from calboost import CalibratedBlendClassifier, CalibratedBoostClassifier, CostBoostClassifier
from calboost.core.costs import Costs
from calboost.data.arrays import Arrays
from calboost.data.splitter import TEST, TRAIN, UNUSED, VALIDATION
from calboost.evaluation.experiment import Thinning
from calboost.evaluation.metrics import Outcome
from calboost.evaluation.repeats import Repeat
from calboost.members.boosting.booster import Booster
from calboost.methods.method import Boosting, Method
from calboost.replication import thinning
from helpers.formulas import predictions_in, protocol
from helpers.steps import InputError
from helpers.tables import blobs

X, y = blobs(200, rate=0.3)


def splits(labels=y, name="a", **options):
    keys = {"seed": 1, "repeats": 4, "balance": "undersample"} | options
    return protocol(**keys).splitting.draw(name, labels)


def records(methods, costs):
    roles = splits()[0]
    cases = [(Method.of(method), c) for method in methods for c in costs]
    recipes = [method.recipe(c, Boosting(rounds=10)) for method, c in cases]
    said = predictions_in(Repeat(Arrays(X, y, y), roles, 0, True), recipes)
    truth = y[roles == TEST]
    return [
        Outcome(truth, p.score, p.decisions(Costs(c)), Costs(c)) for p, (_, c) in zip(said, cases)
    ]


@pytest.mark.parametrize("seed", range(10))
def test_splits_are_balanced_stratified_and_in_proportion(seed):
    rng = np.random.RandomState(seed)
    labels = rng.rand(rng.randint(60, 400)) < rng.uniform(0.2, 0.8)
    fewer = min(labels.sum(), (~labels).sum())
    for roles in splits(labels, seed=seed):
        sizes = [np.bincount(roles[labels == value], minlength=4)[1:] for value in (0, 1)]
        np.testing.assert_array_equal(*sizes)
        assert sizes[0].sum() == fewer
        np.testing.assert_allclose(sizes[0], np.array([0.5, 0.25, 0.25]) * fewer, atol=1)
    assert (splits(labels, balance="none") != UNUSED).all()


def test_a_split_depends_on_seed_name_and_repeat_alone():
    np.testing.assert_array_equal(splits(repeats=9)[:4], splits())
    others = [*splits(), splits(name="b")[0], splits(seed=2)[0]]
    assert len({(roles == UNUSED).tobytes() for roles in others}) == 6
    assert len({(roles == UNUSED).tobytes() for roles in splits(one_undersample=True)}) == 1


def test_too_few_rows_to_split():
    with pytest.raises(InputError, match="Too few rows to split: 5 are positive"):
        splits(np.arange(100) < 5)


def test_what_does_not_depend_on_c_trains_once_and_on_the_right_rows(monkeypatch):
    sizes = []
    fit = Booster.fit

    def counting(booster, task):
        sizes.append(len(task.training_rows().y))
        return fit(booster, task)

    monkeypatch.setattr(Booster, "fit", counting)
    records(["adaboost", "adamec", "calibrated", "calibrated_isotonic", "csb2"], costs=(1, 2, 5))
    assert sizes == [90, 60, 90, 90]


def test_the_estimators_give_the_pipelines_predictions():
    roles = splits()[0]
    seen, test = np.isin(roles, (TRAIN, VALIDATION)), roles == TEST
    split = [[np.flatnonzero(roles[seen] == role) for role in (TRAIN, VALIDATION)]]
    for name, model in {
        "csb2": CostBoostClassifier("csb2"),
        "adamec": CostBoostClassifier("adamec"),
        "calibrated": CalibratedBoostClassifier(cv=split),
        "calibrated_cv": CalibratedBoostClassifier(cv=5, random_state=0),
        "calibrated_trees": CalibratedBlendClassifier(["calibrated_trees"]),
        "calibrated_blend": CalibratedBlendClassifier(),
    }.items():
        rounds = {"n_estimators": 10} if hasattr(model, "n_estimators") else {}
        model.set_params(cost_ratio=1.5, **rounds).fit(X[seen], y[seen])
        [row] = records([name], [1.5])
        np.testing.assert_array_equal(model.predict(X[test]), row.predicted)
        if name.startswith("calibrated"):
            np.testing.assert_allclose(model.predict_proba(X[test])[:, 1], row.score)


def test_the_balancing_experiment_thins_to_the_skew_and_corrects_the_prior():
    rows, labels = blobs(1200)
    rng = np.random.RandomState(0)
    options = Thinning(skews=[8, 500], repeats=1, shrinkage=0.1, max_negatives=300)
    found = list(
        thinning.run_repeat(Arrays(rows, labels, labels), Booster(rounds=20), options, rng)
    )
    assert {record.skew for record in found} == {8}
    value = {(r.setting, r.metric): r.value for r in found if not r.round}
    assert value["uniform", "positive_share"] == pytest.approx(1 / 9)
    assert value["balanced", "positive_share"] == pytest.approx(1 / 2)
    assert value["corrected", "brier"] < 0.7 * value["uncorrected", "brier"]
