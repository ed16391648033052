"""Folds, and splits that the user gives."""

import numpy as np
import pandas as pd
import pytest

from calboost.data.arrays import Units
from calboost.data.splitter import TEST, TRAIN, UNUSED, VALIDATION
from calboost.evaluation.intervals import Dependence, dependence_of
from helpers.formulas import protocol
from helpers.steps import InputError
from helpers.tables import blobs

X, y = blobs(200, rate=0.15)


def folds(labels=y, units=None, fold=None, **keys):
    splitting = protocol(**{"folds": 5, "repeats": 3} | keys).splitting
    return splitting.draw("d", labels, units or Units(), fold)


def test_each_repeat_tests_every_row_once_in_stratified_folds():
    tests = (folds() == TEST).reshape(3, 5, -1)
    assert (tests.sum(axis=1) == 1).all()
    assert {*tests[..., y].sum(axis=2).flat} == {6}
    assert {*tests[..., ~y].sum(axis=2).flat} == {34}
    assert len({fold.tobytes() for fold in tests.reshape(15, -1)}) == 15
    assert {tuple(np.bincount(roles[y])) for roles in folds()} == {(0, 16, 8, 6)}


def test_folds_of_an_undersample_are_balanced():
    for roles in folds(balance="undersample"):
        assert (roles != UNUSED).sum() == 60
        assert y[roles == TEST].mean() == 0.5


def test_folds_respect_groups_and_times():
    group = np.arange(200) // 8
    for roles in folds(units=Units(group=group)):
        assert (pd.Series(roles).groupby(group).nunique() == 1).all()
    time = np.arange(200)
    by_time = folds(units=Units(time=time))
    assert len(by_time) == 5  # repeats would be the same
    for roles in by_time:
        assert time[roles == TRAIN].max() < time[roles == VALIDATION].min()
        assert time[roles == VALIDATION].max() < time[roles == TEST].min()


def test_too_few_rows_or_groups_for_the_folds():
    with pytest.raises(InputError, match="4 are positive, and 5 folds need 5"):
        folds(np.arange(200) < 4)
    with pytest.raises(InputError, match="make only 4 folds"):
        folds(units=Units(group=np.arange(200) % 4))


def test_how_often_the_interval_of_repeated_folds_covers_the_truth():
    """The loss of a rule whose threshold is learned, over many tables from one population."""
    rng = np.random.RandomState(0)
    splits = folds()
    shared = dependence_of(splits == TEST, y, Units(), 1 / 5)
    losses = []
    for _ in range(300):
        x = rng.randn(200) + y
        cuts = [(x[y & (r != TEST)].mean() + x[~y & (r != TEST)].mean()) / 2 for r in splits]
        losses.append([((x > cut) != y)[r == TEST].mean() for cut, r in zip(cuts, splits)])
    means = np.mean(losses, axis=1)
    deviations = np.std(losses, axis=1, ddof=1)

    def covered(dependence):
        return (np.abs(means - means.mean()) <= dependence.half_width(deviations, 15)).mean()

    assert covered(Dependence()) < 0.7
    assert round(covered(shared), 2) == 0.92  # short of 95%, as docs/statistics.md says


def test_given_folds_are_used_once_and_as_they_are():
    fold = np.arange(200) % 4 - 1
    splits = folds(fold=fold, balance="undersample")
    np.testing.assert_array_equal(splits == TEST, [fold == k for k in range(3)])
    assert (splits != UNUSED).all()
    with pytest.raises(InputError, match="A group has rows on both sides"):
        folds(units=Units(group=np.arange(200) // 8), fold=fold)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["10", "2", "2.0", "-1"], [1, 0, 0, -1]),
        (["Train", "test", "train ", "TEST"], [-1, 0, -1, 0]),
        (["b", "a", "c", "a"], [1, 0, 2, 0]),
        (["1", "2", "", "1"], "has a gap on line 4"),
        (["1"] * 4, "no rows to train on"),
        (["train"] * 4, "no rows to test on"),
    ],
)
def test_a_fold_column_is_no_feature(read, values, expected):
    rows = [f"{i / 3},{k},{'yes' if i % 2 else 'no'}" for i, k in enumerate(values)]
    text = "\n".join(["x,k,churn", *rows])
    if isinstance(expected, str):
        with pytest.raises(InputError, match=expected):
            read(text, fold="k")
    else:
        data = read(text, fold="k")
        assert (data.fold.tolist(), data.X.shape) == (expected, (4, 1))


def test_a_test_files_rows_stay_the_test_rows_when_others_are_dropped(read):
    train = "x,churn\n1.5,yes\n,no\n2.5,no\n3.5,\n"
    data = read(train, "churn,x\nno,\nyes,7.5\nno,8.5\n", test="t.csv")
    assert data.X[:, 0].tolist() == [1.5, 2.5, 7.5, 8.5]
    assert data.fold.tolist() == [-1, -1, 0, 0]
