"""Panels laid out on pages that fit the text block of A4 or US Letter, with nothing scaled.

Fixed geometry takes a third of the time of matplotlib's layout engines. Lengths are in inches.
"""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from calboost.files import atomic
from calboost.report import style
from calboost.report.words import evenly

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

WIDTH, TALLEST = 6.25, 8.75
LEFT, RIGHT, BELOW, ABOVE = 0.52, 0.2, 0.42, 0.24  # room for a panel's labels and title
LINE = 0.17  # of a legend, or a labelled row
LONGEST = 1.9  # of a label
MOST_ROWS = 44

Legend = list[tuple[str, style.Look]]


def canvas(height: float) -> Figure:
    from matplotlib.figure import Figure

    return Figure((WIDTH, height))


def panels(
    count: int,
    legend: Legend | None = None,
    columns: int | None = None,
    height: float | None = None,
    margins: tuple[float, float] = (0, LEFT),
) -> tuple[list[Figure], list[Axes]]:
    """Panels of one size, on as many pages as they need, each with the legend at its top.

    `margins` are kept free on the left of the page, and on the left of each panel.
    """
    columns = max(1, min(count, columns or (2 if count == 4 else 3 if count <= 9 else 4)))
    (left, gap), legend = margins, [(style.shorten(t, LONGEST), k) for t, k in legend or []]
    across = (WIDTH - left - RIGHT) / columns
    width, abreast = across - gap, _abreast([text for text, _ in legend])
    top = LINE * math.ceil(len(legend) / abreast) + 0.1
    height = height or min(2.8, max(0.98, 0.85 * width))
    down, figures, axes = ABOVE + height + BELOW, [], []
    for rows in evenly(list(range(0, count, columns)), max(1, int((TALLEST - top) / down))) or [[]]:
        tall = top + len(rows) * down
        figures.append(figure := canvas(tall))
        if legend:
            options: style.Look = {"handlelength": 2.6, "columnspacing": 1.2, "borderaxespad": 0.2}
            figure.legend(*handles(legend), loc="upper center", ncols=abreast, **options)
        for row, first in enumerate(rows):
            for column in range(min(columns, count - first)):
                x, y = left + column * across + gap, (len(rows) - 1 - row) * down + BELOW
                axes.append(
                    ax := figure.add_axes((x / WIDTH, y / tall, width / WIDTH, height / tall))
                )
                ax.xaxis.set_label_coords(0.5, -0.23 / height)
                ax.yaxis.set_label_coords(-0.34 / width, 0.5)
                ax.locator_params(axis="x", nbins=min(8, int(2.6 * width)), steps=[1, 2, 5, 10])
                ax.locator_params(axis="y", nbins=6, steps=[1, 2, 5, 10])
    return figures, axes


def _abreast(labels: list[str]) -> int:
    """How many of a legend's entries go side by side."""
    widths = np.array([style.width_of(label) + 0.5 for label in labels or [""]])
    counts = (math.ceil(len(widths) / lines) for lines in range(1, len(widths) + 1))
    return next(n for n in counts if sum(map(max, np.array_split(widths, n))) < WIDTH)


def labelled_rows(
    count: int, labels: list[str], columns: int, legend: Legend | None = None
) -> tuple[list[Figure], list[Axes]]:
    """Panels with a row for each label, from y = 0 at the top."""
    labels = [style.shorten(label, LONGEST) for label in labels]
    margins = max(map(style.width_of, labels)), 0.25
    figures, axes = panels(count, legend, columns, LINE * len(labels) + 0.1, margins)
    for i, ax in enumerate(axes):
        shown = [""] * len(labels) if i % columns else labels
        ax.set_yticks(range(len(labels)), shown, fontsize=style.TEXT)
        ax.set(ylim=(len(labels) - 0.4, -0.6), axisbelow=True)
        ax.grid(axis="y", color="#eeeeee")
    return figures, axes


def inches_across(ax: Axes) -> float:
    return ax.get_position().width * WIDTH


def title(ax: Axes, name: str) -> None:
    room = inches_across(ax) + 0.1
    points = style.TITLE if style.width_of(name, style.TITLE) <= room else style.SMALL
    ax.set_title(style.shorten(name, room, points), fontsize=points)


def handles(legend: Legend) -> tuple[list[Line2D], list[str]]:
    from matplotlib.lines import Line2D

    return [Line2D([], [], **look) for _, look in legend], [text for text, _ in legend]


def later_pages(stem: Path) -> list[Path]:
    """The PNG files that a figure has besides its first."""
    return list(stem.parent.glob(f"{stem.name}_p[0-9]*.png"))


def save(figures: list[Figure], stem: Path) -> list[Path]:
    """One PDF, and a PNG of each page. No date goes in, so the same figure is the same bytes."""
    from matplotlib.backends.backend_pdf import PdfPages

    pngs = [Path(f"{stem}_p{i + 1}.png" if i else f"{stem}.png") for i in range(len(figures))]
    with (
        atomic(stem.with_suffix(".pdf")) as file,
        PdfPages(file, metadata={"CreationDate": None}) as pdf,
    ):
        for figure, png in zip(figures, pngs):
            pdf.savefig(figure)
            with atomic(png) as scratch:
                figure.savefig(scratch, dpi=220, metadata={"Software": None})
    return [stem.with_suffix(".pdf"), *pngs]
