"""The reliability diagram and the Brier curve of every method that gives probabilities."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import pandas as pd

from calboost.evaluation.averages import is_pooled
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.results import Results
from calboost.report import panels, style
from calboost.report.comparison.figures import families, legend_of
from calboost.report.drawing import figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

BEFORE: style.Look = {"color": style.GREY, "marker": "s", "mfc": "white", "ls": "--"}
FAINT: style.Look = {"color": style.BLUE, "alpha": 0.35, "linewidth": 0.6}
MARKERS = 7  # on a Brier curve
SHARES = [0, 0.5, 1]


def may_give_probabilities(experiment: Experiment) -> bool:
    return any(experiment.recipe(method).gives == "probabilities" for method in experiment.methods)


def _layout(results: Results) -> str:
    if is_pooled(results.experiment):
        return "Each method has a panel, with a line for each dataset."
    return "Each dataset has a panel."


def _of_reliability(results: Results) -> str:
    return (
        "The test rows of all the repeats stand in up to ten groups of one size, by what was "
        f"predicted for them. True probabilities lie on the diagonal. {_layout(results)}"
    )


@figure("Reliability", _of_reliability)
def reliability(results: Results) -> list[Figure]:
    groups = results["reliability"]
    calibrated = set(groups["method"][groups["stage"] == "before"])
    first = next((m for m in ["calibrated", *results.methods] if m in calibrated), None)
    before = groups[(groups["stage"] == "before") & (groups["method"] == first)]

    def finish(ax: Axes) -> None:
        ax.plot([0, 1], [0, 1], color=style.PALE, linewidth=0.7, zorder=1)
        ax.set(xlabel="Predicted", ylabel="Share positive", xticks=SHARES, yticks=SHARES)

    after = groups[groups["stage"] == "after"]
    return _curves(results, after, ["predicted", "observed"], finish, before)


def _of_brier_curves(results: Results) -> str:
    if results.experiment.replicates == 2016:
        loss = "the shares of positives missed and of negatives flagged, weighted 1 - z and z"
    else:
        loss = (
            "the cost of cutting the probability at z, if a miss costs 2(1 - z) and a false alarm "
            "2z. The area under a curve is its Brier score"
        )
    return f"The loss is {loss}; lower is better. {_layout(results)}"


@figure("Brier curves", _of_brier_curves)
def brier_curves(results: Results) -> list[Figure]:
    def finish(ax: Axes) -> None:
        ax.set(xlabel="z = 1/(1+c)", ylabel="Loss", ylim=(0, None), xticks=SHARES)

    return _curves(results, results["brier_curves"], ["z", "loss"], finish)


def _curves(
    results: Results,
    points: pd.DataFrame,
    xy: list[str],
    finish: Callable[[Axes], None],
    before: pd.DataFrame | None = None,
) -> list[Figure]:
    """`before` has one method's curves before it was calibrated."""
    methods = [method for method in results.methods if method in set(points["method"])]
    if not methods:
        return [panels.note("No method gave probabilities.")]
    lines = {key: rows[xy].to_numpy().T for key, rows in points.groupby(["dataset", "method"])}
    datasets = results.experiment.datasets
    if is_pooled(results.experiment):
        pages, axes = panels.grid(len(methods))
        for ax, method in zip(axes, methods):
            for dataset in datasets:
                ax.plot(*lines.get((dataset, method), ()), **FAINT)
            finish(ax)
            panels.title(ax, results.labels[method])
        return pages

    pages = []
    for looks in families(results, among=methods):
        legend = legend_of(looks, results)
        if before is not None and len(before):
            legend.append((f"{results.labels[before['method'].iloc[0]]}, before", BEFORE))
        sheets, axes = panels.grid(len(datasets), legend)
        pages += sheets
        for ax, dataset in zip(axes, datasets):
            if before is not None:
                ax.plot(*before[before["dataset"] == dataset][xy].to_numpy().T, ms=3, **BEFORE)
            for k, (method, look) in enumerate(looks.items()):
                x, y = lines.get((dataset, method), ([], []))
                step = max(1, len(x) // MARKERS)
                ax.plot(x, y, markevery=(k % step, step), ms=3, **look)
            finish(ax)
            panels.title(ax, dataset)
    return pages
