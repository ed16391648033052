"""Costs in money, from compare through model.json to predict."""

import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest

from calboost import CalibratedBoostClassifier, CostBoostClassifier, load_model
from helpers.commands import Project, calboost_in, main
from helpers.steps import InputError, with_a_new_checksum
from helpers.studies import Study
from helpers.tables import ROOT, blobs, read_table, saved_as

STORED = ROOT / "tests/models/format1"

MODEL = STORED / "model.json"

TABLE = pd.read_csv(STORED / "table.csv", dtype={"id": str})

NEW = TABLE.drop(columns="left")[:60]

X, y = blobs(100)

SAME_IN_THE_WORKFLOW = (
    "model.json",
    "results/runs.csv",
    "results/savings.csv",
    "results/drivers.csv",
)

pytestmark = pytest.mark.filterwarnings("ignore:There are gaps in 'visits'")


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compared")
    words = ["--label", "left", "--positive", "Yes", "--miss-cost", "value", "--alarm-cost", "20"]
    methods = ["--methods", "calibrated_cv", "cgada", "constant"]
    done = calboost_in(folder, "compare", STORED / "table.csv", *words, *methods, "--out", ".")
    assert done.returncode == 0, done.errors
    done.folder, done.tables = folder, {p.stem: read_table(p) for p in folder.glob("results/*.csv")}
    done.files = {name: (folder / name).read_bytes() for name in SAME_IN_THE_WORKFLOW}
    said = Study(folder, (folder / "config.yaml").read_text()).run().predictions()
    done.said = said.assign(miss=TABLE["value"].to_numpy()[said["row"] - 1])
    return done


def test_the_workflow_gives_the_same_files_from_the_config_that_compare_wrote(compared):
    assert (compared.folder / "results/_logs/model.log").exists()
    assert compared.files == {
        name: (compared.folder / name).read_bytes() for name in compared.files
    }


def test_each_row_is_cut_at_its_own_ratio_and_paid_for_in_money(compared):
    said, runs = compared.said, compared.tables["runs"].set_index(["method", "repeat"])
    moved = said[said["method"] == "calibrated_cv"]
    assert (
        moved["predicted"] == (moved["score"] * moved["miss"] > (1 - moved["score"]) * 20)
    ).all()
    paid = np.where(said["predicted"], 20 * (1 - said["label"]), said["miss"] * said["label"])
    costs = pd.Series(paid).groupby([said["method"], said["repeat"]]).mean()
    np.testing.assert_allclose(runs["average_cost"][costs.index], costs)
    assert runs["c"].unique() == pytest.approx([TABLE["value"].mean() / 20], rel=1e-5)


def test_the_terminal_and_the_page_open_with_the_saving(compared):
    best = compared.tables["savings"].iloc[0]
    rows = compared.said[compared.said["method"] == best["method"]]
    nobody, everyone = (rows["miss"] * rows["label"]).mean(), 20 * (1 - rows["label"]).mean()
    cost = compared.tables["ranking"]["mean"][0]
    assert best["saving"] == pytest.approx(min(nobody, everyone) - cost)
    assert compared.tables["workload"]["total_cost"][0] == pytest.approx(400 * nobody)
    rule = compared.tables["ranking"].set_index("method")["mean"]["constant"]
    assert best["gain"] == pytest.approx(rule - cost)
    saving = f"{400 * (nobody - cost):,.0f}"
    opening = f"({best['method']}). On 400 rows it saves {saving} against doing nothing"
    assert f"is {400 * best['gain']:,.0f} (95% interval " in compared.stdout
    page = (compared.folder / "results/report.html").read_text()
    assert opening in compared.stdout.splitlines()[0]
    assert page.index(opening) < page.index("is left out") < page.index("The methods compared")
    assert "flatters" in compared.stdout
    assert "These trained on the mean ratio: cgada." in page
    assert compared.tables["drivers"]["column"][0] in ("months", "plan")
    guessed = compared.tables["what_if"].iloc[0]
    assert guessed["gain"] == guessed["if_told"]
    assert load_model(compared.folder / "model.json").method == "calibrated_cv"


