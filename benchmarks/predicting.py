"""`calboost predict` as a whole process, beside pandas reading and writing the same table."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.common import ROOT, Row, best_times, synthetic
from benchmarks.pipeline import MEASURE, python

COPY = "import pandas; pandas.read_csv('new.csv').to_csv('out.csv', index=False)"


def table(rows: int, seed: int) -> pd.DataFrame:
    X, y = synthetic(rows, 20, seed)
    y ^= X[:, 10] * X[:, 11] > 1  # so that the trees have work to do, and run many rounds
    return pd.DataFrame(X.round(4)).add_prefix("x").assign(y=np.where(y, "yes", "no"))


def predicting() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def measure(*words: object) -> tuple[float, float]:
            start = time.perf_counter()
            _, peak = python(MEASURE, sys.executable, *words, folder=folder, cache=folder)
            return time.perf_counter() - start, peak

        table(20_000, 0).to_csv(folder / "old.csv", index=False)
        words = ["--label", "y", "--positive", "yes", "--cost", 5, "--out", "."]
        measure(
            "-m",
            "calboost",
            "compare",
            "old.csv",
            *words,
            "--methods",
            "calibrated_blend",
            "--repeats",
            2,
        )
        for rows, repeats in ((1000, 3), (1_000_000, 1)):
            table(rows, 1).drop(columns="y").to_csv(folder / "new.csv", index=False)
            ours = "-m", "calboost", "predict", "model.json", "new.csv", "--out", "out.csv"
            turns = [[measure(*ours), measure("-c", COPY)] for _ in range(repeats)]
            seconds, memory = np.min(turns, axis=0).T
            yield Row("predict", f"{rows:,} x 20", *seconds)
            yield Row("predict, peak memory", f"{rows:,} x 20", *memory, unit="MB")
        words = ["--label", "Churn", "--positive", "Yes", "--cost", 5, "--cores", 2]
        telco = ROOT / "../shared/tables/telco.csv"
        yield Row("compare", "telco.csv", measure("-m", "calboost", "compare", telco, *words)[0])


def reasons() -> Iterator[Row]:
    """With the default model of telco.csv. The peer is the same command without them."""
    telco = ROOT.parent / "shared/tables/telco.csv"
    with TemporaryDirectory() as folder:
        run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        command = [sys.executable, "-m", "calboost"]
        words = ["--label", "Churn", "--positive", "Yes", "--methods", "calibrated_blend"]
        run([*command, "compare", telco, "--out", "out", *words])
        new = pd.read_csv(telco).drop(columns="Churn").sample(10_000, replace=True, random_state=0)
        new.to_csv(Path(folder, "new.csv"), index=False)
        flag_all = [*command, "predict", "out/model.json", "new.csv", "--cost", "1e9"]
        times = best_times(partial(run, [*flag_all, "--reasons", "3"]), partial(run, flag_all))
    yield Row("reasons", "10,000 flagged rows of telco", *times)
