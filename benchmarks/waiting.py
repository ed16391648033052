"""How long the two commands take, beside CatBoost and pandas. All run warm."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.common import ROOT, Row, best_times, synthetic
from benchmarks.pipeline import MEASURE, python

TELCO = ROOT.parent / "shared/tables/telco.csv"
CHURN_COSTS = "--miss-cost", "MonthlyCharges", "--action-cost", 5, "--success-rate", 0.3
TURNS = 3
BLEND_ALONE = "--methods", "calibrated_blend"
COPY = "import pandas; pandas.read_csv('new.csv').to_csv('out.csv', index=False)"
ONE_KERNEL = """
import numba
numba.njit(cache=True)(lambda x: x + 1)(1)
"""
CATBOOST = """
import sys, pandas
from catboost import CatBoostClassifier
from sklearn.model_selection import StratifiedKFold
X = pandas.read_csv(sys.argv[1], na_values=[" "]).drop(columns="customerID", errors="ignore")
y = X.pop(sys.argv[2]).astype(str) == sys.argv[3]
X = pandas.get_dummies(X, dtype=float)  # on which it is several times quicker than on categories
model = CatBoostClassifier(verbose=False, allow_writing_files=False)
for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
    model.copy().fit(X.iloc[train], y.iloc[train]).predict_proba(X.iloc[test])
model.fit(X, y)
"""
ONE_ROW = """
import sys, timeit, warnings, pandas, calboost
warnings.simplefilter("ignore")
model = calboost.load_model(sys.argv[1])
row = pandas.read_csv(sys.argv[2], sep=None, engine="python")[:1]
print(min(timeit.repeat(lambda: model.predict_proba(row), number=1, repeat=50)))
"""


class Used(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float  # of the largest process


class Bench:
    """A folder in which the commands are run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.runs = 0

    def python(self, code: str, *words: object) -> list[float]:
        return python(code, *words, folder=self.folder, cache=self.folder)

    def measure(self, *words: object) -> Used:
        start = time.perf_counter()
        cpu, peak = self.python(MEASURE, sys.executable, *words)
        return Used(time.perf_counter() - start, cpu, peak)

    def compare(self, table: tuple[object, str, str], *more: object) -> Used:
        """Into a new folder, whose model is then `self.model`."""
        self.runs += 1
        file, label, positive = table
        words = [file, "--label", label, "--positive", positive, "--out", f"run{self.runs}", *more]
        return self.measure("-m", "calboost", "compare", *words)

    @property
    def model(self) -> Path:
        return self.folder / f"run{self.runs}/model.json"

    def write(self, name: str, X: np.ndarray, y: np.ndarray) -> tuple[str, str, str]:
        table = pd.DataFrame(X.round(4)).add_prefix("x").assign(y=np.where(y, "yes", "no"))
        table.to_csv(self.folder / name, index=False)
        return name, "y", "yes"


@contextmanager
def warm_bench() -> Iterator[Bench]:
    with TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        table = bench.write("warm.csv", *synthetic(12_000, 3))  # long enough for every kernel
        bench.compare(table, "--cost", 2, "--folds", 2)
        yield bench


def waiting() -> Iterator[Row]:
    with warm_bench() as bench:
        for part in (_telco, _predicting, _small_model, _reasons):
            yield from part(bench)


def waiting_long() -> Iterator[Row]:
    with warm_bench() as bench:
        yield from _fraud(bench)
        yield from _wide(bench)


def _telco(bench: Bench) -> Iterator[Row]:
    """The README's command. Each figure is the least of some turns."""
    table = TELCO, "Churn", "Yes"
    turns = []
    for _ in range(TURNS):
        turns.append([bench.compare(table, *CHURN_COSTS), bench.measure("-c", CATBOOST, *table)])
    ours, catboost = (Used(*least) for least in np.min(turns, axis=0))
    yield Row("compare, time", "telco, beside CatBoost", ours.seconds, catboost.seconds)
    yield Row("compare, CPU time", "telco, beside CatBoost", ours.cpu, catboost.cpu)


def _fraud(bench: Bench) -> Iterator[Row]:
    X, _ = synthetic(285_000, 30)
    risk = X[:, :10] @ np.linspace(1, 0.2, 10) + X[:, 10] * X[:, 11]
    risk += np.random.default_rng(1).logistic(size=len(X))
    table = bench.write("fraud.csv", X, risk > np.quantile(risk, 0.998))
    ours = bench.compare(table)
    yield Row("compare, largest process", "285,000 x 30", ours.megabytes, unit="MB")
    yield Row("compare, time", "285,000 x 30", ours.seconds)
    catboost = bench.measure("-c", CATBOOST, *table)
    yield Row("compare, CPU time", "285,000 x 30, beside CatBoost", ours.cpu, catboost.cpu)


def _wide(bench: Bench) -> Iterator[Row]:
    table = bench.write("wide.csv", *synthetic(500, 2000))
    yield Row("compare, CPU time", "500 x 2,000", bench.compare(table).cpu)


def _predicting(bench: Bench) -> Iterator[Row]:
    """With a blend that was fitted to 20,000 rows."""
    X, y = synthetic(20_000, 20)
    y ^= X[:, 10] * X[:, 11] > 1  # so that the trees have work to do, and run many rounds
    table = bench.write("old.csv", X, y)
    bench.compare(table, *BLEND_ALONE, "--cost", 5)
    words = "-m", "calboost", "predict", bench.model, "new.csv", "--out", "out.csv"
    predict = partial(bench.measure, *words)
    (bench.folder / "one_kernel.py").write_text(ONE_KERNEL)
    copy = partial(bench.measure, "-c", COPY)
    floor = partial(bench.measure, "-c", f"import one_kernel; {COPY}")
    for rows, repeats in ((1000, 5), (500_000, 2)):
        new = pd.DataFrame(synthetic(rows, 20, seed=1)[0].round(4)).add_prefix("x")
        new.to_csv(bench.folder / "new.csv", index=False)
        ours, *others = best_times(predict, copy, floor, repeats=repeats)
        for peer, theirs in zip(("pandas", "pandas with one cached kernel"), others):
            yield Row("predict", f"{rows:,} x 20, beside {peer}", ours, theirs)


def _small_model(bench: Bench) -> Iterator[Row]:
    lines = TELCO.with_name("bank.csv").read_text().splitlines(keepends=True)
    (bench.folder / "bank.csv").write_text("".join(lines[: 1 + 3501]))
    bench.compare(("bank.csv", "y", "yes"), *BLEND_ALONE, "--cost", 5)
    yield Row("a blend of 3,501 rows", "its file", bench.model.stat().st_size / 1e6, unit="MB")
    yield Row("a blend of 3,501 rows", "one row", *bench.python(ONE_ROW, bench.model, "bank.csv"))


def _reasons(bench: Bench) -> Iterator[Row]:
    """The peer is the same command without them."""
    bench.compare((TELCO, "Churn", "Yes"), *BLEND_ALONE)
    new = pd.read_csv(TELCO).drop(columns="Churn").sample(10_000, replace=True, random_state=0)
    new.to_csv(bench.folder / "new.csv", index=False)
    flag_all = "-m", "calboost", "predict", bench.model, "new.csv", "--cost", "1e9"
    runs = (partial(bench.measure, *flag_all, *more) for more in (["--reasons", 3], []))
    yield Row("reasons", "10,000 flagged rows of telco", *best_times(*runs, repeats=2))
