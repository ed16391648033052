"""Panels laid out on pages that fit the text block of A4 or US Letter, with nothing scaled.

Fixed geometry takes a third of the time of matplotlib's layout engines. Lengths are in inches.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from calboost.report import style
from calboost.report.words import evenly

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

WIDTH = 6.25
NARROW = 3.0  # of a figure that is to be read on a phone
NARROW_LABEL = 1.3
TALLEST = 8.75
# Room around a panel, for its labels and title.
LEFT = 0.52
RIGHT = 0.2
BELOW = 0.42
ABOVE = 0.24
# A panel's height follows its width, between two bounds.
ASPECT = 0.85
LOWEST_PANEL = 0.98
HIGHEST_PANEL = 2.8
LINE = 0.17  # of a legend, or a labelled row
TIGHT_LINE = 0.14
PADDING = 0.1
SAMPLE = 0.5  # a legend's piece of line, with the space around it
LONGEST = 1.9  # of a label
MOST_ROWS = 44  # labelled ones, on a page
TICKS_PER_INCH = 2.6

Legend = list[tuple[str, style.Look]]


def canvas(height: float, width: float = WIDTH) -> Figure:
    from matplotlib.figure import Figure

    return Figure((width, height))


def note(text: str) -> Figure:
    """In place of a figure that has nothing to show."""
    page = canvas(0.6)
    page.text(0.5, 0.5, text, ha="center")
    return page


def grid(
    count: int,
    legend: Legend | None = None,
    columns: int | None = None,
    height: float | None = None,
    margins: tuple[float, float] = (0, LEFT),
) -> tuple[list[Figure], list[Axes]]:
    """Panels of one size, on as many pages as they need, each with the legend at its top.

    `margins` are kept free on the left of the page, and on the left of each panel.
    """
    columns = max(1, min(count, columns or _usual_columns(count)))
    legend = [(style.shorten(text, LONGEST), look) for text, look in legend or []]
    abreast = _abreast([text for text, _ in legend])
    top = LINE * math.ceil(len(legend) / abreast) + PADDING

    left, gap = margins
    across = (WIDTH - left - RIGHT) / columns
    width = across - gap
    height = height or min(HIGHEST_PANEL, max(LOWEST_PANEL, ASPECT * width))
    down = ABOVE + height + BELOW
    rows_on_a_page = max(1, int((TALLEST - top) / down))
    first_of_each_row = list(range(0, count, columns))

    pages = []
    axes = []
    for rows in evenly(first_of_each_row, rows_on_a_page) or [[]]:
        page = canvas(top + len(rows) * down)
        pages.append(page)
        if legend:
            spacing: style.Look = {"handlelength": 2.6, "columnspacing": 1.2, "borderaxespad": 0.2}
            page.legend(*handles(legend), loc="upper center", ncols=abreast, **spacing)
        for row, first in enumerate(rows):
            y = (len(rows) - 1 - row) * down + BELOW
            for column in range(min(columns, count - first)):
                x = left + column * across + gap
                axes.append(_panel(page, x, y, width, height))
    return pages, axes


def _usual_columns(count: int) -> int:
    """Four panels make a square, and up to nine fit in one."""
    if count == 4:
        return 2
    return 3 if count <= 9 else 4


def _panel(page: Figure, x: float, y: float, width: float, height: float) -> Axes:
    wide, tall = page.get_size_inches()
    ax = page.add_axes((x / wide, y / tall, width / wide, height / tall))
    ax.xaxis.set_label_coords(0.5, -0.23 / height)
    ax.yaxis.set_label_coords(-0.34 / width, 0.5)
    ax.locator_params(axis="x", nbins=min(8, int(TICKS_PER_INCH * width)), steps=[1, 2, 5, 10])
    ax.locator_params(axis="y", nbins=6, steps=[1, 2, 5, 10])
    return ax


def _abreast(labels: list[str]) -> int:
    """How many of a legend's entries go side by side, so that it takes the fewest lines."""
    widths = np.array([style.width_of(label) + SAMPLE for label in labels])
    for lines in range(1, len(labels)):
        abreast = math.ceil(len(labels) / lines)
        if sum(map(max, np.array_split(widths, abreast))) < WIDTH:
            return abreast
    return 1


