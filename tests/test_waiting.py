"""What a command shows while it works, and the short cuts that make the work quick."""

import json
import logging
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from conftest import ROOT, blobs, booster, protocol, train

from calboost import compare, load_model
from calboost.core import newton
from calboost.core.saved_numbers import unpacked
from calboost.data.arrays import Arrays
from calboost.deciding.model_file import json_text
from calboost.evaluation import importance
from calboost.support import progress


@pytest.mark.parametrize("as_a_bar", [False, True])
def test_progress_is_a_bar_or_plain_lines(monkeypatch, capsys, as_a_bar):
    for name in ("QUIET_SECONDS", "BAR_AFTER"):
        monkeypatch.setattr(progress, name, 0)
    with progress.shown(as_a_bar), progress.Progress("Fitting blend", 4, "fits") as fits:
        fits.update(3)
        fits.refresh()
        progress.rounds_log.info("Boosting")
        logging.getLogger("calboost.x").info("A message")
    said = capsys.readouterr().err
    assert "Fitting blend: 3 of 4 fits" in said
    assert ("|" in said, "\r" in said) == (as_a_bar, as_a_bar)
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


def test_the_answer_comes_before_the_model(tmp_path):
    def heard(answer):
        answers.append(answer)
        assert not (tmp_path / "model.json").exists()

    answers = []
    table = ROOT / "tests/models/format1/table.csv"
    result = compare(
        table, "left", "Yes", methods="calibrated", cost=3, out=tmp_path, on_answer=heard
    )
    assert answers == [result.answer]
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
        def probability(self, X, beside=None):
            return newton.logistic(X[:, 3] + X[:, 150] * X[:, 151] - X[:, 377])

    rng = np.random.RandomState(0)
    X = rng.randn(100, 400)
    test = Arrays(X, rng.rand(100) < Known().probability(X), np.arange(100))
    rises, _ = importance.rises(Known(), test, seed=0)
    monkeypatch.setattr(importance, "WIDE", 400)
    np.testing.assert_array_equal(rises[used], importance.rises(Known(), test, seed=0)[0][used])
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
