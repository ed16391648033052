"""Intervals that match the splits."""

import numpy as np
import pandas as pd
import pytest

from calboost.data.arrays import Units
from calboost.data.splitter import TEST
from calboost.evaluation.comparisons import cheapest_first, has_winner, of_splits
from calboost.evaluation.intervals import Dependence, dependence_of
from helpers.formulas import protocol


def draw_splits(y, units, **changes):
    return protocol(**changes).splitting.draw("d", y, units)


def test_windows_that_are_all_the_same_give_no_interval():
    y, units = np.arange(90) % 2 == 0, Units(time=np.arange(90) // 30)
    shared = dependence_of(draw_splits(y, units) == TEST, y, units, 0.25)
    assert np.isnan(shared.half_width(0.0, 8))
    assert shared.test(np.ones((8, 1))) == [1]


@pytest.mark.parametrize(("by", "count"), [("group", 5), ("group", 40), ("time", 200)])
def test_intervals_cover_the_truth(by, count):
    """A row's loss is its unit's effect and noise, so the true mean is 0."""
    rng, unit = np.random.RandomState(0), np.arange(400) * count // 400
    y, units = np.arange(400) % 2 == 0, Units(**{by: unit})
    tests = draw_splits(y, units, repeats=30) == TEST
    losses = rng.randn(count, 2000)[unit] + rng.randn(400, 2000)
    means = tests @ losses / tests.sum(axis=1, keepdims=True)

    def covered(shared):
        return np.mean(np.abs(means.mean(0)) < shared.half_width(means.std(0, ddof=1), 30))

    assert 0.93 < covered(dependence_of(tests, y, units, 0.25)) < 0.99
    assert covered(Dependence()) < 0.7


@pytest.mark.parametrize(("saving", "named"), [(0, False), (0.005, False), (0.1, True)])
def test_a_winner_must_clearly_beat_the_featureless_rule(saving, named):
    costs = 0.3 - saving + np.tile([-0.02, 0.02], 10)
    counts = {"tp": 10, "fp": 20, "tn": 50, "fn": 20, "repeat": range(20), "average_cost": costs}
    runs = pd.DataFrame(counts).assign(dataset="d", method="m", c=1.0)
    runs = runs.assign(all_positive_cost=0.7, all_negative_cost=0.6, featureless_cost=0.3)
    ranking = cheapest_first(runs, of_splits(runs, {"d": Dependence(1 / 3)}))
    assert has_winner(ranking) == named
