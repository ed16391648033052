"""A fitted model, saved and loaded."""

import numpy as np
import pandas as pd
import pytest

from calboost import compare, load_model
from helpers.steps import save_a_model
from helpers.studies import BUILT_IN
from helpers.tables import ROOT

TABLE = pd.read_csv(ROOT / "tests/models/format1/table.csv", dtype={"id": str})

NEW = TABLE.drop(columns="left")[:60]

OF_SCIKIT_LEARN = "logistic_regression", "calibrated_hgb", "constant"

pytestmark = pytest.mark.filterwarnings("ignore:There are gaps|.* gives no probabilities")


@pytest.mark.parametrize("name", [name for name in BUILT_IN if name not in OF_SCIKIT_LEARN])
def test_a_saved_model_gives_exactly_the_fitted_ones_probabilities(read, tmp_path, name):
    data = read(TABLE.to_csv(index=False), label="left", positive="Yes", gaps="keep")
    fitted = save_a_model(name, data, tmp_path / "m.json")
    found = load_model(tmp_path / "m.json").predict_proba(TABLE)[:, 1]
    np.testing.assert_array_equal(found, fitted)


def test_a_model_with_no_probabilities_only_decides(predict, tmp_path):
    path = tmp_path / "m.json"
    compare(TABLE, "left", "Yes", cost=2, methods="cgada", repeats=1).model.save(path)
    rows = predict(NEW, model=path)[0]
    assert rows["probability"].isna().all()
    assert set(rows["decision"]) == {0, 1}
    assert "cannot take other costs" in predict(NEW, "--cost", "3", model=path, status=1)[1]
    assert "no savings to go by" in predict(NEW, "--top", "3", model=path, status=1)[1]
