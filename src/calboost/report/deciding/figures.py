"""For the person who decides: the figures behind the advice."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from calboost.evaluation.results import Results
from calboost.report import panels, style
from calboost.report.deciding.money import size_of
from calboost.report.deciding.views import limited
from calboost.report.drawing import figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SHOWN = 12  # columns
LEAST_ROWS = 30  # of a band, for its observed share to be drawn
LINE: style.Look = {"color": style.BLUE, "linewidth": 1.4}
OTHER: style.Look = {"color": style.GREY, "ls": "--"}
GIVEN: style.Look = {"color": style.SKY, "linewidth": 6, "solid_capstyle": "butt"}
OBSERVED: style.Look = {"color": "black", "marker": "|", "ls": "", "markersize": 8}
BAND = " The band is a 95% interval."


def _curve(
    ax: Axes, x: pd.Series, y: pd.Series, low: pd.Series, high: pd.Series, marker: str = "None"
) -> None:
    ax.fill_between(x, low, high, color=style.BLUE, alpha=0.15, linewidth=0)
    ax.plot(x, y, marker=marker, **LINE)
    ax.yaxis.set_major_formatter("{x:,.10g}")


@figure(
    "The total cost, if only so many rows can be acted on",
    "Lower is better. The model's line ends where it stops by itself.",
)
def capacity(results: Results) -> list[Figure]:
    rows = limited(results)
    legend = [("Model", LINE), ("Rule without features", OTHER)]
    pages, [ax] = panels.narrow(height=1.7, left=0.85, legend=legend)
    ax.plot(rows["limit"], rows["featureless"], **OTHER)
    ax.plot(rows["flagged"], rows["total_cost"], marker="o", **LINE)
    ax.set(xlabel=f"Rows acted on, of {size_of(results):,}", ylabel="Total cost")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter("{x:,.10g}")
    ax.locator_params(axis="x", nbins=3, integer=True)
    return pages


@figure(
    "Probabilities against what happened",
    "Test rows in ten equal groups, by their probability. True probabilities lie on the diagonal."
    + BAND,
)
def trust(results: Results) -> list[Figure]:
    rows = results["trust"]
    pages, [ax] = panels.narrow(height=2.0, left=0.6)
    top = min(1, 1.1 * rows[["predicted", "observed"]].max(axis=None))
    ax.plot([0, top], [0, top], **OTHER)
    _curve(ax, rows["predicted"], rows["observed"], rows["ci_low"], rows["ci_high"], marker="o")
    ax.set(xlabel="Probability given", ylabel="Share that was positive")
    ax.set(xlim=(0, top), ylim=(0, top))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(_percent)
    return pages


def _percent(share: float, _: object) -> str:
    return f"{100 * share:.6g}%"


@figure(
    "The columns that drive it",
    "How much the squared error of the probabilities rises on test rows when a column is "
    "shuffled, with 95% intervals. Columns that say the same share their weight.",
)
def drivers(results: Results) -> list[Figure]:
    rows = results["drivers"][:SHOWN]
    pages, [ax] = panels.narrow_rows(list(rows["column"]))
    half = rows["ci_high"] - rows["rise"]
    ax.barh(range(len(rows)), rows["rise"], color=style.SKY, height=0.6, xerr=half)
    ax.axvline(0, color="black", linewidth=0.5)
    ax.set_xlabel("Rise in the error")
    ax.xaxis.set_major_formatter("{x:.3g}")
    return pages


@figure(
    "How the probability moves with the leading columns",
    "Means over the test rows that have each value. Those rows differ in other columns too, so "
    f"this shows no cause. An observed share is drawn where there are {LEAST_ROWS} rows or more.",
)
def directions(results: Results) -> list[Figure]:
    by_column = list(results["directions"].groupby("column", sort=False))
    labels = [label for column, rows in by_column for label in (column, *rows["band"])]
    pages, [ax] = panels.narrow_rows(labels, [("Probability", GIVEN), ("Observed", OBSERVED)])
    heading = 0
    for _, rows in by_column:
        ax.get_yticklabels()[heading].set_fontweight("bold")
        ax.axhspan(heading - 0.4, heading + 0.4, color="#eeeeee", linewidth=0)
        place = heading + 1 + np.arange(len(rows))
        ax.barh(place, rows["predicted"], color=style.SKY, height=0.6)
        ax.plot(rows["observed"].where(rows["rows"] >= LEAST_ROWS), place, **OBSERVED)
        heading += 1 + len(rows)
    ax.set_xlabel("Share of positives")
    ax.xaxis.set_major_formatter(_percent)
    return pages
