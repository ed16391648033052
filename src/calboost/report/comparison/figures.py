"""The paper's Figures 2 to 4, which every experiment shows. Lengths are in inches."""

from __future__ import annotations

from collections.abc import Collection
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from calboost.evaluation.averages import is_pooled, name_of
from calboost.evaluation.metrics import METRICS
from calboost.evaluation.results import Results
from calboost.report import panels, style
from calboost.report.drawing import Caption, figure
from calboost.report.words import cases, evenly, ratio

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Looks = dict[str, style.Look]

MOST_CURVES = 10  # in the panel of a lone dataset
MOST_MARKERS = 8  # on a curve
WIDE_RANGE = 15  # the largest mean over the smallest, from which the scale is logarithmic
NUDGE = 0.12  # the most that all the curves' markers spread over
FILLED = 0.85  # the share of an axis, or of a step on it, that data may take
LETTER = 0.062  # the width of one in a tick's label
BETWEEN_LABELS = 0.05


def _caption(what: str) -> Caption:
    return lambda results: f"{what} {_how_it_is_drawn(results)}"


def _how_it_is_drawn(results: Results) -> str:
    if is_pooled(results.experiment):
        return f"Each dot is a method's mean over {cases(results.experiment)}."
    if _has_one_ratio(results):
        marks = "Each dot is a method's mean, and its line a 95% interval."
    else:
        marks = "Curves are nudged sideways, to hide no other. Their bars are 95% intervals."
    if (results["splits"]["split"] == "random").any() and not results.by_rows:
        marks += (
            " For random splits those are as the paper draws them, which is too narrow for "
            "comparing methods, since repeats share rows."
        )
    return marks


def _has_one_ratio(results: Results) -> bool:
    return bool(results["summary"].groupby("dataset")["c"].nunique().max() == 1)


@figure("Average cost", _caption("The cost per test row; lower is better."))
def fig2_average_cost(results: Results) -> list[Figure]:
    return metric_figure(results, ["average_cost"])


@figure("F-measure", _caption(METRICS["f_measure"].sentence))
def fig3_f_measure(results: Results) -> list[Figure]:
    return metric_figure(results, ["f_measure"])


@figure(
    "Precision and recall",
    _caption("A repeat that calls no row positive has no precision, and is left out of that mean."),
)
def fig4_precision_recall(results: Results) -> list[Figure]:
    return metric_figure(results, ["precision", "recall"])


def metric_figure(results: Results, metrics: list[str]) -> list[Figure]:
    """A panel per dataset and metric."""
    if is_pooled(results.experiment):
        return _pooled_dots(results, metrics)
    summary = results["summary"]
    by_cell = summary.set_index(["dataset", "metric"]).sort_index()
    cells = {
        (dataset, metric): by_cell.loc[[(dataset, metric)]]
        for dataset in results.experiment.datasets
        for metric in metrics
    }
    if _has_one_ratio(results):
        return _dots(results, cells)

    keeps_pairs_together = len(metrics) == 2 and len(cells) > 4
    pages = []
    for looks in families(results):
        columns = 4 if keeps_pairs_together else None
        sheets, axes = panels.grid(len(cells), legend_of(looks, results), columns)
        pages += sheets
        for ax, ((dataset, metric), rows) in zip(axes, cells.items()):
            draw_curves(ax, rows[rows["method"].isin(list(looks))], looks, METRICS[metric].label)
            if metric != "average_cost":  # a share, though an interval from few repeats is not
                ax.set_ylim(*np.clip(ax.get_ylim(), -0.05, 1.05))
            panels.title(ax, dataset, note=scale_note(ax))
    return pages


def scale_note(ax: Axes) -> str:
    return " (log)" if ax.get_yscale() == "log" else ""


def _pooled_dots(results: Results, metrics: list[str]) -> list[Figure]:
    """For a large study, a panel per ratio and metric, with the means over the sources."""
    means = results["pooled"].set_index(["metric", "cost", "method"])["over_sources"].sort_index()
    cells = list(product(metrics, results.experiment.costs))
    best_first = list(dict.fromkeys([*results["ranks"]["method"], *results.methods]))
    pages = []
    for methods in evenly(best_first, panels.MOST_ROWS):
        labels = [results.labels[method] for method in methods]
        sheets, axes = panels.labelled_rows(len(cells), labels, columns=min(len(cells), 4))
        pages += sheets
        for ax, (metric, c) in zip(axes, cells):
            values = means[metric, name_of(c)].reindex(methods)
            ax.plot(values, range(len(methods)), "o", color=style.BLUE)
            ax.set_xlim(0, 1.08 * values.max())
            ax.set_xlabel(METRICS[metric].label)
            panels.title(ax, f"c = {ratio(c)}")
        for sheet in sheets:
            sheet.text(0.005, 0.995, f"Means over {cases(results.experiment)}", va="top")
    return pages


