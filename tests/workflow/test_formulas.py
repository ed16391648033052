"""What the workflow works out with no job."""

import tomllib
from types import SimpleNamespace

import pytest

from calboost.workflow.archive import OF_THE_PROJECT
from calboost.workflow.resources import FitNeeds
from helpers.steps import experiment
from helpers.tables import ROOT


@pytest.mark.parametrize(("datasets", "threads"), [("a", 8), ("ab", 1)])
def test_a_fits_threads_follow_its_work_and_not_the_cores_of_the_machine(datasets, threads):
    needs = FitNeeds(experiment(["csb2"], datasets))
    assert needs.threads(None, SimpleNamespace(rows=__file__)) == threads


def test_an_archives_wheel_holds_what_the_built_one_does():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    assert list(build["targets"]["wheel"]["force-include"]) == OF_THE_PROJECT.split()
