"""Two curves that show a method's probabilities: its reliability, and its Brier curve."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from calboost.core.costs import total_of_first
from calboost.evaluation.predictions import TestPredictions
from calboost.evaluation.results import Results

GROUPS = 10  # of a reliability curve
LEAST_ROWS = 15  # in each. With fewer predictions there are fewer groups
CUTS = np.linspace(0, 1, 51).round(2)  # at which a Brier curve is measured

RELIABILITY = ["dataset", "method", "stage", "bin", "rows", "predicted", "observed"]
BRIER = ["dataset", "method", "z", "loss"]

Record = tuple[object, ...]


def reliability_of(fits: Sequence[TestPredictions]) -> Iterator[Record]:
    """All the predictions, in groups of one size by their score. Tied ones are shared evenly."""
    y, weight = _labels(fits)
    stages = {
        "after": np.concatenate([one.prediction.score for one in fits]),
        "before": np.concatenate([one.prediction.uncalibrated for one in fits]),
    }
    groups = np.clip(len(y) // LEAST_ROWS, 1, GROUPS)
    edges = np.linspace(0, weight.sum(), groups + 1)
    rows = np.diff(edges)
    for stage, score in stages.items():
        if len(score):
            predicted = np.diff(total_of_first(score, score, edges, weight)) / rows
            observed = np.diff(total_of_first(score, y, edges, weight)) / rows
            yield from (
                (stage, k, *group) for k, group in enumerate(zip(rows, predicted, observed))
            )


def brier_curve_of(fits: Sequence[TestPredictions]) -> Iterator[Record]:
    """The loss of cutting at z, where a miss costs 2(1 - z) and a false alarm 2z.

    The area under it is the Brier score (Hernandez-Orallo, Flach and Ferri, 2011).
    """
    y, weight = _labels(fits)
    p = np.concatenate([one.prediction.score for one in fits])
    left_from = CUTS.searchsorted(p)  # the first cut that a row is not above
    missed = np.bincount(left_from, weight * y, len(CUTS)).cumsum()
    left_alone = np.bincount(left_from, weight * ~y, len(CUTS)).cumsum()
    false_alarms = left_alone[-1] - left_alone
    loss = 2 * ((1 - CUTS) * missed + CUTS * false_alarms) / weight.sum()
    return zip(CUTS, loss)


def _labels(fits: Sequence[TestPredictions]) -> tuple[np.ndarray, np.ndarray]:
    weights = [one.rows.weights for one in fits]
    return np.concatenate([one.y for one in fits]), np.concatenate(weights)


def reliability(results: Results) -> pd.DataFrame:
    return results["groups"].sort_values(RELIABILITY[:4], ignore_index=True)


def brier_curves(results: Results) -> pd.DataFrame:
    """On the 2016 protocol, every method has a point for each ratio that it was run at.

    The loss is then that paper's Q = (1 - z) FNR + z FPR, which is the same on equal classes.
    """
    if results.experiment.replicates != 2016:
        return results["cuts"].sort_values(BRIER[:3], ignore_index=True)
    runs = results.unvaried
    z = 1 / (1 + runs["c"])
    loss = (1 - z) * (1 - runs["recall"]) + z * runs["fp"] / (runs["fp"] + runs["tn"])
    by_point = runs.assign(z=z, loss=loss).groupby(["dataset", "method", "z"])
    return by_point["loss"].mean().reset_index()


def areas(curves: pd.DataFrame) -> pd.Series:
    """The area under each Brier curve: the trapezoid rule, with no end points added."""
    by_curve = curves.groupby(["dataset", "method"])[["loss", "z"]]
    return by_curve.apply(lambda curve: np.trapezoid(curve["loss"], curve["z"]))
