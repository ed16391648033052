"""Our results beside the published ones, under each variation, and on skewed classes."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from calboost.evaluation.metrics import METRICS
from calboost.evaluation.results import Results
from calboost.replication.balancing import pooled
from calboost.report import panels, style
from calboost.report.comparison.figures import draw_curves, legend_of
from calboost.report.drawing import figure
from calboost.report.replication.views import variations
from calboost.report.words import evenly

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PLOTTED = "average_cost", "f_measure", "precision", "recall"  # by the 2015 paper
CHEAPER: style.Look = {"color": style.BLUE, "marker": "o", "ls": ""}
UNCLEAR: style.Look = {"color": style.GREY, "marker": "o", "mfc": "white", "ls": ""}
DEARER: style.Look = {"color": style.RED, "marker": "s", "ls": ""}
LEAST_AREA = 0.4  # that an axis reaches

LEARNERS: dict[str, style.Look] = {
    "stump": {"marker": "s", "ls": "--", "mfc": "none"},
    "logistic": {"marker": "o", "ls": "-"},
}
MARKER_SIZES = {"stump": 5.5, "logistic": 3.8}  # so that a circle shows inside a square


@figure(
    "Our curves over the published ones",
    "Lines and bars are ours. Bands are the published 95% intervals, on the four datasets that the "
    "paper plots.",
)
def published(results: Results) -> list[Figure]:
    points = results["agreement"]
    half = points["half_width"]
    points = points.assign(ci_low=points["mean"] - half, ci_high=points["mean"] + half)
    looks = style.looks(list(points["method"].unique()))
    datasets = [name for name in results.experiment.datasets if name in set(points["dataset"])]
    cells = [(dataset, metric) for dataset in datasets for metric in PLOTTED]
    band = "Published", {"color": style.GREY, "alpha": 0.35, "linewidth": 6}
    pages, axes = panels.grid(len(cells), [*legend_of(looks, results), band], len(PLOTTED))
    for ax, (dataset, metric) in zip(axes, cells):
        rows = points[(points["dataset"] == dataset) & (points["metric"] == metric)]
        for method, line in rows.groupby("method"):
            low = line["published"] - line["published_half_width"]
            high = line["published"] + line["published_half_width"]
            colour = looks[str(method)]["color"]
            ax.fill_between(np.log(line["c"]), low, high, color=colour, alpha=0.2, linewidth=0.6)
        draw_curves(ax, rows, looks, METRICS[metric].label)
        ax.set_title(f"{dataset}: {rows['agrees'].sum()}/{len(rows)} agree", fontsize=style.TEXT)
    return pages


@figure(
    "Calibration's advantage under each variation",
    "The cheapest other method's average cost less that of calibrated AdaBoost, over the ratios "
    "other than 1, with corrected 95% intervals. Each row changes the protocol as its name says.",
)
def sensitivity(results: Results) -> list[Figure]:
    table = results["sensitivity"]
    datasets = results.experiment.datasets
    legend = [
        ("Calibrated is cheaper", CHEAPER),
        ("No clear difference", UNCLEAR),
        ("Another is cheaper", DEARER),
    ]
    names = variations(results.experiment)
    pages = []
    for order in evenly(list(names), panels.MOST_ROWS):
        labels = [names[name] for name in order]
        sheets, axes = panels.labelled_rows(len(datasets), labels, columns=4, legend=legend)
        pages += sheets
        for ax, dataset in zip(axes, datasets):
            rows = table[table["dataset"] == dataset].set_index("variation").loc[order]
            ax.axvline(0, color="black", linewidth=0.6)
            for y, row in enumerate(rows.itertuples()):
                look = _look_of(row.ci_low, row.ci_high)
                ax.hlines(y, row.ci_low, row.ci_high, color=look["color"])
                ax.plot(row.advantage, y, **look)
            ax.set_xlabel("Cost saved")
            panels.title(ax, dataset)
    return pages


def _look_of(low: float, high: float) -> style.Look:
    if low > 0:
        return CHEAPER
    return DEARER if high < 0 else UNCLEAR


@figure(
    "Our areas against the published ones",
    "A point per dataset. On the diagonal, the two areas under the Brier curve agree; below it, "
    "the method does better here than published.",
)
def brier_areas(results: Results) -> list[Figure]:
    areas = results["brier_areas"]
    looks = style.looks(list(areas["method"].unique()))
    pages, axes = panels.grid(len(looks))
    for ax, (method, look) in zip(axes, looks.items()):
        rows = areas[areas["method"] == method]
        top = max(LEAST_AREA, 1.05 * rows[["area", "published"]].max(axis=None))
        ax.plot([0, top], [0, top], color=style.PALE, linewidth=0.7)
        [points] = ax.plot(rows["published"], rows["area"], **look)
        points.set_linestyle("")
        ax.set(xlabel="Published area", ylabel="Our area")
        ax.locator_params(nbins=3)
        panels.title(ax, results.labels[method])
    return pages


class Line(NamedTuple):
    metric: str
    setting: str
    legend: str
    colour: str


# The panels that have the skew across: each one's title, its axis's label and its lines.
BY_SKEW = {
    ("c  First learner is constant", "Share of fits"): [
        Line("first_constant", "uniform", "on training rows", style.BLUE),
        Line("stays_constant", "uniform", "if so, on new rows", style.RED),
    ],
    ("d  Constant learners", "Rounds"): [
        Line("constant_rounds", "uniform", "no shrinkage", style.BLUE),
        Line("constant_rounds", "shrunk", "shrinkage", style.RED),
    ],
    ("e  Starting weights", "Balanced test error"): [
        Line("balanced_error", "uniform", "uniform start", style.BLUE),
        Line("balanced_error", "balanced", "balanced start", style.RED),
    ],
    ("f  A new class prior", "Brier score at skew K"): [
        Line("brier", "uncorrected", "uncorrected", style.RED),
        Line("brier", "corrected", "corrected", style.BLUE),
        Line("brier", "retrained", "retrained", style.GREEN),
    ],
}


@figure(
    "AdaBoost on skewed classes",
    "The training rows are thinned to K negatives per positive. Lines are means over datasets and "
    "repeats. Balanced error is the mean of the two classes' error rates. Panel f calibrates on "
    "balanced classes, then leaves the model uncorrected, corrects it for the new share of "
    "positives, or retrains it on the skewed rows.",
)
def class_balancing(results: Results) -> list[Figure]:
    outcomes = results["class_balancing"]
    if outcomes.empty:
        return [panels.note("No dataset has enough rows to thin to these skews.")]

    legend = [(name, look | {"color": "black"}) for name, look in LEARNERS.items()]
    legend.append(("closed form", {"color": style.GREY, "linewidth": 4, "alpha": 0.35}))
    pages, axes = panels.grid(2 + len(BY_SKEW), legend, columns=2, height=1.7)

    shares = pooled(results["class_balancing_weights"])
    _by_round(axes[0], "a  No shrinkage", shares[shares["setting"] == "uniform"], rounds=8)
    _by_round(axes[1], "b  With shrinkage", shares[shares["setting"] == "shrunk"], rounds=30)
    means = pooled(outcomes).groupby(["metric", "setting", "learner", "skew"])["mean"].mean()
    skews = sorted(outcomes["skew"].unique())
    for ax, ((title, label), lines) in zip(axes[2:], BY_SKEW.items()):
        _by_skew(ax, means, lines)
        ax.set(xticks=skews, xlabel="Negatives per positive, K", ylabel=label)
        _finish(ax, title, [(line.legend, {"color": line.colour}) for line in lines])
    return pages


def _by_round(ax: Axes, title: str, shares: pd.DataFrame, rounds: int) -> None:
    legend: panels.Legend = []
    for i, (skew, rows) in enumerate(shares[shares["round"] <= rounds].groupby("skew")):
        colour = style.COLOURS[i % style.SIZE]
        legend.append((f"K = {skew}", {"color": colour}))
        ax.plot(rows.groupby("round")["closed_form"].mean(), color=colour, linewidth=4, alpha=0.25)
        for learner, line in rows.groupby("learner"):
            means = line.groupby("round")["positive_share"].mean()
            ax.plot(means, color=colour, markevery=1 + rounds // 10, **LEARNERS[str(learner)])
    ax.set(xlabel="Rounds done", ylabel="Positives' share of the weight")
    _finish(ax, title, legend)


def _by_skew(ax: Axes, means: pd.Series, lines: list[Line]) -> None:
    measured = means.index.droplevel("skew")
    for line in lines:
        for learner, look in LEARNERS.items():
            key = line.metric, line.setting, learner
            if key in measured:
                ax.plot(means[key], color=line.colour, markersize=MARKER_SIZES[learner], **look)


def _finish(ax: Axes, title: str, legend: panels.Legend) -> None:
    """Title a panel, and put its legend in a strip between the title and the data."""
    x, y, width, height = ax.get_position().bounds
    ax.set_position((x, y, width, height * 0.88))
    ax.set_title(title, loc="left", y=1.13)
    spacing: style.Look = {
        "handlelength": 1,
        "columnspacing": 0.8,
        "handletextpad": 0.4,
        "borderaxespad": 0,
    }
    lines, labels = panels.handles(legend)
    ax.legend(lines, labels, loc=(-0.02, 1.01), ncols=4, fontsize=style.SMALL, **spacing)
