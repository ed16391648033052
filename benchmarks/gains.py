"""Is the gain that `compare` promises true? On made-up tables, and on real held-out rows."""

import json
import shlex
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.common import ROOT, Row
from benchmarks.honesty import predictions
from calboost.comparing.request import BINS
from calboost.core.costs import Costs, decide
from calboost.data.arrays import Arrays
from calboost.data.splitting import Splitting
from calboost.deciding import choice
from calboost.deciding.last_fit import LastFit
from calboost.evaluation.experiment import BASE, Design, Experiment, Protocol
from calboost.evaluation.repeats import repeats_of, roles_in
from calboost.evaluation.results import BY_ROWS, BY_SPLITS, Lone, Results
from calboost.evaluation.scoring import score, split_record
from calboost.keys.commands import FOLDS, METHODS
from calboost.methods.method import Boosting, Method
from calboost.report.contents import ONE_TABLE
from calboost.support.parallel import in_processes

CORES = 2
FRESH_ROWS = 40_000  # on which a model's true gain is worked out


class Case(NamedTuple):
    tables: int
    rows: int
    intercept: float = -1.5  # which makes about 3 in 10 positive
    action_cost: float = 10.0


SIGNAL = Case(200, 300), Case(150, 5000)
# With about 25 positives, and about 75.
RARE = tuple(Case(200, rows, intercept=-5, action_cost=1.0) for rows in (1000, 3000))
NOISE = Case(200, 300), Case(200, 5000)
PROTOCOL = Protocol(Splitting(0, None, 0.25, 0.25, "none", folds=FOLDS), Boosting(max_bins=BINS))
EXPERIMENT = Experiment(
    {"d": Design(priced=True)},
    list(map(Method.of, METHODS)),
    [],
    PROTOCOL,
    save=choice.BEST,
)


def made_up(rng: np.random.RandomState, case: Case, signal: float) -> tuple[Arrays, np.ndarray]:
    """With each row's true probability. The cost of a miss is skewed, and is a feature too."""
    rows = case.rows
    x = rng.randn(rows, 3)
    amount = rng.lognormal(3.5, 1, rows)
    log_odds = signal * (1.2 * x[:, 0] + (x[:, 1] > 0.5) + 0.5 * x[:, 0] * x[:, 2]) + case.intercept
    p = 1 / (1 + np.exp(-log_odds))
    costs = Costs.of_acting(amount, 0.0, action=case.action_cost, success_rate=1.0)
    X = np.column_stack([x, amount])
    return Arrays(X, rng.rand(rows) < p, np.arange(rows), costs=costs), p


def compared(data: Arrays) -> list[Results]:
    """With intervals from the rows, and then from the splits."""
    repeats = repeats_of(data, "d", PROTOCOL)
    tested = list(predictions(repeats, METHODS, [data.costs.mean_ratio]))
    record = split_record(EXPERIMENT, "d", BASE, data, roles_in(repeats), True)
    runs = score("d", tested).runs

    lone = Lone(data, lambda method, c: [one for one in tested if one.method == method], None)

    def results_by(intervals: str) -> Results:
        given = {"scores": runs, "dependence": pd.DataFrame([record._replace(intervals=intervals)])}

        def get(name: str) -> pd.DataFrame:
            return given[name] if name in given else ONE_TABLE.tables_of(EXPERIMENT)[name](results)

        results = Results(EXPERIMENT, [], [], get, lone)
        return results

    return [results_by(BY_ROWS), results_by(BY_SPLITS)]


