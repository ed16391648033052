"""The methods by mean rank."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from calboost.evaluation.results import Results
from calboost.report import panels, style
from calboost.report.comparison.findings import other_metric, ranks_decide, ranks_differ
from calboost.report.drawing import figure
from calboost.report.words import evenly, in_a_sentence

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ROUNDING = 1e-6  # of ranks that were read from a file
MOST_TICKS = 16


def _caption(results: Results) -> str:
    case = "source" if results.experiment.shares_sources else "dataset"
    caption = f"On each {case}, the best method has rank 1."
    if not ranks_decide(results):
        return f"{caption} This is an order and no test: the planned pairs answer the questions."
    if not ranks_differ(results):
        return f"{caption} The upright bar spans them all, as Friedman's test finds no difference."
    return (
        f"{caption} An upright bar spans methods that Nemenyi's test cannot tell apart: their mean "
        "ranks lie within the critical difference."
    )


@figure("The methods by mean rank", _caption)
def critical_difference(results: Results) -> list[Figure]:
    """Demsar's diagram, with a row for each method so that any number of them fit."""
    methods = list(results["ranks"]["method"])
    ranks = results["ranks"]["mean_rank"].to_numpy()
    critical = results["ranks"]["critical_difference"].iloc[0]
    is_tested = ranks_decide(results)
    cliques = []
    if is_tested:
        cliques = _cliques(ranks, critical if ranks_differ(results) else np.inf)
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
        test = f"; critical difference {critical:.2f}" if is_tested else ""
        ax.set_xlabel(f"Mean rank by {by} (1 is best){test}")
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
