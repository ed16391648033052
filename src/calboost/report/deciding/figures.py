"""For the person who decides: the figures behind the advice."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from calboost.deciding.savings import is_explained
from calboost.evaluation.results import Results
from calboost.report import panels, style
from calboost.report.drawing import figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SHOWN = 15  # columns
LINE: style.Look = {"color": style.BLUE, "linewidth": 1.4}
OTHER: style.Look = {"color": style.GREY, "ls": "--"}
BAND = " The band is a 95% interval."


def _curve(
    ax: Axes, x: pd.Series, rows: pd.DataFrame, name: str, scale: float = 1, marker: str = "None"
) -> None:
    low = rows["ci_low"] * scale
    high = rows["ci_high"] * scale
    ax.fill_between(x, low, high, color=style.BLUE, alpha=0.15, linewidth=0)
    ax.plot(x, rows[name] * scale, marker=marker, **LINE)
    ax.yaxis.set_major_formatter("{x:,.10g}")


@figure(
    "The saving against the number of rows acted on",
    "Rows are taken in order of their expected saving, as --top takes them, in a table of this "
    "size. The saving is over acting on none, since a limit rules out acting on all." + BAND,
    when=is_explained,
)
def capacity(results: Results) -> list[Figure]:
    rows = results["capacity"]
    size = results["datasets"]["instances"].iloc[0]
    stop: style.Look = {"color": style.RED, "marker": "o", "ls": "", "markersize": 5}
    legend = [
        (results.labels[rows["method"][0]], LINE),
        ("Rows at random", OTHER),
        ("Where it stops", stop),
    ]
    pages, [ax] = panels.grid(1, legend, height=2.1, margins=(0.35, panels.LEFT))
    _curve(ax, rows["share"] * size, rows, "saving", size)
    ax.plot([0, size], [0, rows["saving"].iloc[-1] * size], **OTHER)
    flagged = rows["flagged"][0]
    ax.plot(flagged * size, np.interp(flagged, rows["share"], rows["saving"]) * size, **stop)
    ax.axhline(0, color="black", linewidth=0.5)
    ax.set(xlabel=f"Rows acted on, of {size:,}", ylabel="Total saving", xlim=(0, size))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.yaxis.set_label_coords(-0.13, 0.5)
    return pages


@figure(
    "If the costs were guessed wrong",
    "The saving is over the cheaper constant answer under the true costs, so it includes what the "
    "costs alone save." + BAND,
    when=is_explained,
)
def wrong_costs(results: Results) -> list[Figure]:
    rows = results["wrong_costs"]
    legend = [("Deciding by your guess", LINE), ("Had you known", OTHER)]
    pages, (left, right) = panels.grid(2, legend, height=1.9, margins=(0, 0.7))
    x = np.log2(rows["factor"])
    _curve(left, x, rows, "saving")
    left.plot(x, rows["if_known"], **OTHER)
    left.axhline(0, color="black", linewidth=0.5)
    flagged = 100 * rows.set_index("factor")["flagged_if_known"]
    right.plot(x, np.full(len(x), flagged.loc[1]), **LINE)
    right.plot(x, flagged, **OTHER)
    right.set_ylim(0, 102)
    for ax, label in ((left, "Saving per row"), (right, "Rows flagged, %")):
        ax.set_xticks(range(-2, 3), ["1/4", "1/2", "1", "2", "4"])
        ax.set(xlabel="A miss's true cost, over your guess", ylabel=label)
    left.yaxis.set_label_coords(-0.2, 0.5)
    return pages


@figure(
    "Probabilities against what happened",
    "Test rows in ten equal groups, by their probability. True probabilities lie on the diagonal."
    + BAND,
    when=is_explained,
)
def trust(results: Results) -> list[Figure]:
    rows = results["trust"]
    pages, [ax] = panels.grid(1, height=2.1, margins=(0, panels.LEFT))
    top = min(1, 1.1 * rows[["predicted", "observed"]].max(axis=None))
    ax.plot([0, top], [0, top], **OTHER)
    _curve(ax, rows["predicted"], rows, "observed", marker="o")
    ax.set(
        xlabel="Probability given", ylabel="Share that was positive", xlim=(0, top), ylim=(0, top)
    )
    return pages


@figure(
    "The columns that drive it",
    "How much the Brier score, the mean squared error of the probabilities, rises on test rows "
    "when a column is shuffled. Columns that say the same share their weight, and none of this "
    "shows cause.",
    when=is_explained,
)
def drivers(results: Results) -> list[Figure]:
    rows = results["drivers"][:SHOWN]
    pages, [ax] = panels.labelled_rows(1, list(rows["column"]), columns=1)
    ax.barh(range(len(rows)), rows["rise"], color=style.BLUE, height=0.6)
    ax.set_xlabel("Rise in the Brier score")
    return pages