def covers(case: Case, seed: int) -> list[bool]:
    """The truth is the expected gain of the very model that would be saved, on fresh rows."""
    rng = np.random.RandomState(seed)
    data, _ = made_up(rng, case, signal=1)
    fresh, p = made_up(rng, case._replace(rows=FRESH_ROWS), signal=1)
    saving = fresh.costs.expected_saving(p)
    of_the_rule = saving[fresh.costs.featureless(data.y.mean(), FRESH_ROWS)].sum()
    truths = {}
    found = []
    for results in compared(data):
        method = choice.chosen(results)
        if method not in truths:
            model = LastFit(Method.of(method).recipe(data.costs.mean_ratio), data, seed).model()
            acts = decide(model.probability(fresh.X), model.threshold(fresh.costs))
            truths[method] = (saving[acts].sum() - of_the_rule) / FRESH_ROWS
        promised = results["savings"].set_index("method").loc[method]
        found.append(promised["gain_low"] <= truths[method] <= promised["gain_high"])
    return found


def finds_a_winner(case: Case, seed: int) -> list[bool]:
    data, _ = made_up(np.random.RandomState(seed), case, signal=0)
    return [bool(choice.winners(results)) for results in compared(data)]


def _shares(group: str, trial, cases: tuple[Case, ...]) -> Iterator[Row]:
    """Ours is the interval from the rows, and the peer the corrected one from the splits."""
    for case in cases:
        with threadpool_limits(1):
            found = list(in_processes(partial(trial, case), range(case.tables), CORES))
        name = f"{case.tables} tables of {case.rows:,} rows"
        yield Row(group, name, *100 * np.mean(found, axis=0), unit="%")


def gain_coverage() -> Iterator[Row]:
    yield from _shares("coverage of the gain's 95% interval", covers, SIGNAL)


def gain_on_rare() -> Iterator[Row]:
    yield from _shares("coverage of the gain's 95% interval, with few positives", covers, RARE)


def gain_on_noise() -> Iterator[Row]:
    yield from _shares("tables of noise that get a winner", finds_a_winner, NOISE)


REAL = {
    "telco.csv": "--label Churn --positive Yes --miss-cost MonthlyCharges --action-cost 5 "
    "--success-rate 0.3",
    "bank.csv": "--label y --positive yes --miss-cost 80 --action-cost 8",
    "kidney.arff": "--positive ckd --miss-cost 100 --alarm-cost 20",
    "german.csv": "--label 21 --positive 2 --miss-cost 'column 5' --alarm-cost 700",
}
HELD_OUT = 0.3


def gain_held_out() -> Iterator[Row]:
    """Through the two commands. Ours is the promised gain a row, and the peer the realised one."""
    for name, words in REAL.items():
        with TemporaryDirectory() as folder:
            rows = _part(ROOT.parent / "shared/tables" / name, Path(folder))
            run = partial(subprocess.run, cwd=folder, check=True, capture_output=True, text=True)
            command = [sys.executable, "-m", "calboost"]
            run([*command, "compare", "seen", "--out", "out", *shlex.split(words)])
            run([*command, "predict", "out/model.json", "held", "--summary", "held.json"])
            realised = json.loads(Path(folder, "held.json").read_text())["labelled"]["realised"]
            method = json.loads(Path(folder, "out/model.json").read_text())["method"]
            promised = pd.read_csv(Path(folder, "out/results/savings.csv"), index_col="method")
        gain, low, high = promised.loc[method, ["gain", "gain_low", "gain_high"]]
        case = f"{name}, {method}, promising {low:.3g} to {high:.3g}"
        yield Row("promised gain", case, gain, realised["gain"] / rows, "a row")


def _part(path: Path, folder: Path) -> int:
    """Write the files `seen` and `held`, each with the opening lines. Count the held rows."""
    lines = [line for line in path.read_text().splitlines() if line.strip()]
    opening = {"german.csv": 0, "kidney.arff": sum(line[0] in "@%" for line in lines)}.get(
        path.name, 1
    )
    rows = np.array(lines[opening:])
    is_held = np.random.RandomState(0).permutation(len(rows)) < HELD_OUT * len(rows)
    for name, chosen in (("seen", ~is_held), ("held", is_held)):
        (folder / name).write_text("\n".join([*lines[:opening], *rows[chosen], ""]))
    return int(is_held.sum())
