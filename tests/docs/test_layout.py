"""The tests are laid out as the source is, and those of its doors know no submodule."""

import ast

import pytest

from helpers.tables import ROOT

DOORS = "cli", "comparing", "deciding", "estimators", "migrations", "reading", "workflow"
OF_THE_DOORS = [path for door in DOORS for path in ROOT.glob(f"tests/{door}/test_*.py")]


def test_each_folder_of_tests_is_named_after_a_package():
    folders = {path.parent.name for path in ROOT.glob("tests/**/test_*.py")}
    assert folders - {path.name for path in ROOT.glob("src/calboost/*")} == {"docs"}


@pytest.mark.parametrize("path", OF_THE_DOORS, ids=lambda path: path.stem)
def test_a_door_is_tested_through_public_names_and_the_helpers(path):
    nodes = ast.walk(ast.parse(path.read_text("utf-8")))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    internal = [name for name in modules if name.startswith("calboost.")]
    assert path.stem == "test_formulas" or not internal
