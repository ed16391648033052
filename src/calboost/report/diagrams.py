"""Reliability, critical-difference, sensitivity and Brier diagrams."""

from __future__ import annotations

from typing import TYPE_CHECKING

from calboost import report
from calboost.analysis import Results
from calboost.config.model import Config, recipe_for
from calboost.config.papers import is_2016
from calboost.report import pages, style
from calboost.report.curves import families, legend_of
from calboost.report.words import evenly, variations

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LEAST_ROWS = 15  # a bin with fewer is too noisy to draw


def _calibrates(config: Config) -> bool:
    return any(m.calibration and not recipe_for(m, config, 1).cost for m in config.methods)


@report.figure(
    "Reliability before and after calibration",
    "Test rows are grouped by what was predicted for them, over all repeats. True probabilities "
    f"lie on the diagonal. Groups of under {LEAST_ROWS} rows are not drawn.",
    when=_calibrates,
)
def reliability(results: Results) -> list[Figure]:
    """One calibrated method before and after: `calibrated` if it ran."""
    bins, datasets, methods = results["reliability"], results.config.datasets, results.methods
    method = next(m for m in ["calibrated", *sorted(methods)] if m in set(bins["method"]))
    bins = bins[(bins["method"] == method) & (bins["rows"] >= LEAST_ROWS)]
    before = {"color": style.GREY, "marker": "s", "mfc": "white", "ls": "--"}
    stages = {"before": before, "after": style.looks(methods)[method]}
    legend = [
        ("Share of positive votes" if method == "calibrated" else "Before calibration", before),
        (results.labels[method], stages["after"]),
    ]
    figures, axes = pages.panels(len(datasets), legend)
    for ax, dataset in zip(axes, datasets):
        ax.plot([0, 1], [0, 1], color="#bbbbbb", linewidth=0.7)
        for stage, look in stages.items():
            rows = bins[(bins["dataset"] == dataset) & (bins["stage"] == stage)]
            ax.plot(rows["predicted"], rows["observed"], markersize=3, **look)
        ax.set(xlabel="Predicted", ylabel="Share positive", xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        pages.title(ax, dataset)
    return figures


@report.figure(
    "The methods by mean rank",
    "On each dataset the cheapest method has rank 1. An upright bar spans methods that the test "
    "cannot tell apart: their mean ranks lie within the critical difference.",
    when=lambda config: len(config.datasets) > 1 and len(config.methods) > 1,
)
def critical_difference(results: Results) -> list[Figure]:
    """Demsar's diagram, with a row for each method so that any number of them fit."""
    ranks = results["ranks"]
    methods, values = list(ranks["method"]), ranks["mean_rank"].to_numpy()
    k, critical = len(methods), ranks["critical_difference"].iloc[0]
    reach = [int((values <= value + critical + 1e-6).sum()) - 1 for value in values]
    cliques = [(i, j) for i, j in enumerate(reach) if j > i and (i == 0 or j > reach[i - 1])]
    looks, figures = style.looks(methods), []
    for rows in evenly(list(range(k)), pages.MOST_ROWS):
        sheets, [ax] = pages.labelled_rows(1, [results.labels[methods[i]] for i in rows], columns=1)
        figures += sheets
        for y, i in enumerate(rows):
            ax.plot(values[i], y, markersize=5, **looks[methods[i]])
            ax.annotate(
                f"{values[i]:.2f}", (values[i], y), (6, 0), textcoords="offset points", va="center"
            )
        step = 0.02 * k
        for n, (i, j) in enumerate(cliques):
            ends = i - rows[0] - 0.2, j - rows[0] + 0.2
            ax.vlines(1.1 * k + n * step, *ends, color="black", linewidth=2.5)
        ax.set(
            xlim=(1 - 2 * step, 1.1 * k + len(cliques) * step), xticks=range(1, k + 1, 1 + k // 16)
        )
        ax.set_xlabel(f"Mean rank (1 is best); critical difference {critical:.2f}")
    return figures


@report.figure(
    "Calibration's advantage under each variation",
    "The cheapest other method's average cost less that of calibrated AdaBoost, over the ratios "
    "other than 1, with corrected 95% intervals. Each row changes the protocol as its name says.",
    when=lambda config: bool(config.variations),
)
def sensitivity(results: Results) -> list[Figure]:
    table, datasets = results["sensitivity"], results.config.datasets
    kinds: dict[str, style.Look] = {
        "Calibrated is cheaper": {"color": style.BLUE, "marker": "o", "ls": ""},
        "No clear difference": {"color": style.GREY, "marker": "o", "mfc": "white", "ls": ""},
        "Another is cheaper": {"color": style.RED, "marker": "s", "ls": ""},
    }
    (cheaper, unclear, dearer), figures = kinds.values(), []
    names = variations(results.config)
    for order in evenly(list(names), pages.MOST_ROWS):
        labels = [names[name] for name in order]
        sheets, axes = pages.labelled_rows(len(datasets), labels, 4, list(kinds.items()))
        figures += sheets
        for ax, dataset in zip(axes, datasets):
            rows = table[table["dataset"] == dataset].set_index("variation").loc[order]
            ax.axvline(0, color="black", linewidth=0.6)
            for y, row in enumerate(rows.itertuples()):
                look = cheaper if row.ci_low > 0 else dearer if row.ci_high < 0 else unclear
                ax.hlines(y, row.ci_low, row.ci_high, color=look["color"])
                ax.plot(row.advantage, y, **look)
            ax.set_xlabel("Cost saved")
            pages.title(ax, dataset)
    return figures


@report.figure(
    "Brier curves",
    "The loss is the share of positives missed and of negatives called positive, weighted 1 - z "
    "and z; lower is better.",
    when=is_2016,
)
def brier_curves(results: Results) -> list[Figure]:
    curves, datasets, figures = results["brier_curves"], results.config.datasets, []
    for looks in families(results):
        sheets, axes = pages.panels(len(datasets), legend_of(looks, results))
        figures += sheets
        for ax, dataset in zip(axes, datasets):
            for i, (method, look) in enumerate(looks.items()):
                rows = curves[(curves["dataset"] == dataset) & (curves["method"] == method)]
                ax.plot(rows["z"], rows["loss"], markevery=(i % 3, 3), **look)
            ax.set(xlabel="z = 1/(1+c)", ylabel="Loss", ylim=(0, None), xticks=[0, 0.5, 1])
            pages.title(ax, dataset)
    return figures


@report.figure(
    "Our areas against the published ones",
    "A point per dataset. On the diagonal, the two areas under the Brier curve agree; below it, "
    "the method does better here than published.",
    when=is_2016,
)
def brier_areas(results: Results) -> list[Figure]:
    areas = results["brier_areas"]
    looks = style.looks(list(areas["method"].unique()))
    figures, axes = pages.panels(len(looks))
    for ax, (method, look) in zip(axes, looks.items()):
        rows = areas[areas["method"] == method]
        top = max(0.4, 1.05 * rows[["area", "published"]].max().max())
        ax.plot([0, top], [0, top], color="#bbbbbb", linewidth=0.7)
        ax.plot(rows["published"], rows["area"], **look)[0].set_linestyle("")
        ax.set(xlabel="Published area", ylabel="Our area")
        ax.locator_params(nbins=3)
        pages.title(ax, results.labels[method])
    return figures
