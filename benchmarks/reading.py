"""Large files: reading one beside pandas, and comparing methods on one with many categories."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.common import Row, synthetic
from benchmarks.pipeline import MEASURE, python

# Each prints its seconds, and how far the peak of resident memory rose after the imports.
READ = """
import re, sys, time, pathlib, bs4, clevercsv, pandas
from calboost.keys.table import Dataset, Limits
from calboost.data.prepare import prepare, read
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1e3
before, start, path = peak(), time.perf_counter(), pathlib.Path("t.csv")
if sys.argv[1] == "pandas":
    pandas.read_csv(path)
else:
    keys = Dataset(path="t.csv", label="y", positive="yes", gaps="keep")
    prepare(read(keys, Limits(), [path]), keys, Limits())
print(time.perf_counter() - start, peak() - before)
"""


def reading() -> Iterator[Row]:
    X, y = synthetic(1_000_000, 20)
    frame = pd.DataFrame(X).add_prefix("x").assign(y=np.where(y, "yes", "no"))
    for case, (table, encoding) in {
        "4 decimals": (frame.round(4), "ascii"),
        "17 digits": (frame, "ascii"),
        "4 decimals, UTF-8 with a BOM": (frame.round(4), "utf-8-sig"),
    }.items():
        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            table.to_csv(folder / "t.csv", index=False, encoding=encoding)
            turns = [
                [python(READ, who, folder=folder, cache=folder) for who in ("ours", "pandas")]
                for _ in range(3)
            ]
        seconds, memory = np.min(turns, axis=0).T
        yield Row("reading 1,000,000 x 20", case, *seconds)
        yield Row("memory to read them, for an array of 160 MB", case, *memory, unit="MB")


def many_categories() -> Iterator[Row]:
    X, y = synthetic(100_000, 6)
    towns = np.random.default_rng(0).integers(3000, size=len(y))
    frame = pd.DataFrame(X.round(3)).add_prefix("x").assign(town=[f"town {k}" for k in towns], y=y)
    words = ["-m", "calboost", "compare", "t.csv", "--label", "y", "--positive", "true"]
    with TemporaryDirectory() as scratch:
        folder, start = Path(scratch), time.perf_counter()
        frame.to_csv(folder / "t.csv", index=False)
        options = ["--cost", 5, "--cores", 2]
        _, peak = python(MEASURE, sys.executable, *words, *options, folder=folder, cache=folder)
    case = "100,000 rows, 3,000 categories"
    yield Row("compare", case, time.perf_counter() - start)
    yield Row("compare, largest process", case, peak, unit="MB")