@pytest.mark.parametrize(
    ("cell", "message"), [("-1", "a negative cost"), ("", "no number"), ("free", "no number")]
)
def test_a_bad_cost_names_its_row(read, cell, message):
    text = TABLE.astype({"value": str}).assign(value=lambda t: t["value"].mask(t.index == 6, cell))
    keys = {"label": "left", "positive": "Yes", "miss_cost": "value", "alarm_cost": 0}
    with pytest.raises(InputError, match=f"'value' has {message} in row 7, on line 8"):
        read(text.to_csv(index=False), **keys)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--cost", "5", "--miss-cost", "1", "--alarm-cost", "1"], "not both"),
        (["--miss-cost", "value"], "Give --alarm-cost, or --action-cost"),
        (["--miss-cost", "value", "--alarm-cost", "-3"], "0 or more"),
        (["--save", "logistic_regression"], "cannot be saved"),
    ],
)
def test_compare_refuses_before_it_starts(tmp_path, capsys, words, message):
    table = [str(STORED / "table.csv"), "--label", "left", "--positive", "Yes"]
    assert main(["compare", *table, "--out", str(tmp_path / "out"), *words]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_priced_table_sits_beside_another_and_its_reference_notices_a_change(tmp_path):
    plain = {"path": str(STORED / "table.csv"), "label": "left", "positive": "Yes"}
    priced = plain | {"miss_cost": 7, "alarm_cost": 7}
    project = Project(tmp_path, datasets={"a": plain, "b": priced})
    project.run("all", "update_reference")
    assert set(read_table(tmp_path / "results/overall.csv")["dataset"]) == {"a", "b"}
    priced["miss_cost"] = 21
    assert "b, adac2, c = " in project.run("check", ok=False)


def test_a_ratio_for_each_row_in_python():
    model, c = (
        CalibratedBoostClassifier(random_state=0).fit(X, y),
        np.resize([0, 0.5, 3, np.inf], 100),
    )
    p = model.predict_proba(X)[:, 1]
    np.testing.assert_array_equal(model.predict(X, cost_ratio=c), p > 1 / (1 + c))
    np.testing.assert_array_equal(model.predict(X, cost_ratio=3), p > 0.25)
    for bad, message in ((c[1:], "each of the 100"), (c - 1, "position 0"), (np.nan, "is nan")):
        with pytest.raises(ValueError, match=message):
            model.predict(X, cost_ratio=bad)
    with pytest.raises(ValueError, match="does not move its threshold"):
        CostBoostClassifier("csb2").fit(X, y).predict(X, cost_ratio=c)


@pytest.mark.parametrize("name", ["model", "stumps"])
def test_the_models_of_format_1_give_their_old_answers(name):
    model = pickle.loads(pickle.dumps(load_model(STORED / f"{name}.json")))
    expected = pd.read_csv(STORED / "answers.csv")
    shuffled = NEW[NEW.columns[::-1]].assign(extra=1)
    np.testing.assert_allclose(model.predict_proba(shuffled)[:, 1], expected[name], atol=1e-12)
    p, miss, alarm = expected[name], *((NEW["value"], 20) if name == "model" else (3, 1))
    assert list(model.predict(shuffled)) == list(np.where(p * miss > (1 - p) * alarm, "Yes", "No"))
    assert set(model.predict(shuffled, cost_ratio=0)) == {"No"}
    assert model.set_params(cost_ratio=4).threshold_ == 0.2


def test_a_model_may_be_laid_out_anew_and_its_costs_edited(tmp_path):
    plain = json.loads(MODEL.read_text()) | {"costs": {"miss": 3, "alarm": 1}}
    (tmp_path / "m.json").write_text(
        re.sub(r"\.0\b", "", json.dumps(plain, indent=1, sort_keys=True))
    )
    assert load_model(tmp_path / "m.json").threshold_ == 0.25


def out_of_range(text):
    plain = json.loads(text)
    plain["model"]["members"][0]["nodes"]["child"][0] = 10**6
    return json.dumps(with_a_new_checksum(plain))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:5000], "damaged"),
        (lambda text: "[]", "no calboost model"),
        (lambda text: text.replace('"base_rate":0.', '"base_rate":0.1', 1), "checksum"),
        (lambda text: text.replace('"spreads"', '"spread"'), "lacks 'spreads'"),
        (lambda text: text.replace('"format": 1', '"format": 99'), "Upgrade calboost"),
        (out_of_range, "out of range"),
    ],
)
def test_a_damaged_or_newer_model_gets_a_clear_error(tmp_path, predict, damage, message):
    (tmp_path / "m.json").write_text(damage(MODEL.read_text()))
    assert message in predict(NEW, model=tmp_path / "m.json", status=1)[1]


