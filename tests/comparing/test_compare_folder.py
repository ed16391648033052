"""What `compare` does to its folder: nothing of the user's is lost, and nor is a good model."""

import errno
import os
import re
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock

import calboost
from helpers.commands import main
from helpers.steps import draw_nothing, watch_fits
from helpers.tables import write_blobs

WORDS = ["--label", "y", "--positive", "yes", "--cost", "2", "--repeats", "1", "--out", "out"]

COMMAND = [sys.executable, "-m", "calboost", "compare", "a.csv", *WORDS, "--methods", "calibrated"]

OUT = Path("out")


def compare(file="a.csv", **keys):
    usual = {"cost": 2, "repeats": 1, "methods": "calibrated", "out": OUT}
    return calboost.compare(file, "y", "yes", **usual | keys)


def visible(folder=OUT):
    files = [path for path in folder.rglob("*") if path.is_file() and "cache" not in path.parts]
    return {path: path.read_bytes() for path in files if path.name != "lock"}


def put(*names):
    for name in names:
        (OUT / name).parent.mkdir(parents=True, exist_ok=True)
        (OUT / name).write_text("mine")


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_blobs(tmp_path / "a.csv")


@pytest.fixture(autouse=True)
def blank_figures(monkeypatch):
    """Drawing would take most of these tests' time. Those that start a command still draw."""
    draw_nothing(monkeypatch)


@pytest.fixture
def fits(monkeypatch):
    return watch_fits(monkeypatch)


@pytest.mark.parametrize(
    "name",
    [
        "config.yaml",
        "model.json",
        "results/summary.csv",
        "results/latex/costs.tex",
        "figures/trust.png",
    ],
)
def test_a_file_of_the_users_in_the_way_is_refused_before_starting(name, fits):
    put(name)
    with pytest.raises(ValueError, match=f"{name}', which calboost did not write"):
        compare()
    assert visible() == {OUT / name: b"mine"}
    assert not fits


def test_the_users_other_files_stay_and_only_what_it_wrote_goes():
    mine = "results/sensitivity.csv", "results/_work/a", "figures/sensitivity.png", ".lock"
    put(*mine)
    compare(by="x1")
    assert (OUT / "results/segments.csv").exists()
    compare()
    assert not (OUT / "results/segments.csv").exists()
    assert {(OUT / name).read_text() for name in mine} == {"mine"}

    put("results/segments.csv")
    (OUT / "model.json").write_text(
        (OUT / "model.json").read_text().replace('"miss":2', '"miss":3')
    )
    before = visible()
    with pytest.raises(ValueError, match=r"model\.json.*changed since"):
        compare()
    assert visible() == before


def test_a_refusal_changes_nothing(tmp_path):
    write_blobs(tmp_path / "few.csv", n=40, rate=0.15)
    refused = [{"drop": "none"}, {"file": "few.csv", "group": "x1"}, {"folds": 100}]
    for keys in refused:
        with pytest.raises(ValueError):  # noqa: PT011  # each in its own words
            compare(**keys)
    assert not OUT.exists()
    compare()
    before = visible()
    for keys in refused:
        with pytest.raises(ValueError):  # noqa: PT011
            compare(**keys)
    assert visible() == before


def test_a_rerun_reuses_its_fits_and_keeps_the_models_permissions(fits):
    first = compare()
    fits.clear()
    assert compare().answer == first.answer
    assert not fits

    (OUT / "model.json").chmod(0o600)
    assert main([*COMMAND[3:], "--save", "calibrated_blend"]) == 0
    assert {recipe.calibration for recipe in fits} == {"stacked"}
    assert (OUT / "model.json").stat().st_mode & 0o777 == 0o600


def test_an_edited_table_is_fitted_afresh_and_its_old_fits_go(tmp_path):
    compare()
    before = set(OUT.glob("results/_store/cache/*/*"))
    write_blobs(tmp_path / "a.csv", seed=1)
    runs = compare().tables["runs"]
    pd.testing.assert_frame_equal(runs, compare(out=None).tables["runs"])
    assert before
    assert not before & set(OUT.glob("results/_store/cache/*/*"))


