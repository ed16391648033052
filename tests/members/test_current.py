"""The model in use: `scores`, and the method `current`."""

import warnings

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import special, stats

from calboost import compare
from helpers.priced import FOLDS, P, Y
from helpers.steps import InputError
from helpers.studies import UNREAD, dataset

Z = special.logit(P)


def final(scores):
    table = pd.DataFrame({"telling": Y + np.cos(np.arange(2000)), "old": scores, "y": 1 * Y})
    keys = {"cost": 2, "methods": "constant", "save": "current", "folds": 2, "keep": "old"}
    result = compare(table, "y", 1, scores="old", **keys)
    with warnings.catch_warnings(action="ignore"):  # of gaps, and of a model that only decides
        return result.model.predict_proba(table[["old"]])[:, 1]


@pytest.mark.parametrize(
    "scores",
    [P, P**3, 100 * (1 - P), 600 - 40 * Z, np.exp(Z), -stats.rankdata(P), 1e12 + 1e9 * Z],
    ids=["true", "cubed", "percent", "points", "odds", "ranks", "huge"],
)
def test_scores_on_any_scale_and_in_either_direction_become_probabilities(scores):
    assert np.abs(final(scores) - P).mean() < 0.025


def test_a_missing_score_has_a_probability_of_its_own():
    is_gap = P > 0.5
    p = final(np.where(is_gap, np.nan, Z))
    assert p[is_gap] == pytest.approx(Y[is_gap].mean(), abs=0.03)


def test_it_is_calibrated_within_the_folds_and_sees_no_feature(study, tmp_path):
    is_tested = FOLDS == 0

    def said(X, y):
        keys = dataset(tmp_path, "d", X, y, scores=Z, fold=is_tested - 1)
        rows = study(datasets={"d": keys}, methods="current", costs=2).predictions()
        return rows["score"].to_numpy()

    p = said(1.0 * Y, Y)
    assert len(p) == 400
    np.testing.assert_array_equal(said(1.0 - Y, np.where(is_tested, ~Y, Y)), p)
    assert np.abs(p - P[is_tested]).mean() < 0.03


def test_decisions_are_taken_as_they_are():
    decisions = np.where(np.arange(2000) % 10, P < 0.2, np.nan)
    np.testing.assert_array_equal(final(decisions), decisions == 1)


def table(old):
    return pd.DataFrame({"x": Z, "old": old, "churn": np.where(Y, "yes", "no")}).to_csv(index=False)


@pytest.mark.parametrize("words", [("1", "0"), ("1.0", "0.0"), ("Yes", "no"), ("TRUE", "FALSE")])
def test_decisions_are_read_however_they_are_spelled(read, words):
    data = read(table(np.where(P > 0.3, *words)), scores="old")
    np.testing.assert_array_equal(data.scores, P > 0.3)
    assert data.X.shape[1] == 1
    assert not data.doubts


def test_scores_are_read_as_any_column_of_numbers(read):
    percent = np.where(np.arange(2000) % 9, [f"{100 * p:.1f}%" for p in P], "NA")
    scores = read(table(percent), scores="old").scores
    np.testing.assert_allclose(scores, np.where(percent == "NA", np.nan, 100 * P), atol=0.051)
    ranks = read(table(stats.rankdata(P).astype(int)), scores="old")  # which look like ids
    np.testing.assert_array_equal(ranks.scores, stats.rankdata(P))


@pytest.mark.parametrize(
    ("old", "message"), [(np.where(Y, "A", "B"), "'[AB]' on line 2, which is no"), ("", "is empty")]
)
def test_a_column_that_holds_no_scores_is_refused(read, old, message):
    with pytest.raises(InputError, match=message):
        read(table(old), scores="old")


@pytest.mark.parametrize(
    ("old", "doubt"), [(Y + P / 2, "gives the label away"), (1 * (P < 0.3), "swap 0 and 1")]
)
def test_scores_that_cannot_be_believed_get_a_warning(read, old, doubt):
    assert doubt in read(table(old), scores="old").doubts[0]


OWN = {"name": "current", "variant": "csb2"}


@pytest.mark.parametrize("listed", [["adamec"], ["current", "adamec"]])
def test_the_config_adds_current_where_there_are_scores(study, tmp_path, listed):
    datasets = {name: dataset(tmp_path, name, P, Y, scores=Z) for name in "ab"}
    found = study(datasets=datasets, methods=listed, repeats=1).run()
    methods = yaml.safe_load(found.text("results/config.yaml"))["methods"]
    assert methods == list(dict.fromkeys([*listed, "current"]))


def test_with_no_scores_the_name_is_free(study):
    runs = study(methods=[OWN, "csb2"]).scored()["runs"]
    costs = runs.groupby("method")["average_cost"].agg(list)
    assert costs["current"] == costs["csb2"]


@pytest.mark.parametrize(
    ("scored", "methods", "message"),
    [
        ("de", [OWN], "rename your own"),
        ("", ["current"], "d names none"),
        ("d", ["adamec"], "e names none"),
    ],
)
def test_current_needs_scores_in_every_dataset(refusal, scored, methods, message):
    datasets = {name: UNREAD | {"scores": "old" if name in scored else None} for name in "de"}
    assert message in refusal(datasets=datasets, methods=methods)


def test_a_reliability_diagram_says_so_if_the_scores_turn_out_to_be_decisions(study, tmp_path):
    datasets = dict.fromkeys("ab", dataset(tmp_path, "d", P, Y, scores=1 * (P > 0.3)))
    [page] = study(datasets=datasets, methods="csb2").run().pages("reliability")
    assert [text.get_text() for text in page.texts] == ["No method gave probabilities."]
