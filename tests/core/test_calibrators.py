"""The calibrators against published implementations, and a user's own in a study."""

import io
import json
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from sklearn.isotonic import IsotonicRegression
from sklearn.naive_bayes import GaussianNB

from calboost import CalibratedBoostClassifier
from calboost.core.calibrators.base import HeldOut
from calboost.core.calibrators.sigmoid import platt
from calboost.core.calibrators.table import CALIBRATIONS
from calboost.core.newton import logit
from calboost.deciding.model_file import json_text, model_from_json, model_to_json
from calboost.evaluation.cache import Cache
from calboost.evaluation.export import as_parquet
from helpers.steps import InputError, config_of, studied
from helpers.tables import blobs

RANDOM = np.random.RandomState(0)

S = RANDOM.beta(2, 2, 200).round(2)

RISING = RANDOM.rand(200) < S**2

DIPPING = RANDOM.rand(200) < 0.1 + 0.6 * S**6 + 0.2 * (1 - S) ** 2  # which makes a negative

NEW = np.array([0.02, 0.2, 0.35, 0.5, 0.625, 0.8, 0.99])

DATASET = {"d": {"path": "d.csv", "label": "y", "positive": "yes"}}


def fitted(name, s, y, weight=None, is_share=True):
    weight = np.ones(len(y)) if weight is None else weight
    rows = HeldOut(np.asarray(s, float), np.asarray(y, bool), weight, is_share=is_share)
    return CALIBRATIONS[name].fit(rows)


@pytest.mark.parametrize(
    ("y", "theirs"),
    [
        (RISING, [0.00334, 0.05973, 0.13602, 0.24748, 0.37733, 0.6348, 0.98843]),
        (DIPPING, [0.1437, 0.15502, 0.16735, 0.18404, 0.20378, 0.25225, 0.55715]),
    ],
)
def test_beta_gives_what_its_authors_package_gives(y, theirs):
    """From BetaCalibration("abm") of betacal 1.1.0, whose optimiser stops a little short."""
    assert fitted("beta", S, y)(NEW) == pytest.approx(theirs, abs=2e-4)
    of_log_odds = fitted("beta", logit(S, 1e-9), y, is_share=False)
    assert of_log_odds(logit(NEW, 1e-9)) == pytest.approx(theirs, abs=2e-4)


def test_venn_abers_gives_what_its_authors_package_gives():
    """From VennAbers of venn-abers 1.5.4."""
    theirs = [0.04347826, 0.10303030, 0.19626168, 0.22867514, 0.42553191, 0.64596273, 0.85714286]
    assert fitted("venn_abers", S, RISING)(NEW) == pytest.approx(theirs, abs=1e-8)


@pytest.mark.parametrize("seed", range(20))
def test_venn_abers_is_two_isotonic_regressions_for_each_row(seed):
    random = np.random.RandomState(seed)
    s = random.rand(random.randint(2, 40)).round(1 + seed % 2)
    y = random.rand(len(s)) < (s if seed % 3 else 1 - s)
    new = np.array([-1, *s[:3], *random.rand(3), 2])
    expected = []
    for score in new:
        p0, p1 = (IsotonicRegression().fit_transform([*s, score], [*y, k])[-1] for k in (0, 1))
        expected.append(p1 / (1 - p0 + p1))
    assert fitted("venn_abers", s, y)(new) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["platt", "isotonic", "beta", "venn_abers"])
class TestEveryCalibrator:
    @pytest.mark.parametrize(
        ("s", "y"),
        [([0.5] * 4, [1, 0, 0, 0]), ([0, 1], [0, 1]), ([0.499, 0.5, 0.501], [0, 0, 1])],
    )
    def test_it_gives_probabilities_from_scores_that_are_equal_or_part_cleanly(self, name, s, y):
        p = fitted(name, s, y)(np.linspace(0, 1, 11))
        assert ((p >= 0) & (p <= 1)).all()
        assert (np.diff(p) >= 0).all()

    def test_a_weight_counts_as_copies(self, name):
        weight = 1 + np.arange(len(S)) % 3
        copied = fitted(name, S.repeat(weight), RISING.repeat(weight))
        assert fitted(name, S, RISING, weight * 1.0)(NEW) == pytest.approx(copied(NEW))

    def test_it_is_saved_whole(self, name):
        X, y = blobs(400)
        model = CalibratedBoostClassifier(calibration=name, n_estimators=20).fit(X, y)._model
        plain = json.loads(json_text(model_to_json(model)))
        np.testing.assert_array_equal(
            model_from_json(plain, 4).probability(X), model.probability(X)
        )


