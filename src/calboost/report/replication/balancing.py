"""The class-balancing figure."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from calboost.evaluation.results import Results
from calboost.replication.balancing import is_run, pooled
from calboost.report import panels, style
from calboost.report.drawing import figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LEARNERS: dict[str, style.Look] = {
    "stump": {"marker": "s", "ls": "--", "mfc": "none"},
    "logistic": {"marker": "o", "ls": "-"},
}
MARKER_SIZES = {"stump": 5.5, "logistic": 3.8}  # so that a circle shows inside a square


class Line(NamedTuple):
    metric: str
    setting: str
    legend: str
    colour: str


# The panels that have the skew across: each one's title, its axis's label and its lines.
BY_SKEW = {
    ("c  First learner is constant", "Share of fits"): [
        Line("first_constant", "uniform", "on training rows", style.BLUE),
        Line("stays_constant", "uniform", "if so, on new rows", style.RED),
    ],
    ("d  Constant learners", "Rounds"): [
        Line("constant_rounds", "uniform", "no shrinkage", style.BLUE),
        Line("constant_rounds", "shrunk", "shrinkage", style.RED),
    ],
    ("e  Starting weights", "Balanced test error"): [
        Line("balanced_error", "uniform", "uniform start", style.BLUE),
        Line("balanced_error", "balanced", "balanced start", style.RED),
    ],
    ("f  A new class prior", "Brier score at skew K"): [
        Line("brier", "uncorrected", "uncorrected", style.RED),
        Line("brier", "corrected", "corrected", style.BLUE),
        Line("brier", "retrained", "retrained", style.GREEN),
    ],
}


@figure(
    "AdaBoost on skewed classes",
    "The training rows are thinned to K negatives per positive. Lines are means over datasets and "
    "repeats. Balanced error is the mean of the two classes' error rates. Panel f calibrates on "
    "balanced classes, then leaves the model uncorrected, corrects it for the new share of "
    "positives, or retrains it on the skewed rows.",
    when=is_run,
)
def class_balancing(results: Results) -> list[Figure]:
    outcomes = results["class_balancing"]
    if outcomes.empty:
        page = panels.canvas(0.6)
        page.text(0.5, 0.5, "No dataset has enough rows to thin to these skews.", ha="center")
        return [page]
    legend = [(name, look | {"color": "black"}) for name, look in LEARNERS.items()]
    legend.append(("closed form", {"color": style.GREY, "linewidth": 4, "alpha": 0.35}))
    pages, axes = panels.grid(2 + len(BY_SKEW), legend, columns=2, height=1.7)

    shares = pooled(results["class_balancing_weights"])
    _by_round(axes[0], "a  No shrinkage", shares[shares["setting"] == "uniform"], rounds=8)
    _by_round(axes[1], "b  With shrinkage", shares[shares["setting"] == "shrunk"], rounds=30)
    means = pooled(outcomes).groupby(["metric", "setting", "learner", "skew"])["mean"].mean()
    skews = sorted(outcomes["skew"].unique())
    for ax, ((title, label), lines) in zip(axes[2:], BY_SKEW.items()):
        _by_skew(ax, means, lines)
        ax.set(xticks=skews, xlabel="Negatives per positive, K", ylabel=label)
        _finish(ax, title, [(line.legend, {"color": line.colour}) for line in lines])
    return pages


def _by_round(ax: Axes, title: str, shares: pd.DataFrame, rounds: int) -> None:
    legend: panels.Legend = []
    for i, (skew, rows) in enumerate(shares[shares["round"] <= rounds].groupby("skew")):
        colour = style.COLOURS[i % style.SIZE]
        legend.append((f"K = {skew}", {"color": colour}))
        ax.plot(rows.groupby("round")["closed_form"].mean(), color=colour, linewidth=4, alpha=0.25)
        for learner, line in rows.groupby("learner"):
            means = line.groupby("round")["positive_share"].mean()
            ax.plot(means, color=colour, markevery=1 + rounds // 10, **LEARNERS[str(learner)])
    ax.set(xlabel="Rounds done", ylabel="Positives' share of the weight")
    _finish(ax, title, legend)


def _by_skew(ax: Axes, means: pd.Series, lines: list[Line]) -> None:
    measured = means.index.droplevel("skew")
    for line in lines:
        for learner, look in LEARNERS.items():
            key = line.metric, line.setting, learner
            if key in measured:
                ax.plot(means[key], color=line.colour, markersize=MARKER_SIZES[learner], **look)


def _finish(ax: Axes, title: str, legend: panels.Legend) -> None:
    """Title a panel, and put its legend in a strip between the title and the data."""
    x, y, width, height = ax.get_position().bounds
    ax.set_position((x, y, width, height * 0.88))
    ax.set_title(title, loc="left", y=1.13)
    spacing: style.Look = {
        "handlelength": 1,
        "columnspacing": 0.8,
        "handletextpad": 0.4,
        "borderaxespad": 0,
    }
    lines, labels = panels.handles(legend)
    ax.legend(lines, labels, loc=(-0.02, 1.01), ncols=4, fontsize=style.SMALL, **spacing)
