"""The numbers that a claim is judged on, and whether their differences stand out of the noise."""

from collections.abc import Callable, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.evaluation.intervals import LEVEL, Dependence, holm
from calboost.evaluation.metrics import METRICS

METHODS = "calibrated", "adamec", "csb2", "adac2"
UNEQUAL = 1.5, 2, 2.5, 5, 10
MILD = 1.5, 2, 2.5
COSTS = (1, *UNEQUAL)
MARGIN = 0.05  # within which two numbers are on a par

FAIL, NOISE, PASS = range(3)  # NOISE: the means are as claimed, but the gap could be chance
OUTCOMES = ["fails", "within the noise", "passes"]

# What is compared, each with a value per repeat. Their mean is the number that the reader sees.
Repeats = dict[str, np.ndarray]


def met(condition: object) -> int:
    return PASS if condition else FAIL


class Numbers:
    """One measure on one dataset."""

    def __init__(self, repeats: Repeats, shared: Dependence) -> None:
        self.repeats = repeats
        self.shared = shared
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


class Runs:
    """The runs on one dataset, and the reliability bins of `calibrated`."""

    def __init__(self, runs: pd.DataFrame, bins: pd.DataFrame) -> None:
        called = (runs["tp"] + runs["fp"]) / runs[["tp", "fp", "tn", "fn"]].sum(axis=1)
        self._runs = runs.assign(called_positive=called).sort_values(["c", "repeat"])
        self._bins = bins

    def curves(
        self, metric: str, costs: tuple[float, ...], methods: Sequence[str] = METHODS
    ) -> dict[str, np.ndarray]:
        """Each method's costs by repeats. An undefined value counts as the mean of the others."""
        method = self._runs["method"].to_numpy()
        at_these_costs = self._runs["c"].isin(costs).to_numpy()
        values = self._runs[metric].to_numpy(float)
        found = {}
        for name in methods:
            block = values[(method == name) & at_these_costs].reshape(len(costs), -1)
            means = np.ma.masked_invalid(block).mean(axis=1, keepdims=True).filled(np.nan)
            found[name] = np.where(np.isnan(block), means, block)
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
    of: Callable[[Runs], Repeats]
    methods: Sequence[str] = METHODS


def mean_of(
    metric: str, costs: tuple[float, ...] = UNEQUAL, methods: Sequence[str] = METHODS
) -> Measure:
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
        lambda runs: {
            name: block.mean(axis=0) for name, block in runs.curves(metric, costs, methods).items()
        },
        methods,
    )


def _deviations(runs: Runs) -> Repeats:
    """Each repeat's first-order part in the standard deviation, so that a t-test applies."""
    costs = runs.curves("average_cost", (1, 10))
    samples = {name: block[1] for name, block in costs.items()} | {"at_1": costs["adamec"][0]}
    found = {}
    for name, x in samples.items():
        sd = x.std(ddof=1).round(12)
        squares = (x - x.mean()) ** 2
        found[name] = sd + (squares - squares.mean()) / (2 * sd or 1)
    return found


def _ranges(runs: Runs) -> Repeats:
    """Each repeat's F-measure at the ratio where the mean is highest, less that at the lowest."""
    found = {}
    for name, curve in runs.curves("f_measure", COSTS).items():
        means = curve.mean(axis=1)
        found[name] = curve[means.argmax()] - curve[means.argmin()]
    return found


def _distortion(runs: Runs) -> Repeats:
    return {"before": runs.gaps("before", lambda bins: bins["total"] - bins["rows"] / 2)}


def _miscalibration(runs: Runs) -> Repeats:
    return {
        stage: runs.gaps(stage, lambda bins: bins["positives"] - bins["total"])
        for stage in ("before", "after")
    }


SPREAD = Measure(
    "Standard deviation of the average cost over the repeats, at c = 10",
    "fig2_average_cost",
    _deviations,
)
F_RANGE = Measure("Range of the F-measure over the six ratios", "fig3_f_measure", _ranges)
DISTORTION = Measure(
    "How much further from 1/2 the positive rate lies than the score",
    "reliability",
    _distortion,
)
MISCALIBRATION = Measure(
    "Mean gap between a bin's prediction and its positive rate", "reliability", _miscalibration
)
# What the measures compare, besides methods.
LABELS = {"at_1": "AdaMEC at c = 1", "before": "Before calibration", "after": "After calibration"}
