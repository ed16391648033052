"""The claims of the paper's sections 4.2 and 2.3, each with the rule that tests it."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.analysis import LEVEL, Results, table
from calboost.analysis.comparisons import corrected_test, holm
from calboost.config.papers import is_2015

LOW_DIMENSIONAL = ("survival", "liver", "pima")
HIGH_DIMENSIONAL = ("heart", "wdbc", "sonar", "semeion")
ALL = LOW_DIMENSIONAL + HIGH_DIMENSIONAL
VARIANTS = ["adamec", "csb2", "adac2"]
UNEQUAL, MILD = (1.5, 2, 2.5, 5, 10), (1.5, 2, 2.5)
MARGIN = 0.05


class Evidence:
    """The results on one dataset. Means are over the repeats and over c > 1, unless c is given."""

    def __init__(self, runs: pd.DataFrame, bins: pd.DataFrame, overlap: float) -> None:
        called = (runs["tp"] + runs["fp"]) / runs[["tp", "fp", "tn", "fn"]].sum(axis=1)
        self.runs, self.bins, self.overlap = runs.assign(called_positive=called), bins, overlap
        self.means = self.runs.drop(columns="dataset").groupby(["c", "method"]).mean()

    def mean(self, metric: str, costs: tuple[float, ...] = UNEQUAL) -> pd.Series:
        return self.means[metric].unstack().loc[list(costs)].mean().round(12)

    def cost(self, costs: tuple[float, ...] = UNEQUAL) -> pd.Series:
        return self.mean("average_cost", costs)

    def on_par(self, metric: str, others: list[str]) -> bool:
        means = self.mean(metric)
        return bool(((means[others] - means["calibrated"]).abs() <= MARGIN).all())

    def clearly_above(self, metric: str, high: list[str], low: list[str]) -> bool:
        means = self.runs[self.runs["c"] > 1].pivot_table(metric, "repeat", "method")
        gaps = np.column_stack([means[a] - means[b] for a in high for b in low])
        significant = holm(corrected_test(gaps, self.overlap)) < LEVEL
        return bool((significant & (gaps.mean(axis=0) > 0)).all())

    def spread(self, c: float) -> pd.Series:
        return self.runs[self.runs["c"] == c].groupby("method")["average_cost"].std()

    def over_bins(self, stage: str, value: Callable[[pd.DataFrame], pd.Series]) -> float:
        bins = self.bins[self.bins["stage"] == stage]
        return float(np.average(value(bins), weights=bins["rows"]))

    def calibration_error(self, stage: str) -> float:
        return self.over_bins(stage, lambda b: (b["observed"] - b["predicted"]).abs())


def descending(means: pd.Series, *tiers: str) -> bool:
    """Whether each tier of space-separated methods lies wholly above the next."""
    values = [means[tier.split()] for tier in tiers]
    return all(above.min() > below.max() for above, below in pairwise(values))


class Claim(NamedTuple):
    name: str
    text: str
    rule: str
    datasets: tuple[str, ...]
    test: Callable[[Evidence], bool]


CLAIMS = [
    Claim(
        "lowest",
        "With many features, calibrated AdaBoost has the lowest cost (Figure 2's caption).",
        "Its mean cost is below each variant's.",
        HIGH_DIMENSIONAL,
        lambda e: descending(e.cost(), "adamec csb2 adac2", "calibrated"),
    ),
    Claim(
        "main",
        "With many features, calibrated AdaBoost clearly costs less than all three variants.",
        "Its cost is significantly below each of theirs.",
        HIGH_DIMENSIONAL,
        lambda e: e.clearly_above("average_cost", VARIANTS, ["calibrated"]),
    ),
    Claim(
        "on_par",
        "With few features, calibrated AdaBoost is on a par with CSB2 and AdaC2.",
        "Its cost is within 0.05 of both.",
        LOW_DIMENSIONAL,
        lambda e: e.on_par("average_cost", ["csb2", "adac2"]),
    ),
    Claim(
        "equal_costs",
        "At c = 1, all methods perform about the same.",
        "The four costs lie within 0.05.",
        ALL,
        lambda e: np.ptp(e.cost((1,))) <= MARGIN,
    ),
    Claim(
        "extreme_cost",
        "At c = 10, most methods perform alike.",
        "Three of the four costs lie within 0.05.",
        ALL,
        lambda e: e.cost((10,)).sort_values().diff(2).min() <= MARGIN,
    ),
    Claim(
        "extreme_positive",
        "At c = 10, most methods call nearly every row positive.",
        "Three of the four call at least 90% of the rows positive.",
        ALL,
        lambda e: (e.mean("called_positive", (10,)) >= 0.9).sum() >= 3,
    ),
    Claim(
        "adamec_worst",
        "With few features, the other three clearly beat AdaMEC.",
        "Its cost is significantly above each of theirs.",
        LOW_DIMENSIONAL,
        lambda e: e.clearly_above("average_cost", ["adamec"], ["calibrated", "csb2", "adac2"]),
    ),
    Claim(
        "adamec_variance",
        "With few features, AdaMEC varies a lot as c grows.",
        "At c = 10 its cost has the largest standard deviation, and a larger one than at c = 1.",
        LOW_DIMENSIONAL,
        lambda e: (
            e.spread(10).idxmax() == "adamec" and e.spread(10)["adamec"] > e.spread(1)["adamec"]
        ),
    ),
    Claim(
        "adamec_learners",
        "With few features, AdaMEC uses far fewer learners than CSB2 and AdaC2.",
        "It uses at most three quarters as many as either.",
        LOW_DIMENSIONAL,
        lambda e: (n := e.mean("n_learners"))["adamec"] <= 0.75 * n[["csb2", "adac2"]].min(),
    ),
    Claim(
        "calibrated_learners",
        "With few features, calibrated AdaBoost uses slightly fewer learners than AdaMEC.",
        "It uses fewer, but at least three quarters as many.",
        LOW_DIMENSIONAL,
        lambda e: 0.75 <= (n := e.mean("n_learners"))["calibrated"] / n["adamec"] < 1,
    ),
    Claim(
        "adamec_second",
        "With many features and low c, AdaMEC has the second-lowest cost.",
        "Over c = 1.5 to 2.5, it costs more than calibrated AdaBoost and less than the other two.",
        HIGH_DIMENSIONAL,
        lambda e: descending(e.cost(MILD), "csb2 adac2", "adamec", "calibrated"),
    ),
    Claim(
        "csb2_cheaper",
        "With many features and low c, CSB2 costs less than AdaC2.",
        "Its cost over c = 1.5 to 2.5 is lower.",
        HIGH_DIMENSIONAL,
        lambda e: descending(e.cost(MILD), "adac2", "csb2"),
    ),
    Claim(
        "precision_best",
        "Calibrated AdaBoost has the highest precision.",
        "Its precision is above each variant's.",
        ALL,
        lambda e: descending(e.mean("precision"), "calibrated", "adamec csb2 adac2"),
    ),
    Claim(
        "precision_second",
        "AdaMEC has the second-highest precision.",
        "Its precision is below calibrated AdaBoost's and above the other two's.",
        ALL,
        lambda e: descending(e.mean("precision"), "calibrated", "adamec", "csb2 adac2"),
    ),
    Claim(
        "precision_csb2",
        "At low c, CSB2 is more precise than AdaC2 on heart, wdbc and semeion.",
        "Its precision over c = 1.5 to 2.5 is higher.",
        ("heart", "wdbc", "semeion"),
        lambda e: descending(e.mean("precision", MILD), "csb2", "adac2"),
    ),
    Claim(
        "precision_on_par",
        "With few features, calibrated AdaBoost's precision is comparable to the others'.",
        "It is within 0.05 of each.",
        LOW_DIMENSIONAL,
        lambda e: e.on_par("precision", VARIANTS),
    ),
    Claim(
        "recall_high",
        "All methods have a recall close to 1.",
        "Every recall is at least 0.9.",
        ALL,
        lambda e: e.mean("recall").min() >= 0.9,
    ),
    Claim(
        "recall_order",
        "CSB2 and AdaC2 have the highest recall, then AdaMEC, then calibrated AdaBoost.",
        "The recalls are in that order.",
        ALL,
        lambda e: descending(e.mean("recall"), "csb2 adac2", "adamec", "calibrated"),
    ),
    Claim(
        "aggressive",
        "AdaC2, and CSB2 after it, call nearly every row positive even at low c.",
        "Over c = 1.5 to 2.5, both call at least 90% of the rows positive.",
        ALL,
        lambda e: e.mean("called_positive", MILD)[["adac2", "csb2"]].min() >= 0.9,
    ),
    Claim(
        "f_on_par",
        "With few features, all methods have a comparable F-measure.",
        "The four lie within 0.05.",
        LOW_DIMENSIONAL,
        lambda e: np.ptp(e.mean("f_measure")) <= MARGIN,
    ),
    Claim(
        "f_best",
        "With many features, calibrated AdaBoost has a far higher F-measure.",
        "It is significantly above each variant's.",
        HIGH_DIMENSIONAL,
        lambda e: e.clearly_above("f_measure", ["calibrated"], VARIANTS),
    ),
    Claim(
        "f_steady",
        "With many features, calibrated AdaBoost's F-measure changes little with c.",
        "Its range over the six ratios is the smallest of the four.",
        HIGH_DIMENSIONAL,
        lambda e: e.means["f_measure"].groupby("method").agg(np.ptp).idxmin() == "calibrated",
    ),
    Claim(
        "f_order",
        "With many features, AdaMEC's F-measure is second, then CSB2's, then AdaC2's.",
        "The F-measures are in that order, after calibrated AdaBoost's.",
        HIGH_DIMENSIONAL,
        lambda e: descending(e.mean("f_measure"), "calibrated", "adamec", "csb2", "adac2"),
    ),
    Claim(
        "distortion",
        "AdaBoost's scores are pushed away from 0 and 1 (section 2.3).",
        "The positive rate lies further from 1/2 than the score, on its side, by 0.05 on average.",
        ALL,
        lambda e: (
            e.over_bins(
                "before", lambda b: (b["observed"] - b["predicted"]) * np.sign(b["predicted"] - 0.5)
            )
            >= MARGIN
        ),
    ),
    Claim(
        "calibration",
        "Platt scaling corrects that distortion (section 2.3).",
        "It lowers the mean gap between a bin's prediction and its positive rate.",
        ALL,
        lambda e: e.calibration_error("after") < e.calibration_error("before"),
    ),
]


def verdict(passed: int, tested: int) -> str:
    return "holds" if passed == tested else "partly" if 2 * passed >= tested else "does not hold"


@table(when=is_2015)
def claims(results: Results) -> pd.DataFrame:
    return judge(results.unvaried, results["reliability"], results.config.split.overlap)


def judge(runs: pd.DataFrame, bins: pd.DataFrame, overlap: float) -> pd.DataFrame:
    """A claim holds if its rule passes on all its datasets, and partly if on half."""
    runs = runs[runs["method"].isin([*VARIANTS, "calibrated"]) & runs["c"].isin([1, *UNEQUAL])]
    bins = bins[bins["method"] == "calibrated"]
    evidence = {
        name: Evidence(runs[runs["dataset"] == name], bins[bins["dataset"] == name], overlap)
        for name in ALL
    }
    records = []
    for claim in CLAIMS:
        passes = [name for name in claim.datasets if claim.test(evidence[name])]
        fails = [name for name in claim.datasets if name not in passes]
        result = verdict(len(passes), len(claim.datasets))
        records.append((*claim[:3], result, ", ".join(passes), ", ".join(fails)))
    return pd.DataFrame(records, columns=["name", "claim", "rule", "verdict", "passes", "fails"])
