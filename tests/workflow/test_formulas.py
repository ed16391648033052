"""What the workflow works out with no job."""

import os
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import pytest

from calboost.workflow.archive import OF_THE_PROJECT
from calboost.workflow.resources import FitNeeds
from helpers.formulas import experiment
from helpers.tables import ROOT


@pytest.mark.parametrize(("datasets", "threads"), [("a", 8), ("ab", 1)])
def test_a_fits_threads_follow_its_work_and_not_the_cores_of_the_machine(datasets, threads):
    needs = FitNeeds(experiment(["csb2"], datasets))
    assert needs.threads(None, SimpleNamespace(rows=__file__)) == threads


def test_an_archives_wheel_holds_what_the_built_one_does():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    assert list(build["targets"]["wheel"]["force-include"]) == OF_THE_PROJECT.split()


def test_a_job_has_the_same_exp_whether_or_not_the_cpu_has_avx_512():
    """On a CPU that lacks it, the two runs are alike anyway."""
    code = (
        "from calboost.workflow.__main__ import _do_without_avx_512 as job; job(); import numpy;"
        "print(hash(tuple(numpy.exp(numpy.linspace(-9, 9, 9999)))))"
    )
    lacking = {"NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR"}
    command = [sys.executable, "-c", code]
    with_it, without = (subprocess.check_output(command, env=os.environ | e) for e in ({}, lacking))
    assert with_it == without
