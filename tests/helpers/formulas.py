"""Inputs for the tests of kernels and formulas, which call calboost's modules directly."""

import numpy as np
import pandas as pd

from calboost.core.costs import Costs
from calboost.core.fit import Sample
from calboost.core.member import ALL, NONE, Part, Rows
from calboost.data.splitting import Splitting
from calboost.evaluation.experiment import Design, Experiment, Protocol
from calboost.evaluation.metrics import CONSTANTS, METRICS, Outcome
from calboost.evaluation.results import Results
from calboost.methods.method import Boosting, Method
from calboost.report.contents import ONE_TABLE

TABLES = {table.name: table.made for table in ONE_TABLE.tables}

OF_DECISIONS = ["average_cost", "precision", "recall", "f_measure"]


def train(member, X, y, weight=None, seed=0):
    """One member, fitted to all the rows."""
    rows = Rows(X, y, np.ones(len(y)) if weight is None else weight)
    return Sample(rows, seed).train(member, [Part(ALL, NONE)]).candidates[0].fitted


def booster(variant, c=1.0, **options):
    [member] = Method("m", variant, **options).recipe(c).members
    return member


def protocol(**changes):
    splitting = {"seed": 0, "repeats": 8, "validation": 0.25, "test": 0.25, "balance": "none"}
    return Protocol(Splitting(**splitting | changes), Boosting())


def experiment(methods=(), datasets=(), costs=(1, 5)):
    designs = dict.fromkeys(datasets, Design())
    return Experiment(designs, list(map(Method.of, methods)), list(costs), protocol())


def results_of(about=None, **given):
    """Results in which these tables are given, and the others are made from them."""

    def get(name):
        return given[name] if name in given else TABLES[name](results)

    runs = given.get("runs", {"method": [], "dataset": []})
    splits = {"variation": "base", "split": "random", "overlap": 1 / 3, "freedom": np.inf}
    splits |= {"intervals": "splits", "splits": 8, "validation": 1 / 3}
    given.setdefault(
        "splits", pd.DataFrame({"dataset": sorted({*runs["dataset"]})}).assign(**splits)
    )
    results = Results(about or experiment(dict.fromkeys(runs["method"])), [], list(given), get)
    return results


def predictions_in(repeat, recipes):
    return list(map(repeat.calibrate, recipes, repeat.score(recipes)))


def runs_of(counts, c=5.0, **key):
    records = []
    for tp, fp, tn, fn in counts:
        y, said = (np.repeat(cells, (tp, fp, tn, fn)) > 0 for cells in ([1, 0, 0, 1], [1, 1, 0, 0]))
        values = {
            name: METRICS[name].compute(Outcome(y, said, said, Costs(c))) for name in OF_DECISIONS
        }
        outcome = Outcome(y, said, said, Costs(c))
        values |= dict(zip(CONSTANTS, map(outcome.cost_of, (np.ones_like(y), np.zeros_like(y)))))
        records.append({"tp": tp, "fp": fp, "tn": tn, "fn": fn} | values)
    table = pd.DataFrame(records).reindex(columns=["tp", "fp", "tn", "fn", *METRICS, *CONSTANTS])
    table["featureless_cost"] = table[CONSTANTS].min(axis=1)
    return table.assign(**{"dataset": "d", "method": "m", "c": c} | key, repeat=table.index)
