"""Calibrators in a study, and a user's own among them."""

from typing import ClassVar

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from helpers.steps import platt
from helpers.studies import Failed, Study


class Platt:
    """By his targets. It spoils what it is given, which must reach no other calibrator."""

    def fit(self, scores, y):
        target = np.where(y, 1 - 1 / (y.sum() + 2), 1 / ((1 - y).sum() + 2))
        twice = np.tile(scores, 2)[:, np.newaxis]
        self.sigmoid = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-12)
        self.sigmoid.fit(twice, np.repeat([1, 0], len(y)), np.r_[target, 1 - target])
        scores[:] = 0

    def predict(self, scores):
        return self.sigmoid.predict_proba(scores[:, np.newaxis])[:, 1]


class Borrowed:
    """calboost's own sigmoid, so that only the way in which it is called could differ."""

    def fit(self, scores, y):
        self.sigmoid = platt(scores, y == 1, np.ones(len(y)))

    def predict(self, scores):
        return self.sigmoid(scores)


class Counted(GaussianNB):
    fits: ClassVar[list] = []

    def fit(self, X, y):
        self.fits.append(len(y))
        return super().fit(X, y)


class TooSure(Platt):
    def predict(self, scores):
        return scores + 1


class BothColumns(Platt):
    def predict(self, scores):
        return np.c_[1 - scores, scores]


def costs_of(results, method):
    runs = results["runs"]
    return runs[runs["method"] == method][["average_cost", "brier"]].to_numpy().tolist()


def test_platt_of_ones_own_is_platt(study):
    calibrations = {"a_copy": f"{__name__}.Platt", "borrowed": f"{__name__}.Borrowed", "p": "platt"}
    kinds = [{}, {"cv": 3}, {"variant": "cgada"}, {"calibration_rows": 9}]
    methods = [
        {"name": f"{name}{k}", "calibration": calibration} | options
        for k, options in enumerate(kinds)
        for name, calibration in calibrations.items()
    ]
    results = study(methods=methods).scored()
    for k in range(len(kinds)):
        own, borrowed, built_in = (costs_of(results, f"{name}{k}") for name in calibrations)
        assert borrowed == built_in
        np.testing.assert_allclose(own, built_in, atol=1e-6)


def test_a_new_calibrator_refits_nothing_in_a_later_run(study, tmp_path):
    def methods(*calibrators):
        counted = {"estimator": f"{__name__}.Counted"}
        return [counted | {"name": f"m{k}", "calibration": c} for k, c in enumerate(calibrators)]

    Counted.fits.clear()
    study(methods=methods("isotonic")).scored()
    assert len(Counted.fits) == 2 * 3  # datasets and repeats
    more = methods("isotonic", "platt", "beta", f"{__name__}.Platt")
    again = study(methods=more).scored()
    assert len(Counted.fits) == 2 * 3
    assert again["runs"].equals(Study(tmp_path / "afresh", methods=more).scored()["runs"])


def test_with_refit_the_calibrator_is_applied_to_the_plain_model(study):
    folds = {"calibration": "platt", "cv": 3}
    methods = ["adamec", {"name": "one", "refit": True} | folds, {"name": "three"} | folds]
    said = study(methods=methods, predictions="all").predictions().set_index(["part", "method"])
    raw = said["raw_score"].sort_index(kind="stable")
    plain = said["score"].sort_index(kind="stable")["test", "adamec"]
    np.testing.assert_array_equal(raw["test", "one"], plain)
    np.testing.assert_array_equal(raw["calibration", "one"], raw["calibration", "three"])
    assert not np.allclose(raw["test", "three"], plain)


@pytest.mark.parametrize(
    ("name", "message"),
    [("TooSure", "failed on every split.*outside"), ("BothColumns", r"shape \(\d+, 2\)")],
)
def test_a_calibrator_that_gives_no_probabilities_is_named(study, name, message):
    with pytest.raises(Failed, match=message):
        study(methods=[{"name": "m", "calibration": f"{__name__}.{name}"}]).scored()


@pytest.mark.parametrize(
    ("options", "keys", "message"),
    [
        ({"calibration": "no.Such"}, {}, "cannot import no.Such"),
        ({"calibration": "collections.Counter"}, {}, "is no calibrator"),
        ({"calibration": f"{__name__}.Platt"}, {"save": "m"}, "cannot be saved"),
        ({"calibration_rows": 10}, {}, "add `calibration: platt`"),
        ({"calibration": "platt", "basis": "linear", "refit": True}, {}, "remove `refit`"),
    ],
)
def test_what_cannot_work_is_refused_before_any_fit(refusal, options, keys, message):
    assert message in refusal(methods=[{"name": "m"} | options], **keys)


def test_the_predictions_hold_all_that_it_takes_to_calibrate_again(study):
    few = {"name": "few", "calibration": "platt", "calibration_rows": 11}
    methods = ["calibrated", few, "csb2"]
    said = study(methods=methods, predictions="all").predictions()
    said = said.query("dataset == 'a' and c == 2 and repeat == 1")
    for method, count in (("calibrated", 50), ("few", 11)):
        held, test = (rows for _, rows in said[said["method"] == method].groupby("part"))
        assert len(held) == count
        platt = Platt()
        platt.fit(np.array(held["raw_score"]), np.array(held["label"], int))
        assert platt.predict(test["raw_score"].to_numpy()) == pytest.approx(test["score"], abs=1e-6)
        assert not set(held["row"]) & set(test["row"])
    assert set(said.query("method == 'csb2'")["part"]) == {"test"}
    assert set(study(methods=methods).predictions()["part"]) == {"test"}
