"""What `compare` does by itself about a table's traps, and what it leaves alone."""

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.special import expit

from calboost import compare
from helpers.commands import Project, main
from helpers.steps import changes, prepared_frame
from helpers.tables import ROOT
from helpers.traps import (
    CASE,
    COPIED,
    DRIFTING,
    PLAIN,
    QUICK,
    RNG,
    ROW,
    ROWS,
    TRAPS,
    Y,
    days,
    sometimes,
)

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
    assert prepared_frame(table, **expected).doubts == []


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


def test_a_gain_that_has_run_out_is_not_promised():
    fading = np.linspace(8, -2, ROWS)
    y = np.random.RandomState(2).rand(ROWS) < expit(fading * PLAIN["a"] - 0.7)
    result = compare(PLAIN.assign(y=1 * y, date=days(ROW)), "y", 1, **QUICK | {"cost": 1})
    [row] = result.tables["savings"].itertuples()
    assert row.gain_low < row.promised < min(row.gain, 0)
    assert "there is no winner" in result.answer
    assert "the model did worse towards the end" in result.answer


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
