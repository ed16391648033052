"""Splits by group and by time, the dates that order them, and the intervals that match them."""

import numpy as np
import pandas as pd
import pytest
from conftest import Project, blobs, protocol, write_blobs
from sklearn.calibration import CalibratedClassifierCV

from calboost.core.errors import InputError
from calboost.data.arrays import Arrays, Units
from calboost.data.dates import read_times
from calboost.data.splitter import TEST, TRAIN, VALIDATION, Splitter
from calboost.evaluation.comparisons import cheapest_first, has_winner, of_splits
from calboost.evaluation.intervals import Dependence, dependence_of
from calboost.evaluation.repeats import repeats_of
from calboost.evaluation.results import read_table
from calboost.methods.method import Method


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


def test_windows_that_are_all_the_same_give_no_interval():
    y, units = np.arange(90) % 2 == 0, Units(time=np.arange(90) // 30)
    shared = dependence_of(draw_splits(y, units) == TEST, y, units, 0.25)
    assert np.isnan(shared.half_width(0.0, 8))
    assert shared.test(np.ones((8, 1))) == [1]


def test_a_classifiers_own_folds_respect_the_groups(monkeypatch):
    X, y = blobs(240)
    X[:, 3], given, fit = np.arange(240) // 8, [], CalibratedClassifierCV.fit
    monkeypatch.setattr(
        CalibratedClassifierCV, "fit", lambda s, X, y: given.append((s.cv, X)) or fit(s, X, y)
    )
    method = Method(name="m", estimator="sklearn.calibration.CalibratedClassifierCV")
    data = Arrays(X, y, y, (), Units(X[:, 3].astype(int)))
    repeats_of(data, "d", protocol())[0].predict([method.recipe(2)])
    [(cv, rows)] = given
    assert len(cv) == 5
    for train, held in cv:
        assert_apart(Units(rows[:, 3]), train, held)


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


DAYS = pd.Series(
    pd.to_datetime(["2024-03-02", "2023-12-31", "2024-02-03", "2024-03-02", "2025-01-13"])
)
SPELLINGS = [
    *[
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y%m%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y",
        "%d.%m.%y",
        "%-m/%-d/%y",
    ],
    *["%d-%m-%Y", "%y-%m-%d", "%d %B %Y", "%b %-d, %Y", "%d-%b-%y", "%A, %B %d, %Y", "%d%b%Y"],
    *["%Y-%m", "%b-%y", "%B %Y", "%m/%Y", "%m.%Y", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M+02:00"],
    *["%m/%d/%Y %I:%M %p", "%d.%m.%Y, %H:%M", "%Y年%-m月%-d日", "%s"],
]


@pytest.mark.parametrize("cells", [DAYS, DAYS.dt.date, *SPELLINGS], ids=[0, 1, *SPELLINGS])
def test_dates_as_people_spell_them(cells):
    if isinstance(cells, str):
        cells = pd.Series([day.strftime(cells) for day in DAYS] + [""])
    assert list(read_times(cells, "t", [""], ".", None)[0]) == [2, 0, 1, 2, 3, -1][: len(cells)]


def test_dates_that_could_be_read_two_ways_are_not_guessed():
    def ranks(*cells, order=None):
        return list(read_times(pd.Series(cells), "t", [], ".", order)[0])

    with pytest.raises(InputError, match=r"'01/02/2024' on line 0.*`date_order`"):
        ranks("01/02/2024", "02/01/2024")
    assert ranks("01/02/2024", "02/01/2024", order="dmy") == [1, 0]
    assert ranks("01/02/2024", "01/03/2024", "01/01/2025") == [0, 1, 2]  # the same either way
    assert ranks("Q1 2024", "2023-Q4") == [1, 0]
    for bad in ("soon", "02/13/2024", "31/02/2024", "March 5"):
        with pytest.raises(InputError, match=bad):
            ranks("13/02/2024", "14/02/2024", bad)


@pytest.mark.slow
def test_each_dataset_has_its_own_gaps_balance_and_split(tmp_path):
    plain = write_blobs(tmp_path / "a.csv", n=400, rate=0.3)
    table = pd.read_csv(tmp_path / "a.csv").assign(who=np.arange(400) // 10)
    table.assign(x3=table["x3"].where(table.index % 10 > 0)).to_csv(tmp_path / "a.csv", index=False)
    own = plain | {"gaps": "keep", "balance": "none"}
    datasets = {
        "a": plain | {"drop": "who"},
        "b": own | {"group": "who"},
        "c": own | {"time": "who"},
    }
    Project(tmp_path, datasets=datasets, repeats=6, class_balancing={"repeats": 1}).run()
    found = {p.stem: read_table(p) for p in tmp_path.glob("results/*.csv")}
    assert found["datasets"]["rows_dropped"].tolist() == [40, 0, 0]
    assert found["datasets"]["instances"].tolist() == [
        2 * found["datasets"]["positives"][0],
        400,
        400,
    ]
    assert found["splits"]["split"].tolist() == ["random", "group", "time"]
    both = (
        found["summary"]
        .query("metric == 'average_cost'")
        .merge(found["ranking"], on=["dataset", "method", "c"])
    )
    corrected = np.isclose(both["ci_high_x"], both["ci_high_y"])
    assert corrected[both["dataset"] != "a"].all()
    assert not corrected[both["dataset"] == "a"].all()
    assert (
        "On b, it kept the class balance and split whole groups"
        in (tmp_path / "results/report.html").read_text()
    )


@pytest.mark.parametrize(
    "pattern",
    [
        "Fri Mar 01 2024 {} GMT{}0200 (Some Standard Time)",
        "Fri Mar 01 2024 {} GMT{}0200",
        "2024-03-01 {} UTC{}2",
        "01.03.2024 {} GMT{}02:00",
        "Fri, 01 Mar 2024 {} {}0200",
    ],
)
def test_an_offset_from_gmt_has_its_own_sign(pattern):
    cells = pd.Series([pattern.format("12:00:00", "+"), pattern.format("11:00:00", "-")])
    ranks, span = read_times(cells, "t", [], ".", None)
    assert (list(ranks), span) == ([0, 1], "2024-03-01 10:00:00 to 2024-03-01 13:00:00")


@pytest.mark.parametrize(
    "cells",
    [
        ["2024.1", "2024.2", "2024.10", "2024.11", "2025.1"],
        ["2024.01", "2024.09", "2024.10"],
        ["2024.9", "2024.10", "2024.52"],
        ["2024.01", "2024.09", "2024.1", "2024.11"],
        ["2024.25", "2024.5", "2024.75"],
        ["2.2024", "9.2024", "1.2025"],
    ],
)
def test_a_year_and_a_month_are_no_decimal(cells):
    assert list(read_times(pd.Series(cells), "t", [], ".", None)[0]) == list(range(len(cells)))


def test_months_that_have_been_through_a_number_are_not_guessed():
    with pytest.raises(InputError, match=r"'2024.11' on line 2 could be a decimal"):
        read_times(pd.Series([2024.1, 2024.9, 2024.11]), "t", [], ".", None)
