"""The class-balancing figure."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from calboost import report
from calboost.analysis import Results
from calboost.analysis.balancing import is_run, pooled
from calboost.report import pages, style

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LEARNERS: dict[str, style.Look] = {
    "stump": {"marker": "s", "ls": "--"},
    "logistic": {"marker": "o", "ls": "-"},
}


@report.figure(
    "AdaBoost on skewed classes",
    "The training rows are thinned to K negatives per positive. Lines are means over datasets and "
    "repeats. Balanced error is the mean of the two classes' error rates. Panel f calibrates on "
    "balanced classes, then leaves the model uncorrected, corrects it for the new share of "
    "positives, or retrains it on the skewed rows.",
    when=is_run,
)
def class_balancing(results: Results) -> list[Figure]:
    outcomes, shares = results["class_balancing"], results["class_balancing_weights"]
    if outcomes.empty:
        figure = pages.canvas(0.6)
        figure.text(0.5, 0.5, "No dataset has enough rows to thin to these skews.", ha="center")
        return [figure]
    learners = {name: look | {"color": "black"} for name, look in LEARNERS.items()}
    learners["stump"]["mfc"] = "none"
    learners["closed form"] = {"color": style.GREY, "linewidth": 4, "alpha": 0.35}
    figures, axes = pages.panels(6, list(learners.items()), columns=2, height=1.7)
    _shares(axes[0], pooled(shares), "uniform", 8)
    _shares(axes[1], pooled(shares), "shrunk", 30)
    means = pooled(outcomes).groupby(["metric", "setting", "learner", "skew"])["mean"].mean()
    blue, red, green = style.BLUE, style.RED, style.GREEN
    lines = [  # panel, metric, setting, legend, colour
        (2, "first_constant", "uniform", "on training rows", blue),
        (2, "stays_constant", "uniform", "if so, on new rows", red),
        (3, "constant_rounds", "uniform", "no shrinkage", blue),
        (3, "constant_rounds", "shrunk", "shrinkage", red),
        (4, "balanced_error", "uniform", "uniform start", blue),
        (4, "balanced_error", "balanced", "balanced start", red),
        (5, "brier", "uncorrected", "uncorrected", red),
        (5, "brier", "corrected", "corrected", blue),
        (5, "brier", "retrained", "retrained", green),
    ]
    skews = sorted(outcomes["skew"].unique())
    for k, title, label in [
        (2, "c  First learner is constant", "Share of fits"),
        (3, "d  Constant learners", "Rounds"),
        (4, "e  Starting weights", "Balanced test error"),
        (5, "f  A new class prior", "Brier score at skew K"),
    ]:
        entries = {}
        for _, metric, setting, name, colour in (line for line in lines if line[0] == k):
            entries[name] = {"color": colour}
            for learner, look in LEARNERS.items():
                if (metric, setting, learner) in means.index.droplevel("skew"):
                    fill = colour if learner == "logistic" else "none"
                    size = 3.8 if learner == "logistic" else 5.5
                    axes[k].plot(
                        means[metric, setting, learner], color=colour, mfc=fill, ms=size, **look
                    )
        axes[k].set(xticks=skews, xlabel="Negatives per positive, K", ylabel=label)
        _finish(axes[k], title, entries)
    return figures


def _shares(ax: Axes, shares: pd.DataFrame, setting: str, rounds: int) -> None:
    rows = shares[(shares["setting"] == setting) & (shares["round"] <= rounds)]
    entries = {}
    for i, (skew, block) in enumerate(rows.groupby("skew")):
        colour = style.COLOURS[i % style.SIZE]
        entries[f"K = {skew}"] = {"color": colour}
        ax.plot(block.groupby("round")["closed_form"].mean(), color=colour, linewidth=4, alpha=0.25)
        for learner, line in block.groupby("learner"):
            means = line.groupby("round")["positive_share"].mean()
            fill = colour if learner == "logistic" else "none"
            ax.plot(
                means, color=colour, mfc=fill, markevery=1 + rounds // 10, **LEARNERS[str(learner)]
            )
    ax.set(xlabel="Rounds done", ylabel="Positives' share of the weight")
    _finish(ax, "a  No shrinkage" if setting == "uniform" else "b  With shrinkage", entries)


def _finish(ax: Axes, title: str, entries: dict[str, style.Look]) -> None:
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
    lines, labels = pages.handles(list(entries.items()))
    ax.legend(lines, labels, loc=(-0.02, 1.01), ncols=4, fontsize=style.SMALL, **spacing)
