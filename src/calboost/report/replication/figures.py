"""Our results beside the published ones, and under each variation of the protocol."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from calboost.evaluation.brier import is_2016
from calboost.evaluation.metrics import METRICS
from calboost.evaluation.results import Results
from calboost.replication.published import is_2015
from calboost.replication.sensitivity import has_variations
from calboost.report import panels, style
from calboost.report.comparison.curves import draw_curves, families, legend_of
from calboost.report.drawing import figure
from calboost.report.replication.views import variations
from calboost.report.words import evenly

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PLOTTED = "average_cost", "f_measure", "precision", "recall"  # by the 2015 paper
CHEAPER: style.Look = {"color": style.BLUE, "marker": "o", "ls": ""}
UNCLEAR: style.Look = {"color": style.GREY, "marker": "o", "mfc": "white", "ls": ""}
DEARER: style.Look = {"color": style.RED, "marker": "s", "ls": ""}
LEAST_AREA = 0.4  # that an axis reaches


@figure(
    "Our curves over the published ones",
    "Lines and bars are ours. Bands are the published 95% intervals, on the four datasets that the "
    "paper plots.",
    when=is_2015,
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
    when=has_variations,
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
    "Brier curves",
    "The loss is the share of positives missed and of negatives called positive, weighted 1 - z "
    "and z; lower is better.",
    when=is_2016,
)
def brier_curves(results: Results) -> list[Figure]:
    curves = results["brier_curves"]
    datasets = results.experiment.datasets
    pages = []
    for looks in families(results):
        sheets, axes = panels.grid(len(datasets), legend_of(looks, results))
        pages += sheets
        for ax, dataset in zip(axes, datasets):
            for i, (method, look) in enumerate(looks.items()):
                rows = curves[(curves["dataset"] == dataset) & (curves["method"] == method)]
                ax.plot(rows["z"], rows["loss"], markevery=(i % 3, 3), **look)
            ax.set(xlabel="z = 1/(1+c)", ylabel="Loss", ylim=(0, None), xticks=[0, 0.5, 1])
            panels.title(ax, dataset)
    return pages


@figure(
    "Our areas against the published ones",
    "A point per dataset. On the diagonal, the two areas under the Brier curve agree; below it, "
    "the method does better here than published.",
    when=is_2016,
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
