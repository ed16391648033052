"""`calboost.compare`, and that the commands are the same calls."""

import html
import json
import re
import textwrap

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import calboost
from calboost import compare, load_model
from helpers.commands import main
from helpers.steps import watch_drivers
from helpers.tables import ROOT, read_table

FILE = ROOT / "tests/models/format1/table.csv"

FRAME = pd.read_csv(FILE, dtype={"id": str}).astype({"visits": "Int64"})

KEYS = {
    "miss_cost": "value",
    "action_cost": 8,
    "success_rate": 0.5,
    "methods": ["calibrated", "csb2"],
}

WORDS = ["--label", "left", "--positive", "Yes", "--methods", "calibrated", "csb2"]
WORDS += ["--miss-cost", "value", "--action-cost", "8", "--success-rate", "0.5"]

pytestmark = pytest.mark.filterwarnings("ignore:There are gaps in 'visits'")


@pytest.fixture(scope="module")
def result():
    return compare(FILE, "left", "Yes", **KEYS)


def costs(result):
    return result.tables["runs"].drop(columns="dataset")


def test_it_writes_nothing_unless_asked(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert isinstance(compare(FRAME, "left", "Yes", **KEYS), calboost.Comparison)
    assert list(tmp_path.iterdir()) == []
    assert capsys.readouterr() == ("", "")


def test_the_command_gives_the_same_answer_and_files(result, tmp_path, capsys):
    assert main(["compare", str(FILE), *WORDS, "--out", str(tmp_path / "command")]) == 0
    assert capsys.readouterr().out.startswith(result.answer)
    result.write(tmp_path / "python")
    written = {path.stem: read_table(path) for path in tmp_path.glob("command/results/*.csv")}
    assert written.keys() == result.tables.keys()
    for name in written.keys() - {"timings"}:
        pd.testing.assert_frame_equal(result.tables[name], written[name], check_exact=True)
    for name in ("model.json", "config.yaml", "figures/trust.png", "results/latex/costs.tex"):
        assert (tmp_path / "python" / name).read_bytes() == (
            tmp_path / "command" / name
        ).read_bytes()


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])
def test_a_frame_gives_what_its_file_gives(result, convert):
    before = FRAME.copy()
    found = compare(convert(FRAME), "left", "Yes", **KEYS)
    pd.testing.assert_frame_equal(costs(found), costs(result))
    pd.testing.assert_frame_equal(found.model.decide(convert(FRAME)), result.model.decide(FRAME))
    pd.testing.assert_frame_equal(FRAME, before)


@pytest.mark.parametrize("positive", [True, np.True_, 1, np.int64(1), [1.0]])
def test_options_may_be_numpys_and_the_index_anything(result, positive):
    frame = FRAME.assign(left=(FRAME["left"] == "Yes").astype(np.asarray(positive).dtype))
    keys = KEYS | {"action_cost": np.int64(8), "drop": frame.columns[:1], "time": None}
    found = compare(frame.set_axis([7] * len(frame)), "left", positive, **keys)
    pd.testing.assert_frame_equal(costs(found), costs(result))


def test_the_seed_decides_and_the_files_name_and_the_cores_do_not(result, tmp_path):
    (tmp_path / "other.csv").write_bytes(FILE.read_bytes())
    renamed = compare(tmp_path / "other.csv", "left", "Yes", cores=1, **KEYS)
    pd.testing.assert_frame_equal(costs(renamed), costs(result))
    assert renamed.model.decide(FRAME).equals(result.model.decide(FRAME))
    reseeded = compare(FILE, "left", "Yes", seed=1, **KEYS)
    assert not costs(reseeded).equals(costs(result))
    assert not reseeded.model.decide(FRAME).equals(result.model.decide(FRAME))


def test_by_default_it_runs_five_methods_and_finds_the_drivers_of_one(monkeypatch):
    measured = watch_drivers(monkeypatch)
    found = compare(FRAME, "left", "Yes", cost=3, repeats=1)
    methods = {
        "calibrated_blend",
        "calibrated_trees",
        "calibrated",
        "logistic_regression",
        "constant",
    }
    assert set(found.tables["savings"]["method"]) == methods
    assert set(found.tables["drivers"]["method"]) == {found.model.method}
    assert len(measured) == 3


def test_the_answer_fits_one_screen(result):
    lines = [textwrap.wrap(line, 80) or [""] for line in result.answer.splitlines()]
    assert sum(map(len, lines)) <= 21  # and then where the page and the model are


