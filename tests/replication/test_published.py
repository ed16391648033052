"""The published numbers, and a verdict on them."""

from dataclasses import replace

import pandas as pd
import pytest

from calboost.evaluation import curves
from calboost.replication import claims, measures, published
from helpers.formulas import experiment, results_of, runs_of
from helpers.tables import ROOT, read_table


def test_agreement_is_as_defined():
    points = read_table(ROOT / "data/published/figures_2015.csv")
    for extra, expected in [(0.0119, 384), (0.0121, 0)]:
        mean = points["mean"] + points["ci95_half_width"] + extra
        ours = points.iloc[:, 1:5].assign(mean=mean, ci_low=mean - 0.01, ci_high=mean + 0.01)
        table = results_of(summary=ours, figures_2015=points)["agreement"]
        assert (len(table), table["agrees"].sum()) == (384, expected)
    widths = points.query("metric == 'average_cost'")["ci95_half_width"]
    assert published.score(table)[2] == pytest.approx(widths.mean() + 0.0121)


def test_the_cheaper_constant_answer_has_the_published_area():
    ratios = {r for c in (100, 50, 25, 20, 15, 10, 5, 2.5, 2, 1.5, 1) for r in (c, 1 / c)}
    runs = pd.concat(runs_of([(9, 7, 0, 0) if c > 1 else (0, 0, 7, 9)], c=c) for c in ratios)
    about = replace(experiment("m"), replicates=2016)
    assert curves.areas(results_of(about, runs=runs)["brier_curves"]).item() == pytest.approx(
        0.2499, abs=5e-5
    )


@pytest.mark.parametrize(
    ("wins_on", "verdict"),
    [(claims.ALL, "holds"), (("heart", "wdbc"), "partly"), (("heart", "pima"), "does not hold")],
)
def test_a_verdict_follows_the_evidence(wins_on, verdict):
    def counts(good):
        return [(20, 4 + i % 2, 16 - i % 2, 0) if good else (20, 20, 0, 0) for i in range(10)]

    runs = pd.concat(
        runs_of(
            counts(method == "calibrated" and name in wins_on), dataset=name, method=method, c=c
        )
        for name in claims.ALL
        for method in measures.METHODS
        for c in measures.COSTS
    ).assign(n_learners=100)
    bins = pd.DataFrame(
        {
            "dataset": name,
            "method": "calibrated",
            "stage": stage,
            "bin": 0,
            "repeat": repeat,
            "rows": 10,
            "total": 10 * p,
            "positives": 9,
        }
        for name in claims.ALL
        for stage, p in (("before", 0.6), ("after", 0.88))
        for repeat in range(10)
    )
    verdicts = results_of(runs=runs, bins=bins)["claims"].set_index("name")["verdict"]
    assert verdicts["main"] == verdicts["f_best"] == verdict
    assert verdicts["distortion"] == verdicts["calibration"] == verdicts["aggressive"] == "holds"
    assert verdicts["adamec_worst"] == verdicts["adamec_learners"] == "does not hold"
