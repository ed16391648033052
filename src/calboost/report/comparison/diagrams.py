"""The reliability diagram and the critical-difference diagram."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from calboost.evaluation.experiment import Experiment
from calboost.evaluation.results import Results
from calboost.report import panels, style
from calboost.report.comparison.findings import other_metric
from calboost.report.drawing import figure
from calboost.report.words import evenly, in_a_sentence

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LEAST_ROWS = 15  # a bin with fewer is too noisy to draw
ROUNDING = 1e-6  # of ranks that were read from a file
MOST_TICKS = 16


def _calibrates(experiment: Experiment) -> bool:
    """Whether a method calibrates the same scores at every c. The model in use may have none."""
    recipes = [experiment.recipe(m) for m in experiment.methods if not m.takes_scores]
    return any(recipe.calibration and not recipe.cost for recipe in recipes)


@figure(
    "Reliability before and after calibration",
    "Test rows are grouped by what was predicted for them, over all repeats. True probabilities "
    f"lie on the diagonal. Groups of under {LEAST_ROWS} rows are not drawn.",
    when=_calibrates,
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
    when=lambda experiment: experiment.source_count > 1 and len(experiment.methods) > 1,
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
