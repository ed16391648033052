"""The figures that every experiment shows. Lengths are in inches.

They are the paper's Figures 2 to 4, the reliability diagram and the critical-difference diagram.
"""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from calboost.evaluation.averages import is_pooled, name_of
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.metrics import METRICS
from calboost.evaluation.results import Results
from calboost.report import panels, style
from calboost.report.comparison.findings import other_metric
from calboost.report.drawing import figure
from calboost.report.words import cases, evenly, in_a_sentence, ratio

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Looks = dict[str, style.Look]

BARS = (
    " Any bars are 95% intervals. For random splits they are as the paper draws them, which is too "
    "narrow for comparing methods, since repeats share rows; for other splits they are corrected. "
    "Curves are nudged sideways, to hide no other. A panel whose values span a wide range has a "
    "log scale, and its title says so."
)
MOST_CURVES = 10  # in the panel of a lone dataset
MOST_MARKERS = 8  # on a curve
WIDE_RANGE = 15  # the largest mean over the smallest, from which the scale is logarithmic
NUDGE = 0.12  # the most that all the curves' markers spread over
FILLED = 0.85  # the share of an axis, or of a step on it, that data may take
LETTER = 0.062  # the width of one in a tick's label
BETWEEN_LABELS = 0.05

LEAST_ROWS = 15  # a bin with fewer is too noisy to draw
ROUNDING = 1e-6  # of ranks that were read from a file
MOST_TICKS = 16


@figure("Average cost", "The cost per test row; lower is better." + BARS)
def fig2_average_cost(results: Results) -> list[Figure]:
    return metric_figure(results, ["average_cost"])


@figure("F-measure", METRICS["f_measure"].sentence + BARS)
def fig3_f_measure(results: Results) -> list[Figure]:
    return metric_figure(results, ["f_measure"])


@figure(
    "Precision and recall",
    "A repeat that calls no row positive has no precision, and is left out of that mean." + BARS,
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
    if summary.groupby("dataset")["c"].nunique().max() == 1:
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
    return " (log scale)" if ax.get_yscale() == "log" else ""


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


def families(results: Results) -> list[Looks]:
    """The methods that share panels: all, if they are few, or each family with `calibrated`."""
    looks = style.looks(results.methods)
    most = MOST_CURVES if len(results.experiment.datasets) == 1 else style.SIZE
    if len(looks) <= most:
        return [looks]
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


def calibrates(experiment: Experiment) -> bool:
    """Whether a method calibrates the same scores at every c. The model in use may have none."""
    recipes = [experiment.recipe(m) for m in experiment.methods if not m.takes_scores]
    return any(recipe.calibration and not recipe.cost for recipe in recipes)


@figure(
    "Reliability before and after calibration",
    "Test rows are grouped by what was predicted for them, over all repeats. True probabilities "
    f"lie on the diagonal. Groups of under {LEAST_ROWS} rows are not drawn.",
)
def reliability(results: Results) -> list[Figure]:
    """One calibrated method before and after: `calibrated` if it ran."""
    bins = results["reliability"]
    binned = set(bins["method"])
    method = next(m for m in ["calibrated", *sorted(results.methods)] if m in binned)
    bins = bins[(bins["method"] == method) & (bins["rows"] >= LEAST_ROWS)]
    before = {"color": style.GREY, "marker": "s", "mfc": "white", "ls": "--"}
    after = style.looks(results.methods)[method]
    legend = [
        ("Share of positive votes" if method == "calibrated" else "Before calibration", before),
        (results.labels[method], after),
    ]
    datasets = results.experiment.datasets
    pages, axes = panels.grid(len(datasets), legend)
    for ax, dataset in zip(axes, datasets):
        ax.plot([0, 1], [0, 1], color=style.PALE, linewidth=0.7)
        for stage, look in (("before", before), ("after", after)):
            rows = bins[(bins["dataset"] == dataset) & (bins["stage"] == stage)]
            ax.plot(rows["predicted"], rows["observed"], markersize=3, **look)
        ax.set(xlabel="Predicted", ylabel="Share positive", xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        panels.title(ax, dataset)
    return pages


@figure(
    "The methods by mean rank",
    "On each dataset, or each source of several, the best method has rank 1. An upright bar spans "
    "methods that the test cannot tell apart: their mean ranks lie within the critical difference.",
)
def critical_difference(results: Results) -> list[Figure]:
    """Demsar's diagram, with a row for each method so that any number of them fit."""
    methods = list(results["ranks"]["method"])
    ranks = results["ranks"]["mean_rank"].to_numpy()
    critical = results["ranks"]["critical_difference"].iloc[0]
    cliques = _cliques(ranks, critical)
    looks = style.looks(results.methods)
    count = len(methods)
    first_bar = 1.1 * count
    step = 0.02 * count
    metric = other_metric(results)
    by = in_a_sentence(metric.label) if metric else "cost"

    pages = []
    for rows in evenly(list(range(count)), panels.MOST_ROWS):
        labels = [results.labels[methods[i]] for i in rows]
        sheets, [ax] = panels.labelled_rows(1, labels, columns=1)
        pages += sheets
        for y, i in enumerate(rows):
            ax.plot(ranks[i], y, markersize=5, **looks[methods[i]])
            value = f"{ranks[i]:.2f}"
            ax.annotate(value, (ranks[i], y), (6, 0), textcoords="offset points", va="center")
        for n, (first, last) in enumerate(cliques):
            ends = first - rows[0] - 0.2, last - rows[0] + 0.2
            ax.vlines(first_bar + n * step, *ends, color="black", linewidth=2.5)
        ax.set_xlim(1 - 2 * step, first_bar + len(cliques) * step)
        ax.set_xticks(range(1, count + 1, 1 + count // MOST_TICKS))
        ax.set_xlabel(f"Mean rank by {by} (1 is best); critical difference {critical:.2f}")
    return pages


def _cliques(ranks: np.ndarray, critical: float) -> list[tuple[int, int]]:
    """The first and last place of each longest run of rising ranks that cannot be told apart."""
    cliques = []
    reached = 0
    for first, rank in enumerate(ranks):
        last = int((ranks <= rank + critical + ROUNDING).sum()) - 1
        if last > max(first, reached):
            cliques.append((first, last))
        reached = last
    return cliques
