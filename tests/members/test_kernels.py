"""The compiled kernels among threads, forks and bad caches."""

import logging
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from calboost import CostBoostClassifier as Cost
from calboost.members.boosting import training
from calboost.members.boosting.stumps import rounds
from helpers.tables import ROOT, blobs

CONCURRENT = """
import multiprocessing, numba, numpy as np
from concurrent.futures import ThreadPoolExecutor
from calboost import CostBoostClassifier

X = np.random.RandomState(0).randn(2000, 9)

def fit(n_jobs):
    model = CostBoostClassifier(learner="stump", n_jobs=n_jobs).fit(X, X[:, 0] > X[:, 8])
    return model.predict_proba(X).tobytes()

expected = fit(1)
assert fit(2) == expected
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.apply_async(fit, [2]).get(60) == expected
with ThreadPoolExecutor(2) as pool:
    assert set(pool.map(fit, [2] * 6)) == {expected}
assert numba.get_num_threads() == 3
"""

PORTABLE = """
import hashlib, numpy as np
from calboost import CostBoostClassifier

X = np.random.RandomState(0).randint(500, size=(3000, 9)) / 7
y, total = X[:, 0] + X[:, 1] > X[:, 2] + X[:, 3], hashlib.sha256()
X[X > 68] = np.nan
for method, splitter in [("gentle", "best"), ("gentle", "random"), ("csada", "best")]:
    options = {"learner": "tree", "splitter": splitter, "cost_ratio": 3, "random_state": 0}
    [forest] = CostBoostClassifier(method, **options).fit(X, y)._model.members
    total.update(forest.raw_score(X).tobytes())
print(total.hexdigest())
"""

PAPER_ONLY = """
import numpy as np
from calboost import CalibratedBoostClassifier
from calboost.members.boosting import bins
from calboost.members.boosting.trees import grow, rows

CalibratedBoostClassifier().fit(np.eye(12), np.arange(12) % 2)
print(sum(len(f.signatures) for f in (bins._search, grow.grow, rows.tally)))
"""

KERNEL = """
from calboost.members.boosting.jit import kernel

@kernel
def double(x):
    return 2 * x

print(double(21), sum(double.stats.cache_hits.values()))
"""


def python(*words, **env):
    done = subprocess.run([sys.executable, *words], env=os.environ | env, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().split()


def test_fits_work_after_a_fork_and_side_by_side_and_leave_numbas_threads_alone():
    python("-c", CONCURRENT, NUMBA_NUM_THREADS="3")


@pytest.mark.slow
def test_trees_give_the_same_bytes_with_no_vector_instructions(tmp_path):
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    plain["GLIBC_TUNABLES"] = "glibc.cpu.hwcaps=-AVX2,-FMA"  # the maths library's other routines
    assert python("-c", PORTABLE, **plain) == python("-c", PORTABLE)


@pytest.mark.slow
def test_the_papers_learner_compiles_no_tree(tmp_path):
    assert python("-c", PAPER_ONLY, NUMBA_CACHE_DIR=str(tmp_path)) == ["0"]


def test_an_edit_to_any_kernels_file_compiles_again(tmp_path):
    shutil.copytree(ROOT / "src", tmp_path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    (script := tmp_path / "k.py").write_text(KERNEL)
    env = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": str(tmp_path / "src")}
    assert python(script, **env) == ["42", "0"]
    assert python(script, **env) == ["42", "1"]
    with (tmp_path / "src/calboost/members/boosting/alpha.py").open("a") as file:
        file.write("# edited")
    assert python(script, **env) == ["42", "0"]


def test_with_no_writable_folder_it_compiles_each_time(tmp_path):
    """A file where each folder should be stops root too, which permissions would not."""
    (script := tmp_path / "k.py").write_text(KERNEL)
    (blocked := tmp_path / "__pycache__").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    assert python(script, **nowhere) == python(script, **nowhere) == ["42", "0"]


def test_a_long_fit_comes_up_for_air_and_says_how_far_it_is(monkeypatch, caplog):
    X, y = blobs(300, 4, rate=0.3)
    whole = Cost(n_estimators=10).fit(X, y).predict_proba(X)
    monkeypatch.setattr(rounds, "CELLS_AT_A_TIME", 4 * X.size)
    monkeypatch.setattr(training, "QUIET_SECONDS", -1)
    with caplog.at_level(logging.INFO, "calboost"):
        np.testing.assert_array_equal(Cost(n_estimators=10).fit(X, y).predict_proba(X), whole)
    assert caplog.messages == [f"Boosting: {t} of 10 rounds done" for t in (4, 8, 10)]


def test_it_says_that_it_compiles_once_and_only_when_it_does(tmp_path):
    code = (
        "import logging, numpy; from calboost.members.boosting.bins import nearest_bins\n"
        "logging.basicConfig(); logging.getLogger('calboost').setLevel('INFO')\n"
        "nearest_bins(numpy.eye(2), numpy.array([1, 1]))(numpy.eye(2))"
    )
    options = {"env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}, "text": True}
    cold, warm = (
        subprocess.check_output([sys.executable, "-c", code], stderr=subprocess.STDOUT, **options)
        for _ in range(2)
    )
    assert (cold.count("Compiling"), warm) == (1, "")
