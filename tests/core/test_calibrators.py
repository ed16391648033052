"""The calibrators against published implementations."""

import json

import numpy as np
import pytest
from sklearn.isotonic import IsotonicRegression

from calboost import CalibratedBoostClassifier
from calboost.core.calibrators.base import HeldOut
from calboost.core.calibrators.table import CALIBRATIONS
from calboost.core.newton import logit
from calboost.deciding.model_file import json_text, model_from_json, model_to_json
from helpers.tables import blobs

RANDOM = np.random.RandomState(0)

S = RANDOM.beta(2, 2, 200).round(2)

RISING = RANDOM.rand(200) < S**2

DIPPING = RANDOM.rand(200) < 0.1 + 0.6 * S**6 + 0.2 * (1 - S) ** 2  # which makes a negative

NEW = np.array([0.02, 0.2, 0.35, 0.5, 0.625, 0.8, 0.99])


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
