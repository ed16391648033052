"""The workflow from end to end, on small tables."""

import html
import os
import re
import shutil

import pytest
from conftest import ROOT, Project, write_blobs

ODD = "=a $x$ & 'b'; touch pwned"
SUMMARY = "results/summary.csv"
DOWNSTREAM = {"summarise", "analyse", "figures", "diagrams", "report"}

OWN_CLASSIFIER = """
from sklearn.naive_bayes import GaussianNB
from threadpoolctl import threadpool_info

class Model(GaussianNB):
    def fit(self, X, y):
        assert {pool["num_threads"] for pool in threadpool_info()} == {1}  # whatever --cores is
        return super().fit(X, y)
"""


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a project")
    datasets = {
        "a": write_blobs(folder / "a.csv"),
        ODD: write_blobs(folder / "b {c}.csv", seed=1, rate=0.4),
    }
    methods = ["csb2", "calibrated_cv", "calibrated", {"name": "<i>mine</i>", "variant": "adac1"}]
    project = Project(folder, datasets=datasets, methods=methods, class_balancing={"repeats": 2})
    project.run("--cores", "2")
    return project


@pytest.fixture
def project(finished, tmp_path):
    shutil.copytree(finished.folder, tmp_path / "copy")
    return Project(tmp_path / "copy", **finished.config)


def edit_code(project, tmp_path, file, old, new):
    """Make the project run a copy of calboost with one edit."""
    code = tmp_path / "code"
    for part in ("src", "workflow", "data/reference"):
        shutil.copytree(ROOT / part, code / part)
    shutil.copy(ROOT / "Snakefile", code)
    path = code / "src/calboost" / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    project.env["PYTHONPATH"] = str(code / "src")


def test_the_tables_have_their_public_columns(finished):
    first = {name: table.decode().split("\n")[0] for name, table in finished.tables().items()}
    assert (
        first["datasets.csv"]
        == "dataset,rows_read,rows_dropped,positives,negatives,instances,features"
    )
    assert first["runs.csv"].startswith(
        "dataset,method,c,repeat,tp,fp,tn,fn,n_learners,average_cost"
    )
    assert first["summary.csv"] == "dataset,method,c,metric,mean,ci_low,ci_high,n"
    assert f"\n'{ODD},120,0,48,72,96,4\n".encode() in finished.tables()["datasets.csv"]
    for name in ("fig2_average_cost", "fig3_f_measure", "fig4_precision_recall", "class_balancing"):
        assert (finished.folder / f"figures/{name}.pdf").read_bytes().startswith(b"%PDF")


def test_the_report_is_self_contained_escaped_and_silent_on_the_paper(finished):
    page = (finished.folder / "results/report.html").read_text()
    assert all(link.startswith("data:") for link in re.findall(r'(?:src|href)="([^"]*)', page))
    assert "<i>" not in page
    assert ODD in html.unescape(page)
    assert "Friedman" in page
    assert "published" not in page
    assert not (finished.folder / "pwned").exists()


def test_a_second_run_does_nothing_whatever_the_order_of_methods(project):
    assert "Nothing to be done" in project.run()
    project.config["methods"] = project.config["methods"][::-1]
    assert project.planned() == {"report"}  # which quotes the config


def test_tables_are_identical_on_another_cpu_core_count_and_order(finished, project):
    shutil.rmtree(project.folder / "results")
    project.config["datasets"] = dict(reversed(project.config["datasets"].items()))
    project.config["methods"] = project.config["methods"][::-1]
    project.env["NUMBA_CPU_NAME"] = "generic"
    project.run("results/ranks.csv", "results/class_balancing.csv", "--cores", "1")
    assert project.tables() == finished.tables()


def test_a_lone_dataset_takes_all_cores_and_keeps_its_numbers(finished, project):
    shutil.rmtree(project.folder / "results")
    project.config["datasets"] = {"a": project.config["datasets"]["a"]}
    assert "threads: 2" in project.run(SUMMARY, "--cores", "2", "--verbose")
    alone, both = (p.tables()["runs.csv"].splitlines()[1:] for p in (project, finished))
    assert alone == [line for line in both if line.startswith(b"a,")]


