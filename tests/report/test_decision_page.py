"""The page on one table, from `compare` to its own commands."""

import html
import os
import re
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from helpers.commands import broken_links, calboost_in
from helpers.loans import made_up
from helpers.tables import read_table

TABLE, TRUTH = made_up(0, 1500)

OLD = (600 - 40 * TRUTH["debt"]).round()

PHONE = 328  # pixels that a figure has, on a screen of 360


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my loans")
    table = TABLE.assign(old=OLD, id=[f"c{k}" for k in range(1500)], late=TABLE["paid"])
    table["paid"] = table["paid"].replace({"yes": "<b>bad", "no": "good"})
    table.to_csv(folder / "loan's.csv", index=False)
    words = ["--label", "paid", "--positive", "<b>bad", "--miss-cost", "90", "--action-cost", "10"]
    words += ["--success-rate", "0.5", "--scores", "old", "--by", "plan", "--drop", "late"]
    words += ["--methods", "calibrated_cv", "--missing", "-999", "--out", "out"]
    done = calboost_in(folder, "compare", "loan's.csv", *words)
    assert done.returncode == 0, done.errors
    done.folder = folder / "out"
    done.page = (done.folder / "results/report.html").read_text()
    done.tables = {path.stem: read_table(path) for path in done.folder.glob("results/*.csv")}
    return done


def test_it_answers_in_the_tables_own_words_and_ends_with_the_methods(made):
    total = made.tables["workload"].iloc[-1]
    segments = made.tables["segments"]
    assert [segments[name].sum() for name in ("flagged", "tp", "fn")] == pytest.approx(
        list(total[["flagged", "tp", "fn"]])
    )
    assert segments["rows"].sum() == 1500
    gain = made.tables["savings"].set_index("method")["gain"]["calibrated_cv"]
    assert total["gain"] == pytest.approx(1500 * gain)
    assert made.tables["what_if"]["gain"][0] == pytest.approx(gain)
    in_order = [
        "Which rows of loan_s should",
        f"On 1,500 rows it saves {total['saving']:,.0f} against doing nothing",
        f"catches {total['tp']:.0f} of the {(TABLE['paid'] == 'yes').sum()} where",
        "The model in use is beaten: switching to Cross-fitted AdaBoost",
        "Left out:",
        "Do nothing",
        "This assumes that",
        "was not tested on rows later",
        "Note: Column &#x27;id&#x27; is left out",
        "The methods compared",
    ]
    places = list(map(made.page.index, in_order))
    assert places == sorted(places)
    assert "where paid is &lt;b&gt;bad." in made.page
    assert "Note: Column 'id' is left out" in made.stdout
    assert not broken_links(made.folder / "results/report.html")
    assert not re.search("paper|Nikolaou|Reliability", made.page.partition("<details>")[0])


def test_its_figures_can_be_read_on_a_phone(made):
    shown = re.findall(r'<img id="([^"]+)"', made.page)
    assert shown == ["capacity.png", "drivers.png", "directions.png", "trust.png"]
    for name in shown:
        with Image.open(made.folder / "figures" / name) as image:
            inches = image.width / image.info["dpi"][0]
        pdf = (made.folder / "figures" / name).with_suffix(".pdf").read_bytes()
        streams = re.findall(rb"(?s)stream\n(.*?)\nendstream", pdf)
        sizes = re.findall(rb"([\d.]+) Tf", b"".join(map(zlib.decompress, streams)))
        assert min(map(float, sizes)) / 72 * PHONE / inches >= 12


def test_drivers_and_directions_find_the_truth(made):
    found = made.tables["drivers"].set_index("column")
    assert found.index[0] == "debt"
    assert found.loc["noise", "ci_low"] < 0 < found.drop("noise")["ci_low"].min()
    p = made.tables["directions"].set_index(["column", "band"])["predicted"]
    assert (np.diff(p["debt"]) > 0).all()
    assert (np.diff(p["age"]) < 0).all()
    assert (p["plan"].idxmax(), p["income"].idxmax()) == ("Trial", "(empty)")


def as_printed(page, name, folder, more=""):
    [command] = re.findall(f'<pre id="{name}">(.*)</pre>', page)
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    options = {"cwd": folder, "env": os.environ | path, "capture_output": True, "text": True}
    done = subprocess.run(["sh", "-c", html.unescape(command) + more], **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_its_commands_and_its_config_name_no_folder_and_work_once_it_is_moved(made, tmp_path):
    for path in made.folder.rglob("*.*"):
        assert str(made.folder.parent).encode() not in path.read_bytes(), path
    moved = shutil.copytree(made.folder.parent, tmp_path / "moved")
    assert '"path": "../loan\'s.csv"' in (moved / "out/config.yaml").read_text()
    TABLE.drop(columns="paid").to_csv(moved / "next_month.csv", index=False)
    as_printed(made.page, "predict", moved)
    flagged = pd.read_csv(moved / "decisions.csv")["decision"].sum()
    assert flagged == pytest.approx(made.tables["workload"]["flagged"].iloc[-1], rel=0.1)
    assert as_printed(made.page, "compare", moved) == made.stdout


@pytest.mark.slow
def test_the_saved_calibrator_needs_only_the_scores(made, tmp_path, predict):
    shutil.copy(made.folder.with_name("loan's.csv"), tmp_path)
    said = as_printed(made.page, "compare", tmp_path, " --save current --out kept")
    assert said.startswith("What is saved is the model in use")
    rows, _ = predict(pd.DataFrame({"old": [500, 600, 700]}), model=tmp_path / "kept/model.json")
    assert list(rows["decision"]) == [1, 1, 0]
    assert rows["probability"][1] == pytest.approx(
        (TABLE["paid"] == "yes")[OLD.between(580, 620)].mean(), abs=0.05
    )
