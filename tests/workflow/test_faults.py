"""Interruptions, damage and bad datasets."""

import os
import shutil
import signal
import subprocess
import time

import pytest

from helpers.commands import Project
from helpers.tables import write_blobs

SUMMARY = "results/summary.csv"

STAGES = ["prepare", "fit", "score", "figures", "report"]


def served(folder, server):
    folder.mkdir()
    dataset = write_blobs(folder / "a.csv") | {"path": f"{server.url}/a.csv"}
    server.routes["/a.csv"] = [(folder / "a.csv").read_bytes()]
    return Project(folder, datasets={"a": dataset}, methods=["csb2", "adamec"], costs=[2])


def interrupt(project, stage, how):
    """Start a run, and signal its process group as soon as the stage opens its log."""
    logs = project.folder / "results/_logs"
    shutil.rmtree(logs, ignore_errors=True)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    again = ["--forcerun", stage] if how == signal.SIGKILL else []  # if it outran the Ctrl-C
    command = project.command("--cores", "1", *again)
    with subprocess.Popen(command, cwd=project.folder, start_new_session=True, **quiet) as run:
        while not (any(logs.glob(f"{stage}.log")) or any(logs.glob(f"{stage}/**/*.log"))):
            assert run.poll() is None, f"the run ended before {stage}"
            time.sleep(0.002)
        os.killpg(run.pid, how)
        assert run.wait(timeout=60) != 0


@pytest.mark.slow
def test_resuming_after_an_interruption_in_every_stage(tmp_path, server):
    clean = served(tmp_path / "clean", server)
    clean.run(SUMMARY)
    project = served(tmp_path / "interrupted", server)
    for stage in STAGES:
        for how in (signal.SIGINT, signal.SIGKILL):
            interrupt(project, stage, how)
            assert project.tables().items() <= clean.tables().items()  # none is half written
        project.run("--unlock")
    project.run()
    assert project.tables() == clean.tables()


@pytest.mark.slow
def test_a_damaged_download_is_fetched_again(tmp_path, server):
    project = served(tmp_path / "p", server)
    project.run(SUMMARY)
    before, [raw] = project.tables(), project.folder.glob("data/raw/a/*/a.csv")
    project.config["mirrors"] = ["elsewhere"]
    assert project.planned(SUMMARY) == set()
    raw.write_bytes(raw.read_bytes()[:2000])
    assert "prepare/a" in project.planned(SUMMARY)
    assert len(raw.read_bytes()) == 2000  # a dry run changes nothing
    project.run(SUMMARY)
    assert server.requests == ["/a.csv"] * 2
    assert project.tables() == before


@pytest.mark.parametrize("flags", [[], ["--keep-going"]])
def test_a_bad_dataset_fails_early_and_costs_the_others_nothing(tmp_path, flags):
    good = write_blobs(tmp_path / "a.csv")
    project = Project(tmp_path, datasets={"a": good, "b": good | {"path": "absent.csv"}})
    output = project.run(SUMMARY, "--cores", "1", *flags, ok=False)
    assert "Error: dataset b: absent.csv: There is no such file" in "".join(
        output.splitlines()[-6:]
    )
    assert "Traceback" not in output
    write_blobs(tmp_path / "absent.csv")
    assert ("fit/a" in project.planned(SUMMARY)) != bool(flags)


def test_a_failed_download_names_the_study_that_needs_none(tmp_path, server):
    project = served(tmp_path / "p", server)
    server.routes.clear()
    output = project.run(ok=False)
    assert "HTTP 404" in output
    assert "study=offline" in output


def test_old_results_never_pass_for_current_after_a_failed_rerun(tmp_path):
    """Snakemake removes a failed job's outputs, and by itself would not miss them."""
    project = Project(tmp_path, datasets={"a": write_blobs(tmp_path / "a.csv")}, methods=["adamec"])
    project.run(SUMMARY)
    (tmp_path / "a.csv").write_text("broken")
    project.run(SUMMARY, ok=False)
    write_blobs(tmp_path / "a.csv", seed=1)
    assert "fit/a" in project.planned("check")


@pytest.mark.slow
def test_three_years_of_daily_files(tmp_path):
    dataset = write_blobs(tmp_path / "a.csv", n=2190)
    header, *rows = (tmp_path / "a.csv").read_text().splitlines(keepends=True)
    paths = [
        tmp_path / f"export of orders from the warehouse, day {day}.csv" for day in range(1095)
    ]
    for day, path in enumerate(paths):
        path.write_text(header + "".join(rows[2 * day : 2 * day + 2]))
    dataset["path"] = list(map(str, paths))
    project = Project(tmp_path, datasets={"a": dataset}, methods=["adamec"])
    project.run(SUMMARY)
    assert b"\na,2190,0,1095,1095," in project.tables()["datasets.csv"]
