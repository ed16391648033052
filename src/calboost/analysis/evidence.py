"""The numbers that a claim is judged on, and whether their differences stand out of the noise."""

from collections.abc import Callable
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.analysis import LEVEL
from calboost.analysis.comparisons import holm
from calboost.analysis.dependence import Dependence
from calboost.analysis.metrics import METRICS

METHODS = ["calibrated", "adamec", "csb2", "adac2"]
UNEQUAL, MILD = (1.5, 2, 2.5, 5, 10), (1.5, 2, 2.5)
COSTS = (1, *UNEQUAL)
MARGIN = 0.05

FAIL, NOISE, PASS = range(3)  # NOISE: the means are as claimed, but the gap could be chance
OUTCOMES = ["fails", "within the noise", "passes"]

# What is compared, each with a value per repeat. Their mean is the number that the reader sees.
Repeats = dict[str, np.ndarray]


def met(condition: object) -> int:
    return PASS if condition else FAIL


class Numbers:
    """One measure on one dataset."""

    def __init__(self, repeats: Repeats, shared: Dependence) -> None:
        self.repeats, self.shared = repeats, shared
        self.means = {name: round(float(values.mean()), 12) for name, values in repeats.items()}

    def __getitem__(self, name: str) -> float:
        return self.means[name]

    @property
    def rising(self) -> np.ndarray:
        return np.sort(list(self.means.values()))

    def falls(self, *tiers: str) -> int:
        """Whether each tier of space-separated names lies wholly above the next."""
        pairs = [p for high, low in pairwise(tiers) for p in product(high.split(), low.split())]
        if not all(self[high] > self[low] for high, low in pairs):
            return FAIL
        return self.clear(*(self.repeats[high] - self.repeats[low] for high, low in pairs))

    def clear(self, *gaps: np.ndarray) -> int:
        p = holm(self.shared.test(np.column_stack(gaps)))
        return PASS if (p < LEVEL).all() else NOISE

    def on_par(self, others: str) -> int:
        return met(all(abs(self[name] - self["calibrated"]) <= MARGIN for name in others.split()))


class Evidence:
    """The four methods' runs on one dataset, and the reliability bins of `calibrated`."""

    def __init__(self, runs: pd.DataFrame, bins: pd.DataFrame) -> None:
        called = (runs["tp"] + runs["fp"]) / runs[["tp", "fp", "tn", "fn"]].sum(axis=1)
        self._runs = runs.assign(called_positive=called).sort_values(["c", "repeat"])
        self._bins = bins

    def curves(self, metric: str, costs: tuple[float, ...]) -> dict[str, np.ndarray]:
        """Each method's costs by repeats. An undefined value counts as the mean of the others."""
        method, c, values = (self._runs[name].to_numpy() for name in ("method", "c", metric))
        found = {}
        for name in METHODS:
            block = values[(method == name) & np.isin(c, costs)].reshape(len(costs), -1)
            block = np.ma.masked_invalid(block.astype(float))
            found[name] = np.where(block.mask, block.mean(axis=1).filled(np.nan)[:, None], block)
        return found

    def gaps(self, stage: str, side: Callable[[pd.DataFrame], pd.Series]) -> np.ndarray:
        """By repeat, the positive rate less the prediction, signed by its bin's pooled `side`."""
        bins = self._bins[self._bins["stage"] == stage]
        pooled = bins.groupby("bin")[["rows", "total", "positives"]].transform("sum")
        signed = np.sign(side(pooled)) * (bins["positives"] - bins["total"])
        sums = np.bincount(bins["repeat"], signed)
        return np.asarray(sums * len(sums) / bins["rows"].sum())


class Measure(NamedTuple):
    text: str
    figure: str | None  # that shows it
    of: Callable[[Evidence], Repeats]


def mean_of(metric: str, costs: tuple[float, ...] = UNEQUAL) -> Measure:
    label, figure = {
        "average_cost": (None, "fig2_average_cost"),
        "f_measure": (None, "fig3_f_measure"),
        "precision": (None, "fig4_precision_recall"),
        "recall": (None, "fig4_precision_recall"),
        "called_positive": ("Share of the rows called positive", None),
        "n_learners": ("Rules in the model", None),
    }[metric]
    over = {UNEQUAL: "over c > 1", MILD: "over c = 1.5 to 2.5"}.get(costs, f"at c = {costs[0]}")
    return Measure(
        f"{label or METRICS[metric].label}, {over}",
        figure,
        lambda e: {name: block.mean(axis=0) for name, block in e.curves(metric, costs).items()},
    )


def _deviations(e: Evidence) -> Repeats:
    """Each repeat's first-order part in the standard deviation, so that a t-test applies."""
    costs = e.curves("average_cost", (1, 10))
    samples = {name: block[1] for name, block in costs.items()} | {"at_1": costs["adamec"][0]}
    found = {}
    for name, x in samples.items():
        sd, squares = x.std(ddof=1).round(12), (x - x.mean()) ** 2
        found[name] = sd + (squares - squares.mean()) / (2 * sd or 1)
    return found


def _ranges(e: Evidence) -> Repeats:
    curves = e.curves("f_measure", COSTS).items()
    return {name: f[f.mean(axis=1).argmax()] - f[f.mean(axis=1).argmin()] for name, f in curves}


SPREAD = Measure(
    "Standard deviation of the average cost over the repeats, at c = 10",
    "fig2_average_cost",
    _deviations,
)
F_RANGE = Measure("Range of the F-measure over the six ratios", "fig3_f_measure", _ranges)
DISTORTION = Measure(
    "How much further from 1/2 the positive rate lies than the score",
    "reliability",
    lambda e: {"before": e.gaps("before", lambda b: b["total"] - b["rows"] / 2)},
)
MISCALIBRATION = Measure(
    "Mean gap between a bin's prediction and its positive rate",
    "reliability",
    lambda e: {s: e.gaps(s, lambda b: b["positives"] - b["total"]) for s in ("before", "after")},
)
# What the measures compare, besides methods.
LABELS = {"at_1": "AdaMEC at c = 1", "before": "Before calibration", "after": "After calibration"}
