"""What the rules are told, and the shape of the package."""

import ast
import graphlib
from collections import defaultdict

from conftest import ROOT, write_blobs

from calboost.config.load import load, validate
from calboost.workflow import resources
from calboost.workflow.plan import Plan


def test_no_part_of_the_package_imports_one_that_imports_it():
    source, needs = ROOT / "src/calboost", defaultdict(set)
    for path in source.rglob("*.py"):
        part = path.relative_to(source).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("calboost"):
                needs[part] |= {f"{node.module}.{name.name}".split(".")[1] for name in node.names}
        needs[part].discard(part)
    graphlib.TopologicalSorter(needs).prepare()  # raises on a cycle
    assert needs["boosting"] == {"digest", "errors", "progress"}
    assert "boosting" in needs["experiment"]


def test_a_fits_threads_follow_its_work_and_not_the_cores_of_the_machine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plan = Plan(validate({"datasets": {"a": write_blobs(tmp_path / "a.csv")}, "repeats": 300}))
    assert resources.fit_threads(plan.jobs["fit/a"], alone=True) == 300
    assert resources.fit_threads(plan.jobs["fit/a"], alone=False) == 1


def test_numbers_from_the_command_line_reach_a_classifier_as_numbers():
    params = {
        "C": "1e-2",
        "max_iter": "7",
        "solver": "saga",
        "class_weight": {"0": "1", "1": "2.5"},
    }
    method = {"name": "m", "estimator": "sklearn.linear_model.LogisticRegression", "params": params}
    [loaded] = load(ROOT / "config.yaml", [], {"methods": [method]}, ["methods"]).methods
    expected = {"C": 0.01, "max_iter": 7, "solver": "saga", "class_weight": {0: 1, 1: 2.5}}
    assert loaded.params == expected