@pytest.mark.parametrize("name", ["summary.csv", "report.html", "model.json"])
def test_a_full_disk_twice_names_the_file_and_leaves_all_as_it_was(monkeypatch, name):
    compare()
    before = visible()
    written = Path.write_bytes
    openings = {
        "summary.csv": b"dataset,method,c,metric",
        "report.html": b"<!doc",
        "model.json": b'{\n"format"',
    }

    def write_bytes(path, content):
        written(path, content[:100])
        if content.startswith(openings[name]):
            raise OSError(errno.ENOSPC, "No space left on device")
        written(path, content)

    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    for _ in range(2):
        with pytest.raises(OSError, match=f"No space left on device.*{name}"):
            compare(seed=1)
        assert visible() == before


def test_the_model_is_there_at_every_step_of_a_rerun(monkeypatch):
    compare()
    old = (OUT / "model.json").read_bytes()
    seen = []
    replace = os.replace

    def watched(source, target):
        seen.append((OUT / "model.json").read_bytes())
        replace(source, target)

    monkeypatch.setattr(os, "replace", watched)
    compare(seed=1)
    new = (OUT / "model.json").read_bytes()
    assert list(dict.fromkeys(seen)) == [old, new]


def test_a_run_that_stops_while_it_replaces_its_files_can_be_run_again(monkeypatch):
    compare()
    model = (OUT / "model.json").read_bytes()
    replace = os.replace

    def interrupted(source, target):
        if target.name == "report.html":
            raise KeyboardInterrupt
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", interrupted)
        with pytest.raises(KeyboardInterrupt):
            compare(seed=1)
    assert (OUT / "model.json").read_bytes() == model
    put("results/.calboost-partial-0")  # as a kill would leave
    compare(seed=2)
    assert not list(OUT.rglob(".calboost-partial-*"))


def test_a_comparison_with_no_model_leaves_the_one_in_use(capsys):
    compare()
    model = (OUT / "model.json").read_bytes()
    assert main([*COMMAND[3:-1], "constant"]) == 0
    assert "model.json is that of an earlier comparison" in capsys.readouterr().out
    assert (OUT / "model.json").read_bytes() == model
    compare(seed=1)


def test_two_comparisons_cannot_share_a_folder():
    (OUT / "results/_store").mkdir(parents=True)
    with FileLock(OUT / "results/_store/lock"), pytest.raises(ValueError, match="is running"):
        compare()


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interruption_and_then_a_wrong_flag_lose_nothing(how):
    compare()
    before = visible()
    command = [*COMMAND, "calibrated_blend", "--repeats", "200"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        assert any(line.startswith("Fitting") for line in run.stderr)
        run.send_signal(how)
        assert run.wait(timeout=60) != 0
    assert main([*COMMAND[3:], "--drop", "none"]) == 1
    assert visible() == before
    compare(seed=1)


@pytest.mark.slow
def test_a_real_limit_on_the_size_of_files_is_named():
    compare()
    before = visible()

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    done = subprocess.run(
        [*COMMAND, "--seed", "1"], capture_output=True, text=True, preexec_fn=limit
    )
    assert done.returncode == 1
    assert "File too large: 'out/results/report.html'" in done.stderr
    assert visible() == before


def test_a_terminal_that_lacks_a_letter_costs_no_model(tmp_path):
    table = pd.read_csv("a.csv").assign(顧客=[f"c{k}" for k in range(120)])
    table.to_csv("a.csv", index=False)
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(COMMAND, capture_output=True, env=env, check=True)
    assert rb"Column '\u9867\u5ba2' is left out" in done.stdout
    assert calboost.load_model(OUT / "model.json").method == "calibrated"


def test_a_table_may_be_at_an_address_whose_password_is_written_nowhere(tmp_path, server):
    server.routes["/a.csv"] = [Path("a.csv").read_bytes()]
    compare(server.url.replace("//", "//ann:hunter2@") + "/a.csv")
    assert b"ann:***@" in (OUT / "config.yaml").read_bytes()
    assert not any(b"hunter2" in content for content in visible().values())


def test_a_failed_download_advises_no_flag_that_compare_lacks(server, capsys):
    assert main(["compare", f"{server.url}/a.csv", *WORDS]) == 1
    said = capsys.readouterr().err
    assert "404" in said
    assert not re.search("--|`", said)
