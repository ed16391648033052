"""The tests are laid out as the source is. Only those of kernels and formulas know its modules."""

import ast

import calboost
from helpers.tables import ROOT

TESTS = ROOT / "tests"

OF_KERNELS_AND_FORMULAS = {
    "config": "shipped_studies",
    "core": "calibrators costs",
    "data": "folds splits",
    "evaluation": "drift experiment intervals metrics money own_metrics questions ranks "
    "segment_tests short_cuts",
    "members": "boosting kernels members trees",
    "methods": "paper",
    "replication": "published verdicts",
    "workflow": "formulas",
}

FOR_THEM_ALONE = "formulas", "money", "transcription"  # helpers


def test_each_folder_of_tests_is_named_after_a_package():
    folders = {path.parent.name for path in TESTS.glob("**/test_*.py")}
    assert folders - {path.name for path in ROOT.glob("src/calboost/*")} == {"docs"}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def is_internal(name):
    is_public = name.removeprefix("calboost.") in calboost.__all__
    insides = "calboost.", *(f"helpers.{helper}" for helper in FOR_THEM_ALONE)
    return name.startswith(insides) and not is_public


def test_all_else_goes_through_public_names_and_the_steps_helper():
    found = {path for path in TESTS.rglob("*.py") if any(map(is_internal, imported_by(path)))}
    helpers = {TESTS / f"helpers/{name}.py" for name in ("steps", *FOR_THEM_ALONE)}
    assert found - helpers == {
        TESTS / folder / f"test_{name}.py"
        for folder, names in OF_KERNELS_AND_FORMULAS.items()
        for name in names.split()
    }
