"""Metrics against the cost ratio: Figures 2 to 4, and our curves over the published ones."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from calboost import report
from calboost.analysis import Results
from calboost.analysis.metrics import METRICS
from calboost.config.papers import is_2015
from calboost.report import pages, style
from calboost.report.words import evenly

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Looks = dict[str, style.Look]


def _ticks(costs: np.ndarray, inches: float) -> list[float]:
    """As many of the costs as have room for their labels; powers of ten come first."""
    at = dict(zip(costs, 0.85 * inches * np.log(costs) / (np.ptp(np.log(costs)) or 1)))
    half = {c: 0.031 * len(f"{c:.3g}") + 0.005 for c in costs}
    ticks: list[float] = []
    for c in sorted(costs, key=lambda c: (np.log10(c).round(9) % 1 != 0, c % 1 != 0, c)):
        if all(abs(at[c] - at[tick]) > half[c] + half[tick] + 0.04 for tick in ticks):
            ticks.append(c)
    return sorted(ticks)


def draw_curves(ax: Axes, rows: pd.DataFrame, looks: Looks, label: str) -> None:
    """One line per method with its intervals. Each is nudged sideways, so none hides another."""
    costs = np.sort(rows["c"].unique())
    x = np.log(costs)
    spread = min(np.diff(x).min(initial=np.inf) * 0.85, np.ptp(x) * 0.12 / pages.inches_across(ax))
    if len(x) == 1:  # a table with costs of its own, among others
        spread = 1.0
        ax.set_xlim(x[0] - 1, x[0] + 1)
    nudge = spread / len(looks)
    methods = rows["method"].to_numpy()
    values = np.column_stack([rows[name] for name in ("c", "mean", "ci_low", "ci_high")])
    for i, (method, look) in enumerate(looks.items()):
        line = values[methods == method]
        c, mean, low, high = line[line[:, 0].argsort()].T
        at = np.log(c) + nudge * (i - (len(looks) - 1) / 2)
        ax.vlines(at, low, high, color=look["color"], linewidth=0.7)
        ax.plot(at, mean, markevery=1 + len(costs) // 8, zorder=3 - i / 100, **look)
    ticks = _ticks(costs, pages.inches_across(ax))
    ax.set_xticks(np.log(ticks), [f"{c:.3g}" for c in ticks])
    ax.set_xlabel("Cost ratio c (log)")
    ax.set_ylabel(label)
    if rows["mean"].max() > 15 * rows["mean"].min() > 0:
        ax.set(yscale="log", ylabel=f"{label} (log)")
        ax.set_ylim(rows["mean"].min() / 1.5, rows["mean"].max() * 1.5)
        decades = np.log10(rows["mean"].max() / rows["mean"].min())
        ax.locator_params(axis="y", subs=(1, 3) if decades < 3 else (1,), numticks=20)
        ax.yaxis.set_major_formatter("{x:g}")
        ax.minorticks_off()
        ax.tick_params(axis="y", length=1.5, pad=0.5)  # room for 0.003


def draw_dots(ax: Axes, rows: pd.DataFrame, looks: Looks) -> None:
    """With a single cost there is no curve: one row per method."""
    rows = rows.set_index("method")
    for i, (method, look) in enumerate(looks.items()):
        ax.hlines(i, rows["ci_low"][method], rows["ci_high"][method], color=look["color"])
        ax.plot(rows["mean"][method], i, markersize=5, **look)


BARS = (
    " Bars are 95% intervals over the repeats, as the paper draws them. Repeats share rows, so the "
    "bars are too narrow for comparing methods. (Those of a split by group or time are corrected.) "
    "Curves are nudged sideways, to hide no other."
)


@report.figure("Average cost", "The cost per test row; lower is better." + BARS)
def fig2_average_cost(results: Results) -> list[Figure]:
    return metric_figure(results, ["average_cost"])


@report.figure("F-measure", METRICS["f_measure"].sentence + BARS)
def fig3_f_measure(results: Results) -> list[Figure]:
    return metric_figure(results, ["f_measure"])


@report.figure(
    "Precision and recall",
    "A repeat that calls no row positive has no precision, and is left out of that mean." + BARS,
)
def fig4_precision_recall(results: Results) -> list[Figure]:
    return metric_figure(results, ["precision", "recall"])


def metric_figure(results: Results, metrics: list[str]) -> list[Figure]:
    """A panel per dataset and metric."""
    summary, datasets = results["summary"], results.config.datasets
    cells = [(dataset, metric) for dataset in datasets for metric in metrics]
    rows = summary.set_index(["dataset", "metric"]).sort_index()
    figures = []
    if summary.groupby("dataset")["c"].nunique().max() == 1:
        looks = style.looks(results.methods)
        for methods in evenly(list(looks), pages.MOST_ROWS):
            labels = [results.labels[method] for method in methods]
            sheets, axes = pages.labelled_rows(len(cells), labels, columns=2)
            figures += sheets
            for ax, (dataset, metric) in zip(axes, cells):
                c = rows.loc[[(dataset, metric)], "c"].iloc[0]
                at = "" if dataset in results.config.priced else f" at c = {c:g}"
                draw_dots(ax, rows.loc[[(dataset, metric)]], {m: looks[m] for m in methods})
                ax.set_xlabel(f"{METRICS[metric].label}{at}")
                pages.title(ax, dataset)
        return figures
    for looks in families(results):
        columns = 4 if len(metrics) == 2 and len(cells) > 4 else None
        sheets, axes = pages.panels(len(cells), legend_of(looks, results), columns)
        figures += sheets
        for ax, (dataset, metric) in zip(axes, cells):
            chosen = rows.loc[[(dataset, metric)]]
            draw_curves(
                ax, chosen[chosen["method"].isin(list(looks))], looks, METRICS[metric].label
            )
            if metric != "average_cost":  # a share, though an interval from few repeats is not
                ax.set_ylim(*np.clip(ax.get_ylim(), -0.05, 1.05))
            pages.title(ax, dataset)
    return figures


def families(results: Results) -> list[Looks]:
    """The methods that share panels: all, if they are few, or each family with `calibrated`."""
    looks = style.looks(results.methods)
    if len(looks) <= (10 if len(results.config.datasets) == 1 else style.SIZE):
        return [looks]
    return [
        {m: look for m, look in looks.items() if m in ("calibrated", *group.values())}
        for group in style.grouped(results.methods)
        if looks.keys() & group.values()
    ]


def legend_of(looks: Looks, results: Results) -> pages.Legend:
    return [(results.labels[method], look) for method, look in looks.items()]


@report.figure(
    "Our curves over the published ones",
    "Lines and bars are ours. Bands are the published 95% intervals, on the four datasets that the "
    "paper plots.",
    when=is_2015,
)
def published(results: Results) -> list[Figure]:
    agreement, datasets = results["agreement"], results.config.datasets
    looks = style.looks(list(agreement["method"].unique()))
    shown = [name for name in datasets if name in set(agreement["dataset"])]
    cells = [(d, m) for d in shown for m in ("average_cost", "f_measure", "precision", "recall")]
    band = "Published", {"color": style.GREY, "alpha": 0.35, "linewidth": 6}
    figures, axes = pages.panels(len(cells), [*legend_of(looks, results), band], columns=4)
    half = agreement["half_width"]
    table = agreement.assign(ci_low=agreement["mean"] - half, ci_high=agreement["mean"] + half)
    for ax, (dataset, metric) in zip(axes, cells):
        rows = table[(table["dataset"] == dataset) & (table["metric"] == metric)]
        for method, line in rows.groupby("method"):
            centre, width = line["published"], line["published_half_width"]
            fill = {"color": looks[str(method)]["color"], "alpha": 0.2, "linewidth": 0.6}
            ax.fill_between(np.log(line["c"]), centre - width, centre + width, **fill)
        draw_curves(ax, rows, looks, METRICS[metric].label)
        ax.set_title(f"{dataset}: {rows['agrees'].sum()}/{len(rows)} agree", fontsize=style.TEXT)
    return figures
