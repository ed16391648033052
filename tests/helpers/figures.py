"""Drawing a figure."""

from itertools import combinations

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from calboost.report import style
from helpers.steps import DRAWINGS


def drawn(name, results):
    """The panels of a figure, once its pages are known to be fit to print."""
    with style.journal_style():
        sheets = DRAWINGS[name].draw(results)
        for figure in sheets:
            FigureCanvasAgg(figure).draw()
            assert (figure.get_size_inches() <= (6.5, 9)).all()
            assert min(text.get_fontsize() for text in figure.findobj(Text)) >= 7
            boxes = [artist.get_tightbbox() for artist in [*figure.axes, *figure.legends]]
            assert all(figure.bbox.contains(*at) for box in boxes for at in (box.p0, box.p1))
            assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    return [ax for figure in sheets for ax in figure.axes]
