"""What users stored with 0e803cf. See format3/write.py."""

import json
import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.base import clone

from calboost import compare, load_model
from helpers.commands import Project
from helpers.stored import assert_answers, unpickled
from helpers.tables import ROOT

STORED = ROOT / "tests/format3"

ANSWERS = json.loads((STORED / "answers.json").read_text())

DECIDED = pd.read_csv(STORED / "decided.csv", index_col=["model", "row"])

MODELS = {path.name: path for path in [*STORED.glob("models/*"), STORED / "compared/model.json"]}

TABLE = pd.read_csv(STORED / "table.csv")

FRAME = TABLE[["months", "plan", "visits", "value"]]

ROWS = {"table": TABLE, "frame": FRAME, "numbers": FRAME.drop(columns="plan").to_numpy()}

pytestmark = pytest.mark.filterwarnings(
    "ignore:There are gaps in 'visits'",
    "ignore:.* clearly beat",
    "ignore:.* gives no probabilities",
)

NEW_KERNEL = 0.05  # in a probability: a new blend has centres, where these had rows


@pytest.fixture
def pickled():
    return unpickled(STORED)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_pickle_gives_its_old_answers_and_pickles_again(pickled, name):
    assert_answers(pickled[name], ANSWERS[name], ROWS)
    assert_answers(pickle.loads(pickle.dumps(pickled[name])), ANSWERS[name], ROWS)


@pytest.mark.parametrize("name", sorted(ANSWERS.keys() - MODELS.keys()))
def test_fitting_a_pickle_again_gives_its_old_answers(pickled, name):
    refitted = clone(pickled[name]).fit(ROWS[ANSWERS[name]["takes"]], TABLE["left"])
    assert_answers(refitted, ANSWERS[name], ROWS, tolerance=NEW_KERNEL if name == "blend" else 1e-6)


def test_a_pickled_scorer_scores_a_pickle_that_was_unfitted(pickled):
    model = pickled["unfitted"].fit(FRAME, TABLE["left"])
    flagged = model.predict(FRAME) == "Yes"
    left = TABLE["left"] == "Yes"
    cost = (3 * (left & ~flagged) + (~left & flagged)).mean()
    assert pickled["scorer"](model, FRAME, TABLE["left"]) == -cost


@pytest.mark.parametrize("name", sorted(MODELS))
def test_a_saved_model_gives_its_old_answers_in_python_and_by_the_command(predict, name):
    assert_answers(load_model(MODELS[name]), ANSWERS[name], ROWS)
    rows, _ = predict(TABLE[:20], model=MODELS[name])
    np.testing.assert_allclose(rows[DECIDED.columns], DECIDED.loc[name], atol=1e-10)
    decided = load_model(MODELS[name]).decide(TABLE[:20])
    np.testing.assert_allclose(decided, DECIDED.loc[name], atol=1e-10)


@pytest.mark.parametrize("name", sorted(MODELS))
def test_a_pickled_model_can_be_saved(pickled, tmp_path, name):
    pickled[name].save(tmp_path / "model.json")
    assert_answers(load_model(tmp_path / "model.json"), ANSWERS[name], ROWS)


def test_compare_replaces_its_folder_but_no_file_that_the_user_put_there(tmp_path):
    out = shutil.copytree(STORED / "compared", tmp_path / "out")
    (out / "results/segments.csv").write_text("mine")
    keys = {"drop": ["score", "called"], "methods": "calibrated", "cost": 2, "out": out}
    with pytest.raises(ValueError, match=r"segments\.csv"):
        compare(STORED / "table.csv", "left", "Yes", by="plan", **keys)

    compare(STORED / "table.csv", "left", "Yes", **keys)
    assert load_model(out / "model.json").method == "calibrated"
    assert (out / "results/segments.csv").read_text() == "mine"
    assert not [*out.rglob("wrong_costs.*"), *out.rglob("capacity.csv")]


def test_its_config_gives_its_results_and_its_reference_passes(tmp_path):
    shutil.copy(STORED / "table.csv", tmp_path)
    folder = shutil.copytree(STORED / "compared", tmp_path / "p")
    shutil.copytree(STORED / "reference", folder / "data/reference/paper")
    config = yaml.safe_load((folder / "config.yaml").read_text())
    said = Project(folder, **config, rounds=100).run("all", "check")
    assert "no reference for calibrated_blend, whose kernel then kept training rows" in said
    assert "All 8 rows match the reference" in said
    for name in ("runs", "savings"):
        old, new = (
            pd.read_csv(top / f"results/{name}.csv").query("method != 'calibrated_blend'")
            for top in (STORED / "compared", folder)
        )
        same = [column for column in old if not column.startswith("p_")]  # Holm's count the blend
        pd.testing.assert_frame_equal(new[same], old[same], atol=1e-6)
    for name in ("workload", "what_if", "trust", "drivers", "directions"):
        old, new = (
            pd.read_csv(top / f"results/{name}.csv") for top in (STORED / "compared", folder)
        )
        assert list(new)[: old.shape[1]] == list(old)
    saved = load_model(folder / "model.json")
    assert_answers(saved, ANSWERS["model.json"], ROWS, tolerance=NEW_KERNEL)
