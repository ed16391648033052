"""Whole runs of the workflow, each in an empty folder."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.common import ROOT, Row, synthetic

MIRRORS = ("--config", f"mirrors=['{ROOT}/data/mirror', '{ROOT}/../shared/datasets']")
# A fresh interpreter, since a child's peak memory starts at its parent's.
MEASURE = """
import resource, subprocess, sys
done = subprocess.run(sys.argv[1:], capture_output=True)
if done.returncode:
    sys.exit(done.stderr.decode())
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3)
"""
COMPILE = """
import time, numpy as np
from calboost import CostBoostClassifier
start = time.perf_counter()
CostBoostClassifier(n_jobs={}).fit(np.eye(4), [0, 0, 1, 1]).predict(np.eye(4))
print(time.perf_counter() - start)
"""


def python(code: str, *words: object, folder: Path, cache: Path) -> list[float]:
    env = os.environ | {"NUMBA_CACHE_DIR": str(cache), "PYTHONPATH": str(ROOT / "src")}
    env.pop("PYTHONDONTWRITEBYTECODE", None)  # a warm run has Python's bytecode too
    command = [sys.executable, "-c", code, *map(str, words)]
    return [float(x) for x in subprocess.check_output(command, cwd=folder, env=env).split()]


def run(case: str, folder: Path, cache: Path, *config: str) -> Iterator[Row]:
    words = ["-m", "snakemake", "--snakefile", ROOT / "Snakefile", "--cores", 2]
    start = time.perf_counter()
    cpu, peak = python(MEASURE, sys.executable, *words, *config, folder=folder, cache=cache)
    yield Row("workflow", case, time.perf_counter() - start)
    yield Row("workflow CPU time", case, cpu)
    yield Row("workflow, largest process", case, peak, unit="MB")


def workflow() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        cold, warm, cache = (Path(scratch, name) for name in ("cold", "warm", "cache"))
        for folder in (cold, warm):
            folder.mkdir()
            (folder / "config.yaml").write_bytes((ROOT / "config.yaml").read_bytes())
        yield from run("cold", cold, cache, *MIRRORS)
        yield from run("warm", warm, cache, *MIRRORS)
        yield from run("nothing to do", warm, cache, *MIRRORS)
        for threads in (1, 2):
            empty = Path(scratch, f"empty{threads}")
            for case in ("compile", "load from cache"):
                [seconds] = python(COMPILE.format(threads), folder=cold, cache=empty)
                yield Row("first fit", f"{case}, {threads} thread(s)", seconds)


def large_table() -> Iterator[Row]:
    """The paper's protocol, all 30 repeats, on one table of 100,000 rows."""
    X, y = synthetic(100_000, 20)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        pd.DataFrame(X.round(3)).add_prefix("x").assign(y=y).to_csv(folder / "t.csv", index=False)
        (folder / "config.yaml").write_text(
            "datasets: {t: {path: t.csv, label: y, positive: true}}"
        )
        yield from run("100,000 x 20", folder, folder / "cache")
