"""The paper's advice, learner by learner: calibration against the other ways to heed the costs."""

from dataclasses import replace
from itertools import product
from pprint import pformat

import numpy as np
import pandas as pd

from calboost.evaluation.comparisons import unequal
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.intervals import LEVEL, holm
from calboost.evaluation.results import Results
from calboost.methods.method import Method


def _learner(method: Method, experiment: Experiment) -> str:
    """All of its definition but how it heeds the costs."""
    if method.estimator:
        return pformat((method.estimator, method.params, method.standardise))  # it sorts the keys
    plain = replace(method, variant="adaboost", start=None, calibration=None, cv=None)
    return repr(experiment.recipe(plain).members)


def _way(method: Method, experiment: Experiment) -> str:
    """How an uncalibrated method heeds the costs."""
    if method.learns_costs:
        return "training"
    return "threshold" if experiment.recipe(method).moves_threshold else "nothing"


def _pairs(experiment: Experiment) -> list[tuple[Method, Method]]:
    """Each calibrated method, with each uncalibrated one on the same learner."""
    single = [method for method in experiment.methods if not (method.members or method.basis)]
    calibrated = [method for method in single if method.calibration]
    others = [method for method in single if not method.calibration]
    return [
        (method, other)
        for method, other in product(calibrated, others)
        if _learner(method, experiment) == _learner(other, experiment)
    ]


def has_several_learners(experiment: Experiment) -> bool:
    learners = {_learner(method, experiment) for method, _ in _pairs(experiment)}
    return len(learners) > 1 and not experiment.questions  # which pair the methods themselves


def advice(results: Results) -> pd.DataFrame:
    """Costs are averaged over c. Holm's correction is over a pair's datasets."""
    shared = results.dependence()
    costs = unequal(results.unvaried).pivot_table("average_cost", ["dataset", "repeat"], "method")
    means = costs.groupby("dataset").mean()
    records = []
    for method, other in _pairs(results.experiment):
        gaps = (costs[method.name] - costs[other.name]).groupby("dataset")
        p = [shared[dataset].test(gap.to_numpy()[:, np.newaxis]) for dataset, gap in gaps]
        clear = gaps.mean()[holm(np.concatenate(p)) < LEVEL]
        ratios = means[method.name] / means[other.name].where(means[other.name] > 0)
        records.append(
            {
                "method": method.name,
                "other": other.name,
                "other_uses": _way(other, results.experiment),
                "ratio": ratios.median(),
                "lower_on": (gaps.mean() < 0).sum(),
                "clearly_lower": (clear < 0).sum(),
                "clearly_higher": (clear > 0).sum(),
                "datasets": len(means),
            }
        )
    return pd.DataFrame(records)


def has_rivals(experiment: Experiment) -> bool:
    names = [method.name for method in experiment.methods]
    return "calibrated" in names and len(names) > 1 and len(experiment.datasets) > 1


def relative_costs(results: Results) -> pd.DataFrame:
    """Each method's overall cost over that of `calibrated`, on the datasets where that is not 0."""
    costs = results["overall"].pivot(index="dataset", columns="method", values="mean")
    ratios = costs.div(costs["calibrated"].where(costs["calibrated"] > 0), axis=0)
    found = {"ratio": ratios.mean(), "lower_on": (ratios < 1).sum(), "datasets": ratios.count()}
    return pd.DataFrame(found).reset_index().sort_values(["ratio", "method"], ignore_index=True)
