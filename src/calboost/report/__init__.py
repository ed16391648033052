"""Internal. Figures, the HTML page and the LaTeX tables. They read tables and never fit.

A function under `@figure` in any module here is a file of figures/, named after the function.
Planning a run imports them all, so matplotlib, which is slow to import, waits until they draw.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from calboost.analysis import Results, When
from calboost.discover import import_all

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Draw = Callable[[Results], list["Figure"]]  # its pages


class Drawing(NamedTuple):
    draw: Draw
    title: str
    caption: str
    when: When


_FIGURES: dict[str, Drawing] = {}


def figure(title: str, caption: str, when: When = lambda config: True) -> Callable[[Draw], Draw]:
    def register(draw: Draw) -> Draw:
        _FIGURES[draw.__name__] = Drawing(draw, title, caption, when)
        return draw

    return register


def figures() -> dict[str, Drawing]:
    import_all(__name__)
    return dict(sorted(_FIGURES.items()))
