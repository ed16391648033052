from itertools import product

import numpy as np
import pandas as pd
import pytest

from calboost.methods.table import BUILT_IN
from calboost.report import style
from helpers.figures import drawn
from helpers.steps import experiment, results_of

PAPER = ["adamec", "csb2", "adac2", "calibrated"]

SIX = [1, 1.5, 2, 2.5, 5, 10]


@pytest.mark.parametrize(
    ("count", "methods", "costs", "panels"),
    [
        (1, PAPER, SIX, 1),
        (23, PAPER, SIX, 23),
        (2, [*BUILT_IN, "mine"], SIX, 12),
        (1, [*BUILT_IN], [5], 1),
        (3, [f"{'W' * 50}{i}" for i in range(50)], [5], 6),
        (3, [r"$\bad{$", "_mine", "顧客"], [0.01, 100], 3),
    ],
)
def test_curves_fit_their_pages(count, methods, costs, panels):
    datasets = [rf"a long name for the set $\x{i}$" for i in range(count)]
    rows = pd.DataFrame(product(datasets, methods, costs), columns=["dataset", "method", "c"])
    mean = np.random.RandomState(0).uniform(0.2, 0.5, len(rows))
    summary = rows.assign(metric="average_cost", mean=mean, ci_low=mean - 0.1, ci_high=mean + 0.1)
    axes = drawn("fig2_average_cost", results_of(experiment(methods, datasets), summary=summary))
    assert len(axes) == panels
    assert len({ax.get_title() for ax in axes}) == count


def test_a_wide_interval_does_not_stretch_the_axis_of_a_share():
    rows = pd.DataFrame({"dataset": "d", "method": "csb2", "c": SIX, "metric": "f_measure"})
    summary = rows.assign(mean=0.5, ci_low=-6.0, ci_high=7.0)
    [ax] = drawn("fig3_f_measure", results_of(experiment(["csb2"], ["d"]), summary=summary))
    assert ax.get_ylim() == (-0.05, 1.05)


def test_a_bar_spans_the_methods_within_the_critical_difference():
    ranks = pd.DataFrame(
        {
            "method": PAPER,
            "mean_rank": [1, 2.5, 3, 3.5],
            "critical_difference": 1.5,
            "friedman_p": 0.01,
        }
    )
    [ax] = drawn("critical_difference", results_of(experiment(PAPER), ranks=ranks))
    spans = [bar.get_segments()[0][:, 1].round().tolist() for bar in ax.collections]
    assert spans == [[0, 1], [1, 3]]


def test_each_method_has_its_own_look_whatever_else_is_drawn():
    looks = style.looks([*BUILT_IN])
    assert len({(look["color"], look["marker"]) for look in looks.values()}) == len(BUILT_IN)
    assert style.looks(["csb2", "mine"])["csb2"] == looks["csb2"]


@pytest.mark.parametrize("count", [2, 6, 10])
def test_no_two_curves_in_a_panel_share_a_colour(count):
    methods = ["adamec", "adacost", "asymada", "mine", "adac3", "constant", *"wxyz"][:count]
    rows = pd.DataFrame(product("d", methods, SIX), columns=["dataset", "method", "c"])
    summary = rows.assign(metric="average_cost", mean=0.3, ci_low=0.2, ci_high=0.4)
    [ax] = drawn("fig2_average_cost", results_of(experiment(methods, "d"), summary=summary))
    assert len({line.get_color() for line in ax.lines}) == count
