"""The workflow from end to end, on small tables."""

import base64
import html
import os
import re
import shutil

import pytest
import yaml
from sklearn.metrics import roc_auc_score

from helpers.commands import Project, broken_links
from helpers.studies import here
from helpers.tables import read_table, write_blobs

ODD = "=a $x$ & '顧客'; touch pwned"

SUMMARY = "results/summary.csv"

SHOWING = {"figures", "report"}

DOWNSTREAM = {"score", *SHOWING}


OWN_CLASSIFIER = """
from sklearn.naive_bayes import GaussianNB
from threadpoolctl import threadpool_info

class Model(GaussianNB):
    def fit(self, X, y):
        assert {pool["num_threads"] for pool in threadpool_info()} == {1}  # whatever --cores is
        return super().fit(X, y)
"""


EXTRA = """
from calboost.report import panels
from calboost.report.drawing import figure

@figure('Blank', 'As many pages as costs.')
def blank(results):
    return [panels.canvas(1) for _ in results.experiment.costs]

FIGURES: dict[Drawing, When] = {
    blank: always,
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
    project.output = project.run("--cores", "2")
    return project


@pytest.fixture
def project(finished, tmp_path):
    return finished.copy(tmp_path / "copy")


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
    assert broken_links(finished.folder / "results/report.html") == []
    assert "<i>" not in page
    assert ODD in html.unescape(page)
    assert "Friedman" in page
    assert "published" not in page
    assert not (finished.folder / "pwned").exists()


def test_a_name_in_another_script_gets_one_warning(finished):
    assert finished.output.count("font lacks") == 1
    assert "Glyph" not in finished.output


def test_the_latex_files_keep_names_as_text(finished):
    files = {path.stem: path.read_text() for path in finished.folder.glob("results/latex/*.tex")}
    assert files.keys() > {"protocol", "datasets", "costs", "costs_by_ratio", "ranks", "brier"}
    for cells in ("120 & 0 & 48", "72 & 96 & 4"):  # so long a name leaves room for three
        assert rf"=a \$x\$ \& '顧客'; touch pwned & {cells} \\" in files["datasets"]
    assert r"\textless{}i\textgreater{}mine" in files["protocol"]
    assert r"50\% for training" in " ".join(files["protocol"].split())


def test_the_reports_config_gives_the_same_results(project):
    page = (project.folder / "results/report.html").read_text()
    [saved] = re.findall(r'download="config.yaml" href="[^,]*,([^"]*)', page)
    project.config = yaml.safe_load(base64.b64decode(saved))
    assert here(project).planned() <= SHOWING


def test_a_run_ends_on_its_verdict_and_its_paths(finished):
    *verdict, report, figures = finished.output.split("\n\n")[-1].splitlines()
    assert len(verdict) == 2
    assert "there is no winner" in verdict[0]  # three repeats on so few rows show nothing
    assert (report, figures) == ("Report:  results/report.html", "Figures: figures/")


def test_the_predictions_give_the_runs_counts_and_point_at_the_files_rows(project):
    lines = (project.folder / "a.csv").read_text().splitlines()
    lines.insert(3, "1,1,?,1,no")  # dropped, but counted
    (project.folder / "a.csv").write_text("\n".join(lines))
    said = here(project).predictions()
    assert " ".join(said) == "dataset method c repeat row label score predicted raw_score part"
    own = said[said["dataset"] == "a"]
    assert list(own["label"]) == [lines[row].endswith("yes") for row in own["row"]]
    key = ["dataset", "method", "c", "repeat"]
    cells = said.assign(tp=said["label"] & said["predicted"], fp=said["predicted"] > said["label"])
    runs = read_table(project.folder / "results/runs.csv").set_index(key)
    assert cells.groupby(key)[["tp", "fp"]].sum().to_dict() == runs[["tp", "fp"]].to_dict()
    one = own.query("method == 'calibrated' and c == 5 and repeat == 1")
    auc = roc_auc_score(one["label"], one["score"])
    assert runs["roc_auc"]["a", "calibrated", 5, 1] == pytest.approx(auc)


def test_a_new_method_cost_or_metric_fits_only_what_is_new(project):
    shutil.rmtree(project.folder / ".snakemake")  # whose records these runs would not keep up

    def new_fits():
        before = project.fits()
        here(project).run(SUMMARY)
        assert before.items() <= project.fits().items()
        return (len(project.fits()) - len(before)) / 2  # on each dataset

    project.config["methods"] = [*project.config["methods"], "adamec"]
    assert new_fits() == 1
    project.config["costs"] = [1, 2, 5]
    assert new_fits() == 2  # csb2 and adac1
    project.config["metrics"] = ["mcc"]
    assert here(project).planned() == DOWNSTREAM
    assert new_fits() == 0
    assert b"a,adamec,2,mcc," in project.tables()["summary.csv"]


@pytest.mark.slow
def test_a_new_figure_is_one_row_and_leaves_no_page_behind(project):
    project.edit_code("report/contents.py", "FIGURES: dict[Drawing, When] = {", EXTRA)
    project.run()
    files = {path.name for path in project.folder.glob("figures/blank*")}
    assert files == {"blank.pdf", "blank.png", "blank_p2.png"}
    assert 'id="blank_p2.png"' in (project.folder / "results/report.html").read_text()
    project.config["costs"] = [5]
    project.run()
    assert not (project.folder / "figures/blank_p2.png").exists()
    assert "blank_p2.png" not in (project.folder / "results/report.html").read_text()


def test_a_second_run_does_nothing_whatever_the_order_of_methods(project):
    assert "Nothing to be done" in project.run()
    project.config["methods"] = project.config["methods"][::-1]
    assert here(project).planned() == SHOWING  # which follow the config's order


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
    assert sorted(re.findall(r"cache/fit/(\w+) --threads (\d)", output)) == [
        ("large", "2"),
        ("small", "1"),
    ]


def test_an_edited_file_reruns_its_dataset_alone_even_with_an_old_date(project):
    write_blobs(project.folder / "a.csv", seed=9)
    os.utime(project.folder / "a.csv", (0, 0))
    assert here(project).planned() == {"prepare/a", "fit/a"} | DOWNSTREAM


@pytest.mark.parametrize("file", ["members/boosting/options.py", "report/templates/page.css"])
def test_any_change_of_calboosts_code_reruns_everything(project, file):
    project.edit_code(file, "\n", "\n\n")
    assert {job.split("/")[0] for job in project.planned()} == {"prepare", "fit"} | DOWNSTREAM


@pytest.mark.slow
def test_only_an_explicit_command_writes_the_reference(project):
    assert "Nothing was compared" in project.run("check", ok=False)
    assert not (project.folder / "data/reference").exists()
    project.run("update_reference")
    assert "rows match the reference" in project.run("check")
    project.config["seed"] = 1
    assert "the protocol changed: `seed` is 1" in project.run("check", ok=False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edit", "methods"),
    [
        (None, set()),
        (
            ("core/costs.py", "np.add(self.loss, ", "np.add(1.05 * self.loss, "),
            {"adamec", "calibrated"},
        ),
        (("methods/table.py", "c if u < 0", "c if u > 0"), {"csb2"}),
    ],
    ids=["as it is", "wrong threshold", "wrong update"],
)
def test_check_catches_a_wrong_formula(tmp_path, edit, methods):
    project = Project(tmp_path / "p", study="offline", repeats=30, rounds=100, costs=[2])
    if edit:
        project.edit_code(*edit)
    output = project.run("check", "--config", "datasets=[wdbc]", ok=not edit)
    named = set(re.findall(r"wdbc, (\w+), c = 2", output))
    assert named <= methods
    assert named if edit else "rows match the reference" in output


@pytest.mark.slow
def test_a_researchers_own_classifier_runs(tmp_path):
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
    assert "mine.Model</code>: local code" in (tmp_path / "results/report.html").read_text()


@pytest.mark.slow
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
