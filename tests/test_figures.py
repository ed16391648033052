from itertools import combinations, product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from conftest import results_of
from matplotlib.backends.backend_agg import FigureCanvasAgg

from calboost.config.methods import BUILT_IN
from calboost.report import figures, style

PAPER = ["adamec", "csb2", "adac2", "calibrated"]
SIX = [1, 1.5, 2, 2.5, 5, 10]


@pytest.mark.parametrize(
    ("count", "methods", "costs"),
    [
        (1, PAPER, SIX),
        (15, PAPER, SIX),
        (2, [*BUILT_IN, "mine"], SIX),
        (1, [*BUILT_IN], [5]),
        (3, [r"$\bad{$", "_mine"], [0.01, 100]),
    ],
)
def test_nothing_is_clipped_and_nothing_overlaps(count, methods, costs):
    datasets = [rf"set $\x{i}$" for i in range(count)]
    rows = pd.DataFrame(product(datasets, methods, costs), columns=["dataset", "method", "c"])
    mean = np.random.RandomState(0).uniform(0.2, 0.5, len(rows))
    summary = rows.assign(metric="average_cost", mean=mean, ci_low=mean - 0.1, ci_high=mean + 0.1)
    config = SimpleNamespace(datasets=datasets, methods=[SimpleNamespace(name=m) for m in methods])
    with style.journal_style():
        figure = figures()["fig2_average_cost"].draw(results_of(config, summary=summary))
        FigureCanvasAgg(figure).draw()
        boxes = [artist.get_tightbbox() for artist in [*figure.axes, *figure.legends]]
    assert all(figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1) for box in boxes)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_each_method_has_its_own_look_whatever_else_is_drawn():
    looks = style.looks([*BUILT_IN])
    assert len({(look["color"], look["marker"]) for look in looks.values()}) == len(BUILT_IN)
    assert style.looks(["csb2", "mine"])["csb2"] == looks["csb2"]
