"""What users stored with 34b1a4d. See format2/write.py."""

import json
import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from calboost import CalibratedBlendClassifier, load_model
from helpers.commands import main
from helpers.stored import assert_answers, unpickled
from helpers.studies import Failed, Study
from helpers.tables import ROOT, read_table

STORED = ROOT / "tests/format2"

ANSWERS = json.loads((STORED / "answers.json").read_text())

MODELS = [name for name in ANSWERS if name.endswith(".json")]

BLENDS = {"blend", "blend_of_classifiers"}  # a new fit of these is not the old one

FRAME = pd.read_csv(STORED / "project/table.csv")

y = FRAME.pop("left")

ROWS = {"frame": FRAME, "numbers": FRAME.drop(columns="plan").to_numpy()}

pytestmark = pytest.mark.filterwarnings(
    "ignore:There are gaps in 'visits'",
    "ignore:.* clearly beat",
    "ignore:mine gives no probabilities",
)


@pytest.fixture
def pickled():
    return unpickled(STORED)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_pickle_gives_its_old_answers_and_pickles_again(pickled, name):
    assert_answers(pickled[name], ANSWERS[name], ROWS)
    assert_answers(pickle.loads(pickle.dumps(pickled[name])), ANSWERS[name], ROWS)


@pytest.mark.parametrize("name", sorted(ANSWERS.keys() - MODELS - BLENDS))
def test_fitting_a_pickle_again_gives_its_old_answers(pickled, name):
    rows = ROWS[ANSWERS[name]["takes"]]
    assert_answers(clone(pickled[name]).fit(rows, y), ANSWERS[name], ROWS, tolerance=1e-6)


@pytest.mark.parametrize("name", [*sorted(BLENDS), "unfitted"])
def test_fitting_a_pickled_blend_again_gives_todays_blend(pickled, name):
    rows = ROWS["numbers"]
    fresh = CalibratedBlendClassifier(**pickled[name].get_params(deep=False)).fit(rows, y)
    refitted = pickled[name].fit(rows, y)
    np.testing.assert_array_equal(refitted.predict_proba(rows), fresh.predict_proba(rows))


def test_pickles_can_still_be_tuned_fitted_and_scored(pickled):
    model = pickled["blend"]
    assert model.set_params(cost_ratio=9).threshold_ == 0.1
    flagged, left = model.predict(FRAME) == "Yes", y == "Yes"
    cost = (3 * (left & ~flagged) + (~left & flagged)).mean()
    assert pickled["scorer"](model, FRAME, y) == -cost
    assert pickled["gentle_trees"].feature_importances_.sum() == pytest.approx(1)
    *_, last = pickled["gentle_trees"].staged_predict(FRAME[:20])
    assert last.tolist() == ANSWERS["gentle_trees"]["predict"]


@pytest.mark.parametrize("name", MODELS)
def test_a_saved_model_gives_its_old_answers_in_python_and_by_the_command(tmp_path, name):
    path = STORED / "models" / name
    assert_answers(load_model(path), ANSWERS[name], ROWS)
    FRAME[:20].to_csv(tmp_path / "new.csv", index=False)
    assert main(["predict", str(path), str(tmp_path / "new.csv"), "--out", f"{tmp_path}/o"]) == 0
    decisions = pd.read_csv(tmp_path / "o")["decision"]
    assert decisions.map({0: "No", 1: "Yes"}).tolist() == ANSWERS[name]["predict"]


def test_its_config_gives_its_results_and_its_reference_passes(tmp_path):
    shutil.copytree(STORED / "project", tmp_path / "p")
    project = Study(tmp_path / "p", (STORED / "project/config.yaml").read_text())
    assert "rows match the reference" in project.run("all", "check").said
    for path in STORED.glob("project/results/*.csv"):
        if path.stem in ("capacity", "wrong_costs"):  # which are no longer made, and are left
            assert (project.folder / "results" / path.name).read_bytes() == path.read_bytes()
            continue
        old = read_table(path)
        new = read_table(project.folder / "results" / path.name)
        if path.stem == "trust":  # whose groups then went by the file's order
            old = old[["method"]]
        if path.name == "reliability.csv":  # its bins then had one width, and now have one size
            assert list(new) == list(old)
            continue
        pd.testing.assert_frame_equal(new[old.columns], old, atol=1e-6)
    old, new = (load_model(top / "model.json") for top in (STORED / "project", project.folder))
    np.testing.assert_allclose(new.predict_proba(FRAME), old.predict_proba(FRAME), atol=1e-6)


def test_a_reference_of_its_blend_opens_and_names_the_change(tmp_path):
    shutil.copytree(STORED / "blend", tmp_path / "p")
    shutil.copy(STORED / "project/table.csv", tmp_path / "p")
    with pytest.raises(Failed, match="the options of calibrated_blend changed"):
        Study(tmp_path / "p", (STORED / "blend/config.yaml").read_text()).run("check")
