"""The paper's advice, learner by learner: calibration against the other ways to heed the costs."""

from itertools import product

import pandas as pd

from calboost.analysis import LEVEL, Results, table
from calboost.analysis.comparisons import holm, unequal
from calboost.config.methods import Method
from calboost.config.model import Config


def _learner(method: Method, config: Config) -> object:
    learner = method.learner or config.learner
    return method.estimator or (learner, learner == "tree" and (method.depth or config.depth))


def _pairs(config: Config) -> list[tuple[Method, Method]]:
    """Each calibrated method, with each uncalibrated one on the same learner."""
    single = [method for method in config.methods if not (method.members or method.basis)]
    return [
        (a, b)
        for a, b in product(single, single)
        if a.calibration and not b.calibration and _learner(a, config) == _learner(b, config)
    ]


@table(when=lambda config: len({_learner(a, config) for a, _ in _pairs(config)}) > 1)
def advice(results: Results) -> pd.DataFrame:
    """Costs are averaged over c. Holm's correction is over a pair's datasets."""
    runs, shared, records = unequal(results.unvaried), results.dependence(), []
    costs = runs.pivot_table("average_cost", ["dataset", "repeat"], "method")
    means = costs.groupby("dataset").mean()
    for a, b in _pairs(results.config):
        gaps = (costs[a.name] - costs[b.name]).groupby("dataset")
        p = pd.Series({name: shared[name].test(gap.to_numpy()[:, None])[0] for name, gap in gaps})
        clear = gaps.mean()[holm(p.to_numpy()) < LEVEL]
        ratio = (means[a.name] / means[b.name].where(means[b.name] > 0)).median()
        way = "training" if b.learns_costs else "threshold"
        counts = (gaps.mean() < 0).sum(), (clear < 0).sum(), (clear > 0).sum(), len(means)
        records.append((a.name, b.name, way, ratio, *counts))
    counted = ["lower_on", "clearly_lower", "clearly_higher", "datasets"]
    return pd.DataFrame(records, columns=["method", "other", "other_uses", "ratio", *counted])
