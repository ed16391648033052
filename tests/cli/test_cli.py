import html
import re

import pytest

import calboost
from helpers.commands import Project, calboost_in, main
from helpers.tables import ROOT, read_table, write_blobs


@pytest.mark.parametrize("words", [["--help"], ["--version"], ["compare", "-h"], ["run", "-h"]])
def test_help_and_version_import_nothing_heavy(tmp_path, words):
    done = calboost_in(tmp_path, *words)
    assert done.returncode == 0
    assert (calboost.__version__ if words == ["--version"] else "usage: calboost") in done.stdout
    assert not done.imports & {"numpy", "pandas", "snakemake"}
    assert ("pydantic" in done.imports) == (words[0] == "compare")  # whose flags are its keys


def test_init_never_overwrites(tmp_path):
    assert calboost_in(tmp_path, "init", "my study").returncode == 0
    config = tmp_path / "my study/config.yaml"
    assert config.read_text() == (ROOT / "config.yaml").read_text()
    config.write_text("mine")
    assert calboost_in(tmp_path, "init", "my study").returncode == 1
    assert config.read_text() == "mine"


def test_a_home_that_cannot_be_written_does_not_stop_a_run(tmp_path):
    project = Project(tmp_path, datasets={"a": write_blobs(tmp_path / "a.csv")})
    project.env |= {
        "HOME": str(tmp_path / "a.csv"),
        "XDG_CACHE_HOME": "",
    }  # root could write any folder
    assert "fit/a" in project.planned()


def test_a_bad_config_stops_before_any_job_without_a_traceback(tmp_path):
    output = Project(tmp_path, datasets=["heart"], repeat=3, costs=[0]).run(ok=False)
    assert "Traceback" not in output
    assert len(output.splitlines()) <= 6  # Snakemake adds where it was raised
    assert "repeat: unknown key" in output
    assert not (tmp_path / "results").exists()


def test_compare_ranks_the_methods_on_the_files_own_balance(tmp_path):
    write_blobs(tmp_path / "my $data.csv", n=600, rate=0.3)
    before = (tmp_path / "my $data.csv").read_bytes()
    words = ["my $data.csv", "--label", "Y", "--positive", "yes", "--cost", "5", "--repeats", "2"]
    words += ["--methods", "calibrated", "adac2", "constant"]
    done = calboost_in(tmp_path, "compare", *words, "--out", "my out")
    assert done.returncode == 0, done.errors
    ranking = read_table(tmp_path / "my out/results/ranking.csv")
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert "Act on all 600 180 0 420 420" in lines
    assert float(lines[6].split()[-1]) == pytest.approx(600 * ranking["mean"][0], abs=0.51)
    assert "Report: my out/results/report.html" in lines
    page = html.unescape((tmp_path / "my out/results/report.html").read_text())
    assert "label 'y': 180 positive ('yes'), 420 negative ('no')" in page
    assert ranking.set_index("method")["all_positive"]["adac2"] > 0
    assert ranking.set_index("method")["mean"]["constant"] == 0.7
    assert (tmp_path / "my $data.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["b.csv"], "There is no such file"),
        (["a.csv", "--cost", "0"], "greater than 0"),
        (["a.csv", "--out", "."], "replace 'config.yaml', which calboost did not write"),
        (["a.csv", "--drop", "x33"], "--drop: there is no column 'x33'. Did you mean 'x3'"),
        (["a.csv", "--repeats", "1001"], "--repeats: should be less than or equal to 1000"),
        (["a.csv", "--folds", "1"], "--folds: should be greater than or equal to 2"),
        (["a.csv", "--cores", "0"], "--cores: should be greater than or equal to 1"),
        (["a.csv", "--methods", "calibratd"], "--methods: 'calibratd' is not built in. Did you"),
        (["a.csv", "--limits", "features=2"], "Raise --limits features=N from 2"),
    ],
)
def test_compare_fails_in_a_few_lines(tmp_path, monkeypatch, capfd, words, message):
    write_blobs(tmp_path / "a.csv")
    (tmp_path / "config.yaml").write_text("mine")
    monkeypatch.chdir(tmp_path)
    assert main(["compare", *words, "--label", "y", "--positive", "yes"]) == 1
    said = capfd.readouterr().err
    assert message in said
    assert len(said.splitlines()) <= 3
    assert (tmp_path / "config.yaml").read_text() == "mine"


@pytest.mark.slow
def test_compare_keeps_gaps_and_sets_its_doubts_beside_the_answer(tmp_path):
    write_blobs(tmp_path / "a.csv")
    table = read_table(tmp_path / "a.csv")
    table["<why>"] = table["y"].where(table["y"] == "yes")
    table.to_csv(tmp_path / "a.csv", index=False)
    words = ["--label", "y", "--positive", "yes", "--methods", "adamec", "--repeats", "2"]
    done = calboost_in(tmp_path, "compare", "a.csv", *words, "--cost", "2", "--keep", "<why>")
    assert "60 positive rows and 60 negative" in done.errors[0]
    assert re.search(r"Warning: .*'<why>' is filled only.* --drop", done.stdout)
    opening = (tmp_path / "calboost-a/results/report.html").read_text().split("The question.")[0]
    assert re.search("&lt;why&gt;.* is filled only.*--drop", opening)


@pytest.mark.slow
def test_compare_keeps_each_files_results_apart(tmp_path):
    words = ["--label", "y", "--positive", "yes", "--methods", "adamec", "--repeats", "2"]
    (tmp_path / "old").mkdir()
    for seed, name in enumerate(["sales.2023.csv", "sales.2024.csv", "old/sales.2024.csv"]):
        write_blobs(tmp_path / name, seed=seed)
        done = calboost_in(tmp_path, "compare", name, *words, "--cost", "2")
        assert done.returncode == (seed == 2)
    assert "holds the results for" in done.errors[0]
    assert len(list(tmp_path.glob("calboost-sales_202[34]/results/summary.csv"))) == 2
