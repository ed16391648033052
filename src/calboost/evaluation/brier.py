"""Brier curves: a method's loss at every cost ratio, by which the 2016 paper ranks methods."""

import numpy as np
import pandas as pd

from calboost.evaluation.experiment import Experiment
from calboost.evaluation.results import Results, table


def is_2016(experiment: Experiment) -> bool:
    return experiment.replicates == 2016


@table(when=is_2016)
def brier_curves(results: Results) -> pd.DataFrame:
    """The mean of Q = (1 - z) FNR + z FPR at each z = 1/(1+c)."""
    runs = results.unvaried
    z = 1 / (1 + runs["c"])
    loss = (1 - z) * (1 - runs["recall"]) + z * runs["fp"] / (runs["fp"] + runs["tn"])
    by_point = runs.assign(z=z, loss=loss).groupby(["dataset", "method", "z"])
    return by_point["loss"].mean().reset_index()


def areas(curves: pd.DataFrame) -> pd.Series:
    """The area under each Brier curve: the trapezoid rule, with no end points added."""
    by_curve = curves.groupby(["dataset", "method"])[["loss", "z"]]
    return by_curve.apply(lambda curve: np.trapezoid(curve["loss"], curve["z"]))
