"""What config.yaml and the command line mean, and what is refused."""

import json
import re
from typing import ClassVar

import pandas as pd
import pytest
import yaml
from sklearn.dummy import DummyClassifier

from helpers.tables import ROOT

ONE = "datasets: {a: {path: a.csv, label: y, positive: 1}}\n"

SHIPPED = (ROOT / "config.yaml").read_text()


def test_all_problems_are_listed_together(refusal):
    said = refusal("""
            repeat: 3
            costs: [1, -2, 1:10]
            methods: [adamek, {name: m, shrinkge: 0.5}, {name: n, estimator: no.Such}]
            split: {train: 0.6}
            learner: net
            rounds: true
            datasets:
              ../up: {path: a.csv, label: y, positive: 1}
              b: {path: b.csv, lable: y, positive: 1, sha256: abc}
              c: {label: y, positive: 1}
        """)
    for expected in [
        "repeat: unknown key. Did you mean 'repeats'",
        "costs[2]: should be greater than 0, not -2",
        "costs[3]: should be a valid number",
        "methods[1]: 'adamek' is not built in. Did you mean 'adamec'",
        "methods[2].shrinkge: unknown key. Did you mean 'shrinkage'",
        "methods[3]: cannot import no.Such",
        "split: train, validation and test add up to 1.1",
        "learner: should be 'logistic', 'stump' or 'tree', not 'net'",
        "rounds: must be a number",
        "datasets.../up: is no safe file name",
        "datasets.b.lable: unknown key. Did you mean 'label'",
        "datasets.b.sha256: must be the 64",
        "datasets.c: needs exactly one of",
    ]:
        assert expected in said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ONE + "seed: 1\nseed: 2", 'line 3: found duplicate key "seed"; remove or rename'),
        (ONE + "costs: [1", "line 2"),
        ("", "key: value"),
        (ONE + "study: famliy", "Did you mean 'family'"),
        ("datasets: [hart]", "Did you mean 'heart'"),
        (ONE + "methods: [csb2, csb2]", "lists csb2 twice"),
        (ONE + "methods: [{name: m, cv: 5}]", "add `calibration"),
        (ONE + "methods: [{name: m, params: {C: 1}}]", "is for an `estimator`"),
        (ONE + "methods: [{name: m, estimator: sklearn.svm.LinearSVC}]", "no predict_proba"),
        (ONE + "methods: [{name: m, estimator: sklearn.svm.SVC, params: {c: 1}}]", "`params`"),
        (ONE + "methods: [{name: m, estimator: sklearn.svm.SVC, cost_parameter: x}]", "no 'x'"),
    ],
)
def test_bad_configs(refusal, text, message):
    assert message in refusal(text)


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("CSB2", "csb2"),
        ("Ada-MEC", "adamec"),
        ("adac2_stumps", "adac2"),
        ("callibrated", "calibrated"),
        ("logistic regression", "logistic_regression"),
    ],
)
def test_a_name_near_a_built_in_one_does_not_pass_for_it(refusal, study, name, meant):
    assert f"Did you mean '{meant}'" in refusal(methods=[{"name": name, "learner": "stump"}])
    assert study(methods=[{"name": name, "variant": "adaboost"}]).plan()


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ({"depth": 3}, "needs `learner: tree`"),
        ({"learner": "tree", "depth": 11}, "less than or equal to 10"),
        ({"members": ["gentle"]}, "add `calibration: stacked`"),
        ({"members": ["csb2"], "calibration": "platt"}, "none may train on costs"),
        ({"choose_rounds": True}, "held-out rows"),
        ({"estimator": "sklearn.svm.LinearSVC"}, "Add `calibration`"),
        ({"estimator": "sklearn.svm.SVC", "calibration": "logistic_correction"}, "for a booster"),
    ],
)
def test_options_that_do_not_fit_are_refused(refusal, method, message):
    assert message in refusal(methods=[{"name": "mine"} | method])


