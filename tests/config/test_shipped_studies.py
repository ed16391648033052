"""The formulas that the shipped studies ask for. Running them all would take hours."""

import re

import pandas as pd
import pytest
import yaml

from calboost.config.experiment import experiment_of
from calboost.config.model import config_of
from calboost.evaluation.experiment import Experiment
from calboost.members.boosting.options import AT_CHANCE, NO_GAIN
from calboost.methods.method import Method
from calboost.report.comparison.methods import explain
from calboost.workflow.settings import as_yaml
from helpers.steps import loaded, prepared
from helpers.studies import BUILT_IN, UNREAD
from helpers.tables import ROOT

CONFIG = ROOT / "config.yaml"

STUDIES = ROOT / "workflow/studies"


def shipped(study):
    return experiment_of(loaded(CONFIG, study=study))


def test_the_family_is_every_built_in_method():
    assert {method.name for method in shipped("family").methods} == set(BUILT_IN)


@pytest.mark.parametrize("study", ["paper", *sorted(p.stem for p in STUDIES.glob("*.yaml"))])
def test_the_effective_config_loads_back(study):
    config = loaded(CONFIG, study=study)
    again = config_of(yaml.safe_load(yaml.safe_dump(config.effective())))
    assert (again, again.protocols) == (config, config.protocols)
    experiment = experiment_of(config)
    assert Experiment.from_plain(yaml.safe_load(as_yaml(experiment.plain()))) == experiment


@pytest.mark.parametrize("preset", [None, "reconstructed"])
def test_the_choices_of_2016_belong_to_the_preset_alone(preset):
    names = ["adac1", "adac2", "adac3", "cgada", "asymada"]
    boosting = experiment_of(loaded(CONFIG, preset=preset)).protocol.boosting
    recipes = {name: Method.of(name).recipe(5, boosting) for name in names}
    stops = [recipes[name].members[0].update.stops for name in names[:3]]
    assert stops == [NO_GAIN if preset else AT_CHANCE, AT_CHANCE, AT_CHANCE]
    assert [name for name in names if recipes[name].moves_threshold] == names[3:] * bool(preset)


@pytest.mark.parametrize("study", ["imbalance", "calibrators", "followup"])
def test_every_planned_question_is_asked(study):
    text = (ROOT / f"workflow/studies/{study}.yaml").read_text()
    assert len(shipped(study).questions) == text.count("    text: ") > 0


def test_no_pair_of_the_imbalance_study_sets_one_model_against_an_average_by_the_way():
    about = shipped("imbalance")
    for question in about.questions:
        for pair in question.pairs:
            first, second = (about.trials[name].recipe() for name in pair)
            are_single = [recipe.refit or not recipe.holds_out for recipe in (first, second)]
            assert are_single == [question.name != "averaging", True]
            if question.name in ("rebalancing_calibrated", "averaging"):
                assert (first.calibration, first.cv) == (second.calibration, second.cv)


def test_adac2_stops_everywhere_but_in_the_papers_experiment():
    def stops(about, name="adac2", dataset=None):
        trials = about.trials_on(dataset or next(iter(about.datasets)))
        [booster] = next(trial for trial in trials if trial.name == name).recipe().members
        return bool(booster.update.stops)

    assert not any(stops(shipped(study)) for study in ("paper", "reconstructed", "followup"))
    assert all(stops(shipped(study)) for study in ("modern", "imbalance"))
    assert not stops(shipped("sensitivity"), "adac2@stumps")
    assert stops(shipped("sensitivity"), "adac2@adac2_stops")
    own = {"d": UNREAD | {"balance": "none"}}
    assert stops(experiment_of(config_of({"datasets": own})))


@pytest.mark.parametrize("study", ["modern", "imbalance"])
def test_a_studys_methods_are_told_apart_in_words(study):
    config = loaded(CONFIG, study=study)
    texts = [explain(method, config.boosting) for method in config.methods]
    assert len(set(texts)) == len(texts)
    assert not [text for text in texts if re.search(r"[{\[]|True", text)]


def test_keels_sets_read_as_their_catalogue_says():
    folder = ROOT.parent / "shared/keel"
    if not folder.exists():
        pytest.skip("KEEL's files are not in ../shared/keel")
    config = loaded(CONFIG, study="imbalance")
    assert len({dataset.source for dataset in config.datasets.values()}) == 14
    for row in pd.read_csv(folder / "sets.csv").itertuples():
        dataset = config.datasets.pop(row.name)
        data = prepared(dataset.given(), [folder / row.file])
        assert (len(data.arrays.y), data.arrays.y.sum()) == (row.rows, row.positives)
        assert dataset.sha256 == row.sha256
        assert len(data.schema.features) == len(data.schema.fields) - 1, row.name
    assert not config.datasets


def test_a_sweep_of_the_built_in_blend_changes_one_member():
    blend = {"name": "calibrated_blend", "sweep": {"members.2.depth": [2, 3]}}
    _, deeper = config_of({"datasets": {"d": UNREAD}, "methods": [blend]}).sweeps
    assert [member.depth for member in deeper.method.members] == [6, 3, None, None]