FORMS = {
    "as it is": NEW,
    "other order, and more columns": NEW[NEW.columns[::-1]].assign(note="a, b", left="?"),
    "german": NEW.to_csv(index=False, sep=";", decimal=",").encode("cp1252"),
    "titles and capitals": "March\n\n" + NEW.rename(columns=str.upper).to_csv(sep="\t"),
    "xlsx": saved_as(NEW.to_excel, index=False),
    "parquet": saved_as(NEW.to_parquet),
    "long": pd.concat([NEW] * 20),
}


@pytest.mark.parametrize("form", FORMS)
def test_predict_reads_a_table_however_it_was_saved(predict, form):
    rows, said = predict(FORMS[form])
    rows = rows.rename(columns=str.lower)[:60]
    p, expected = rows["probability"], pd.read_csv(STORED / "answers.csv")["model"]
    np.testing.assert_allclose(p, expected, atol=1e-12)
    np.testing.assert_allclose(rows["expected_saving"], p * NEW["value"] - (1 - p) * 20)
    assert (rows["decision"] == (rows["expected_saving"] > 0)).all()
    assert list(rows["id"]) == list(NEW["id"])
    assert "Realised" not in said
    assert "moved" not in said


@pytest.mark.parametrize("times", [1, 200], ids=["short", "long"])
def test_cells_come_out_as_typed_and_none_runs(predict, times):
    same = ["00123", "-4.50", "1e5", "-$5", 'a "b", c', "NA", "-", ""]
    formulas = ["=1+1", "@x", "+49 30 123", "-2+3"]
    table = NEW[:12].assign(**{"=note": same + formulas, "probability": "old", "value": "30.00"})
    rows, said = predict(pd.concat([table] * times))
    assert list(rows["'=note"]) == (same + [f"'{cell}" for cell in formulas]) * times
    assert set(rows["value"]) == {"30.00"}
    assert set(rows["probability_input"]) == {"old"}
    assert "probability_input" in said


def test_gaps_new_categories_and_moved_values_are_counted(predict):
    table = NEW.assign(plan=["gold"] * 3 + [*NEW["plan"][3:]], months=NEW["months"] * 30)
    rows, said = predict(table.assign(visits=[np.nan] * 59 + [1]))
    assert rows["probability"].between(0, 1).all()
    for warning in [
        "gaps in 'visits', in 59 of 60 rows",
        "not seen in 'plan', in 3 of 60 rows",
        "moved .* 'months'",
    ]:
        assert re.search(warning, said)


def test_top_and_new_costs_decide_anew(predict):
    rows = predict(NEW, "--top", "5")[0]
    assert set(rows.index[rows["decision"] == 1]) == set(rows["expected_saving"].nlargest(5).index)
    assert (predict(NEW, "--top", "60")[0]["decision"] == (rows["expected_saving"] > 0)).all()
    p = rows["probability"]
    for words, miss, alarm in [
        (["--cost", "2"], 2, 1),
        (["--alarm-cost", "0"], NEW["value"], 0),
        (["--miss-cost", "9", "--alarm-cost", "months"], 9, NEW["months"]),
    ]:
        assert (predict(NEW, *words)[0]["decision"] == (p * miss > (1 - p) * alarm)).all()