def test_counts_under_a_prior_are_said_to_be_rescaled(result):
    assert "rescaled" not in result.answer
    extract = compare(FILE, "left", "Yes", prior=0.1, **KEYS)
    assert "rescaled to 400 rows of which 10% are positive" in extract.answer
    assert extract.tables["totals"]["fn"][0] == pytest.approx(40, rel=0.01)


def test_repeats_repeat_the_folds():
    found = compare(FRAME, "left", "Yes", repeats=2, **KEYS)
    assert found.tables["runs"]["repeat"].nunique() == 10
    assert list(found.tables["splits"]["split"]) == ["folds"]


def test_a_cost_has_one_interval(result):
    summary = result.tables["summary"].query("metric == 'average_cost'").set_index("method")
    ranking = result.tables["ranking"].set_index("method").loc[summary.index]
    columns = ["mean", "ci_low", "ci_high"]
    pd.testing.assert_frame_equal(summary[columns], ranking[columns])


def test_it_shows_its_answer_as_text_and_keeps_its_warnings_as_facts():
    found = compare(FRAME.assign(**{"<b>": FRAME["left"]}), "left", "Yes", **KEYS)
    assert repr(found) == found.answer
    assert "<b>" not in found._repr_html_()
    in_a_notebook = html.unescape(re.sub("<[^>]*>", " ", found._repr_html_()))
    assert found.answer.split() == in_a_notebook.split()
    assert "<table" in found._repr_html_()
    [leak] = [notice for notice in found.warnings if notice.kind == "leak"]
    assert leak.column == "'<b>'"
    assert "gives the label away" in str(leak)


@pytest.mark.parametrize(
    ("data", "keys", "message"),
    [
        (FRAME, {"miss_cots": 1}, "miss_cots: unknown key. Did you mean 'miss_cost'"),
        (FRAME, {"drop": "month"}, "`drop`: there is no column 'month'"),
        (FRAME, {"miss_cost": FRAME["value"]}, "`miss_cost`: must be a number, or a column's name"),
        (FRAME, {"action_cost": 1}, "Give `miss_cost`"),
        (FRAME, {"cost": [2, -1]}, "`cost`: should be greater than 0"),
        (FRAME[:0], {}, "Too few rows"),
        (FRAME.to_numpy(), {}, "a pandas, polars or Arrow frame, and not ndarray"),
    ],
)
def test_bad_input_is_named_in_pythons_terms(data, keys, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        compare(data, "left", "Yes", **keys)


@pytest.mark.parametrize(
    "options",
    [{}, {"top": 30, "reasons": 2}, {"cost": 4}, {"miss_cost": "months", "prior": 0.6}],
    ids=str,
)
def test_decide_gives_the_columns_that_predict_adds(result, predict, tmp_path, options):
    result.model.save(tmp_path / "saved.json")
    new = FRAME.drop(columns="left").set_axis(FRAME.index % 7)
    words = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    rows, _ = predict(new, *words, model=tmp_path / "saved.json")
    decided = result.model.decide(new, **options)
    assert decided.index.equals(new.index)
    assert 0 < decided["decision"].sum() <= options.get("top", len(new) - 1)
    added = rows.iloc[:, new.shape[1] :]
    pd.testing.assert_frame_equal(decided.reset_index(drop=True), added, check_dtype=False)
    from_the_file = result.model.decide(tmp_path / "new.csv", **options)
    pd.testing.assert_frame_equal(from_the_file, decided.reset_index(drop=True))


@pytest.mark.parametrize("params", [{"cost_ratio": 3}, {"action_cost": "months", "prior": 0.6}])
def test_a_model_is_saved_as_it_decides(result, tmp_path, params):
    result.model.save(tmp_path / "model.json")
    model = load_model(tmp_path / "model.json").set_params(**params)
    new = FRAME.drop(columns="left")
    decided = model.decide(new)
    assert not decided.equals(result.model.decide(new))
    assert list(model.predict(new) == "Yes") == list(decided["decision"] == 1)
    model.save(tmp_path / "model.json")
    pd.testing.assert_frame_equal(load_model(tmp_path / "model.json").decide(new), decided)
    assert json.loads((tmp_path / "model.json").read_text())["calboost"] == calboost.__version__


def test_scikit_learns_methods_alone_give_no_model():
    found = compare(FRAME, "left", "Yes", cost=2, methods="logistic_regression")
    assert found.model is None
    assert "No model is saved" in found.answer
