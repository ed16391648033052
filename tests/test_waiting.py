"""What a command shows while it works, and the short cuts that make the work quick."""

import io
import json
import logging
import os
import re
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest
from conftest import ROOT, blobs, booster, protocol, train, write_blobs

from calboost import display, load_model
from calboost.core import newton
from calboost.core.saved_numbers import unpacked
from calboost.data.arrays import Arrays
from calboost.deciding.model_file import json_text
from calboost.evaluation import drivers
from calboost.evaluation.forecast import Forecast
from calboost.progress import Progress, Status


def test_the_time_left_goes_by_each_methods_own_splits_and_else_by_the_mean_fit():
    forecast = Forecast({"blend": 15, "plain": 1, "cached": 5}, splits=5, threads=2)
    forecast.skip("cached")
    assert forecast.left() is None
    for seconds in (60, 30):  # the first had to compile
        forecast.record("blend", seconds)
    assert forecast.left() == 2 * 30 + 3 * 2
    for _ in range(3):
        forecast.record("blend", 30)
    forecast.record("plain", 7)
    assert forecast.left() == 3 * 7


def test_a_status_counts_down_and_does_not_promise_an_end_that_has_passed():
    status = Status("Fitting", seconds=30, left=300)
    assert display.as_of(status, later=3) == (0.1, "Fitting, about 5 min left")
    assert display.as_of(status, later=301) == (None, "Fitting, 6 min so far")


class Stream(io.StringIO):
    def __init__(self, is_a_terminal):
        super().__init__()
        self.isatty = lambda: is_a_terminal


@pytest.mark.parametrize("is_a_terminal", [False, True])
def test_the_display_speaks_while_the_work_is_silent(monkeypatch, is_a_terminal):
    monkeypatch.setattr(sys, "stderr", stream := Stream(is_a_terminal))
    for name in ("TICK", "SILENCE", "BAR_AFTER"):
        monkeypatch.setattr(display, name, 0.01)
    with display.Display("Reading") as shown, shown.of_this_process():
        Progress("Fitting blend", 4, "splits").advance(left=900)
        Progress("Boosting", 4, "rounds", is_a_part=True).advance()
        for _ in range(3000):
            if stream.getvalue().count("Fitting blend, about 15 min left") > 1:
                break
            time.sleep(0.01)
        logging.getLogger("calboost.x").info("A message")
    said = stream.getvalue()
    assert said.count("Fitting blend, about 15 min left") > 1
    assert ("% |" in said, "\r" in said) == (is_a_terminal, is_a_terminal)
    assert "A message\n" in said
    assert "Boosting" not in said


