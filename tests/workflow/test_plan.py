"""What the rules are told, and what Snakemake shows of them."""

import re
import subprocess
import sys

import pytest

from helpers.commands import main
from helpers.tables import ROOT

BY_THE_API = """
from snakemake import api, exceptions
with api.SnakemakeApi() as snakemake:
    try:
        snakemake.workflow(api.ResourceSettings(cores=1)).dag().printrulegraph()
    except exceptions.WorkflowError as error:
        print("caught:", error)
"""


@pytest.fixture
def snakemake(tmp_path):
    """Plain Snakemake, in a folder from `calboost init`."""

    def run(*words):
        command = [sys.executable, "-m", "snakemake", *words]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    assert main(["init", str(tmp_path)]) == 0
    return run


def test_the_summary_names_each_datasets_files(snakemake):
    rules = dict(line.split("\t")[0:3:2] for line in snakemake("--summary").splitlines())
    assert {"results/_store/predictions/heart.zip", "figures/fig2_average_cost.pdf"} < set(rules)
    assert any(re.fullmatch(r"data/raw/heart/\w+/heart.dat", path) for path in rules)


def test_snakemakes_linter_finds_only_that_jobs_use_the_python_that_runs_it(tmp_path):
    main(["init", str(tmp_path)])
    command = [sys.executable, "-m", "snakemake", "--lint"]
    lints = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    found = set(re.findall(r"^    \* (.*):$", lints, re.M))
    assert found == {
        "Specify a conda environment or container for each rule.",
        "Shell command directly uses variable sys from outside of the rule",
    }


def test_the_rule_graph_in_the_docs_is_snakemakes(snakemake):
    targets = "all", "predictions", "check", "update_reference", "archive"
    dot = snakemake(*targets, "--rulegraph", "--config", "datasets=[heart]", "save=best")
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", dot)}
    drawn = re.findall(r"(\w+) -\.?-> (\w+)", (ROOT / "CONTRIBUTING.md").read_text())
    assert set(drawn) == {edge for edge in edges if edge[1] != "all"}


def test_reading_the_snakefile_raises_and_leaves_the_process_alive(tmp_path):
    main(["init", str(tmp_path)])
    (tmp_path / "config.yaml").write_text("repeat: 3")
    done = subprocess.run([sys.executable, "-c", BY_THE_API], cwd=tmp_path, capture_output=True)
    assert b"caught: The config is not valid" in done.stdout


def test_no_command_of_the_largest_study_is_too_long_for_windows(snakemake, tmp_path):
    targets = "all", "predictions", "archive"
    plan = snakemake(*targets, "--dry-run", "--printshellcmds", "--config", "study=imbalance")
    commands = [line for line in plan.splitlines() if "-m calboost.workflow" in line]
    assert len(commands) > 3 * 44
    assert max(map(len, commands)) < 8191 / 4  # which leaves room for a long path to Python
