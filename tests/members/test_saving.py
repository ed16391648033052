"""A fitted model, saved and loaded."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from calboost import load_model
from calboost.deciding import model_file
from calboost.methods.method import Boosting, Method
from calboost.methods.table import BUILT_IN
from helpers.steps import fit_to_all, save
from helpers.tables import ROOT, blobs

STORED = ROOT / "tests/models/format1"

MODEL = STORED / "model.json"

TABLE = pd.read_csv(STORED / "table.csv", dtype={"id": str})

NEW = TABLE.drop(columns="left")[:60]

X, y = blobs(100)

pytestmark = pytest.mark.filterwarnings("ignore:There are gaps in 'visits'")


@pytest.mark.parametrize("name", [n for n in BUILT_IN if Method.of(n).can_be_saved])
def test_a_saved_model_gives_exactly_the_fitted_ones_probabilities(read, tmp_path, name):
    data = read(TABLE.to_csv(index=False), label="left", positive="Yes", gaps="keep")
    recipe = Method.of(name).recipe(2, Boosting(rounds=10))
    model, X = fit_to_all(recipe, data.arrays, 0, 1), np.ascontiguousarray(data.arrays.X)
    save(replace(model_file.load(MODEL), model=model, schema=data.schema), tmp_path / "m.json")
    found = load_model(tmp_path / "m.json").predict_proba(TABLE)[:, 1]
    np.testing.assert_array_equal(found, model.probability(X))


def test_a_model_with_no_probabilities_only_decides(predict, read, tmp_path):
    data = read(TABLE.to_csv(index=False), label="left", positive="Yes", gaps="keep")
    model = fit_to_all(Method.of("cgada").recipe(2), data.arrays, 0, 1)
    save(
        replace(model_file.load(MODEL), model=model, gives_probabilities=False),
        path := tmp_path / "m.json",
    )
    rows = predict(NEW, model=path)[0]
    assert rows["probability"].isna().all()
    assert set(rows["decision"]) == {0, 1}
    assert "cannot take other costs" in predict(NEW, "--cost", "3", model=path, status=1)[1]
    assert "no savings to go by" in predict(NEW, "--top", "3", model=path, status=1)[1]
