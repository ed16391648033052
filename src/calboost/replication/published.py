"""Our numbers beside those of the two papers. data/published/README.md defines the measures."""

import pandas as pd

from calboost.evaluation.curves import areas
from calboost.evaluation.experiment import BASE
from calboost.evaluation.results import Results, under
from calboost.evaluation.summary import KEY

SLACK = 0.002  # for reading values off a plot


def agreement(results: Results) -> pd.DataFrame:
    return beside(results["summary"], results["figures_2015"])


def readings(results: Results) -> pd.DataFrame:
    """How well each variation of the protocol agrees with the published points."""
    variations = sorted([BASE, *results.experiment.other_protocols])
    return by_variation(results["summary"], results["figures_2015"], variations)


def by_variation(
    summary: pd.DataFrame, points: pd.DataFrame, variations: list[str]
) -> pd.DataFrame:
    records = []
    for variation in variations:
        rows = under(variation, summary, points["method"].unique())
        records.append((variation, *score(beside(rows, points))))
    return pd.DataFrame(records, columns=["variation", "points", "agree", "cost_error"])


def under_other_seeds(results: Results) -> pd.Series:
    """How many points agree under each variation of the shipped study `seeds`."""
    summary = results["seeds_summary"]
    variations = summary["method"].drop_duplicates().str.extract("@(.*)")[0].dropna().unique()
    return by_variation(summary, results["figures_2015"], list(variations))["agree"]


def beside(summary: pd.DataFrame, points: pd.DataFrame) -> pd.DataFrame:
    """A row for each published point that the summary has too."""
    names = {"mean": "published", "ci95_half_width": "published_half_width"}
    rows = summary.merge(points.rename(columns=names), on=[*KEY, "metric"])
    rows["half_width"] = (rows["ci_high"] - rows["ci_low"]) / 2
    allowed = rows["half_width"] + rows["published_half_width"] + SLACK
    rows["agrees"] = (rows["mean"] - rows["published"]).abs() <= allowed
    values = ["mean", "half_width", "published", "published_half_width", "agrees"]
    return rows[[*KEY, "metric", *values]]


def score(agreement: pd.DataFrame) -> tuple[int, int, float]:
    """The points, how many agree, and the mean absolute error of average cost."""
    costs = agreement[agreement["metric"] == "average_cost"]
    error = float((costs["mean"] - costs["published"]).abs().mean())
    return len(agreement), int(agreement["agrees"].sum()), error


def brier_areas(results: Results) -> pd.DataFrame:
    """Our areas and the published ones, each ranked within its dataset."""
    ours = areas(results["brier_curves"]).round(12).rename("area").reset_index()
    theirs = results["brier_areas_2016"].rename(columns={"area": "published"})
    both = ours.merge(theirs, on=["dataset", "method"])
    ranks = both.groupby("dataset")[["area", "published"]].rank()
    return both.assign(rank=ranks["area"], published_rank=ranks["published"])


def rank_correlation(areas: pd.DataFrame) -> float:
    """Spearman's, between our order of the methods by mean rank and the published order."""
    order = areas.groupby("method")[["rank", "published_rank"]].mean().round(10)
    return float(order.corr("spearman").iloc[0, 1])


def csada_echo(published: pd.DataFrame) -> tuple[float, float]:
    """By how much the published areas of csada exceed adac1's, and how the two correlate."""
    by_method = published.pivot(index="dataset", columns="method", values="area")
    excess = (by_method["csada"] - by_method["adac1"]).mean()
    return float(excess), float(by_method["csada"].corr(by_method["adac1"]))
