"""Metrics against the cost ratio: Figures 2 to 4, and our curves over the published ones."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from calboost import report
from calboost.analysis import Results
from calboost.analysis.metrics import METRICS
from calboost.config.papers import is_2015
from calboost.report import style

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Looks = dict[str, style.Look]


def draw_curves(ax: Axes, rows: pd.DataFrame, looks: Looks) -> None:
    """One line per method with its intervals. Each is nudged sideways, so none hides another."""
    costs = np.sort(rows["c"].unique())
    x = np.log(costs)
    nudge = min(np.diff(x).min() * 0.85, np.ptp(x) * 0.09) / len(looks)
    methods = rows["method"].to_numpy()
    values = np.column_stack([rows[name] for name in ("c", "mean", "ci_low", "ci_high")])
    for i, (method, look) in enumerate(looks.items()):
        line = values[methods == method]
        c, mean, low, high = line[line[:, 0].argsort()].T
        at = np.log(c) + nudge * (i - (len(looks) - 1) / 2)
        ax.vlines(at, low, high, color=look["color"], linewidth=0.7)
        ax.plot(at, mean, markevery=1 + len(costs) // 8, zorder=3 - i / 100, **look)
    ticks = [0]
    for k in range(1, len(x)):  # as many as fit
        if x[k] - x[ticks[-1]] >= np.ptp(x) * (0.09 if len(x) <= 6 else 0.2):
            ticks.append(k)
    powers = [k for k, c in enumerate(costs) if np.log10(c).round(9) % 1 == 0]
    ticks = powers if len(powers) > 3 else ticks
    ax.set_xticks(x[ticks], [f"{c:.3g}" for c in costs[ticks]])
    ax.set_xlabel("Cost ratio c (log scale)")
    if rows["mean"].max() > 15 * rows["mean"].min() > 0:
        ax.set_yscale("log")
        ax.set_ylim(rows["mean"].min() / 1.5, rows["mean"].max() * 1.5)
        decades = np.log10(rows["mean"].max() / rows["mean"].min())
        ax.locator_params(axis="y", subs=(1, 3) if decades < 3 else (1,), numticks=20)
        ax.yaxis.set_major_formatter("{x:g}")
        ax.minorticks_off()


def draw_dots(ax: Axes, rows: pd.DataFrame, looks: Looks) -> None:
    """With a single cost there is no curve: one row per method."""
    rows = rows.set_index("method")
    for i, (method, look) in enumerate(looks.items()):
        ax.hlines(i, rows["ci_low"][method], rows["ci_high"][method], color=look["color"])
        ax.plot(rows["mean"][method], i, markersize=5, **look)
    ax.set_yticks(range(len(looks)), [""] * len(looks))
    ax.set_ylim(len(looks) - 0.5, -0.5)
    ax.grid(axis="y", color="#eeeeee")
    ax.set_axisbelow(True)


@report.figure()
def fig2_average_cost(results: Results) -> Figure:
    return metric_figure(results, ["average_cost"])


@report.figure()
def fig3_f_measure(results: Results) -> Figure:
    return metric_figure(results, ["f_measure"])


@report.figure()
def fig4_precision_recall(results: Results) -> Figure:
    return metric_figure(results, ["precision", "recall"])


def metric_figure(results: Results, metrics: list[str]) -> Figure:
    """A panel per dataset and metric, or a row of them where the methods are many."""
    summary, datasets, methods = results["summary"], results.config.datasets, results.methods
    looks = style.looks(methods)
    cells = [(dataset, metric) for dataset in datasets for metric in metrics]
    rows = summary.set_index(["dataset", "metric"]).sort_index()
    if summary["c"].nunique() == 1:
        size = (2.2, max(0.8, 0.2 * len(looks)))
        figure, axes = style.panels(
            len(cells),
            2 + (len(cells) > 2 and len(metrics) == 1),
            left=style.text_width(methods) - 0.3,
            size=size,
        )
        for ax, (dataset, metric) in zip(axes, cells):
            draw_dots(ax, rows.loc[[(dataset, metric)]], looks)
            ax.set(
                title=style.shorten(dataset),
                xlabel=f"{METRICS[metric].label} at c = {summary['c'].iloc[0]:g}",
            )
            if ax.get_position().x0 == axes[0].get_position().x0:
                ax.set_yticklabels(looks)
        return figure
    figure, groups = grouped_panels(len(cells), looks)
    for (dataset, metric), group in zip(cells, groups):
        for ax, shown in group:
            chosen = rows.loc[[(dataset, metric)]]
            draw_curves(ax, chosen[chosen["method"].isin(list(shown))], shown)
            ax.set(title=style.shorten(dataset), ylabel=METRICS[metric].label)
    return figure


def grouped_panels(count: int, looks: Looks) -> tuple[Figure, list[list[tuple[Axes, Looks]]]]:
    """For each of `count` plots, its panels and the methods that each one shows."""
    if len(looks) <= style.SIZE:
        figure, axes = style.panels(count, 2 if count == 4 else 4)
        style.legend_above(figure, looks)
        return figure, [[(ax, looks)] for ax in axes]
    columns = [
        {
            method: look
            for method, look in looks.items()
            if method in ("calibrated", *group.values())
        }
        for group in style.grouped(list(looks))
        if looks.keys() & group.values()
    ]
    top = style.LINE * max(map(len, columns)) + 0.15
    figure, axes = style.panels(count * len(columns), len(columns), top, size=(1.9, 1.4))
    for ax, shown in zip(axes, columns):
        lines, names = style.handles(shown)
        labels = [style.shorten(name, 30) for name in names]
        ax.legend(lines, labels, loc="lower left", bbox_to_anchor=(-0.28, 1.14), handlelength=2.8)
    step = len(columns)
    return figure, [list(zip(axes[i * step : (i + 1) * step], columns)) for i in range(count)]


@report.figure(when=is_2015)
def published(results: Results) -> Figure:
    """Our lines and bars over the published intervals, drawn as bands."""
    agreement, datasets = results["agreement"], results.config.datasets
    looks = style.looks(list(agreement["method"].unique()))
    shown = [name for name in datasets if name in set(agreement["dataset"])]
    cells = [(d, m) for d in shown for m in ("average_cost", "f_measure", "precision", "recall")]
    figure, axes = style.panels(len(cells))
    half = agreement["half_width"]
    table = agreement.assign(ci_low=agreement["mean"] - half, ci_high=agreement["mean"] + half)
    for ax, (dataset, metric) in zip(axes, cells):
        rows = table[(table["dataset"] == dataset) & (table["metric"] == metric)]
        for method, line in rows.groupby("method"):
            centre, width = line["published"], line["published_half_width"]
            colour = looks[str(method)]["color"]
            ax.fill_between(
                np.log(line["c"]),
                centre - width,
                centre + width,
                color=colour,
                alpha=0.2,
                linewidth=0.6,
            )
        draw_curves(ax, rows, looks)
        ax.set(
            title=f"{dataset}: {rows['agrees'].sum()} of {len(rows)} agree",
            ylabel=METRICS[metric].label,
        )
    band = {"published, 95%": {"color": style.GREY, "alpha": 0.35, "linewidth": 6}}
    style.legend_above(figure, looks | band)
    return figure
