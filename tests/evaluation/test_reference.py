"""The check against a reference. Each test edits the reference, and the results stay."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from helpers.studies import Failed, Study
from helpers.tables import read_table

ENDS = ["mean", "ci_low", "ci_high"]


class Own(GaussianNB):
    pass


def tiny(y, p):
    return 1e-4 * p.mean()


METHODS = [
    "adac2",
    {"name": "bayes", "estimator": "sklearn.naive_bayes.GaussianNB"},
    {"name": "own", "estimator": f"{__name__}.Own"},
    {"name": "told", "estimator": "sklearn.svm.LinearSVC", "cost_parameter": "class_weight"},
    {
        "name": "votes",
        "estimator": "sklearn.ensemble.VotingClassifier",
        "params": {"estimators": [["a", {"estimator": "sklearn.svm.LinearSVC"}]]},
        "cost_parameter": "a__class_weight",
    },
]


class Reference:
    def __init__(self, study, job):
        self.study = study
        self.job = job
        self.folder = study.folder / "data/reference/paper"
        self.rows = read_table(self.folder / "summary.csv").astype({"n": float})
        self.source = json.loads((self.folder / "protocol.json").read_text())

    def check(self, rows=None, **source):
        """Whether the results pass against these rows and keys, and what is said."""
        (self.rows if rows is None else rows).to_csv(self.folder / "summary.csv", index=False)
        (self.folder / "protocol.json").write_text(json.dumps(self.source | source))
        try:
            self.study.start(self.job)
        except Failed:
            return False, self.study.said
        return True, self.study.said

    def scaled(self, factor, which):
        rows = self.rows.copy()
        rows.loc[rows.eval(which), ENDS] *= factor
        return rows


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("checked"), methods=METHODS, metrics=f"{__name__}.tiny")
    *_, job = study.scored("update_reference").plan("check")
    return Reference(study, job)


def test_a_configured_subset_passes(reference, tmp_path):
    reference.check()  # which undoes any other test's edit
    shutil.copytree(reference.study.folder, tmp_path / "part")
    datasets = {"a": reference.study.config["datasets"]["a"]}
    part = Study(tmp_path / "part", datasets=datasets, methods="adac2", costs=5, metrics="mcc")
    count = len(reference.rows.query("dataset == 'a' and method == 'adac2' and c == 5"))
    assert part.scored().scored("check").said == (
        "no reference for these metrics: mcc\n"
        f"All {count} rows match the reference. 0 used the allowance for a library's classifier.\n"
    )


def test_a_later_format_is_refused(reference):
    passed, said = reference.check(format=99)
    assert not passed
    assert "later calboost" in said


@pytest.mark.parametrize("column", [*ENDS, "n"])
@pytest.mark.parametrize("change", [1e-6, np.nan])
def test_a_changed_value_fails(reference, column, change):
    rows = reference.rows.copy()
    rows.loc[0, column] += change
    passed, said = reference.check(rows)
    assert not passed
    assert f"a, adac2, c = 2, average_cost: {column}" in said


def test_a_missing_row_fails(reference):
    rows = reference.rows
    one_more = pd.concat([rows, rows[:1].assign(metric="brier")])
    assert "missing from the results" in reference.check(one_more)[1]
    assert "missing from the reference" in reference.check(rows[1:])[1]
    assert not reference.check(rows[:0])[0]


def test_a_users_own_has_no_reference(reference):
    datasets = {"a": reference.source["datasets"]["a"]}
    passed, said = reference.check(reference.rows.query("dataset == 'a'"), datasets=datasets)
    assert passed
    assert "no reference for these datasets: b" in said


def test_the_cause_is_named(reference):
    rows = reference.rows.assign(n=10)
    assert "`repeats` is 3" in reference.check(rows, protocols={"base": {"repeats": 10}})[1]
    assert "the data of a changed" in reference.check(rows, datasets={"a": "x"})[1]


def test_a_run_in_which_nothing_was_compared_fails(reference):
    passed, said = reference.check(reference.rows.assign(dataset="z"), datasets={"z": ""})
    assert not passed
    assert "Nothing was compared" in said


def test_a_librarys_classifier_has_an_allowance_whose_use_is_counted(reference):
    which = "method == 'bayes' and mean > 0.01"
    passed, said = reference.check(reference.scaled(1 + 1e-5, which))
    assert passed
    assert f" {len(reference.rows.query(which))} used the allowance" in said
    assert not reference.check(reference.scaled(1.001, which))[0]
    assert not reference.check(reference.scaled(1 + 1e-5, "method == 'adac2'"))[0]


def test_a_small_mean_cannot_double(reference):
    assert not reference.check(reference.scaled(2, "method == 'bayes' and mean < 1e-4"))[0]


@pytest.mark.parametrize(
    ("part", "then", "cause"),
    [
        ("methods", {"own": METHODS[2] | {"params": {"C": 2}}}, "the options of own changed"),
        ("own_code", {"own": "old"}, "the code in the folder of own changed"),
        ("own_code", {}, "0 used the allowance"),  # a reference that lacks it
    ],
)
def test_a_method_that_has_changed_has_no_allowance(reference, part, then, cause):
    passed, said = reference.check(reference.scaled(1 + 1e-5, "method == 'own'"), **{part: then})
    assert not passed
    assert cause in said
    assert reference.check(**{part: then})[0]


def test_a_reference_from_before_a_method_that_is_told_c_had_an_auc_still_passes(reference):
    rows = reference.rows
    passed, said = reference.check(rows.query("method != 'told' or metric != 'roc_auc'"))
    assert passed
    assert said.startswith("no reference for the roc_auc of told\n")
    lost = rows.query("method == 'told' and metric == 'roc_auc'").assign(method="votes")
    passed, said = reference.check(pd.concat([rows, lost]))
    assert not passed
    assert "votes, c = 2, roc_auc: missing from the results" in said
