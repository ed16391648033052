"""For the person who decides: the opening sentences, and the figures behind them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from calboost import report
from calboost.analysis import Results
from calboost.analysis.comparisons import beaten_by
from calboost.analysis.decisions import is_explained, kept, recommended
from calboost.report import pages, style
from calboost.report.words import amount

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SHOWN = 15  # columns
LINE: style.Look = {"color": style.BLUE, "linewidth": 1.4}
OTHER: style.Look = {"color": style.GREY, "ls": "--"}
BAND = " The band is a 95% interval."


def advice(results: Results) -> list[str]:
    """The method to use and what it saves, the model that is kept, and how far to believe it."""
    config, rows = results.config, results["savings"]
    best, first, size = recommended(results), rows.iloc[0], results["datasets"]["instances"][0]
    constant = f"the cheaper constant answer, acting on {first['acts_on']}"
    at, unit = ("", "") if config.priced else (f"At c = {first['c']:g}, ", " false alarms")
    if best is None:
        return [
            f"{at}{'no' if at else 'No'} method clearly beats {constant}, which costs "
            f"{amount(first['constant'])}{unit} a row. So there is no winner.",
            *["A model is saved all the same, but do not rely on it."] * bool(kept(results)),
        ]
    sentences = [
        f"{at}{'use' if at else 'Use'} {_named(best, results)}. It saves "
        f"{amount(first['saving'])}{unit} a row{_interval(first)}, or "
        f"{amount(first['saving'] * size)} on {size:,} rows. That is "
        f"{first['saving'] / first['constant']:.0%} of the cost of {constant}."
    ]
    if len(rows) > 1:
        close = len(rows) - 1 - len(beaten_by(best, results["comparisons"], first["c"]))
        sentences.append(
            f"Being picked as the cheapest of {len(rows)} methods on the same test rows flatters "
            f"that saving a little. Of the others, {close or 'none'} "
            f"{'are' if close > 1 else 'is'} within the noise of it."
        )
    return sentences + ([_instead(best, results)] if config.save and kept(results) != best else [])


def _instead(best: str, results: Results) -> str:
    if (model := kept(results)) is None:
        return "No model is saved, as scikit-learn's cannot be. Add calibrated_blend."
    [method] = (method for method in results.config.methods if method.name == best)
    why = (
        "gives no probabilities" if method.can_be_saved else "is scikit-learn's and cannot be saved"
    )
    why = f"{results.labels[best]} {why}, so" if results.config.save == "best" else "As asked,"
    row = results["savings"].set_index("method").loc[model]
    return (
        f"{why} the saved model is {_named(model, results)}. It saves {amount(row['saving'])} a "
        f"row{_interval(row)}."
    )


def _named(method: str, results: Results) -> str:
    label = results.labels[method]
    return label if label == method else f"{label} ({method})"


def _interval(row: Any) -> str:
    if np.isnan(row["ci_low"]):
        return ""
    return f" (95% interval {amount(row['ci_low'])} to {amount(row['ci_high'])})"


def readings(results: Results) -> dict[str, str]:
    """What each figure shows, in a sentence."""
    size, curve = results["datasets"]["instances"].iloc[0], results["capacity"]
    tenth, wrong = curve.iloc[10], results["wrong_costs"].set_index("factor")
    half, double, trust = wrong.loc[0.5], wrong.loc[2], results["trust"]
    gap = (trust["observed"] - trust["predicted"]).abs()
    off = ((trust["predicted"] < trust["ci_low"]) | (trust["predicted"] > trust["ci_high"])) & (
        gap > 0.05
    )
    return {
        "capacity": f"With no limit it flags {curve['flagged'][0]:.0%} of the rows. Acting on only "
        f"the best tenth, {size // 10:,} of {size:,}, saves {amount(tenth['saving'] * size)} over "
        "acting on none.",
        "wrong_costs": "If a miss costs half of what you guessed, these decisions save "
        f"{amount(half['saving'])} a row, where the right ones would save "
        f"{amount(half['if_known'])}. If it costs double, the two are {amount(double['saving'])} "
        f"and {amount(double['if_known'])}.",
        "trust": f"The probabilities lie {100 * gap.mean():.1f} points from the observed shares on "
        f"average, and {100 * gap.max():.1f} at most. "
        + (
            f"In {off.sum()} of the ten groups they are clearly off."
            if off.any()
            else "No group is clearly over 5 points off."
        ),
    }


def _curve(ax: Axes, x: Any, rows: Any, name: str, scale: float = 1, **look: Any) -> None:
    ax.fill_between(
        x,
        rows["ci_low"] * scale,
        rows["ci_high"] * scale,
        color=style.BLUE,
        alpha=0.15,
        linewidth=0,
    )
    ax.plot(x, rows[name] * scale, **LINE, **look)
    ax.yaxis.set_major_formatter("{x:,.10g}")


@report.figure(
    "The saving against the number of rows acted on",
    "Rows are taken in order of their expected saving, as --top takes them, in a table of this "
    "size. The saving is over acting on none, since a limit rules out acting on all." + BAND,
    when=is_explained,
)
def capacity(results: Results) -> list[Figure]:
    rows, size = results["capacity"], results["datasets"]["instances"].iloc[0]
    stop: style.Look = {"color": style.RED, "marker": "o", "ls": "", "markersize": 5}
    legend = [
        (results.labels[rows["method"][0]], LINE),
        ("Rows at random", OTHER),
        ("Where it stops", stop),
    ]
    figures, [ax] = pages.panels(1, legend, height=2.1, margins=(0.35, pages.LEFT))
    _curve(ax, rows["share"] * size, rows, "saving", size)
    ax.plot([0, size], [0, rows["saving"].iloc[-1] * size], **OTHER)
    flagged = rows["flagged"][0]
    ax.plot(flagged * size, np.interp(flagged, rows["share"], rows["saving"]) * size, **stop)
    ax.axhline(0, color="black", linewidth=0.5)
    ax.set(xlabel=f"Rows acted on, of {size:,}", ylabel="Total saving", xlim=(0, size))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.yaxis.set_label_coords(-0.13, 0.5)
    return figures


@report.figure(
    "If the costs were guessed wrong",
    "The saving is over the cheaper constant answer under the true costs. Only their ratio "
    "decides, so a false alarm that costs half is like a miss that costs double." + BAND,
    when=is_explained,
)
def wrong_costs(results: Results) -> list[Figure]:
    rows = results["wrong_costs"]
    legend = [("Deciding by your guess", LINE), ("Had you known", OTHER)]
    figures, (left, right) = pages.panels(2, legend, height=1.9, margins=(0, 0.7))
    x = np.log2(rows["factor"])
    _curve(left, x, rows, "saving")
    left.plot(x, rows["if_known"], **OTHER)
    left.axhline(0, color="black", linewidth=0.5)
    right.plot(x, np.full(len(x), 100 * rows["flagged_if_known"][len(x) // 2]), **LINE)
    right.plot(x, 100 * rows["flagged_if_known"], **OTHER)
    right.set_ylim(0, 102)
    for ax, label in ((left, "Saving per row"), (right, "Rows flagged, %")):
        ax.set_xticks(range(-2, 3), ["1/4", "1/2", "1", "2", "4"])
        ax.set(xlabel="A miss's true cost, over your guess", ylabel=label)
    left.yaxis.set_label_coords(-0.2, 0.5)
    return figures


@report.figure(
    "Probabilities against what happened",
    "Test rows in ten equal groups, by their probability. True probabilities lie on the diagonal."
    + BAND,
    when=is_explained,
)
def trust(results: Results) -> list[Figure]:
    rows = results["trust"]
    figures, [ax] = pages.panels(1, height=2.1, margins=(0, pages.LEFT))
    top = min(1, 1.1 * rows[["predicted", "observed"]].max(axis=None))
    ax.plot([0, top], [0, top], **OTHER)
    _curve(ax, rows["predicted"], rows, "observed", marker="o")
    ax.set(
        xlabel="Probability given", ylabel="Share that was positive", xlim=(0, top), ylim=(0, top)
    )
    return figures


@report.figure(
    "The columns that drive it",
    "How much the Brier score, the mean squared error of the probabilities, rises on test rows "
    "when a column is shuffled. Columns that say the same share their weight, and none of this "
    "shows cause.",
    when=is_explained,
)
def drivers(results: Results) -> list[Figure]:
    rows = results["drivers"][:SHOWN]
    figures, [ax] = pages.labelled_rows(1, list(rows["column"]), columns=1)
    ax.barh(range(len(rows)), rows["rise"], color=style.BLUE, height=0.6)
    ax.set_xlabel("Rise in the Brier score")
    return figures