def labelled_rows(
    count: int, labels: list[str], columns: int, legend: Legend | None = None
) -> tuple[list[Figure], list[Axes]]:
    """Panels with a row for each label, from y = 0 at the top."""
    labels = [style.shorten(label, LONGEST) for label in labels]
    margins = max(map(style.width_of, labels)), 0.25
    pages, axes = grid(count, legend, columns, LINE * len(labels) + PADDING, margins)
    for i, ax in enumerate(axes):
        is_leftmost = i % columns == 0
        _label_rows(ax, labels if is_leftmost else [""] * len(labels))
    return pages, axes


def stacked_rows(
    blocks: list[tuple[str, list[str]]], longest: float, legend: Legend
) -> tuple[list[Figure], list[Axes]]:
    """One panel below the other, each with a heading across the page and its own labels."""
    blocks = [
        (heading, [style.shorten(label, longest, style.SMALL) for label in labels])
        for heading, labels in blocks
    ]
    left = PADDING + max(style.width_of(text, style.SMALL) for _, rows in blocks for text in rows)
    around = 2 * ABOVE  # for the heading and the ticks
    top = LINE + PADDING

    on_pages: list[list[tuple[str, list[str], float]]] = [[]]
    for heading, labels in blocks:
        height = TIGHT_LINE * len(labels) + PADDING / 2
        used = sum(earlier + around for _, _, earlier in on_pages[-1])
        if on_pages[-1] and top + used + height + around > TALLEST:
            on_pages.append([])
        on_pages[-1].append((heading, labels, height))

    pages = []
    axes = []
    for on_page in on_pages:
        tall = top + sum(height + around for _, _, height in on_page)
        page = canvas(tall)
        page.legend(*handles(legend), loc="upper center", ncols=len(legend), borderaxespad=0.2)
        y = tall - top
        for heading, labels, height in on_page:
            page.text(0.005, (y - LINE) / tall, heading, weight="bold")
            y -= height + around
            ax = _panel(page, left, y + ABOVE, WIDTH - left - RIGHT, height)
            _label_rows(ax, labels)
            ax.tick_params(labelsize=style.SMALL)
            axes.append(ax)
        pages.append(page)
    return pages, axes


def _label_rows(ax: Axes, labels: list[str]) -> None:
    ax.set_yticks(range(len(labels)), labels, fontsize=style.TEXT)
    ax.set(ylim=(len(labels) - 0.4, -0.6), axisbelow=True)
    ax.grid(axis="y", color="#eeeeee")


def narrow(
    height: float, left: float, legend: Legend | None = None
) -> tuple[list[Figure], list[Axes]]:
    """One panel, whose type is still of a size to read when the page is as wide as a phone."""
    top = PADDING + (LINE if legend else 0)
    page = canvas(top + height + BELOW, NARROW)
    if legend:
        page.legend(*handles(legend), loc="upper right", ncols=len(legend), borderaxespad=0.1)
    width = NARROW - left - RIGHT
    ax = _panel(page, left, BELOW, width, height)
    ax.yaxis.set_label_coords((LINE - left) / width, 0.5)
    ax.tick_params(labelsize=style.TEXT)
    return [page], [ax]


def narrow_rows(labels: list[str], legend: Legend | None = None) -> tuple[list[Figure], list[Axes]]:
    """The same, with a row for each label."""
    labels = [style.shorten(label, NARROW_LABEL) for label in labels]
    left = max(map(style.width_of, labels)) + 2.5 * PADDING  # bold type is wider
    pages, [ax] = narrow(LINE * len(labels) + PADDING, left, legend)
    _label_rows(ax, labels)
    ax.locator_params(axis="x", nbins=3)
    return pages, [ax]


def inches_across(ax: Axes) -> float:
    return ax.get_position().width * WIDTH


def title(ax: Axes, name: str, note: str = "") -> None:
    """The name may be shortened, but not the note."""
    room = inches_across(ax) + PADDING
    points = style.TITLE if style.width_of(name, style.TITLE) <= room else style.SMALL
    if note:
        points = style.SMALL
        room -= style.width_of(note, points)
    ax.set_title(style.shorten(name, room, points) + note, fontsize=points)


def handles(legend: Legend) -> tuple[list[Line2D], list[str]]:
    from matplotlib.lines import Line2D

    return [Line2D([], [], **look) for _, look in legend], [text for text, _ in legend]
