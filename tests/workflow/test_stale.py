"""Ways in which an old number could pass for a current one."""

import json
import os
import shutil

import pytest

from helpers.commands import Project
from helpers.studies import here
from helpers.tables import read_table, write_blobs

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

SEES_THE_MODEL = """
import os, sys
from calboost import Variant

PLAIN = Variant()
if sys.argv[1:2] == ["model"] and os.path.exists("fail"):
    raise OSError("the model is there" if os.path.exists("model.json") else "it is gone")
"""


def with_model(folder, head, in_fit="", **method):
    (folder / "mine.py").write_text(MODEL.format(head, in_fit))
    methods = [{"name": "mine", "estimator": "mine.Model", "decide": "threshold"} | method]
    return Project(folder, datasets={"a": write_blobs(folder / "a.csv")}, methods=methods, costs=1)


def recall(project):
    project.run(SUMMARY)
    return read_table(project.folder / SUMMARY).set_index("metric")["mean"]["recall"]


def files(folder):
    """Those that a user sees."""
    hidden = {".snakemake", "_store", "__pycache__"}
    found = (p for p in folder.rglob("*") if not hidden & set(p.parts))
    return {path: path.read_bytes() for path in found if path.is_file()}


@pytest.mark.slow
def test_an_edit_to_a_module_that_a_nested_classifier_imports(tmp_path):
    (folder := tmp_path / "first").mkdir()
    (folder / "inner.py").write_text(MODEL.format("from settings import P", ""))
    (folder / "settings.py").write_text("P = 0.9")
    project = with_model(folder, "", params={"inner": {"estimator": "inner.Model"}})
    assert recall(project) == 1
    assert project.planned(SUMMARY) == set()

    copy = project.copy(tmp_path / "copy")
    shutil.rmtree(copy.folder / ".snakemake")
    (copy.folder / "settings.py").write_text("P = 0.1")
    os.utime(copy.folder / "settings.py", (0, 0))
    before = files(copy.folder)
    assert "fit/a" in copy.planned()
    assert files(copy.folder) == before  # a dry run changes no result
    assert recall(copy) == 0
    assert copy.planned(SUMMARY) == project.planned(SUMMARY) == set()


@pytest.mark.slow
def test_a_finished_method_is_fitted_again_only_if_it_is_forced_or_edited(tmp_path):
    def fits_made(*words):
        (tmp_path / "fits").write_text("")
        project.run(SUMMARY, *words)
        return len((tmp_path / "fits").read_text())

    project = with_model(tmp_path, "P = 0.9", 'with open("fits", "a") as log: log.write("x")')
    assert fits_made() == 6  # one in each repeat, and again for the drivers
    assert set(read_table(tmp_path / "results/drivers.csv")["method"]) == {"mine"}
    project.config["methods"].append("logistic_regression")
    project.config["costs"] = [1, 3]
    assert fits_made() == 0
    assert fits_made("--forcerun", "fit") == 3  # whose scores, and so drivers, are the same
    assert fits_made("--forceall") == 3

    before = project.fits()
    (tmp_path / "mine.py").write_text((tmp_path / "mine.py").read_text() + "# edited")
    assert fits_made() == 3  # the drivers are now the other method's
    assert len(before.items() & project.fits().items()) == 1  # the other method's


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
    assert here(project).planned() == set()
    project.run(SUMMARY, "--config", "repeats=2")
    assert set(read_table(project.folder / SUMMARY)["n"]) <= {0, 1, 2}
    assert not (project.folder / "results/report.html").exists()  # it showed the old numbers


def test_a_config_that_comes_back_gets_its_own_results_back(finished, project):
    project.run(SUMMARY, "--config", "costs=[3]")
    shutil.rmtree(project.folder / ".snakemake")
    project.run(SUMMARY)
    assert project.tables() == finished.tables()


