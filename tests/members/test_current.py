"""The model in use: `scores`, and the method `current`."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from calboost.config.experiment import experiment_of
from calboost.config.methods import to_method
from calboost.data.arrays import Arrays
from calboost.deciding import choice
from calboost.deciding.model_file import json_text, model_from_json, model_to_json
from calboost.evaluation.current import as_seen_by
from calboost.evaluation.curves import RELIABILITY
from calboost.evaluation.experiment import Design
from calboost.evaluation.repeats import repeats_of
from calboost.report.contents import ONE_TABLE
from helpers.money import FOLDS, MISS, PRICED, SHARE, P, Y, advice, one_table, paid
from helpers.steps import (
    DRAWINGS,
    InputError,
    config_of,
    fit_to_all,
    predictions_in,
    protocol,
    results_of,
)

RECIPE = to_method("current").recipe()

Z = special.logit(P)

TELLING = np.column_stack([Y, Y]).astype(float)  # features that it must not see


def with_scores(scores):
    return Arrays(TELLING, Y, np.arange(2000), (0, 0), scores=np.asarray(scores, float))


def final(scores):
    data = as_seen_by(RECIPE, with_scores(scores))
    model = fit_to_all(RECIPE, data, seed=0)
    loaded = model_from_json(json.loads(json_text(model_to_json(model))), columns=1)
    np.testing.assert_array_equal(loaded.probability(data.X), model.probability(data.X))
    return model.probability(data.X)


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


def test_it_is_calibrated_within_the_folds_and_sees_no_feature():
    def said(data):
        repeat = repeats_of(data, "d", protocol(folds=5))[0]
        return repeat, predictions_in(repeat, [RECIPE])[0].score

    repeat, p = said(with_scores(Z))
    tested = np.isin(Z, Z[repeat.roles == repeat.roles.max()])
    assert len(p) == 400
    repeat.data = repeat.data._replace(y=np.where(tested, ~Y, Y), X=1 - TELLING)
    repeat.trained = []
    np.testing.assert_array_equal(predictions_in(repeat, [RECIPE])[0].score, p)
    assert np.abs(p - P[tested]).mean() < 0.03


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


def test_the_config_adds_current_where_there_are_scores():
    plain = {"path": "t.csv", "label": "y", "positive": 1}
    scored = {"d": plain | {"scores": "old"}}
    config = config_of(datasets=scored, methods=["adamec"], save="current")
    assert config.effective()["methods"] == ["adamec", "current"]
    assert config_of(datasets=scored, methods=["current", "adamec"]).methods[::-1] == config.methods
    own = {"name": "current", "variant": "csb2"}
    assert config_of(datasets={"d": plain}, methods=[own]).methods[0].variant == "csb2"
    for datasets, methods, message in (
        (scored, [own], "rename your own"),
        ({"d": plain}, ["current"], "d names none"),
        (scored | {"e": plain}, ["adamec"], "e names none"),
    ):
        with pytest.raises(ValueError, match=message):
            config_of(datasets=datasets, methods=methods)


def against(current, other, as_given=Z, save="best"):
    design = Design(priced=True, scores="old")
    scores = {"calibrated_blend": other, "current": current}
    results = one_table(PRICED._replace(scores=as_given), scores, FOLDS, design, save)
    results["scores"]["brier"] = 0.0  # as for a method that gives probabilities
    return results


def test_what_switching_and_recalibrating_add_is_paired_row_by_row():
    blunt = (P + 3 * SHARE) / 4
    results = against(blunt, P, as_given=P**3)
    found = results["switching"].set_index("other")[["adds", "adds_low", "adds_high"]]
    for other, added in (
        ("current", paid(blunt) - paid(P)),
        ("uncalibrated", paid(P**3) - paid(blunt)),
    ):
        interval = stats.ttest_1samp(added, 0).confidence_interval()
        assert list(found.loc[other]) == pytest.approx([added.mean(), *interval])
    said = advice(results)
    assert said[0].startswith("Use Calibrated blend")
    assert said[2].startswith("The scores in old were recalibrated")
    assert said[3].startswith("The model in use is beaten: switching to Calibrated blend adds")
    assert list(results["totals"]["method"][3:]) == ["current", "calibrated_blend"]
    assert advice(against(P, blunt))[3].startswith("The model in use is not beaten")

    said = advice(against(blunt, P, save="current"))
    assert said[0].startswith("What is saved is the model in use")
    assert "but another was asked for" in said[4]


def test_the_model_in_use_stays_unless_switching_clearly_pays():
    mends_one = np.where(np.arange(2000) == np.argmax(Y & (P * MISS < 1 - P)), 1, P)
    results = against(P, mends_one)
    assert results["savings"]["method"][0] == "calibrated_blend"
    assert choice.kept(results) == "current"
    assert advice(results)[0].startswith("Keep the model in use")
    assert advice(results)[3].startswith("The model in use is not clearly beaten")
    assert list(results["switching"]["other"]) == ["current"]  # log odds are no probabilities


def test_a_reliability_diagram_says_so_if_the_scores_turn_out_to_be_decisions():
    datasets = {"d": {"path": "t.csv", "label": "y", "positive": 1, "scores": "old"}}
    about = experiment_of(config_of(datasets=datasets, methods=["csb2"]))
    assert DRAWINGS["reliability"] in ONE_TABLE.figures_of(about)
    nothing = results_of(about, reliability=pd.DataFrame(columns=RELIABILITY))
    [page] = DRAWINGS["reliability"].draw(nothing)
    assert [text.get_text() for text in page.texts] == ["No method gave probabilities."]
