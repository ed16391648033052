"""The register of figures.

A function under `@figure`, in any module of this package, is a file of figures/ named after the
function. Planning a run imports them all, so matplotlib, which is slow, waits until they draw.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from calboost.discover import import_all
from calboost.evaluation.results import Results, When, always

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Draw = Callable[[Results], list["Figure"]]  # its pages


class Drawing(NamedTuple):
    draw: Draw
    title: str
    caption: str
    when: When


_DRAWINGS: dict[str, Drawing] = {}


def figure(title: str, caption: str, when: When = always) -> Callable[[Draw], Draw]:
    def register(draw: Draw) -> Draw:
        _DRAWINGS[draw.__name__] = Drawing(draw, title, caption, when)
        return draw

    return register


def drawings() -> dict[str, Drawing]:
    import_all("calboost.report")
    return dict(sorted(_DRAWINGS.items()))
