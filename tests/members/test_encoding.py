"""Indicators for categories, folds, and the count of rounds."""

import logging

import numpy as np
import pytest
from sklearn.model_selection import (
    GroupKFold,
)

from calboost import CalibratedBoostClassifier as Calibrated
from calboost import CostBoostClassifier as Cost
from calboost.core.fit import fit
from calboost.core.member import Rows
from calboost.members import encoding
from calboost.members.boosting import training
from calboost.members.boosting.stumps import rounds
from helpers.tables import blobs

X, y = blobs(300, 4, rate=0.3)

GROUPS = np.array([f"g{k // 10}" for k in range(300)])


def test_of_too_many_categories_the_telling_ones_get_indicators(monkeypatch):
    monkeypatch.setattr(encoding, "INDICATOR_CELLS", 1)
    codes = np.arange(2000.0)[:, None] % 200
    found = encoding.learn_encoding(Rows(codes, codes[:, 0] > 189, np.ones(2000), (200,)))
    assert found(codes).shape == (2000, 32)
    assert {*range(190, 200)} < {*found.kind}


@pytest.mark.parametrize("cv", [None, 3, GroupKFold(3)], ids=str)
def test_no_group_both_trains_and_calibrates(monkeypatch, cv):
    seen = []
    monkeypatch.setattr(
        "calboost.estimators._base.fit",
        lambda r, s, parts: seen.extend(parts) or fit(r, s, parts),
    )
    Calibrated(cv=cv, random_state=0).fit(X, y, groups=GROUPS)
    assert len(seen) == (3 if cv else 1)
    assert not any({*GROUPS[train]} & {*GROUPS[held]} for train, held in seen)


def test_a_long_fit_comes_up_for_air_and_says_how_far_it_is(monkeypatch, caplog):
    whole = Cost(n_estimators=10).fit(X, y).predict_proba(X)
    monkeypatch.setattr(rounds, "CELLS_AT_A_TIME", 4 * X.size)
    monkeypatch.setattr(training, "QUIET_SECONDS", -1)
    with caplog.at_level(logging.INFO, "calboost"):
        np.testing.assert_array_equal(Cost(n_estimators=10).fit(X, y).predict_proba(X), whole)
    assert caplog.messages == [f"Boosting: {t} of 10 rounds done" for t in (4, 8, 10)]