def test_it_says_that_it_compiles_once_and_only_when_it_does(tmp_path):
    code = (
        "import logging, numpy; from calboost.members.boosting.bins import nearest_bins\n"
        "logging.basicConfig(); logging.getLogger('calboost').setLevel('INFO')\n"
        "nearest_bins(numpy.eye(2), numpy.array([1, 1]))(numpy.eye(2))"
    )
    options = {"env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}, "text": True}
    cold, warm = (
        subprocess.check_output([sys.executable, "-c", code], stderr=subprocess.STDOUT, **options)
        for _ in range(2)
    )
    assert (cold.count("Compiling"), warm) == (1, "")


def test_the_answer_comes_before_the_model_and_without_snakemakes_log(tmp_path):
    words = [ROOT / "tests/models/format1/table.csv", "--label", "left", "--positive", "Yes"]
    words += ["--methods", "calibrated", "--cost", "3", "--out", tmp_path]
    command = [sys.executable, "-m", "calboost", "compare", *words]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        assert "featureless rule" in run.stdout.readline()
        assert not (tmp_path / "results/report.html").exists()
        _, said = run.communicate()
    assert run.returncode == 0
    assert said.startswith(("Read table:", "Starting", "Reading"))
    assert "steps" not in said
    assert load_model(tmp_path / "model.json").method == "calibrated"


def test_binned_logistic_learners_find_a_rare_class_in_the_tail():
    X = np.random.RandomState(0).randn(20_000, 1)
    y = X[:, 0] > np.quantile(X, 0.998)
    exact = replace(booster("adaboost", rounds=1), start=None)  # with the classes balanced
    flagged = [
        (train(one, X, y).raw_score(X) > 0).sum() for one in (exact, replace(exact, max_bins=256))
    ]
    assert 40 <= flagged[0] < 400
    assert flagged[1] == pytest.approx(flagged[0], rel=0.05)


def test_keeping_the_curvature_finds_the_same_minimum(monkeypatch):
    X, y = blobs(400, d=80)
    problem = X.T, y, np.full(400, 1 / 400), np.eye(80) / 400, np.zeros(80)
    kept = newton.newton(*problem)
    monkeypatch.setattr(newton, "MANY_FEATURES", 1000)
    np.testing.assert_allclose(kept, newton.newton(*problem), atol=1e-9)


def test_a_wide_tables_drivers_are_found_among_its_shortlist(monkeypatch):
    used = [3, 150, 151, 377]

    class Known:
        def probability(self, X):
            return newton.logistic(X[:, 3] + X[:, 150] * X[:, 151] - X[:, 377])

    rng = np.random.RandomState(0)
    X = rng.randn(100, 400)
    test = Arrays(X, rng.rand(100) < Known().probability(X), np.arange(100))
    rises, _ = drivers.rises(Known(), test, seed=0)
    monkeypatch.setattr(drivers, "WIDE", 400)
    np.testing.assert_array_equal(rises[used], drivers.rises(Known(), test, seed=0)[0][used])
    assert np.isnan(rises).sum() == 300
    assert len(protocol(folds=5, repeats=None).splitting.draw("d", test.y, columns=5000)) == 5


def test_a_packed_array_comes_back_exactly_and_damage_is_refused():
    arrays = {"a": np.random.RandomState(0).randn(50, 3), "b": np.arange(200, dtype=np.uint32)}
    plain = json.loads(json_text(arrays))
    np.testing.assert_equal(unpacked(plain), arrays)
    for change in ({"shape": [51, 3]}, {"type": "O"}, {"packed": "AAAA"}, {"shape": [10**12]}):
        with pytest.raises(ValueError):  # noqa: PT011  # each in its own words
            unpacked(plain["a"] | change)


@pytest.mark.slow
def test_a_reader_that_leaves_early_does_not_cost_the_model(tmp_path):
    words = [ROOT / "tests/models/format1/table.csv", "--label", "left", "--positive", "Yes"]
    words += ["--methods", "adamec", "--cost", "3", "--out", tmp_path]
    command = [sys.executable, "-m", "calboost", "compare", *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        run.stdout.close()
    assert load_model(tmp_path / "model.json").method == "adamec"


SLOW_CLASSIFIER = """
import time
from sklearn.naive_bayes import GaussianNB

class Model(GaussianNB):
    def fit(self, X, y):
        time.sleep({seconds})
        return super().fit(X, y)
"""


@pytest.mark.slow
def test_under_plain_snakemake_a_job_speaks_in_the_middle_of_one_long_fit(tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_CLASSIFIER.format(seconds=display.SILENCE + 2))
    config = {
        "datasets": {"a": write_blobs(tmp_path / "a.csv")},
        "methods": [{"name": "slow", "estimator": "slow.Model"}],
        "repeats": 1,
        "class_balancing": False,
    }
    (tmp_path / "config.yaml").write_text(json.dumps(config))
    words = ["--snakefile", ROOT / "Snakefile", "--cores", "1", "--until", "fit"]
    command = [sys.executable, "-m", "snakemake", *words]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert re.search(r"^Fitting slow to a, \d+ s so far$", done.stderr, re.MULTILINE)
