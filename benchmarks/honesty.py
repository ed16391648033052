"""Simulations in which the truth is known: do intervals cover it, and is noise called noise?"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.common import Row
from calboost.data.arrays import Arrays, Units
from calboost.data.splitter import TEST
from calboost.data.splitting import Splitting
from calboost.evaluation.comparisons import cheapest_first, has_winner, of_splits
from calboost.evaluation.experiment import Protocol
from calboost.evaluation.intervals import Dependence, dependence_of
from calboost.evaluation.predictions import TestPredictions
from calboost.evaluation.repeats import Repeat, repeats_of, roles_in
from calboost.evaluation.scoring import score
from calboost.keys.commands import METHODS
from calboost.methods.method import Boosting, Method

SHORT = {"name": "calibrated", "learner": "stump", "rounds": 10, "max_bins": 32}
SPLITTING = Splitting(seed=0, repeats=30, validation=0.25, test=0.25, balance="none")
TABLES = 400
ROWS = 6000


def predictions(repeats: list[Repeat], methods: list, costs: list[float]) -> Iterator:
    cases = {(m.name, c): m.recipe(c) for m in map(Method.of, methods) for c in costs}
    distinct = list({repr(recipe): recipe for recipe in cases.values()}.values())
    for k, repeat in enumerate(repeats):
        made = list(map(repeat.calibrate, distinct, repeat.score(distinct)))
        test = repeat.data.of(repeat.roles == TEST)
        for (name, c), recipe in cases.items():
            yield TestPredictions(name, c, k, test, made[distinct.index(recipe)])


def ranking(data: Arrays, methods: list, costs: list[float]) -> tuple[pd.DataFrame, ...]:
    """As the pipeline ranks them, and as it would if it took the splits for random ones."""
    repeats = repeats_of(data, "d", Protocol(SPLITTING, Boosting()))
    runs = score("d", predictions(repeats, methods, costs)).runs
    matched = dependence_of(roles_in(repeats) == TEST, data.y, data.units, SPLITTING.test)
    both = matched, Dependence(1 / 3)
    return tuple(cheapest_first(runs, of_splits(runs, {"d": shared})) for shared in both)


def table(rng: np.random.RandomState, unit: np.ndarray, effect: np.ndarray, by: str) -> Arrays:
    """Three features that matter, and an effect of the row's unit on the log odds."""
    X = rng.randn(len(unit), 3) + 0.5 * rng.randn(len(effect), 3)[unit]
    y = X @ [1, 0.5, 0.5] - 1 + effect[unit] + rng.logistic(size=len(unit)) > 0
    return Arrays(X, y, np.arange(len(y)), (), Units(**{by: unit}))


def grouped(count: int, uneven: bool = False):
    def make(rng: np.random.RandomState) -> Arrays:
        shares = rng.lognormal(0, uneven, count)
        return table(
            rng, rng.choice(count, ROWS, p=shares / shares.sum()), rng.randn(count), "group"
        )

    return make


def timed(memory: float, spread: float):
    def make(rng: np.random.RandomState) -> Arrays:
        effect = rng.randn(60)
        for t in range(1, 60):
            effect[t] = memory * effect[t - 1] + np.sqrt(1 - memory**2) * effect[t]
        return table(rng, np.arange(ROWS) * 60 // ROWS, spread * effect, "time")

    return make


def coverage() -> Iterator[Row]:
    """The truth is the mean estimate over all the tables. The peer is a random split's interval.

    The tables are long and the model small, so that the units' effects outweigh other noise.
    """
    for case, make in {
        "8 groups": grouped(8),
        "20 groups": grouped(20),
        "20 groups of uneven size": grouped(20, uneven=True),
        "100 groups": grouped(100),
        "time, steady": timed(0, 0),
        "time, shocks that last a period": timed(0, 1),
        "time, drift that lasts about 5 periods": timed(0.8, 1),
        "time, drift that lasts about 20 periods": timed(0.95, 1),
    }.items():
        found = [ranking(make(np.random.RandomState(k)), [SHORT], [1]) for k in range(TABLES)]
        both = [pd.concat(tables) for tables in zip(*found)]
        shares = [
            t["ci_low"].le(t["mean"].mean()) & t["ci_high"].ge(t["mean"].mean()) for t in both
        ]
        yield Row("coverage of 95% intervals", case, *(100 * s.mean() for s in shares), unit="%")


def noise() -> Iterator[Row]:
    """Runs of compare's methods and costs on random labels that name a winner at any cost."""
    for case, (rows, rate, size) in {
        "200 rows, half positive": (200, 0.5, 1),
        "600 rows, 1 in 6 positive": (600, 1 / 6, 1),
        "30 groups of 20 rows, 1 in 3 positive": (600, 1 / 3, 20),
    }.items():
        named = []
        for seed in range(40):
            rng, unit = np.random.RandomState(seed), np.arange(rows) // size
            X, y = (
                rng.randn(rows // size, 5)[unit],
                rng.permutation(rows // size)[unit] < rate * rows / size,
            )
            data = Arrays(X, y, unit, (), Units(unit if size > 1 else None))
            named.append(has_winner(ranking(data, METHODS, [1, 1.5, 2, 2.5, 5, 10])[0]))
        yield Row("runs on noise that name a winner", case, 100 * np.mean(named), unit="%")
