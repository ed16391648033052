"""The test of drift, and intervals for later rows."""

import numpy as np
import pytest

from calboost import compare
from calboost.data.drift import drifts
from calboost.data.splitter import TEST, TRAIN, UNUSED, VALIDATION
from calboost.evaluation import fitting
from calboost.evaluation.intervals import Drifting, InTime
from helpers.steps import prepared_frame
from helpers.traps import (
    CASE,
    QUICK,
    TRAPS,
    made_up,
)


@pytest.mark.parametrize(
    "name", ["a repeating id", "an id with a placeholder", "two ids", "copies"]
)
def test_tied_rows_stay_on_one_side_of_inner_splits_too_and_none_is_lost(name, monkeypatch):
    table, expected = TRAPS[name]
    seen = []
    parts_of = fitting.Repeat._parts

    def watched(repeat, recipe, splitter):
        parts = parts_of(repeat, recipe, splitter)
        is_seen = np.isin(repeat.roles, (TRAIN, VALIDATION))
        seen.append((is_seen, repeat.roles == TEST))
        seen.extend(tuple(np.flatnonzero(is_seen)[side] for side in part) for part in parts)
        assert UNUSED not in repeat.roles
        return parts

    monkeypatch.setattr(fitting.Repeat, "_parts", watched)
    result = compare(table, "y", 1, **QUICK | {"methods": "calibrated_cv"})
    assert result.tables["datasets"]["rows_dropped"].item() == 0
    ways = [table[column] for column in expected.get("group", ())] or [table["a"] + 1j * table["b"]]
    assert len(seen) >= 30
    for values in (way.to_numpy() for way in ways):
        for one, other in seen:
            assert set(values[one]) & set(values[other]) <= {"guest"}


def test_the_test_of_drift_keeps_its_level_even_where_rows_come_in_cases():
    flagged = 0
    for seed in range(100):
        table = made_up(seed, size=5, effect=3).assign(case=CASE)
        flagged += drifts(prepared_frame(table, group="case").arrays, CASE)
    assert flagged <= 5


@pytest.mark.parametrize(
    ("in_time", "trend"), [(InTime(), 0), *((Drifting(), t) for t in (0, -6, 30))]
)
def test_an_interval_by_time_covers_the_level_to_come(in_time, trend):
    """The blocks' mean has a standard error of 1, and the level moves by `trend` over them."""
    noise = np.random.RandomState(0).randn(40, 500) * np.sqrt(40)
    blocks = noise + trend * (np.arange(40)[:, np.newaxis] + 0.5) / 40
    mean, low, high = in_time.interval(blocks)
    assert ((low <= 1.25 * trend) & (1.25 * trend <= high)).mean() >= 0.89
    assert (in_time.promise(blocks) <= mean).all()
    if type(in_time) is InTime:
        assert np.median(high - low) < 1.3 * 4