def test_with_the_label_it_says_what_was_realised(predict):
    rows, said = predict(TABLE[:50].assign(left=[*TABLE["left"][:49].str.upper(), ""]))
    act, left, value = rows["decision"][:49] == 1, TABLE["left"][:49] == "Yes", TABLE["value"][:49]
    cost = value[left & ~act].sum() + 20 * (act & ~left).sum()
    assert re.search(f"On the 49 rows with a known label, .* total cost of {cost:,.2f}", said)
    assert re.search(f"Saving .* {value[left].sum() - cost:,.2f}\n", said)
    assert "No value of 'left'" in predict(NEW.assign(left=1))[1]
    said = predict((STORED / "table.csv").read_bytes())[1]
    assert "this very file" in said
    assert "Realised" not in said


@pytest.mark.parametrize(
    ("table", "words", "message"),
    [
        (NEW.drop(columns="plan"), [], "needs the column 'plan'"),
        (NEW.assign(value=[5, -5] * 30), [], "negative cost in row 2"),
        (NEW.assign(months=["soon", *NEW["months"][1:]]), [], "'soon' on line 2"),
        (NEW, ["--cost", "2", "--alarm-cost", "1"], "not both"),
        (NEW, ["--out", "./new.csv"], "write over"),
        (NEW, ["--out", str(MODEL.with_suffix(".xlsx"))], "written as CSV"),
    ],
    ids=range(6),
)
def test_a_failure_names_its_cause_and_leaves_the_output_alone(
    predict, tmp_path, table, words, message
):
    (tmp_path / "out.csv").write_text("earlier")
    rows, said = predict(table, "--out", "out.csv", *words, status=1)
    assert (rows, message in said) == (None, True)
    assert (tmp_path / "out.csv").read_text() == "earlier"
    assert (tmp_path / "new.csv").read_text() == table.to_csv(index=False)


def test_predict_starts_neither_snakemake_nor_scikit_learn(tmp_path):
    done = calboost_in(tmp_path, "predict", MODEL, STORED / "table.csv", "--out", "a/b.csv")
    assert (done.returncode, done.stdout) == (0, "")
    assert len(pd.read_csv(tmp_path / "a/b.csv")) == 400
    assert not done.imports & {"snakemake", "sklearn", "matplotlib"}


def test_a_model_is_saved_for_one_dataset_only(refusal):
    dataset = {"path": "a.csv", "label": 1, "positive": 1}
    assert "for one dataset" in refusal(datasets={"a": dataset, "b": dataset}, save="best")


def test_a_model_of_format_2_gives_the_answers_that_it_gave():
    """It was saved by 3c8c689, from the table of format 1, with a blend of small members."""
    stored = STORED.with_name("format2")
    with pytest.warns(UserWarning, match="No method clearly beat|gaps in 'visits'"):
        p = load_model(stored / "model.json").predict_proba(NEW)[:, 1]
    np.testing.assert_allclose(p, pd.read_csv(stored / "answers.csv")["model"], rtol=1e-9)


@pytest.mark.slow
def test_money_is_counted_at_the_real_balance(tmp_path):
    table = {
        "path": str(ROOT / "tests/models/format1/table.csv"),
        "label": "left",
        "positive": "Yes",
    }
    priced = table | {"miss_cost": "value", "alarm_cost": 20}
    keys = {"methods": ["calibrated"], "save": "best", "gaps": "keep"}
    default = Project(tmp_path / "default", datasets={"t": priced}, **keys)
    real = Project(tmp_path / "real", datasets={"t": priced}, balance="none", **keys)
    assert "no rows were undersampled" in default.run()
    assert "undersampled" not in real.run()
    assert default.tables() == real.tables()

    default.config["datasets"] = {"t": table}
    assert "tested as it is fitted, so no rows were undersampled" in default.run()
    counts = read_table(default.folder / "results/datasets.csv").iloc[0]
    assert counts["instances"] == counts["positives"] + counts["negatives"]
