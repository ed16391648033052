"""What `compare` does by itself about a table's traps, and what it leaves alone."""

import numpy as np
import pandas as pd
import pytest
import yaml
from conftest import ROOT, Project
from scipy.spatial.distance import cdist
from scipy.special import expit

from calboost import CalibratedBlendClassifier, compare
from calboost.cli import main
from calboost.data.drift import drifts
from calboost.data.guard import guard
from calboost.data.prepare import options_for, prepare
from calboost.data.splitter import TEST, TRAIN, UNUSED, VALIDATION
from calboost.evaluation import fitting
from calboost.evaluation.intervals import Drifting, InTime
from calboost.keys.table import Dataset, Limits
from calboost.reading.frames import read_frame

ROWS = 900
QUICK = {"methods": "calibrated", "cost": 2, "repeats": 1}
FIRST_DAY = pd.Timestamp("2023-01-01")


def made_up(seed=0, size=1, effect=0.0, drift=0.0):
    """Cases of `size` rows in order of time, which share an `effect` on the log odds."""
    rng = np.random.RandomState(seed)
    case = np.arange(ROWS) // size
    x = rng.randn(ROWS, 2).round(2)
    log_odds = x[:, 0] - 0.5 + effect * rng.randn(ROWS)[case] + drift * np.linspace(-1, 1, ROWS)
    y = (rng.rand(ROWS) < expit(log_odds)).astype(int)
    return pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "age": rng.randint(18, 80, ROWS), "y": y})


def days(numbers, form="%Y-%m-%d"):
    return (FIRST_DAY + pd.to_timedelta(np.asarray(numbers), "D")).strftime(form)


def shuffled(table):
    return table.sample(frac=1, random_state=0)


def sometimes(column, *values):
    """With each value in three rows of every forty."""
    place = np.arange(len(column)) % 40 // 3
    for k, value in enumerate(values):
        column = column.mask(place == k, value)
    return column


def with_keys(table, **keys):
    keys = Dataset(path="x", label="y", positive=1, gaps="keep", **keys)
    return read_frame(table, options_for(keys, Limits())), keys, Limits()


def changes(table, at_random=False, **keys):
    return guard(*with_keys(table, **keys), at_random).changes


RNG = np.random.RandomState(1)
PLAIN = made_up()
TIED = made_up(size=5, effect=3)
DRIFTING = made_up(drift=1.5)
Y = PLAIN["y"]
ROW = np.arange(ROWS)
CASE = ROW // 5
HOLES = RNG.randint(1, 9, ROWS).cumsum()
COPIED = shuffled(pd.concat([PLAIN[:300]] * 3))
LONG_AGO = days(-RNG.randint(7000, 29000, ROWS))

