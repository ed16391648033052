"""One look per method in every figure, and the page geometry that the figures share."""

from __future__ import annotations

import math
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from calboost.methods.table import METHODS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

# Okabe and Ito's colour-blind-safe palette, less its yellow.
ORANGE, BLUE, GREEN, RED, SKY, PINK = COLOURS = (
    "#E69F00", "#0072B2", "#009E73", "#D55E00", "#56B4E9", "#CC79A7",
)  # fmt: skip
GREY = "#777777"
DASHES = [(0, (4, 1.5)), (0, (1, 1)), (0, (5, 1.5, 1, 1.5)), (0, (2, 1)), (0, (7, 2)), "-"]
MARKERS = "s^vDP<X>*hpd"

SIZE = len(COLOURS)
WIDTH, HEIGHT = 1.75, 1.4  # of a panel, in inches
LEFT, BELOW, ABOVE = 0.62, 0.44, 0.26  # room for a panel's labels and title
LINE = 0.17  # of a legend

Look = dict[str, Any]  # the properties of a line

RC: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 9.5,
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "legend.frameon": False,
    "lines.linewidth": 1.0,
    "lines.markersize": 3.8,
    "lines.markeredgewidth": 0.8,
    "text.parse_math": False,  # a `$` in a name is a dollar sign
    "pdf.fonttype": 42,
}


def journal_style() -> AbstractContextManager[None]:
    import matplotlib

    return matplotlib.rc_context(RC)


def canvas(width: float, height: float) -> Figure:
    from matplotlib.figure import Figure

    return Figure((width, height))


def save(figure: Figure, path: Path) -> None:
    """No date or version goes in, so the same figure is the same bytes."""
    stamp = "Software" if path.suffix == ".png" else "CreationDate"
    figure.savefig(path, dpi=200, metadata={stamp: None})


def grouped(methods: list[str]) -> list[dict[int, str]]:
    """The built-in families, then the user's methods in families of their own, by place."""
    places = {name: row.look for name, row in METHODS.items() if row.look}
    families: list[dict[int, str]] = [{} for _ in range(max(places.values())[0] + 1)]
    for name, (family, place) in sorted(places.items(), key=lambda item: item[1]):
        families[family][place] = name
    own = sorted(set(methods) - {"calibrated", *places})
    # The user's start where the paper's end.
    backwards = range(SIZE - 1, -1, -1)
    return families + [dict(zip(backwards, own[i:])) for i in range(0, len(own), SIZE)]


def looks(methods: list[str]) -> dict[str, Look]:
    """Line properties by method, in legend order."""
    result: dict[str, Look] = {"calibrated": {"color": "black", "marker": "o", "ls": "-"}}
    for g, family in enumerate(grouped(methods)):
        for k, method in family.items():
            marker = MARKERS[(k + 5 * g) % len(MARKERS)]
            result[method] = {
                "color": COLOURS[k],
                "marker": marker,
                "ls": DASHES[k],
                "mfc": "white",
            }
    return {method: look for method, look in result.items() if method in methods}


def text_width(texts: list[str]) -> float:
    """Inches enough for the longest of some labels."""
    return 0.068 * max(map(len, texts))


def shorten(text: str, most: int = 24) -> str:
    return text if len(text) <= most else f"{text[: most - 9]}…{text[-8:]}"


def panels(
    count: int,
    columns: int = 4,
    top: float = 0.0,
    left: float = 0.0,
    size: tuple[float, float] | None = None,
) -> tuple[Figure, list[Axes]]:
    """Panels of one size in rows, with inches kept free at the top and on the left.

    Fixed geometry takes a third of the time of matplotlib's layout engines.
    """
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    width, height = size or ((WIDTH, HEIGHT) if columns > 2 else (1.5 * WIDTH, 1.4 * HEIGHT))
    across, down = LEFT + width, ABOVE + height + BELOW
    total = left + columns * across + 0.2, top + rows * down
    figure = canvas(*total)
    axes = []
    for i in range(count):
        row, column = divmod(i, columns)
        x, y = left + column * across + LEFT, (rows - 1 - row) * down + BELOW
        axes.append(
            figure.add_axes((x / total[0], y / total[1], width / total[0], height / total[1]))
        )
        axes[-1].xaxis.set_label_coords(0.5, -0.24 / height)
        axes[-1].yaxis.set_label_coords(-0.42 / width, 0.5)
        axes[-1].locator_params(nbins=6, steps=[1, 2, 5, 10])
    return figure, axes


def handles(entries: dict[str, Look]) -> tuple[list[Line2D], list[str]]:
    from matplotlib.lines import Line2D

    return [Line2D([], [], **look) for look in entries.values()], list(entries)


def legend_above(figure: Figure, entries: dict[str, Look]) -> None:
    """Grow the figure by a strip at the top, so that the legend never covers data."""
    width, height = figure.get_size_inches()
    columns = max(1, min(len(entries), int(width / (text_width(list(entries)) + 0.6))))
    taller = height + LINE * math.ceil(len(entries) / columns) + 0.1
    figure.set_size_inches(width, taller)
    for ax in figure.axes:
        x, y, w, h = ax.get_position().bounds
        ax.set_position((x, y * height / taller, w, h * height / taller))
    figure.legend(*handles(entries), loc="upper center", ncols=columns, handlelength=2.8)
