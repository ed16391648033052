import pytest
import yaml

from calboost.config import experiment as papers
from calboost.config.experiment import experiment_of
from calboost.config.load import load
from calboost.evaluation.experiment import Experiment
from calboost.members.boosting.options import AT_CHANCE, NO_GAIN
from calboost.methods.method import Method
from calboost.methods.table import BUILT_IN
from calboost.workflow.settings import as_yaml
from helpers.steps import InputError, config_of
from helpers.tables import ROOT

STUDIES = ROOT / "workflow/studies"

ONE = "datasets: {a: {path: a.csv, label: y, positive: 1}}\n"


@pytest.fixture
def parse(tmp_path):
    def parse(text, **overrides):
        (tmp_path / "config.yaml").write_text(text)
        return load(tmp_path / "config.yaml", [STUDIES], overrides)

    return parse


def shipped(**overrides):
    return load(ROOT / "config.yaml", [STUDIES], overrides)


def test_all_problems_are_listed_together(parse):
    with pytest.raises(InputError) as caught:
        parse("""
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
        assert expected in str(caught.value)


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
def test_bad_configs(parse, text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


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
def test_a_name_near_a_built_in_one_does_not_pass_for_it(parse, name, meant):
    with pytest.raises(InputError, match=f"Did you mean '{meant}'"):
        parse(ONE + f"methods: [{{name: {name}, learner: stump}}]")
    assert parse(ONE + f"methods: [{{name: {name}, variant: adaboost}}]").methods[0].name == name


def test_yaml_is_read_as_people_mean_it(parse):
    config = parse("datasets: {no: {path: a, label: on, positive: [yes, 010]}}\ncosts: [1e-3, 2]")
    assert (config.datasets["no"].label, config.datasets["no"].positive) == ("on", ["yes", "010"])
    assert config.costs == [0.001, 2]
    cells = ["NULL", "Null", "007", "0x1F", "1_000", "2024-01-31", "1:10", "="]
    text = ONE.replace("label: y", f"label: y, missing: [{', '.join(cells)}]")
    assert parse(text).datasets["a"].missing == cells
    assert parse(ONE + "class_balancing: off").class_balancing is None


def test_a_study_replaces_keys_and_the_command_line_comes_last():
    config = shipped(study="offline", costs=["10", "1"], datasets=["wdbc"])
    assert config.costs == [1, 10]
    assert [d.bundled for d in config.datasets.values()] == ["breast_cancer"]


@pytest.mark.parametrize("study", ["paper", *sorted(p.stem for p in STUDIES.glob("*.yaml"))])
def test_the_effective_config_loads_back(study):
    config = shipped(study=study)
    again = config_of(**yaml.safe_load(yaml.safe_dump(config.effective())))
    assert (again, again.protocols) == (config, config.protocols)
    experiment = experiment_of(config)
    assert Experiment.from_plain(yaml.safe_load(as_yaml(experiment.plain()))) == experiment


def test_a_built_in_name_takes_options():
    method = Method.of({"name": "calibrated_cv", "cv": None, "learner": "stump"})
    assert (method.calibration, method.cv, method.built_in) == ("platt", None, False)
    assert Method.of(method.options()) == method
    assert {method.name for method in shipped(study="family").methods} == set(BUILT_IN)


def test_only_the_papers_protocols_are_compared_with_them(parse):
    paper = "datasets: [survival, liver, pima, heart, wdbc, sonar, semeion]"
    assert papers.is_2015(parse(paper, seed=1, study="reconstructed"))
    assert papers.is_2016(parse(paper, study="followup"))
    assert not papers.is_2016(parse(paper))
    for change in [
        {"repeats": 10},
        {"learner": "stump"},
        {"balance": "none"},
        {"costs": [1, 5]},
        {"datasets": {"heart": {"positive": 1}}},
        {"methods": ["adamec", "adac2", "calibrated", {"name": "csb2", "rounds": 5}]},
    ]:
        assert not papers.is_2015(parse(paper, **change)), change


@pytest.mark.parametrize("preset", [None, "reconstructed"])
def test_the_choices_of_2016_belong_to_the_preset_alone(preset):
    names = ["adac1", "adac2", "adac3", "cgada", "asymada"]
    boosting = experiment_of(shipped(preset=preset)).protocol.boosting
    recipes = {name: Method.of(name).recipe(5, boosting) for name in names}
    stops = [recipes[name].members[0].update.stops for name in names[:3]]
    assert stops == [NO_GAIN if preset else AT_CHANCE, AT_CHANCE, AT_CHANCE]
    assert [name for name in names if recipes[name].moves_threshold] == names[3:] * bool(preset)


def test_numbers_from_the_command_line_reach_a_classifier_as_numbers():
    weights = {"0": "1", "1": "2.5"}
    params = {"C": "1e-2", "max_iter": "7", "solver": "saga", "class_weight": weights}
    method = {"name": "m", "estimator": "sklearn.linear_model.LogisticRegression", "params": params}
    [loaded] = shipped(methods=[method | {"decide": "own"}]).methods
    expected = {"C": 0.01, "max_iter": 7, "solver": "saga", "class_weight": {0: 1, 1: 2.5}}
    assert loaded.params == expected