def test_a_table_edited_by_hand_is_never_trusted(finished, project):
    for path in (SUMMARY, "data/reference/paper/summary.csv"):  # so that the two still agree
        text = (project.folder / path).read_text()
        (project.folder / path).write_text(text.replace(",0.", ",0.0"))
    output = project.run("all", "check", "update_reference", "--keep-going", ok=False)
    assert "summary.csv was changed by hand" in output
    assert "rows match" not in output
    assert "Wrote the reference" not in output
    assert "rows differ" in project.run("check", "--forcerun", "score", ok=False)
    assert project.tables() == finished.tables()


@pytest.mark.parametrize(
    ("path", "job"),
    [
        ("results/_store/prepared/a/rows.npz", "prepare/a"),
        ("results/_store/predictions/b.zip", "fit/b"),
        ("results/ranks.csv", "score"),
        ("figures/sensitivity.pdf", "figures"),
        ("results/latex/ranks.tex", "report"),
    ],
)
def test_a_deleted_output_is_made_again(project, path, job):
    (project.folder / path).unlink()
    assert job in here(project).planned()


def test_a_damaged_fit_in_the_cache_is_made_again(finished, project):
    for path in project.fits():
        content = path.read_bytes()
        path.write_bytes(content[:200] + bytes(20) + content[220:])
    project.config["methods"] = [*project.config["methods"], "adamec"]
    here(project).run(SUMMARY)
    before, after = (p.tables()["runs.csv"].splitlines() for p in (finished, project))
    assert [row for row in after if b"adamec" not in row] == before


def test_what_an_earlier_config_made_is_removed_and_the_users_own_files_are_not(project):
    def names():
        return {p.name for d in ("results", "figures") for p in (project.folder / d).iterdir()}

    gone = {"sensitivity.csv", "sensitivity.pdf", "critical_difference.png", "predictions.parquet"}
    assert names() >= gone
    mine = ["results/mine.csv", "results/segments.csv", "results/_work/a", "figures/published.png"]
    mine.append("figures/sensitivity.png")  # which an earlier run wrote, but is now the user's
    for name in mine:
        (project.folder / name).parent.mkdir(exist_ok=True)
        (project.folder / name).write_text("mine")
    project.config |= {"variations": {}, "datasets": {"a": project.config["datasets"]["a"]}}
    project.run()
    assert "fig2_average_cost.png" in names()
    assert {(project.folder / name).read_text() for name in mine} == {"mine"}
    assert not names() & gone
    assert list(json.loads((project.folder / "results/protocol.json").read_text())["datasets"]) == [
        "a"
    ]


@pytest.mark.slow
def test_after_an_edit_to_a_method_check_fails_and_remakes_what_is_shown(tmp_path):
    project = with_model(tmp_path, "P = 0.9")
    project.run("all", "update_reference")
    before = files(tmp_path)
    (tmp_path / "mine.py").write_text(MODEL.format("P = 0.90001", ""))
    output = project.run("check", ok=False)
    assert "Cause: the code in the folder of mine changed" in output
    assert "0 used the allowance" in output
    assert files(tmp_path).keys() >= before.keys()
    assert project.planned() == set()


@pytest.mark.slow
def test_a_model_in_use_stays_through_a_rerun_that_fails(tmp_path):
    (tmp_path / "mine.py").write_text(SEES_THE_MODEL)
    methods = [{"name": "mine", "variant": "mine.PLAIN", "calibration": "platt"}]
    datasets = {"a": write_blobs(tmp_path / "a.csv")}
    project = Project(tmp_path, datasets=datasets, methods=methods, save="best")
    project.run()
    model = (tmp_path / "model.json").read_bytes()
    assert project.planned() == set()

    (tmp_path / "fail").touch()
    project.config["seed"] = 1
    assert "the model is there" in project.run(ok=False)
    assert (tmp_path / "model.json").read_bytes() == model
    (tmp_path / "fail").unlink()
    project.run()
    assert (tmp_path / "model.json").read_bytes() != model
    (tmp_path / "model.json").unlink()
    assert project.planned() == {"model"}