TRAPS = {
    "a copy of the label": (PLAIN.assign(closed=Y), {"drop": ["closed"]}),
    "a reason for one class": (
        PLAIN.assign(why=np.where((Y == 1) & (ROW % 2 == 0), "price", "")),
        {"drop": ["why"]},
    ),
    "one of thirty reasons": (
        PLAIN.assign(why=np.where(Y == 1, [f"r{k % 30}" for k in ROW], "stayed")),
        {"drop": ["why"]},
    ),
    "a stand-in for one class": (
        PLAIN.assign(calls=np.where(Y == 1, ROW % 9, 999)),
        {"missing": ["calls=999"], "drop": ["calls"]},
    ),
    "999": (PLAIN.assign(age=sometimes(PLAIN["age"], 999)), {"missing": ["age=999"]}),
    "-200 below a wide range": (
        PLAIN.assign(gas=sometimes(pd.Series(RNG.randint(2, 1500, ROWS)), -200)),
        {"missing": ["gas=-200"]},
    ),
    "several codes": (
        PLAIN.assign(age=sometimes(PLAIN["age"], 997, 998, 999)),
        {"missing": ["age=999", "age=998", "age=997"]},
    ),
    "row numbers with holes": (PLAIN.assign(n=HOLES + 5000), {"drop": ["n"]}),
    "those, shuffled": (shuffled(PLAIN.assign(n=HOLES)), {"drop": ["n"]}),
    "those, far apart": (PLAIN.assign(n=RNG.randint(1, 400, ROWS).cumsum()), {"drop": ["n"]}),
    "an index that repeats": (PLAIN.assign(level_0=ROW % 300), {"drop": ["level_0"]}),
    "a repeating id": (shuffled(PLAIN.assign(customer_id=CASE)), {"group": ["customer_id"]}),
    "a few patients": (PLAIN.assign(patient=[f"p{k % 10}" for k in ROW]), {"group": ["patient"]}),
    "an id with a placeholder": (
        PLAIN.assign(user=np.where(ROW % 2, "guest", [f"u{k}" for k in CASE])),
        {"group": ["user"], "missing": ["user=guest"]},
    ),
    "two ids": (
        TIED.assign(order_id=CASE, user_id=np.minimum(ROW % 800, 799 - ROW % 800 // 700) // 2),
        {"group": ["order_id", "user_id"]},
    ),
    "a shared timestamp": (
        TIED.assign(at=days(CASE / 7, "%Y-%m-%d %H:%M")),
        {"group": ["at"]},
    ),
    "an account by another name": (
        shuffled(TIED.assign(ref=[f"k{k}" for k in CASE])),
        {"group": ["ref"]},
    ),
    "an income that marks a customer": (
        shuffled(TIED.assign(income=RNG.lognormal(10, 1, ROWS).round(2)[CASE])),
        {"group": ["income"], "keep": ["income"]},
    ),
    "copies": (COPIED, {"duplicates": "group"}),
    "copies but for an id": (COPIED.assign(id=ROW), {"duplicates": "group"}),
    "a few copies": (pd.concat([PLAIN, PLAIN[:40]]), {"duplicates": "group"}),
    "drift": (DRIFTING.assign(date=days(ROW)), {"time": "date"}),
    "drift, shuffled": (shuffled(DRIFTING.assign(on=days(ROW, "%d.%m.%Y"))), {"time": "on"}),
    "drift by month": (DRIFTING.assign(month=days(ROW // 3, "%Y-%m")), {"time": "month"}),
    "drift by a count of weeks": (DRIFTING.assign(week=ROW // 50), {"time": "week"}),
    "drift in Unix time": (
        shuffled(DRIFTING.assign(timestamp=1.7e9 + 9e4 * ROW)),
        {"time": "timestamp"},
    ),
    "drift beside a date of birth": (
        shuffled(DRIFTING.assign(born=LONG_AGO, date=days(ROW))),
        {"time": "date", "dates": ["born"], "as_of": "date"},
    ),
    "a slope that turns": (
        PLAIN.assign(a=PLAIN["a"] * np.where(ROW < ROWS / 2, 1, -1), date=days(ROW)),
        {"time": "date"},
    ),
}
BY_AGE = (1000 * PLAIN["a"]).round().astype(int)
NO_TRAPS = {
    "nothing": PLAIN,
    "a date, and no drift": PLAIN.assign(date=days(ROW // 4)),
    "a telling date of birth": PLAIN.assign(DateOfBirth=days(BY_AGE)).sort_values("a"),
    "that, with no name": PLAIN.assign(d=days(5 * BY_AGE - 20_000)),
    "a telling date of joining": PLAIN.assign(joined=days(BY_AGE // 2)),
    "a telling hour": PLAIN.assign(time=days(0.5 + BY_AGE / 9000, "%H:%M")),
    "a date for one class": DRIFTING.assign(left_on=days(ROW).where(DRIFTING["y"] == 1, "")),
    "a telling postcode": PLAIN.assign(postcode=[f"N{k}" for k in BY_AGE // 200]),
    "coarse columns": PLAIN.assign(a=PLAIN["a"].round(), b=PLAIN["b"] > 0, age=PLAIN["age"] // 20),
    "a sorted income": PLAIN.assign(income=np.unique(RNG.lognormal(14, 1, 999).round())[:ROWS]),
    "a frost": PLAIN.assign(degrees=RNG.randint(-1, 35, ROWS)),
    "many idle accounts": PLAIN.assign(**{c: PLAIN[c] * (ROW % 3 > 0) for c in ("a", "b", "age")}),
    "a unique id": PLAIN.assign(id=[f"c{k}" for k in ROW]),
}


@pytest.mark.parametrize(("table", "expected"), TRAPS.values(), ids=TRAPS)
def test_a_trap_becomes_ordinary_keys_which_leave_nothing_more_to_find(table, expected):
    assert changes(table) == expected
    assert changes(table, **expected) == {}
    assert prepare(*with_keys(table, **expected)).doubts == []


@pytest.mark.parametrize("table", NO_TRAPS.values(), ids=NO_TRAPS)
def test_a_table_with_no_trap_is_left_alone(table):
    assert changes(table).keys() <= {"dates"}  # which only adds a feature


@pytest.mark.parametrize(("table", "expected"), TRAPS.values(), ids=TRAPS)
def test_the_user_can_say_otherwise(table, expected):
    if expected.keys() & {"group", "duplicates", "time"}:
        left = changes(table, at_random=True)
        assert left.keys() <= {"dates", "as_of", "drop"}
        assert left.get("drop") in (None, [expected.get("time")])  # which is never a feature
    else:
        assert changes(table, keep=list(table.columns.drop("y"))) == {}


def test_a_group_or_a_time_of_the_users_stands_and_a_dropped_column_still_counts():
    table = DRIFTING.assign(customer_id=CASE, region=ROW % 30, date=days(ROW), later=days(ROW + 9))
    assert changes(table, group="region") == {"time": "date"}
    dated = {"dates": ["date"], "as_of": "later"}
    assert changes(table, time="later") == {"group": ["customer_id"], **dated}
    assert changes(table, drop=["customer_id", "date"]) == changes(table)
    with pytest.raises(ValueError, match="`split`: a random split has no groups"):
        compare(table, "y", 1, split="random", group="region")


@pytest.mark.parametrize(
    ("column", "role", "message"),
    [
        (Y * (ROW % 70 + 5), "miss_cost", "is a cost, and gives the label away"),
        (sometimes(PLAIN["age"], 99999999), "miss_cost", "has 99999999, far from its other"),
        (Y + PLAIN["b"] / 100, "scores", "all but gives the label away"),
        ((PLAIN["a"] < 0).astype(int), "scores", "1 is taken to mean acting"),
    ],
)
def test_what_cannot_be_mended_is_refused_unless_it_is_kept(column, role, message):
    keys = {"miss_cost": 9, "alarm_cost": 5} | {role: "it"}
    with pytest.raises(ValueError, match=f"'it'.*{message}.*list it under `keep`"):
        compare(PLAIN.assign(it=column), "y", 1, **keys)
    assert changes(PLAIN.assign(it=column), keep="it", **keys) == {}


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (days(ROW).where(ROW != 7, "soon"), "has 'soon' on line 8, which is no date"),
        (
            [f"{1 + k % 12}/{1 + k // 75}/2023" for k in ROW],
            "could have the day or the month first",
        ),
    ],
)
def test_a_drifting_date_that_cannot_be_read_is_named_with_why_it_matters(cells, message):
    with pytest.raises(ValueError, match=f"{message}.*The rows drift with column 'date'"):
        changes(DRIFTING.assign(date=cells))


def test_a_refusal_says_what_was_left_out_before_it():
    with pytest.raises(ValueError, match=r"No column is left.*'closed' gives the label away"):
        compare(PLAIN[["y"]].assign(closed=Y), "y", 1)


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


def test_copies_count_as_one_case():
    def width(table, **keys):
        [row] = compare(table, "y", 1, **QUICK, **keys).tables["savings"].itertuples()
        return row.gain_high - row.gain_low

    once = width(PLAIN[:300])
    assert width(COPIED) == pytest.approx(once, rel=0.2)
    assert width(COPIED, split="random") < 0.7 * once


def test_copies_that_the_user_drops_are_no_trap():
    assert changes(COPIED, duplicates="drop") == {}


def test_a_stand_in_is_a_gap_in_use_too():
    model = compare(TRAPS["999"][0], "y", 1, **QUICK | {"cost": 1.5}).model
    with pytest.warns(UserWarning, match="gaps in 'age'"):
        coded, empty = (model.decide(PLAIN.assign(age=age)[:3]) for age in (999, np.nan))
    pd.testing.assert_frame_equal(coded, empty)


EVERYTHING = DRIFTING.assign(
    closed=DRIFTING["y"], age=sometimes(DRIFTING["age"], 999), user_id=CASE, date=days(CASE)
)


def test_the_answer_and_the_page_state_it_and_the_config_records_it(tmp_path, capsys):
    EVERYTHING.to_csv(tmp_path / "t.csv", index=False)
    words = ["compare", str(tmp_path / "t.csv"), "--label", "y", "--positive", "1", "--cost", "2"]
    assert main([*words, "--methods", "calibrated", "--out", str(tmp_path / "out")]) == 0
    said = [line for line in capsys.readouterr().out.splitlines() if line.startswith("Avoided")]
    assert [line.split("'")[1] for line in said] == ["age", "closed", "user_id", "date"]
    assert said[1].endswith("It is left out. To use it as it stands, list it under --keep.")
    assert said[3].endswith("give --time, or set --split to random.")

    keys = yaml.safe_load((tmp_path / "out/config.yaml").read_text())["datasets"]["t"]
    decided = {"missing": ["age=999"], "drop": ["closed"], "group": "user_id", "time": "date"}
    assert keys.items() >= decided.items()
    page = (tmp_path / "out/results/report.html").read_text()
    assert page.split('id="avoided"')[1].split("</div>")[0].count("<li>") == 4
    paragraph = " ".join((tmp_path / "out/results/latex/protocol.tex").read_text().split())
    assert r"By time, the latest 17\% of the earlier rows were for validation" in paragraph
    assert "One repeat" in paragraph
    assert "third" not in paragraph


@pytest.mark.slow
def test_the_written_config_gives_the_same_and_a_study_stays_as_it_is_given(tmp_path):
    EVERYTHING.to_csv(tmp_path / "t.csv", index=False)
    result = compare(tmp_path / "t.csv", "y", 1, out=tmp_path / "out", **QUICK)
    config = yaml.safe_load((tmp_path / "out/config.yaml").read_text())
    project = Project(tmp_path / "again", **config, rounds=100)
    project.run("results/savings.csv")
    assert project.tables()["savings.csv"] == (tmp_path / "out/results/savings.csv").read_bytes()
    assert result.tables["splits"]["intervals"].item() == "drifting blocks"

    project.config["datasets"]["t"] = {"path": str(tmp_path / "t.csv"), "label": "y", "positive": 1}
    assert "Warning: Column 'closed' gives the label away" in project.run("results/savings.csv")
    assert b",folds," in project.tables()["splits.csv"]


def test_the_test_of_drift_keeps_its_level_even_where_rows_come_in_cases():
    flagged = 0
    for seed in range(100):
        table = made_up(seed, size=5, effect=3).assign(case=CASE)
        flagged += drifts(prepare(*with_keys(table, group="case")).arrays, CASE)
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


def test_a_gain_that_has_run_out_is_not_promised():
    fading = np.linspace(8, -2, ROWS)
    y = np.random.RandomState(2).rand(ROWS) < expit(fading * PLAIN["a"] - 0.7)
    result = compare(PLAIN.assign(y=1 * y, date=days(ROW)), "y", 1, **QUICK | {"cost": 1})
    [row] = result.tables["savings"].itertuples()
    assert row.gain_low < row.promised < min(row.gain, 0)
    assert "there is no winner" in result.answer
    assert "the model did worse towards the end" in result.answer


@pytest.mark.parametrize("rows", [40, ROWS])
def test_a_blend_holds_no_ones_row(rows):
    X = PLAIN.drop(columns="y").assign(c=PLAIN["a"] ** 2, d=PLAIN["b"].abs())[:rows].to_numpy()
    members = CalibratedBlendClassifier(random_state=0).fit(X, Y[:rows])._model.members
    kernels = [member for member in members if hasattr(member, "landmarks")]
    assert len(kernels) == 5
    for kernel in kernels:
        assert cdist(kernel.landmarks * kernel.width, kernel.standardised(X).T).min() > 0.01


@pytest.mark.skipif(not (ROOT.parent / "shared/tables/force.csv").exists(), reason="needs the data")
def test_on_incidents_the_promise_is_what_later_rows_give():
    table = pd.read_csv(ROOT.parent / "shared/tables/force.csv", keep_default_na=False)
    keys = {"miss_cost": 500, "action_cost": 250, "methods": "calibrated_blend"}
    result = compare(table[:2051], "subject_injury", "Yes", **keys)
    later = table[2051:]
    acts = result.model.decide(later.drop(columns="subject_injury"))["decision"]
    realised = ((acts - 1) * (500 * (later["subject_injury"] == "Yes") - 250)).mean()
    [row] = result.tables["savings"].itertuples()
    assert 0 < row.gain_low < realised < row.gain_high
