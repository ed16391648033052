"""What users stored with 2799b5a. See format1/write.py."""

import json
import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from helpers.steps import loaded
from helpers.studies import Study
from helpers.tables import ROOT, read_table

STORED = ROOT / "tests/format1"

ANSWERS = json.loads((STORED / "answers.json").read_text())

X = pd.read_csv(STORED / "project/a.csv")

y = X.pop("y")


@pytest.fixture
def pickled():
    return pickle.loads((STORED / "estimators.pickle").read_bytes())


@pytest.fixture
def project(tmp_path):
    shutil.copytree(STORED / "project", tmp_path / "p")
    return Study(tmp_path / "p", (STORED / "project/config.yaml").read_text())


def test_its_config_is_still_the_papers_experiment(study):
    old = study((STORED / "config.yaml").read_text())
    assert old.plan("results/claims.csv")
    assert loaded(STORED / "config.yaml").described() == loaded(ROOT / "config.yaml").described()


def test_the_config_that_it_saved_with_its_results_loads():
    saved, given = (loaded(STORED / f"project/{f}config.yaml") for f in ("results/", ""))
    assert saved == given


@pytest.mark.parametrize("name", sorted(ANSWERS.keys() - {"counted_twice"}))
def test_a_pickled_estimator_gives_its_old_answers(pickled, name):
    old, expected = pickled[name], ANSWERS[name]
    for model in (old, pickle.loads(pickle.dumps(old)), clone(old).fit(X, y)):
        assert model.predict(X[:20]).tolist() == expected["predict"]
        np.testing.assert_allclose(model.predict_proba(X[:20]), expected["predict_proba"])
        *_, last = model.staged_predict_proba(X[:20])
        np.testing.assert_allclose(last, expected["predict_proba"])
        np.testing.assert_allclose(model.feature_importances_, expected["feature_importances_"])
        assert model.threshold_ == pytest.approx(expected["threshold_"])


def test_a_pickle_that_counted_its_cost_twice_is_corrected(pickled):
    p = np.array(ANSWERS["counted_twice"]["predict_proba"])[:, 0]
    for model in (pickled["counted_twice"], clone(pickled["counted_twice"]).fit(X, y)):
        np.testing.assert_allclose(model.predict_proba(X[:20])[:, 0], p / (p + 3 * (1 - p)))


def test_pickles_can_still_be_tuned_fitted_and_scored(pickled):
    model = pickled["platt"]
    assert model.set_params(cost_ratio=9).threshold_ == 0.1
    said, bad = model.predict(X) == "bad", y == "bad"
    assert pickled["scorer"](model, X, y) == -(3 * (bad & ~said) + (~bad & said)).mean()
    assert pickled["unfitted"].fit(X, y).score(X, y) > 0.7
    with pytest.raises(ValueError, match="Fit it again"):
        pickled["csb2"].set_params(cost_ratio=9).predict(X)


def test_its_results_are_brought_up_to_date_and_its_reference_passes(project):
    assert "All 52 rows match the reference" in project.run("all", "check").said
    for path in STORED.glob("project/results/*.csv"):
        old, new = read_table(path), read_table(project.folder / "results" / path.name)
        if path.name == "summary.csv":
            new = new[new["metric"].isin(old["metric"])].reset_index(drop=True)
        if path.name == "ranks.csv":  # format 1 ranked over c = 1 too, with an approximate p
            assert (list(new), set(new["method"])) == (list(old), set(old["method"]))
            continue
        if path.name == "reliability.csv":  # its bins then had one width, and now have one size
            assert list(new) == list(old)
            continue
        pd.testing.assert_frame_equal(new.iloc[:, : old.shape[1]], old, atol=1e-7)
    assert (project.folder / "results/report.html").exists()
