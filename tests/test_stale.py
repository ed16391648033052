"""Ways in which an old number could pass for a current one."""

import json
import shutil

import pytest
from conftest import Project, write_blobs

from calboost.tables import read_table

SUMMARY = "results/summary.csv"
# Every probability is the constant P, so the results show which code ran.
MODEL = """
import numpy as np
from sklearn.base import BaseEstimator
{}

class Model(BaseEstimator):
    def __init__(self, inner=None):
        self.inner = inner

    def fit(self, X, y):
        {}
        return self

    def predict_proba(self, X):
        return self.inner.predict_proba(X) if self.inner else np.tile([1 - P, P], (len(X), 1))

    predict = predict_proba
"""


def with_model(folder, head, in_fit="", **method):
    (folder / "mine.py").write_text(MODEL.format(head, in_fit))
    methods = [{"name": "mine", "estimator": "mine.Model"} | method]
    return Project(folder, datasets={"a": write_blobs(folder / "a.csv")}, methods=methods, costs=1)


def recall(project):
    project.run(SUMMARY)
    return read_table(project.folder / SUMMARY).set_index("metric")["mean"]["recall"]


def files(folder):
    return {
        p: p.read_bytes() for p in folder.rglob("*") if p.is_file() and ".snakemake" not in p.parts
    }


@pytest.mark.slow
def test_an_edit_to_a_module_that_a_nested_classifier_imports(tmp_path):
    (tmp_path / "inner.py").write_text(MODEL.format("from settings import P", ""))
    (tmp_path / "settings.py").write_text("P = 0.9")
    project = with_model(tmp_path, "", params={"inner": {"estimator": "inner.Model"}})
    assert recall(project) == 1
    (tmp_path / "settings.py").write_text("P = 0.1")  # of the same size, maybe in the same second
    before = files(tmp_path)
    assert "fit/a" in project.planned()
    assert files(tmp_path) == before  # a dry run changes nothing
    assert recall(project) == 0


@pytest.mark.slow
def test_an_upgrade_of_the_package_behind_a_classifier(tmp_path):
    def install(version, p):
        shutil.rmtree(site, ignore_errors=True)
        (info := site / f"vendor-{version}.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text(f"Name: vendor\nVersion: {version}\n")
        (info / "top_level.txt").write_text("vendor\n")
        (site / "vendor.py").write_text(MODEL.format(f"P = {p}", ""))

    site, project = tmp_path / "site-packages", with_model(tmp_path, "", estimator="vendor.Model")
    project.env["PYTHONPATH"] = str(site)
    install("1.0", 0.9)
    assert recall(project) == 1
    install("1.1", 0.1)
    assert recall(project) == 0


@pytest.mark.slow
def test_a_data_file_edited_during_the_run(tmp_path):
    edit = 'os.path.exists("next.csv") and os.replace("next.csv", "a.csv")'
    project = with_model(tmp_path, "import os; P = 0.9", edit)
    write_blobs(tmp_path / "next.csv", n=80)
    output = project.run(SUMMARY, "--cores", "1", ok=False)
    assert "a.csv changed while the run was under way" in output
    assert project.tables() == {}
    project.run(SUMMARY)
    assert b"\na,80," in project.tables()["datasets.csv"]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    datasets = {name: write_blobs(folder / f"{name}.csv") for name in "ab"}
    variations = {"short": {"rounds": 2}}
    project = Project(
        folder, datasets=datasets, methods=["calibrated", "csb2"], variations=variations
    )
    project.run("all", "predictions", "update_reference")
    return project


@pytest.fixture
def project(finished, tmp_path):
    project = finished.copy(tmp_path / "copy")
    shutil.rmtree(project.folder / ".snakemake")
    return project


def test_a_copy_without_snakemakes_record_reruns_for_other_options_alone(project):
    assert project.planned() == set()
    project.run(SUMMARY, "--config", "repeats=2")
    assert set(read_table(project.folder / SUMMARY)["n"]) <= {0, 1, 2}
    assert not (project.folder / "results/report.html").exists()  # it showed the old numbers


def test_a_table_edited_by_hand_is_written_again_before_it_is_trusted(finished, project):
    path = project.folder / SUMMARY
    path.write_text(path.read_text().replace(",0.", ",0.0"))
    output = project.run("check")
    assert "summary.csv was changed by hand" in output
    assert "rows match the reference" in output
    assert project.tables() == finished.tables()


def test_what_an_earlier_config_made_is_removed_and_the_users_own_files_are_not(project):
    def names():
        return {p.name for d in ("results", "figures") for p in (project.folder / d).iterdir()}

    gone = {"sensitivity.csv", "sensitivity.pdf", "critical_difference.png", "predictions.parquet"}
    assert names() >= gone
    (project.folder / "results/mine.csv").touch()
    project.config |= {"variations": {}, "datasets": {"a": project.config["datasets"]["a"]}}
    project.run()
    assert names() >= {"mine.csv", "fig2_average_cost.png"}
    assert not names() & gone
    assert list(json.loads((project.folder / "results/protocol.json").read_text())["datasets"]) == [
        "a"
    ]
