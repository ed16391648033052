"""The field's protocol through the workflow, with a variant, a metric and an archive."""

import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from calboost import CostBoostClassifier
from helpers.commands import Project, broken_links
from helpers.tables import ROOT, blobs, read_table, write_blobs

X, y = blobs(200, rate=0.15)


def documented_variant():
    docs = (ROOT / "docs/extending.md").read_text()
    [code] = re.findall(r"```python\n(# my_variants.py.*?)```", docs, re.S)
    assert len(code.splitlines()) <= 10
    return code


@pytest.mark.parametrize("learner", ["logistic", "stump", "tree"])
def test_the_documented_variant_is_adac2(learner):
    exec(documented_variant(), defined := {})
    options = {"learner": learner, "n_estimators": 10, "cost_ratio": 1.3}
    own, built_in, plain = (
        CostBoostClassifier(method, **options).fit(X, y).predict_proba(X)
        for method in (defined["ADAC2"], "adac2", "adamec")
    )
    np.testing.assert_array_equal(own, built_in)
    assert not np.allclose(own, plain)


OWN_METRIC = """
from helper import FACTOR

def caught(y_true, y_pred):
    return FACTOR * (y_true & y_pred).sum()
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """All of it at once, through the workflow."""
    folder = tmp_path_factory.mktemp("field")
    (folder / "my_variants.py").write_text(documented_variant())
    (folder / "mine.py").write_text(OWN_METRIC)
    (folder / "helper.py").write_text("FACTOR = 1")
    write_blobs(folder / "k1.csv", rate=0.05)
    write_blobs(folder / "k2.csv", rate=0.25, seed=1)
    write_blobs(folder / "test.csv", n=50, rate=0.2, seed=1)
    pd.read_csv(folder / "k2.csv").assign(k=np.arange(120) % 3).to_csv(
        folder / "f.csv", index=False
    )
    label = {"label": "y", "positive": "yes"}
    steps = [
        ["smote", {"estimator": "imblearn.over_sampling.SMOTE", "params": {"k_neighbors": 4}}],
        ["bayes", {"estimator": "sklearn.naive_bayes.GaussianNB"}],
    ]
    project = Project(
        folder,
        datasets={
            "k": {"each": "k*.csv"} | label,
            "filed": {"path": "k2.csv", "test": "test.csv"} | label,
            "folded": {"path": "f.csv", "fold": "k"} | label,
        },
        methods=[
            "adac2",
            "calibrated_cv",
            {"name": "own", "variant": "my_variants.ADAC2"},
            {
                "name": "smote",
                "estimator": "imblearn.pipeline.Pipeline",
                "params": {"steps": steps},
                "decide": "threshold",
            },
        ],
        split={"folds": 5},
        repeats=2,
        balance="none",
        costs=[2, "skew"],
        metrics=["mcc", "mine.caught"],
        rank_by="average_precision",
    )
    (folder / "unrelated.py").write_text("PASSWORD = 1")
    targets = "all", "predictions", "update_reference", "archive"
    project.output = project.run(*targets, "--cores", "2")
    return project


@pytest.mark.slow
def test_a_study_in_the_fields_protocol(study, tmp_path):
    output = study.output
    study = study.copy(tmp_path / "copy")

    def table(name):
        return read_table(study.folder / f"results/{name}.csv")

    runs = table("runs")
    own, built_in = (runs[runs["method"] == m].drop(columns="method") for m in ("own", "adac2"))
    # Only the built-in one stops at a negative alpha.
    stopped = built_in["n_learners"].to_numpy() < own["n_learners"].to_numpy()
    assert 0 < stopped.mean() < 0.5
    np.testing.assert_array_equal(own[~stopped].to_numpy(str), built_in[~stopped].to_numpy(str))
    assert runs["mine.caught"].equals(runs["tp"])
    assert own.groupby("dataset")["repeat"].nunique().tolist() == [1, 3, 10, 10]
    assert own.groupby("dataset")["c"].max().tolist() == [3.25, 3, 19, 3]
    assert own.query("dataset == 'filed'")[["tp", "fp", "tn", "fn"]].sum(axis=1).eq(50).all()
    assert table("splits")["overlap"][1:].tolist() == pytest.approx([1 / 2, 1 / 4, 1 / 4])
    assert table("summary").query("dataset == 'filed'")["ci_low"].isna().all()
    assert table("failures")[["dataset", "method"]].drop_duplicates().shape == (1, 2)
    assert list(table("timings")) == ["dataset", "method", "seconds"]

    page = (study.folder / "results/report.html").read_text()
    for warning in (
        "smote failed on 2 splits, of k1",
        "one split of filed",
        "down to 4",
        "far more",
    ):
        assert warning in output
        assert warning in page
    assert not broken_links(study.folder / "results/report.html")
    assert "average precision" in (study.folder / "results/latex/ranks.tex").read_text()

    assert "rows match the reference" in study.run("check")
    rows = runs.drop_duplicates(["dataset", "method", "c"]).query("c != 2")
    study.config["costs"] = ["skew"]
    [matched] = re.findall(r"All (\d+) rows match", study.run("check"))
    assert int(matched) == len(table("summary")) > len(rows)
    assert study.planned() == set()
    (study.folder / "helper.py").write_text("FACTOR = 2")
    assert study.planned() >= {"fit/k1", "score", "figures", "report"}


@pytest.mark.slow
def test_an_archive_makes_the_same_tables_elsewhere(study, tmp_path):
    """Its two commands, but that with no network pip is to leave the other packages as they are."""
    folder = tmp_path / "elsewhere"
    shutil.unpack_archive(study.folder / "results/archive.zip", folder)
    assert {path.name for path in folder.glob("*.py")} == {"my_variants.py", "mine.py", "helper.py"}
    assert "imbalanced-learn" in (folder / "requirements.txt").read_text().split()
    assert f"numpy=={np.__version__}" in (folder / "versions.txt").read_text().split()

    install, run = re.findall("    python (.*)", (folder / "README.md").read_text())
    [wheel] = folder.glob("*.whl")
    offline = install.replace(
        "-r requirements.txt", f"--no-index --no-deps -t ../site {wheel.name}"
    )
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    where = "-c print(__import__('calboost').__file__)"
    options = {"cwd": folder, "env": env, "capture_output": True, "text": True}
    done = [subprocess.run([sys.executable, *w.split()], **options) for w in (offline, where, run)]
    assert [one.returncode for one in done] == [0, 0, 0], done[-1].stderr
    assert done[1].stdout.startswith(str(tmp_path / "site"))
    assert "rows match the reference" in done[-1].stderr
    assert Project(folder).tables() == study.tables()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex and booktabs")
def test_every_tex_file_compiles(study, tmp_path):
    files = sorted(study.folder.glob("results/latex/*.tex"))
    inputs = "".join(rf"\input{{{path}}}\clearpage" for path in files)
    start = r"\documentclass[a4paper]{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(f"{start}{inputs}\\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "t"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, input="", text=True)
    assert len(files) == 17
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout
