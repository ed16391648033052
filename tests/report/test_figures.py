"""The figures of a study, as matplotlib holds them."""

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from helpers.studies import BUILT_IN, dataset
from helpers.tables import blobs

PAPER = ["adamec", "csb2", "adac2", "calibrated"]

SIX = [1, 1.5, 2, 2.5, 5, 10]


@pytest.fixture
def drawn(study, tmp_path):
    """A quick study. Any name that is not built in is AdaMEC's."""

    def drawn(methods, names="a", **config):
        keys = dataset(tmp_path, "d", *blobs(40))
        entries = [m if m in BUILT_IN else {"name": m, "variant": "adamec"} for m in methods]
        quick = {"repeats": 2, "rounds": 2, "costs": SIX} | config
        found = study(datasets=dict.fromkeys(names, keys), methods=entries, **quick)
        return found.run(without=["report"])

    return drawn


@pytest.mark.parametrize(
    ("count", "methods", "costs", "panels"),
    [
        (1, PAPER, SIX, 1),
        (23, PAPER, SIX, 23),
        (2, [*BUILT_IN, "mine"], SIX, 12),
        (1, BUILT_IN, [5], 1),
        (3, [f"{'W' * 50}{i}" for i in range(50)], [5], 6),
        (3, [r"$\bad{$", "_mine", "顧客"], [0.01, 100], 3),
    ],
)
def test_curves_fit_their_pages(drawn, count, methods, costs, panels):
    datasets = [f"a long name for the set $^^{i}$" for i in range(count)]
    axes = drawn(methods, datasets, costs=costs, repeats=1).panels("fig2_average_cost")
    assert len(axes) == panels
    assert len({ax.get_title().removesuffix(" (log)") for ax in axes}) == count


def test_a_wide_interval_does_not_stretch_the_axis_of_a_share(drawn):
    found = drawn(["adamec"])
    ends = found["summary"].query("metric == 'f_measure'")
    assert ends["ci_low"].min() < -0.05 < 1.05 < ends["ci_high"].max()
    [ax] = found.panels("fig3_f_measure")
    assert ax.get_ylim() == (-0.05, 1.05)


def test_a_bar_spans_the_methods_within_the_critical_difference(study, tmp_path):
    """Each method gets a feature of its own, and so the same rank on each dataset."""
    rng = np.random.RandomState(0)
    y = np.arange(400) % 2 == 0
    X = y[:, np.newaxis] * [9, 2, 1, 0] + rng.randn(400, 4)
    keys = dataset(tmp_path, "d", X, y)
    methods = [
        {"name": f"m{k}", "estimator": f"{__name__}.One", "params": {"k": k}} for k in range(4)
    ]
    found = study(datasets=dict.fromkeys("abcd", keys), methods=methods, costs=1).run()
    assert list(found["ranks"]["mean_rank"]) == [1, 2, 3, 4]
    assert 2 < found["ranks"]["critical_difference"][0] < 3
    [ax] = found.panels("critical_difference")
    spans = [bar.get_segments()[0][:, 1].round().tolist() for bar in ax.collections]
    assert spans == [[0, 2], [1, 3]]


class One(GaussianNB):
    def __init__(self, k=0):
        super().__init__()
        self.k = k

    def fit(self, X, y):
        return super().fit(X * (np.arange(4) == self.k), y)

    def predict_proba(self, X):
        return super().predict_proba(X * (np.arange(4) == self.k))


def looks_in(found):
    legends = [legend for page in found.pages("fig2_average_cost") for legend in page.legends]
    entries = [entry for legend in legends for entry in zip(legend.texts, legend.get_lines())]
    return {text.get_text(): (line.get_color(), line.get_marker()) for text, line in entries}


def test_each_method_has_its_own_look_whatever_else_is_drawn(drawn):
    looks = looks_in(drawn(BUILT_IN, repeats=1))
    assert len(set(looks.values())) == len(looks) >= len(BUILT_IN)
    assert looks_in(drawn(["csb2", "mine"]))["CSB2"] == looks["CSB2"]


@pytest.mark.parametrize("count", [2, 6, 10])
def test_no_two_curves_in_a_panel_share_a_colour(drawn, count):
    methods = ["adamec", "adacost", "asymada", "mine", "adac3", "constant", *"wxyz"][:count]
    [ax] = drawn(methods).panels("fig2_average_cost")
    assert len({line.get_color() for line in ax.lines}) == count
