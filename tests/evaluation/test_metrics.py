"""Metrics, their intervals and their tables."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from calboost.core.costs import Costs
from calboost.evaluation import comparisons
from calboost.evaluation.intervals import Dependence
from calboost.evaluation.metrics import METRICS, Outcome
from calboost.evaluation.results import read_table, table_text
from helpers.formulas import results_of, runs_of


@pytest.mark.parametrize("seed", range(5))
def test_the_metrics_of_scores_are_scikit_learns(seed):
    rng = np.random.RandomState(seed)
    p = rng.uniform(0.01, 0.99, 200).round(seed + 2)  # with ties
    y = rng.rand(200) < p**2
    found = {name: m.compute(Outcome(y, p, p > 0.3, Costs(2))) for name, m in METRICS.items()}
    assert found["roc_auc"] == pytest.approx(metrics.roc_auc_score(y, p))
    assert found["brier"] == pytest.approx(metrics.brier_score_loss(y, p))
    assert found["log_loss"] == pytest.approx(metrics.log_loss(y, p))


def test_the_calibration_error_weighs_each_bins_gap_by_its_rows():
    p, y = np.array([0.1, 0.15, 0.14, 1.0]), np.array([True, False, False, False])
    error = METRICS["calibration_error"].compute(Outcome(y, p, y, Costs(1)))
    assert error == pytest.approx(3 / 4 * (1 / 3 - 0.13) + 1 / 4)


def test_metrics_and_intervals():
    runs = runs_of([(8, 4, 6, 2), (0, 0, 10, 10), (10, 10, 0, 0)])
    summary = results_of(runs=runs)["summary"].set_index("metric")
    assert list(runs["average_cost"]) == [0.7, 2.5, 0.5]
    assert list(runs["f_measure"]) == [16 / 22, 0, 2 / 3]
    assert summary["n"].to_dict() == {
        "average_cost": 3,
        "f_measure": 3,
        "precision": 2,
        "recall": 3,
    }
    assert summary["mean"]["precision"] == pytest.approx((8 / 12 + 0.5) / 2)
    expected = stats.ttest_1samp([0.7, 2.5, 0.5], 0).confidence_interval()
    assert list(summary.loc["average_cost", ["ci_low", "ci_high"]]) == pytest.approx(expected)
    [row] = results_of(runs=runs)["ranking"].to_dict("records")
    assert row["ci_high"] - row["mean"] == pytest.approx(np.ptp(expected) / 2 * np.sqrt(2))
    assert (row["constant"], row["all_positive"]) == (0.5, pytest.approx(1 / 3))


def test_the_corrected_test_and_holm():
    gaps = np.c_[np.random.RandomState(0).randn(30) + 0.6, np.zeros(30), np.full(30, 0.1)]
    t = stats.ttest_1samp(gaps[:, 0], 0).statistic / np.sqrt(1 + 30 / 3)
    assert Dependence(1 / 3).test(gaps) == pytest.approx([2 * stats.t.sf(t, 29), 1, 0])
    assert comparisons.holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx(
        [0.09, 0.04, 0.09, 0.6]
    )


def test_names_stay_text_in_tables(tmp_path):
    names = ["=1+1", "+a", "-a", "@a", "'a", "NA", "007", 'a,"b"']
    (tmp_path / "t.csv").write_text(table_text(pd.DataFrame({"dataset": names, "mean": -1.5})))
    assert list(read_table(tmp_path / "t.csv")["dataset"]) == names
    assert (tmp_path / "t.csv").read_text().splitlines()[1:5] == [f"'{n},-1.5" for n in names[:4]]
