"""One look per method in every figure, and one style of type."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from calboost.methods.table import METHODS

# Okabe and Ito's colour-blind-safe palette, less its yellow.
ORANGE = "#E69F00"
BLUE = "#0072B2"
GREEN = "#009E73"
RED = "#D55E00"
SKY = "#56B4E9"
PINK = "#CC79A7"
COLOURS = ORANGE, BLUE, GREEN, RED, SKY, PINK
# From Paul Tol's, for a panel that has more curves than those six and black.
FURTHER_COLOURS = "#332288", "#882255", "#999933", "#666666"
GREY = "#777777"
PALE = "#bbbbbb"
DASHES = [(0, (4, 1.5)), (0, (1, 1)), (0, (5, 1.5, 1, 1.5)), (0, (2, 1)), (0, (7, 2)), "-"]
MARKERS = "s^vDP<X>*hpd"

SIZE = len(COLOURS)
# Sizes of type in points, at the size that a page is saved in.
TEXT = 8
TITLE = 9
SMALL = 7
POINTS_PER_INCH = 72

Look = dict[str, Any]  # keywords for matplotlib, such as the properties of a line

RC: dict[Any, Any] = {
    "font.size": TEXT,
    "axes.titlesize": TITLE,
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "xtick.labelsize": SMALL,
    "ytick.labelsize": SMALL,
    "ytick.major.size": 2.5,
    "ytick.major.pad": 1.5,
    "legend.frameon": False,
    "lines.linewidth": 1.0,
    "lines.markersize": 3.8,
    "lines.markeredgewidth": 0.8,
    "text.parse_math": False,  # a `$` in a name is a dollar sign
    "pdf.fonttype": 42,
}


@contextmanager
def journal_style() -> Iterator[None]:
    """Matplotlib would warn of each missing letter in each panel; `illegible` finds them once."""
    import matplotlib

    with matplotlib.rc_context(RC), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib .* not support .* natively")
        yield


def illegible(names: Iterable[str]) -> list[str]:
    """The names with a letter that the font lacks."""
    from matplotlib import font_manager as fonts

    font = fonts.get_font(fonts.findfont(fonts.FontProperties()))
    return [name for name in names if not all(font.get_char_index(ord(x)) for x in name)]


@cache
def width_of(text: str, points: float = TEXT) -> float:
    """In inches."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(size=points)
    width, _, _ = text_to_path.get_text_width_height_descent(text, font, ismath=False)
    return width / POINTS_PER_INCH


def shorten(text: str, inches: float, points: float = TEXT) -> str:
    """On one line. It is cut from the middle, since names often differ only at the end."""
    text = " ".join(text.split())
    short = text
    keep = len(text) // 2
    while keep > 1 and width_of(short, points) > inches:
        keep -= 1
        short = f"{text[:keep]}…{text[-keep:]}"
    return short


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
                "ls": DASHES[(k + g) % SIZE],
                "mfc": "white",
            }
    return {method: look for method, look in result.items() if method in methods}


def told_apart(together: dict[str, Look]) -> dict[str, Look]:
    """For one panel. Where families meet, a method whose colour is taken gets one that is free."""
    own = [look["color"] for look in together.values()]
    free = [colour for colour in (*COLOURS, *FURTHER_COLOURS) if colour not in own]
    found = {}
    for k, (method, look) in enumerate(together.items()):
        found[method] = look | {"color": free.pop(0)} if own[k] in own[:k] else look
    return found