def test_yaml_is_read_as_people_mean_it(study, tmp_path):
    gaps = ["NULL", "Null", "007", "0x1F", "1_000", "2024-01-31", "1:10", "="]
    values = ["31", "1000", "70"]  # which other readings of those would leave out
    x = [*gaps, *values, *range(100, 149)]
    labels = ["yes", "010", "8", "True", "x"] * 12
    pd.DataFrame({"on": labels, "x": x}).to_csv(tmp_path / "a.csv", index=False)
    keys = f"path: a.csv, label: on, positive: [yes, 010], missing: [{', '.join(gaps)}]"
    text = f"""
        datasets: {{no: {{{keys}}}}}
        costs: [1e-3, 2]
        class_balancing: off
        methods: constant
        repeats: 2
    """
    found = study(text).run()
    [table] = found["datasets"].itertuples()
    assert (table.dataset, table.rows_dropped, table.positives) == ("no", 8, 20)
    assert set(found["runs"]["c"]) == {0.001, 2}
    assert not (tmp_path / "results/class_balancing.csv").exists()
    assert yaml.safe_load(found.text("results/config.yaml"))["datasets"]["no"]["missing"] == gaps


def test_a_study_replaces_keys_and_the_command_line_comes_last(study):
    words = "study=offline", "costs=[10,1]", "datasets=[wdbc]", "repeats=2", "methods=[constant]"
    found = study(SHIPPED)
    assert "download" not in {job[1] for job in found.plan("--config", *words)}
    runs = found.scored("--config", *words)["offline/runs"]
    assert runs.groupby("dataset")["c"].unique().map(list).to_dict() == {"wdbc": [1, 10]}


def test_a_built_in_name_takes_options(study):
    changed = {"name": "calibrated_cv", "cv": None, "learner": "stump"}
    spelled_out = {"name": "m", "calibration": "platt", "learner": "stump"}
    found = study(methods=[changed, spelled_out]).run()
    brier = found["runs"].groupby("method")["brier"].agg(list)
    assert brier["calibrated_cv"] == brier["m"]
    assert {row[0] for row in found.cells("ranks")} == {r"calibrated\_cv", "m"}  # and no label
    found.config = yaml.safe_load(found.text("results/config.yaml"))
    assert found.planned() <= {"score", "figures", "report"}


PAPER = {"datasets": ["survival", "liver", "pima", "heart", "wdbc", "sonar", "semeion"]}


@pytest.mark.parametrize(
    ("change", "compared"),
    [
        ({}, {"agreement"}),
        ({"seed": 1, "study": "reconstructed"}, {"agreement"}),
        ({"study": "followup"}, {"brier_areas"}),
        ({"repeats": 10}, set()),
        ({"learner": "stump"}, set()),
        ({"balance": "none"}, set()),
        ({"costs": [1, 5]}, set()),
        ({"datasets": {"heart": {"positive": 1}}}, set()),
        ({"methods": ["adamec", "adac2", "calibrated", {"name": "csb2", "rounds": 5}]}, set()),
    ],
    ids=str,
)
def test_only_the_papers_protocols_are_compared_with_them(study, change, compared):
    found = study(json.dumps(PAPER))
    found.plan("--config", *(f"{key}={json.dumps(value)}" for key, value in change.items()))
    assert set(re.findall(r"/(agreement|brier_areas)\.csv", found.said)) == compared


class Told(DummyClassifier):
    given: ClassVar[list] = []

    def __init__(self, options=None):
        super().__init__()
        self.options = options
        self.given.append(options)


def test_numbers_from_the_command_line_reach_a_classifier_as_numbers(study):
    options = "{C: 1e-2, max_iter: 7, solver: saga, class_weight: {0: 1, 1: 2.5}}"
    method = f"{{name: m, estimator: {__name__}.Told, params: {{options: {options}}}}}"
    study().run("--config", f"methods=[{method}]", without=["score", "figures", "report"])
    expected = {"C": 0.01, "max_iter": 7, "solver": "saga", "class_weight": {0: 1, 1: 2.5}}
    assert Told.given[-1] == expected
