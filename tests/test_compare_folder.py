"""What `compare` leaves in its folder, and that the model there is the one that was tested."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest
from conftest import ROOT, Project, write_blobs
from test_cli import calboost_in

from calboost.evaluation.results import read_table

pytestmark = pytest.mark.slow
WORDS = ["--label", "y", "--positive", "yes", "--cost", "2", "--repeats", "2", "--out", "out"]


def compare(folder, file, *words):
    return calboost_in(folder, "compare", file, *WORDS, "--methods", "calibrated", *words)


def everything(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != ".lock"]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def test_a_refusal_changes_nothing(tmp_path):
    write_blobs(tmp_path / "a.csv")
    write_blobs(tmp_path / "few.csv", n=40, rate=0.15)
    assert compare(tmp_path, "a.csv", "--drop", "none").returncode == 1
    assert not (tmp_path / "out").exists()

    (tmp_path / "out/results").mkdir(parents=True)
    (tmp_path / "out/results/summary.csv").write_text("mine")
    before = everything(tmp_path / "out")
    assert compare(tmp_path, "a.csv", "--drop", "none").returncode == 1
    assert everything(tmp_path / "out") == before

    assert "Guard it" not in compare(tmp_path, "a.csv").stdout
    (tmp_path / "out/results/mine.csv").write_text("mine")
    before = everything(tmp_path / "out")
    for words in (
        ["a.csv", "--drop", "none"],
        ["few.csv", "--drop", "x0", "--group", "x1"],  # refused only once it is being fitted
    ):
        done = compare(tmp_path, *words)
        assert done.returncode == 1
        assert everything(tmp_path / "out") == before
    assert "a part lacks a class" in "".join(done.errors)
    assert "`" not in "".join(done.errors)
    assert "Nothing to be done" in "".join(compare(tmp_path, "a.csv", "--verbose").errors)


@pytest.mark.parametrize("file", ["a.csv", "b.csv"], ids=["edited", "another"])
def test_after_a_kill_nothing_old_passes_for_new(tmp_path, file):
    write_blobs(tmp_path / "a.csv")
    compare(tmp_path, "a.csv")
    out = tmp_path / "out"
    config, model = ((out / name).read_text() for name in ("config.yaml", "model.json"))
    write_blobs(tmp_path / file, n=160, seed=1)
    command = [sys.executable, "-m", "calboost", "compare", file, *WORDS, "--methods", "calibrated"]
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True) as child:
        while (out / "config.yaml").read_text() == config and child.poll() is None:
            time.sleep(0.01)
        os.killpg(child.pid, signal.SIGKILL)
    shown = ["model.json", "results/*.*", "results/latex/*", "figures/*"]
    assert [path for pattern in shown for path in out.glob(pattern)] == []
    assert (out / ".calboost-previous/model.json").read_text() == model

    assert compare(tmp_path, file).returncode == 0
    assert read_table(out / "results/datasets.csv")["instances"].tolist() == [160]
    assert (out / "model.json").read_text() != model
    assert not (out / ".calboost-previous").exists()


def test_another_method_keeps_the_fits_and_a_blend_says_what_it_holds(tmp_path):
    write_blobs(tmp_path / "a.csv")
    compare(tmp_path, "a.csv")
    fits = Project(tmp_path / "out").fits()
    (tmp_path / "out/model.json").chmod(0o600)
    done = compare(tmp_path, "a.csv", "--save", "calibrated_blend")
    assert (tmp_path / "out/model.json").stat().st_mode & 0o777 == 0o600
    assert fits
    assert fits.items() < Project(tmp_path / "out").fits().items()
    assert re.search("model.json\n +It holds the features of up to 120 training rows", done.stdout)


def test_a_failed_download_advises_no_flag_that_compare_lacks(tmp_path, server):
    done = compare(tmp_path, f"{server.url}/a.csv")
    assert done.returncode == 1
    assert "404" in "".join(done.errors)
    assert not re.search("--|`", "".join(done.errors))


def test_money_is_counted_at_the_real_balance(tmp_path):
    table = {
        "path": str(ROOT / "tests/models/format1/table.csv"),
        "label": "left",
        "positive": "Yes",
    }
    priced = table | {"miss_cost": "value", "alarm_cost": 20}
    keys = {"methods": ["calibrated"], "save": "best", "gaps": "keep"}
    default = Project(tmp_path / "default", datasets={"t": priced}, **keys)
    real = Project(tmp_path / "real", datasets={"t": priced}, balance="none", **keys)
    assert "no rows were undersampled" in default.run()
    assert "undersampled" not in real.run()
    assert default.tables() == real.tables()

    default.config["datasets"] = {"t": table}
    assert "was tested on undersampled ones" in default.run()
    assert "undersampled" in json.loads((default.folder / "model.json").read_text())["cautions"][-1]
