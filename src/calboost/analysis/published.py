"""Our numbers beside those of the two papers. data/published/README.md defines the measures."""

import numpy as np
import pandas as pd

from calboost.analysis.summary import KEY

SLACK = 0.002  # for reading values off a plot


def agreement(summary: pd.DataFrame, points: pd.DataFrame) -> pd.DataFrame:
    """agreement.csv: a row for each published point that the summary has too."""
    points = points.rename(columns={"mean": "published", "ci95_half_width": "published_half_width"})
    rows = summary.merge(points, on=[*KEY, "metric"])
    rows["half_width"] = (rows["ci_high"] - rows["ci_low"]) / 2
    allowed = rows["half_width"] + rows["published_half_width"] + SLACK
    rows["agrees"] = (rows["mean"] - rows["published"]).abs() <= allowed
    values = ["mean", "half_width", "published", "published_half_width", "agrees"]
    return rows[[*KEY, "metric", *values]]


def cost_error(agreement: pd.DataFrame) -> float:
    """The mean absolute error of average cost."""
    costs = agreement[agreement["metric"] == "average_cost"]
    return float((costs["mean"] - costs["published"]).abs().mean())


def brier_curves(runs: pd.DataFrame) -> pd.DataFrame:
    """brier_curves.csv: the mean of Q = (1 - z) FNR + z FPR at each z = 1/(1+c)."""
    z = 1 / (1 + runs["c"])
    loss = (1 - z) * (1 - runs["recall"]) + z * runs["fp"] / (runs["fp"] + runs["tn"])
    return (
        runs.assign(z=z, loss=loss).groupby(["dataset", "method", "z"])["loss"].mean().reset_index()
    )


def areas(curves: pd.DataFrame) -> pd.Series:
    """The area under each Brier curve: the trapezoid rule, with no end points added."""
    return curves.groupby(["dataset", "method"])[["loss", "z"]].apply(
        lambda curve: np.trapezoid(curve["loss"], curve["z"])
    )


def brier_areas(curves: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """brier_areas.csv: our areas and the published ones, each ranked within its dataset."""
    table = areas(curves).round(12).rename("area").reset_index()
    table = table.merge(published.rename(columns={"area": "published"}), on=["dataset", "method"])
    ranks = table.groupby("dataset")[["area", "published"]].rank()
    return table.assign(rank=ranks["area"], published_rank=ranks["published"])