def _dots(results: Results, cells: dict[tuple[str, str], pd.DataFrame]) -> list[Figure]:
    """With a single cost there is no curve, so each method gets a row."""
    looks = style.looks(results.methods)
    if len(looks) <= MOST_CURVES:
        looks = style.told_apart(looks)
    pages = []
    for methods in evenly(list(looks), panels.MOST_ROWS):
        labels = [results.labels[method] for method in methods]
        sheets, axes = panels.labelled_rows(len(cells), labels, columns=2)
        pages += sheets
        for ax, ((dataset, metric), rows) in zip(axes, cells.items()):
            for y, row in enumerate(rows.set_index("method").loc[methods].itertuples()):
                look = looks[row.Index]
                ax.hlines(y, row.ci_low, row.ci_high, color=look["color"])
                ax.plot(row.mean, y, markersize=5, **look)
            label = METRICS[metric].label
            if dataset not in results.experiment.priced:
                label += f" at c = {rows['c'].iloc[0]:g}"
            ax.set_xlabel(label)
            panels.title(ax, dataset)
    return pages


def families(results: Results, among: Collection[str] | None = None) -> list[Looks]:
    """The methods that share panels: all, if they are few, or each family with `calibrated`."""
    looks = style.looks(results.methods)
    if among is not None:
        looks = {method: look for method, look in looks.items() if method in among}
    most = MOST_CURVES if len(results.experiment.datasets) == 1 else style.SIZE
    if len(looks) <= most:
        return [style.told_apart(looks)]
    return [
        {m: look for m, look in looks.items() if m in ("calibrated", *family.values())}
        for family in style.grouped(results.methods)
        if looks.keys() & family.values()
    ]


def legend_of(looks: Looks, results: Results) -> panels.Legend:
    return [(results.labels[method], look) for method, look in looks.items()]


def draw_curves(ax: Axes, rows: pd.DataFrame, looks: Looks, label: str) -> None:
    """One line per method with its intervals. Each is nudged sideways, so none hides another."""
    costs = np.sort(rows["c"].unique())
    x = np.log(costs)
    inches = panels.inches_across(ax)
    if len(x) == 1:  # a table with costs of its own, among others
        spread = 1.0
        ax.set_xlim(x[0] - 1, x[0] + 1)
    else:
        spread = min(np.diff(x).min() * FILLED, np.ptp(x) * NUDGE / inches)
    nudge = spread / len(looks)

    methods = rows["method"].to_numpy()
    values = np.column_stack([rows[name] for name in ("c", "mean", "ci_low", "ci_high")])
    for i, (method, look) in enumerate(looks.items()):
        line = values[methods == method]
        c, mean, low, high = line[line[:, 0].argsort()].T
        at = np.log(c) + nudge * (i - (len(looks) - 1) / 2)
        ax.vlines(at, low, high, color=look["color"], linewidth=0.7)
        ax.plot(at, mean, markevery=1 + len(costs) // MOST_MARKERS, zorder=3 - i / 100, **look)

    ticks = _ticks(costs, inches)
    ax.set_xticks(np.log(ticks), [f"{c:.3g}" for c in ticks])
    ax.set_xlabel("Cost ratio c (log)")
    ax.set_ylabel(label)
    lowest = rows["mean"].min()
    highest = rows["mean"].max()
    if lowest > 0 and highest > WIDE_RANGE * lowest:
        _log_scale(ax, lowest, highest)


def _log_scale(ax: Axes, lowest: float, highest: float) -> None:
    ax.set(yscale="log", ylabel=f"{ax.get_ylabel()} (log)")
    ax.set_ylim(lowest / 1.5, highest * 1.5)
    decades = np.log10(highest / lowest)
    ax.locator_params(axis="y", subs=(1, 3) if decades < 3 else (1,), numticks=20)
    ax.yaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    ax.tick_params(axis="y", length=1.5, pad=0.5)  # room for 0.003


def _ticks(costs: np.ndarray, inches: float) -> list[float]:
    """As many of the costs as have room for their labels."""
    inches_per_unit = FILLED * inches / (np.ptp(np.log(costs)) or 1)

    def collide(a: float, b: float) -> bool:
        letters = len(f"{a:.3g}") + len(f"{b:.3g}")
        return bool(abs(np.log(a / b)) * inches_per_unit <= LETTER * letters / 2 + BETWEEN_LABELS)

    def roundest_first(c: float) -> tuple[bool, bool, float]:
        is_power_of_ten = np.log10(c).round(9) % 1 == 0
        is_whole = c % 1 == 0
        return not is_power_of_ten, not is_whole, c

    ticks: list[float] = []
    for c in sorted(costs, key=roundest_first):
        if not any(collide(c, tick) for tick in ticks):
            ticks.append(c)
    return sorted(ticks)
