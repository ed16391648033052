"""Splits by group and by time."""

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV

from calboost.data.arrays import Arrays, Units
from calboost.data.splitter import TEST, TRAIN, VALIDATION, Splitter
from calboost.evaluation.intervals import dependence_of
from calboost.evaluation.repeats import repeats_of
from calboost.methods.method import Method
from helpers.formulas import predictions_in, protocol
from helpers.steps import InputError
from helpers.tables import blobs


def draw_splits(y, units, **changes):
    return protocol(**changes).splitting.draw("d", y, units)


def assert_apart(units, *parts):
    for k, earlier in enumerate(parts):
        for later in parts[k + 1 :]:
            if units.group is not None:
                assert not {*units.group[earlier]} & {*units.group[later]}
            if units.time is not None:
                assert units.time[earlier].max() < units.time[later].min()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("by", [["group"], ["time"], ["group", "time"]], ids=str)
def test_no_split_or_fold_parts_a_group_or_looks_ahead(seed, by):
    rng = np.random.RandomState(seed)
    sizes = {"group": rng.randint(20, 200), "time": rng.choice([3, 4, 12, 500])}
    y, units = rng.rand(1500) < 0.3, Units(**{k: rng.randint(sizes[k], size=1500) for k in by})
    balance = ["none", "undersample"][seed % 2]
    for roles in draw_splits(y, units, balance=balance):
        assert_apart(units, *(roles == role for role in (TRAIN, VALIDATION, TEST)))
        seen = np.isin(roles, (TRAIN, VALIDATION))
        found = Splitter(y[seen], units.of(seen), rng).folds(5)
        assert len(found) == 5 if by == ["group"] else len(found) > 0
        for train, held in found:
            assert_apart(units.of(seen), train, held)


def test_windows_roll_from_the_first_row_to_the_last():
    splits = draw_splits(np.arange(800) % 2 == 0, Units(time=np.arange(800)))
    assert (splits[0, 0], splits[-1, -1]) == (TRAIN, TEST)
    assert {tuple(np.bincount(roles)) for roles in splits} == {(400, 200, 100, 100)}
    shared = dependence_of(splits == TEST, splits[0] > 0, Units(time=np.arange(800)), 0.25)
    assert shared == pytest.approx((1 / 4, 4))  # five windows would fit side by side


@pytest.mark.parametrize(
    ("units", "message"),
    [
        (Units(np.arange(100) // 20), "by group, a part lacks a class"),
        (Units(time=np.arange(100)), "by time, a part lacks a class"),
        (Units(time=np.arange(100) % 2), "fewer than three"),
    ],
)
def test_a_split_that_cannot_be_made_says_why(units, message):
    with pytest.raises(InputError, match=message):
        draw_splits(np.arange(100) < 20, units)


def test_a_classifiers_own_folds_respect_the_groups(monkeypatch):
    X, y = blobs(240)
    X[:, 3], given, fit = np.arange(240) // 8, [], CalibratedClassifierCV.fit
    monkeypatch.setattr(
        CalibratedClassifierCV, "fit", lambda s, X, y: given.append((s.cv, X)) or fit(s, X, y)
    )
    method = Method(name="m", estimator="sklearn.calibration.CalibratedClassifierCV")
    data = Arrays(X, y, y, (), Units(X[:, 3].astype(int)))
    predictions_in(repeats_of(data, "d", protocol())[0], [method.recipe(2)])
    [(cv, rows)] = given
    assert len(cv) == 5
    for train, held in cv:
        assert_apart(Units(rows[:, 3]), train, held)
