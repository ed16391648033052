"""What users stored with 0e803cf. See format3/write.py."""

import gzip
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from sklearn.base import clone

from calboost import load_model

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


@pytest.fixture
def pickled():
    return pickle.loads(gzip.decompress((STORED / "estimators.pickle.gz").read_bytes()))


def assert_old_answers(model, name, tolerance=1e-12):
    expected = ANSWERS[name]
    rows = ROWS[expected["takes"]][:20]
    assert model.predict(rows).tolist() == expected["predict"]
    found = model.predict_proba(rows)[:, 1]
    np.testing.assert_allclose(found, expected["probability"], rtol=0, atol=tolerance)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_pickle_gives_its_old_answers_and_pickles_again(pickled, name):
    assert_old_answers(pickled[name], name)
    assert_old_answers(pickle.loads(pickle.dumps(pickled[name])), name)


@pytest.mark.parametrize("name", sorted(ANSWERS.keys() - MODELS.keys()))
def test_fitting_a_pickle_again_gives_its_old_answers(pickled, name):
    refitted = clone(pickled[name]).fit(ROWS[ANSWERS[name]["takes"]], TABLE["left"])
    assert_old_answers(refitted, name, tolerance=1e-6)


def test_a_pickled_scorer_scores_a_pickle_that_was_unfitted(pickled):
    model = pickled["unfitted"].fit(FRAME, TABLE["left"])
    flagged = model.predict(FRAME) == "Yes"
    left = TABLE["left"] == "Yes"
    cost = (3 * (left & ~flagged) + (~left & flagged)).mean()
    assert pickled["scorer"](model, FRAME, TABLE["left"]) == -cost


@pytest.mark.parametrize("name", sorted(MODELS))
def test_a_saved_model_gives_its_old_answers_in_python_and_by_the_command(predict, name):
    assert_old_answers(load_model(MODELS[name]), name)
    rows, _ = predict(TABLE[:20], model=MODELS[name])
    np.testing.assert_allclose(rows[DECIDED.columns], DECIDED.loc[name], atol=1e-10)