def test_a_large_dataset_takes_all_cores_beside_a_small_one(tmp_path):
    sizes = {"large": 110_000, "small": 100}
    datasets = {name: write_blobs(tmp_path / f"{name}.csv", n=n, d=5) for name, n in sizes.items()}
    project = Project(tmp_path, datasets=datasets, methods=["adamec"], rounds=2)
    output = project.run(SUMMARY, "--cores", "2", "--verbose", "--printshellcmds")
    assert sorted(re.findall(r"fit/(\w+).base.log --threads (\d)", output)) == [
        ("large", "2"),
        ("small", "1"),
    ]


def test_an_edited_file_reruns_its_dataset_alone_even_with_an_old_date(project):
    write_blobs(project.folder / "a.csv", seed=9)
    os.utime(project.folder / "a.csv", (0, 0))
    assert (
        project.planned() == {"prepare/a", "split/a.base", "fit/a.base", "balance/a"} | DOWNSTREAM
    )


@pytest.mark.parametrize(
    ("file", "stages"),
    [
        ("report/curves.py", {"figures", "diagrams", "report"}),
        ("report/balancing.py", {"diagrams", "report"}),
        ("boosting/variants.py", {"compile", "fit", "balance"} | DOWNSTREAM),
    ],
)
def test_a_change_of_code_reruns_what_depends_on_it(project, tmp_path, file, stages):
    edit_code(project, tmp_path, file, '"""', '"""Edited. ')
    assert {job.split("/")[0] for job in project.planned()} == stages


def test_only_an_explicit_command_writes_the_reference(project):
    assert "Nothing was compared" in project.run("check")
    assert not (project.folder / "data/reference").exists()
    project.run("update_reference")
    assert "rows match the reference" in project.run("check")
    project.config["seed"] = 1
    assert "the protocol changed: `seed` is 1" in project.run("check", ok=False)


@pytest.mark.parametrize(
    ("edit", "methods"),
    [
        (None, set()),
        (("boosting/decision.py", "1 / (1 + c) if", "1 / (1.05 + c) if"), {"adamec", "calibrated"}),
        (("methods/table.py", "c if u < 0", "c if u > 0"), {"csb2"}),
    ],
    ids=["as it is", "wrong threshold", "wrong update"],
)
def test_check_catches_a_wrong_formula(tmp_path, edit, methods):
    project = Project(tmp_path / "p", study="offline", repeats=30, rounds=100, costs=[2])
    if edit:
        edit_code(project, tmp_path, *edit)
    output = project.run("check", "--config", "datasets=[wdbc]", ok=not edit)
    named = set(re.findall(r"wdbc, (\w+), c = 2", output))
    assert named <= methods
    assert named if edit else "All 18 rows match" in output


def test_a_researchers_own_classifier_runs_and_reruns_when_edited(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_CLASSIFIER)
    project = Project(
        tmp_path,
        datasets={"a": write_blobs(tmp_path / "a.csv", rate=0.25)},
        methods=[{"name": "mine", "estimator": "mine.Model"}],
        balance="none",
        repeats=2,
    )
    project.run("--cores", "2")
    assert b"a,mine,5,brier," in project.tables()["summary.csv"]
    assert b"a,120,0,30,90,120,4" in project.tables()["datasets.csv"]
    (tmp_path / "mine.py").write_text("from sklearn.naive_bayes import BernoulliNB as Model\n")
    assert "fit/a.base" in project.planned()


def test_a_variation_changes_its_own_rows_alone(finished, project):
    project.config["variations"] = {"stumps": {"learner": "stump"}}
    project.run("figures/sensitivity.png")
    rows = project.tables()["runs.csv"].splitlines()
    assert [row for row in rows if b"@stumps" not in row] == finished.tables()[
        "runs.csv"
    ].splitlines()
    assert len({row.replace(b"@stumps", b"") for row in rows}) > 0.75 * len(rows)
    assert project.tables()["sensitivity.csv"].count(b"\nstumps,") == 2


def test_snakemakes_own_report(project):
    project.run("--report", "provenance.html")
    assert "fig2_average_cost.png" in (project.folder / "provenance.html").read_text()
