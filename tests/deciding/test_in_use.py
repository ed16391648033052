"""Keeping a model in use: its promise, the summary, `strict`, advice, and recalibrating."""

import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from calboost import compare, load_model
from helpers.commands import main

COSTS = {"miss_cost": "amount", "action_cost": 15}


def month(seed, rows=3000, slope=1.5, intercept=-1.0, centre=0.0):
    rng = np.random.RandomState(seed)
    x = rng.randn(rows) + centre
    return pd.DataFrame(
        {
            "x": x.round(4),
            "visits": np.where(rng.rand(rows) < 0.1, np.nan, rng.poisson(3, rows)),
            "plan": rng.choice(["basic", "plus", "None"], rows),
            "amount": rng.lognormal(3.7, 0.6, rows).round(2),
            "y": np.where(rng.logistic(size=rows) < slope * x + intercept, "yes", "no"),
        }
    )


def trained(table=None, **keys):
    keys = {"methods": "calibrated_cv", "repeats": 1} | COSTS | keys
    return compare(month(0) if table is None else table, "y", "yes", **keys)


@pytest.fixture(scope="module")
def result():
    return trained()


@pytest.fixture(autouse=True)
def model(result, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result.model.save("model.json")


def watched(rows, *words, model="model.json", status=0):
    rows.to_csv("new.csv", index=False)
    files = ["--out", "out.csv", "--summary", "summary.json"]
    assert main(["predict", model, "new.csv", *files, *words]) == status
    return json.loads(Path("summary.json").read_text())


def kinds(summary):
    return [warning["kind"] for warning in summary["warnings"]]


def test_promised_expected_and_realised_are_over_the_same_rows(result, capfd):
    new = month(1)
    new.loc[1000:, "y"] = ""
    summary = watched(new, "--strict")
    assert (summary["warnings"], summary["alarm"]) == ([], False)
    rows = pd.read_csv("out.csv")
    assert (summary["rows"], summary["flagged"]) == (3000, rows["decision"].sum())
    assert summary["expected"]["saving"] == pytest.approx(
        rows["expected_saving"] @ rows["decision"]
    )

    known = rows[:1000]
    labelled = summary["labelled"]
    totals = result.tables["totals"].set_index("option")["saving"]
    saved = (known["amount"] * (known["y"] == "yes") - 15) @ known["decision"]
    assert labelled["promised"]["saving"] == pytest.approx(totals["model"] / 3)
    assert labelled["promised"]["gain"] == pytest.approx((totals["model"] - totals["rule"]) / 3)
    assert labelled["expected"]["saving"] == pytest.approx(
        known["expected_saving"] @ known["decision"]
    )
    assert labelled["realised"]["saving"] == pytest.approx(saved)
    line = [f"{labelled[key]['saving']:,.2f}" for key in ("promised", "expected", "realised")]
    assert " ".join(["Saving", *line]) in " ".join(capfd.readouterr().err.split())


def test_the_promise_is_set_only_beside_the_decisions_that_it_was_about():
    whole = watched(month(1))["labelled"]
    limited = watched(month(1), "--top", "100", "--strict")["labelled"]
    assert limited["realised_with_no_limit"] == whole["realised"] != limited["realised"]
    assert watched(month(1), "--action-cost", "15")["labelled"] == whole
    for words in (["--action-cost", "30"], ["--prior", "0.3"]):
        assert watched(month(1), *words)["labelled"]["promised"] is None

    plain = json.loads(Path("model.json").read_text())
    plain["costs"]["action"] = 30
    Path("model.json").write_text(json.dumps(plain))
    assert watched(month(1), "--strict")["labelled"]["promised"] is None


@pytest.mark.parametrize(
    ("change", "kind", "column"),
    [
        (lambda new: new.assign(x=new["x"].to_numpy()[::-1]), "short", None),
        (lambda new: new.assign(visits=new["visits"] + 4).drop(columns="y"), "moved", "visits"),
        (lambda new: new.assign(visits=np.nan).drop(columns="y"), "moved", "visits"),
        (lambda new: new.assign(plan=new["plan"] + " 2027").drop(columns="y"), "moved", "plan"),
    ],
)
def test_strict_writes_all_and_then_exits_with_3(result, change, kind, column):
    new = change(month(1))
    summary = watched(new, "--strict", status=3)
    [warning] = [one for one in summary["warnings"] if one["kind"] == kind]
    assert warning["column"] == column
    assert warning["numbers"]
    assert len(pd.read_csv("out.csv")) == 3000
    assert watched(new) == summary

    with pytest.raises(RuntimeError, match=warning["text"][:20]) as raised:
        result.model.decide(new, strict=True, summary="python.json")
    assert raised.value.decided["decision"].sum() == summary["flagged"]
    assert kinds(json.loads(Path("python.json").read_text())) == kinds(summary)


@pytest.mark.parametrize("keys", [{}, {"action_cost": 10}])
@pytest.mark.filterwarnings("ignore")
def test_an_unchanged_population_seldom_trips_it(keys):
    trips = 0
    for seed in range(4):
        model = trained(month(seed, rows=400), methods="calibrated").model
        for k, rows in enumerate([2, 20, 200, 2000, 5000] * 3):
            model.decide(month(100 * seed + k + 10, rows), summary="s.json", **keys)
            trips += json.loads(Path("s.json").read_text())["alarm"]
    assert trips <= 0.05 * 60


@pytest.mark.parametrize("target", ["model.json", "new.csv", "out.csv", "."])
def test_a_summary_is_written_over_nothing_else(target, capfd):
    month(1).to_csv("new.csv", index=False)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(["predict", "model.json", "new.csv", "--out", "out.csv", "--summary", target]) == 1
    assert "--summary" in capfd.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_by_gives_each_segment_and_points_out_a_weak_one(capfd):
    new = month(1).assign(region=np.resize(["north", "south", "west"], 3000))
    new.loc[new["region"] == "west", "y"] = "no"
    summary = watched(new, "--by", "region")
    rows = pd.read_csv("out.csv")
    flagged = {one["segment"]: one["flagged"] for one in summary["segments"]}
    assert flagged == rows.groupby("region")["decision"].sum().to_dict()
    assert (
        sum(one["labelled"]["tp"] for one in summary["segments"]) == summary["labelled"]["caught"]
    )
    off = [one["numbers"]["segment"] for one in summary["warnings"] if one["kind"] == "segment_off"]
    assert off == ["west"]
    assert "north" in capfd.readouterr().err
    assert watched(new.drop(columns="y"), "--by", "plan")["segments"][0]["labelled"] is None


def gap_in(summary):
    return abs(summary["labelled"]["predicted_share"] - summary["labelled"]["observed_share"])


@pytest.mark.parametrize(
    ("of", "advises_a_prior"),
    [
        (lambda seed: month(seed, 9000).query("y == 'no' or index % 3 == 0"), True),
        (lambda seed: month(seed, 6000, intercept=-2.4, centre=1.4), False),
    ],
    ids=["fewer positives", "riskier rows, which turn out less risky"],
)
def test_advice_helps_when_it_is_followed(of, advises_a_prior):
    first = watched(of(1))
    advice = first["warnings"][-1]["text"]
    assert ("--prior" in advice) == advises_a_prior
    assert "calboost recalibrate" in advice
    assert main(["recalibrate", "model.json", "new.csv", "--out", "new.json"]) == 0

    unheeded = watched(of(2))
    heeded = [watched(of(2), model="new.json")]
    if advises_a_prior:
        heeded.append(watched(of(2), "--prior", advice.split("--prior to ")[1].split(",")[0]))
    for summary in heeded:
        assert gap_in(summary) < gap_in(unheeded) / 3
        assert summary["labelled"]["total_cost"] < unheeded["labelled"]["total_cost"]
        assert set(kinds(summary)) <= {"moved"}


def test_by_time_compare_and_predict_state_one_share(capfd):
    table = pd.concat(
        [month(0, 1000, intercept=-2), month(1, 1000, intercept=0)], ignore_index=True
    )
    result = trained(table.assign(day=table.index), time="day")
    with warnings.catch_warnings(action="ignore"):
        result.model.save("timed.json")
    share = watched(month(2, intercept=0), model="timed.json")["assumed_share"]
    assert share == pytest.approx((table["y"][1000:] == "yes").mean(), abs=0.002)
    assert f"with {100 * share:.3g}% positive" in result.answer
    assert f"with {100 * share:.3g}% positive" in capfd.readouterr().err


def test_one_row_or_a_list_of_dicts_is_decided_quietly(result):
    new = month(1, 40).drop(columns="y")
    assert new["visits"].isna().any()
    whole = result.model.decide(new)
    records = json.loads(new.to_json(orient="records"))
    pd.testing.assert_frame_equal(result.model.decide(records), whole)
    pd.testing.assert_frame_equal(result.model.decide(new.to_dict("list")), whole)
    for k, record in enumerate(records):
        for row in (record, dict(reversed(record.items())), new.iloc[k], new[k : k + 1]):
            assert result.model.decide(row).iloc[0].tolist() == pytest.approx(
                whole.iloc[k].tolist()
            )
    assert list(result.model.predict(records) == "yes") == list(whole["decision"])
    with pytest.warns(UserWarning, match="not seen in 'plan'"):
        result.model.decide(records[0] | {"plan": "gold"})


def test_a_models_cautions_come_once_and_not_with_each_row():
    result = trained(month(0, 400, slope=0))
    with pytest.warns(UserWarning, match="did not clearly beat"):
        model = result.model
    assert len(model.decide(month(1, 1).drop(columns="y"))) == 1


@pytest.mark.parametrize("method", ["calibrated_cv", "calibrated_isotonic", "calibrated_blend"])
def test_recalibrating_changes_only_the_calibrator_and_is_worth_what_it_says(method):
    old = trained(month(0, 1000), methods=method).model
    old.save("old.json")
    new = old.recalibrate(month(1, slope=1.1, intercept=-2.2))
    new.save("new.json")
    before, after = (json.loads(Path(name).read_text()) for name in ("old.json", "new.json"))
    changed = {key for key in before["model"] if before["model"][key] != after["model"][key]}
    assert changed == {"calibrator", "base_rate"}
    assert after["model"]["calibrator"]["kind"] == before["model"]["calibrator"]["kind"]
    assert new.answer_.startswith("Use the new model")

    later = month(2, 30_000, slope=1.1, intercept=-2.2)
    was, now = (watched(later, model=name) for name in ("old.json", "new.json"))
    low, high = new.answer_.split("interval ")[1].split(")")[0].replace(",", "").split(" to ")
    saved = (was["labelled"]["total_cost"] - now["labelled"]["total_cost"]) / 10
    assert float(low) < saved < float(high)
    assert (was["alarm"], now["alarm"]) == (True, False)


def test_the_command_writes_what_python_gives_and_says_if_nothing_is_gained(result, capfd):
    month(1).to_csv("new.csv", index=False)
    assert main(["recalibrate", "model.json", "new.csv", "--out", "new.json"]) == 0
    new = result.model.recalibrate("new.csv")
    assert capfd.readouterr().out.startswith(new.answer_)
    assert "no clear difference" in new.answer_
    later = month(2).drop(columns="y")
    pd.testing.assert_frame_equal(load_model("new.json").decide(later), new.decide(later))


def test_the_worth_is_measured_on_rows_that_the_calibrator_did_not_see():
    model = trained(methods="calibrated_isotonic").model
    said = [model.recalibrate(month(seed, 150)).answer_ for seed in range(1, 13)]
    worth = [float(text.split(" saves ")[1].split()[0].replace(",", "")) for text in said]
    assert np.mean(worth) < 0  # a free curve on 150 rows only seems better on those very rows


@pytest.mark.parametrize(
    ("rows", "out", "message"),
    [
        (month(1, 40), "new.json", "Too few rows to recalibrate"),
        (month(1).drop(columns="y"), "new.json", "needs rows whose label is known"),
        (month(0), "new.json", "learned from these very rows"),
        (month(1), "./model.json", "would write over"),
        (month(1), "new.csv", "would write over"),
    ],
    ids=range(5),
)
def test_recalibrate_refuses_and_changes_nothing(rows, out, message, capfd):
    rows.to_csv("new.csv", index=False)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(["recalibrate", "model.json", "new.csv", "--out", out]) == 1
    assert message in capfd.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_vote_has_no_calibrator():
    with pytest.warns(UserWarning, match="gives no probabilities"):
        model = trained(methods="cgada").model
    with pytest.raises(ValueError, match="no calibrator"):
        model.recalibrate(month(1))


def test_an_extract_is_not_taken_for_a_fair_sample():
    model = trained(prior=0.1).model
    with pytest.raises(ValueError, match="may be an extract"):
        model.recalibrate(month(1))
    later = month(2).drop(columns="y")
    new = model.recalibrate(month(1), prior=0.1)
    p, q = (one.decide(later)["probability"] for one in (model, new))
    assert np.abs(p - q).mean() < 0.02
