"""Free text is one more member of the blend."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import roc_auc_score

from calboost import CalibratedBlendClassifier, compare, load_model
from helpers.commands import Project
from helpers.messages import LANGUAGES, ROWS, messages
from helpers.steps import InputError, changes

QUICK = {"methods": "calibrated_blend", "cost": 2, "repeats": 1}

TABLE = messages()

NEW = messages(seed=1)

NUMBERS = np.random.RandomState(0).randint(10**5, 10**6, ROWS)

NAMES = np.random.RandomState(0).choice(["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"], (ROWS, 4))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With a name in two rows, and in the copies of a third."""
    table = TABLE.copy()
    table.loc[[3, 4], "note"] += " Zebedee 5550123"
    table.loc[[5, 6, 7, 8], "note"] = "Quigley came again"
    table.loc[10:19, "note"] = ""
    folder = tmp_path_factory.mktemp("text")
    compare(table, "y", 1, **QUICK).write(folder)
    return folder


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_blend_goes_by_the_words_of_any_script(language):
    train, new = (messages(400, language, seed=seed) for seed in (0, 1))
    blend = CalibratedBlendClassifier(cv=2, random_state=0).fit(train[["note"]], train["y"])
    p = blend.predict_proba(new[["note"]])
    assert roc_auc_score(new["y"], p[:, 1]) > 0.75
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(blend)).predict_proba(new[["note"]]), p)


@pytest.mark.parametrize(
    "values",
    [
        [f"C-{number}" for number in NUMBERS],
        [f"INV {number} / {number % 97} / A" for number in NUMBERS],
        [f"user{number}@example.org" for number in NUMBERS],
        list(map(" ".join, NAMES)),
        [f"{number % 300} {' '.join(name[:2])} Street" for number, name in zip(NUMBERS, NAMES)],
        np.resize(["pays by card each month", "pays by cheque once a year"], ROWS),
    ],
    ids=["ids", "codes", "mail", "names", "addresses", "categories"],
)
def test_text_is_told_from(values):
    assert changes(TABLE.assign(other=values))["text"] == ["note"]


def test_a_column_can_be_named_as_text(read):
    table = TABLE.assign(note=TABLE["note"].str.title()).to_csv(index=False)
    assert len(read(table, label="y", positive=1).arrays.beside.texts) == 0
    assert list(read(table, label="y", positive=1, text="note").arrays.beside.texts) == [1]
    with pytest.raises(InputError, match="'y' is the label"):
        read(table, label="y", positive=1, text="y")


def test_a_few_words_that_give_the_label_away_leave_the_column_out():
    endings = np.where(TABLE["y"], np.resize([" customer left", " cancelled"], ROWS), " open")
    assert changes(TABLE.assign(note=TABLE["note"] + " closed:" + endings))["drop"] == ["note"]
    assert "drop" not in changes(messages(effect=4))


def test_the_saved_model_is_json_with_no_rare_word(folder):
    text = (folder / "model.json").read_text()
    words = [one for one in json.loads(text)["model"]["members"] if one["kind"] == "words"]
    assert len(words) == 5
    assert all("broken" in one["vocabularies"][0]["terms"] for one in words)
    page = (folder / "results/report.html").read_text()
    for rare in ("zebedee", "5550123", "quigley"):
        assert rare not in (text + page).lower()


def test_the_page_and_the_reasons_name_the_words(folder):
    page = (folder / "results/report.html").read_text()
    raising = page.split("words that raise the probability most are ")[1].split(",")[:2]
    assert {word.strip(" “”") for word in raising} == {"broken", "late"}
    row = pd.DataFrame({"x": 0.0, "note": ["It came BROKEN and we saw it"]})
    [reason] = load_model(folder / "model.json").decide(row, reasons=1)["reason_1"]
    assert reason.startswith('note has "broken"')


@pytest.mark.filterwarnings("ignore:There are gaps")
def test_a_rows_probability_is_its_own_whatever_the_other_cells_hold(folder, predict):
    model = load_model(folder / "model.json")
    alone = model.decide(NEW[["x", "note"]][:50])["probability"]
    assert roc_auc_score(NEW["y"][:50], alone) > 0.7
    odd = pd.DataFrame({"x": 0.0, "note": ["", "broken late " * 90_000, "?!", "\U0001f600"]})
    rows, _ = predict(pd.concat([NEW[["x", "note"]][:50], odd]), model=folder / "model.json")
    np.testing.assert_allclose(rows["probability"][:50], alone, atol=1e-6)
    assert rows["probability"].notna().all()
    assert rows["decision"][51] == 1


@pytest.mark.slow
def test_the_config_that_compare_leaves_gives_its_numbers_in_the_workflow(tmp_path):
    TABLE.to_csv(tmp_path / "t.csv", index=False)
    compare(tmp_path / "t.csv", "y", 1, **QUICK).write(tmp_path / "out")
    project = Project(tmp_path / "again")
    project.config = yaml.safe_load((tmp_path / "out/config.yaml").read_text())
    project.run("results/summary.csv")
    assert project.tables()["summary.csv"] == (tmp_path / "out/results/summary.csv").read_bytes()
