"""The answer does not wait for the model."""

import subprocess
import sys

import pytest

from calboost import compare, load_model
from helpers.tables import ROOT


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


@pytest.mark.slow
def test_a_reader_that_leaves_early_does_not_cost_the_model(tmp_path):
    words = [ROOT / "tests/models/format1/table.csv", "--label", "left", "--positive", "Yes"]
    words += ["--methods", "adamec", "--cost", "3", "--out", tmp_path]
    command = [sys.executable, "-m", "calboost", "compare", *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        run.stdout.close()
    with pytest.warns(UserWarning, match="did not clearly beat|gives no probabilities"):
        assert load_model(tmp_path / "model.json").method == "adamec"
