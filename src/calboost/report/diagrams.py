"""Reliability, critical-difference, sensitivity and Brier diagrams."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from calboost import report
from calboost.analysis import Results
from calboost.config.model import Config, recipe_for
from calboost.config.papers import is_2016
from calboost.report import style
from calboost.report.curves import grouped_panels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LEAST_ROWS = 15  # a bin with fewer is too noisy to draw


def _calibrates(config: Config) -> bool:
    return any(m.calibration and not recipe_for(m, config, 1).cost for m in config.methods)


@report.figure(when=_calibrates)
def reliability(results: Results) -> Figure:
    """One calibrated method before and after: `calibrated` if it ran."""
    bins, datasets, methods = results["reliability"], results.config.datasets, results.methods
    method = next(m for m in ["calibrated", *sorted(methods)] if m in set(bins["method"]))
    bins = bins[(bins["method"] == method) & (bins["rows"] >= LEAST_ROWS)]
    before = {"color": style.GREY, "marker": "s", "mfc": "white", "ls": "--"}
    stages = {"before": before, "after": style.looks(methods)[method]}
    figure, axes = style.panels(len(datasets))
    for ax, dataset in zip(axes, datasets):
        ax.plot([0, 1], [0, 1], color="#bbbbbb", linewidth=0.7)
        for stage, look in stages.items():
            rows = bins[(bins["dataset"] == dataset) & (bins["stage"] == stage)]
            ax.plot(rows["predicted"], rows["observed"], markersize=3, **look)
        ax.set(title=style.shorten(dataset), xlabel="Predicted", ylabel="Observed positive rate")
        ax.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    style.legend_above(figure, {"score s, uncalibrated": before, method: stages["after"]})
    return figure


@report.figure(when=lambda config: len(config.datasets) > 1 and len(config.methods) > 1)
def critical_difference(results: Results) -> Figure:
    """Demsar's diagram: a bar joins methods whose mean ranks do not differ significantly."""
    ranks = results["ranks"]
    methods, values = list(ranks["method"]), ranks["mean_rank"].to_numpy()
    k, critical = len(methods), ranks["critical_difference"].iloc[0]
    reach = [int((values <= value + critical).sum()) - 1 for value in values]
    cliques = [(i, j) for i, j in enumerate(reach) if j > i and (i == 0 or j > reach[i - 1])]
    half, first = (k + 1) // 2, 0.9 + 0.4 * len(cliques)
    margin, height = style.text_width(methods) + 0.65, 0.19 * (first + half + 3.2)
    figure = style.canvas(3.6 + 2 * margin, height)
    ax = figure.add_axes((margin / figure.get_figwidth(), 0, 3.6 / figure.get_figwidth(), 1))
    ax.set(xlim=(1, k), ylim=(first + half, -3.2), yticks=[], xticks=range(1, k + 1, 1 + k // 16))
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.spines["top"].set(visible=True, position=("data", 0))
    ax.xaxis.tick_top()
    ax.plot([1, min(k, 1 + critical)], [-1.7, -1.7], color="black", marker="|", clip_on=False)
    ax.text(1, -2.2, f"Mean rank (1 is best); critical difference {critical:.2f}")
    looks = style.looks(methods)
    for i, (method, value) in enumerate(zip(methods, values)):
        y, edge, side = (first + i, 1, -1) if i < half else (first + k - 1 - i, k, 1)
        look: style.Look = looks[method] | {"ls": "-", "markevery": [2], "clip_on": False}
        ax.plot([value, value, edge + side * 0.03 * (k - 1)], [0, y, y], **look)
        at, align = edge + side * 0.055 * (k - 1), "right" if side < 0 else "left"
        ax.text(at, y, f"{method} ({value:.2f})", ha=align, va="center")
    for level, (i, j) in enumerate(cliques):
        ax.plot(
            values[[i, j]], [0.5 + 0.4 * level] * 2, color="black", linewidth=2.5, clip_on=False
        )
    return figure


@report.figure(when=lambda config: bool(config.variations))
def sensitivity(results: Results) -> Figure:
    """Calibration's advantage under each variation of the protocol."""
    table, datasets = results["sensitivity"], results.config.datasets
    order = sorted(table["variation"].unique(), key=_natural)
    labels = ["as configured" if name == "base" else name.replace("_", " ") for name in order]
    size = (1.5, 0.17 * len(order) + 0.1)
    figure, axes = style.panels(len(datasets), left=style.text_width(labels) - 0.4, size=size)
    kinds: dict[str, style.Look] = {
        "calibrated is cheaper": {"color": style.BLUE, "marker": "o", "ls": ""},
        "no clear difference": {"color": style.GREY, "marker": "o", "mfc": "white", "ls": ""},
        "a variant is cheaper": {"color": style.RED, "marker": "s", "ls": ""},
    }
    cheaper, unclear, dearer = kinds.values()
    for i, (ax, dataset) in enumerate(zip(axes, datasets)):
        rows = table[table["dataset"] == dataset].set_index("variation").loc[order]
        ax.axvline(0, color="black", linewidth=0.6)
        for y, row in enumerate(rows.itertuples()):
            look = cheaper if row.ci_low > 0 else dearer if row.ci_high < 0 else unclear
            ax.hlines(y, row.ci_low, row.ci_high, color=look["color"])
            ax.plot(row.advantage, y, **look)
        ax.set_yticks(range(len(order)), [""] * len(order) if i % 4 else labels)
        ax.set(title=style.shorten(dataset), xlabel="Cost saved by calibrating")
        ax.locator_params(axis="x", nbins=4)
        ax.invert_yaxis()
    style.legend_above(figure, kinds)
    return figure


def _natural(name: str) -> tuple[bool, str]:
    """The base first, and rounds_40 before rounds_300."""
    return name != "base", re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)


@report.figure(when=is_2016)
def brier_curves(results: Results) -> Figure:
    curves, datasets, methods = results["brier_curves"], results.config.datasets, results.methods
    figure, groups = grouped_panels(len(datasets), style.looks(methods))
    for dataset, group in zip(datasets, groups):
        for ax, shown in group:
            for i, (method, look) in enumerate(shown.items()):
                rows = curves[(curves["dataset"] == dataset) & (curves["method"] == method)]
                ax.plot(rows["z"], rows["loss"], markevery=(i % 3, 3), **look)
            ax.set(title=dataset, xlabel="Skew z = 1/(1+c)", ylabel="Loss Q", ylim=(0, None))
    return figure


@report.figure(when=is_2016)
def brier_areas(results: Results) -> Figure:
    """Each method's areas against the published ones, a point per dataset."""
    areas = results["brier_areas"]
    looks = style.looks(list(areas["method"].unique()))
    figure, axes = style.panels(len(looks), 5, size=(1.4, 1.4))
    for ax, (method, look) in zip(axes, looks.items()):
        rows = areas[areas["method"] == method]
        top = max(0.4, 1.05 * rows[["area", "published"]].max().max())
        ax.plot([0, top], [0, top], color="#bbbbbb", linewidth=0.7)
        ax.plot(rows["published"], rows["area"], **look)[0].set_linestyle("")
        ax.set(title=method, xlabel="Published area", ylabel="Our area")
    return figure