class Platt:
    """It spoils what it is given, which must reach no other calibrator."""

    def fit(self, scores, y):
        self.sigmoid = platt(scores, y == 1, np.ones(len(y)))
        scores[:] = 0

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


@pytest.mark.parametrize("options", [{}, {"cv": 3}, {"variant": "cgada"}, {"calibration_rows": 9}])
def test_platt_of_ones_own_is_platt(tmp_path, options):
    own = {"name": "a_copy", "calibration": f"{__name__}.Platt"} | options
    results = studied(tmp_path, methods=[own, {"name": "p", "calibration": "platt"} | options])
    assert costs_of(results, "a_copy") == costs_of(results, "p")


def test_a_new_calibrator_refits_nothing_in_a_later_run(tmp_path):
    def methods(*calibrators):
        counted = {"estimator": f"{__name__}.Counted"}
        return [counted | {"name": f"m{k}", "calibration": c} for k, c in enumerate(calibrators)]

    Counted.fits.clear()
    studied(tmp_path, Cache(tmp_path / "cache"), methods=methods("isotonic"))
    assert len(Counted.fits) == 2 * 3  # datasets and repeats
    more = methods("isotonic", "platt", "beta", f"{__name__}.Platt")
    again = studied(tmp_path, Cache(tmp_path / "cache"), methods=more)
    assert len(Counted.fits) == 2 * 3
    assert again["runs"].equals(studied(tmp_path, methods=more)["runs"])


def test_with_refit_the_calibrator_is_applied_to_the_plain_model(tmp_path):
    folds = {"calibration": "platt", "cv": 3}
    methods = ["adamec", {"name": "one", "refit": True} | folds, {"name": "three"} | folds]
    [(_, data, said), _] = studied(tmp_path, methods=methods).tested
    plain, one, three = (next(said.of(data, m)).prediction for m in ("adamec", "one", "three"))
    np.testing.assert_array_equal(one.raw.ravel(), plain.score)
    np.testing.assert_array_equal(one.held_out, three.held_out)
    assert not np.allclose(three.raw.ravel(), plain.score)


@pytest.mark.parametrize(
    ("name", "message"),
    [("TooSure", "failed on every split.*outside"), ("BothColumns", r"shape \(\d+, 2\)")],
)
def test_a_calibrator_that_gives_no_probabilities_is_named(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        studied(tmp_path, methods=[{"name": "m", "calibration": f"{__name__}.{name}"}])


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
def test_what_cannot_work_is_refused_before_any_fit(options, keys, message):
    with pytest.raises(InputError, match=message):
        config_of(datasets=DATASET, methods=[{"name": "m"} | options], **keys)


def test_the_predictions_hold_all_that_it_takes_to_calibrate_again(tmp_path):
    few = {"name": "few", "calibration": "platt", "calibration_rows": 11}
    datasets = studied(tmp_path, methods=["calibrated", few, "csb2"]).tested
    said = pd.read_parquet(io.BytesIO(as_parquet(datasets, with_calibration_rows=True)))
    said = said.query("dataset == 'a' and c == 2 and repeat == 1")
    for method, count in (("calibrated", 50), ("few", 11)):
        held, test = (rows for _, rows in said[said["method"] == method].groupby("part"))
        sigmoid = platt(held["raw_score"].to_numpy(), held["label"].to_numpy(bool), np.ones(count))
        assert sigmoid(test["raw_score"].to_numpy()) == pytest.approx(test["score"])
        assert not set(held["row"]) & set(test["row"])
    assert set(said.query("method == 'csb2'")["part"]) == {"test"}

    by_default = pd.read_parquet(io.BytesIO(as_parquet(datasets, with_calibration_rows=False)))
    assert set(by_default["part"]) == {"test"}
