import json
from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, experiment, results_of
from scipy import stats
from sklearn import metrics

from calboost.config.model import ProtocolKeys
from calboost.core.costs import Costs
from calboost.core.errors import InputError
from calboost.evaluation import chance, comparisons, curves, ranks
from calboost.evaluation.intervals import Dependence
from calboost.evaluation.metrics import CONSTANTS, METRICS, Outcome
from calboost.evaluation.reference import Summary, check
from calboost.evaluation.results import read_table, table_text
from calboost.migrations.files import reference_source
from calboost.replication import claims, measures, published

OF_DECISIONS = ["average_cost", "precision", "recall", "f_measure"]


def runs_of(counts, c=5.0, **key):
    records = []
    for tp, fp, tn, fn in counts:
        y, said = (np.repeat(cells, (tp, fp, tn, fn)) > 0 for cells in ([1, 0, 0, 1], [1, 1, 0, 0]))
        values = {
            name: METRICS[name].compute(Outcome(y, said, said, Costs(c))) for name in OF_DECISIONS
        }
        values |= dict(zip(CONSTANTS, Outcome(y, said, said, Costs(c)).constants))
        records.append({"tp": tp, "fp": fp, "tn": tn, "fn": fn} | values)
    table = pd.DataFrame(records).reindex(columns=["tp", "fp", "tn", "fn", *METRICS, *CONSTANTS])
    table["featureless_cost"] = table[CONSTANTS].min(axis=1)
    return table.assign(**{"dataset": "d", "method": "m", "c": c} | key, repeat=table.index)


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


@pytest.mark.parametrize("seed", range(3))
def test_the_permutation_tests_of_ranks_are_exact_where_that_is_quick(seed):
    scores = pd.DataFrame(np.random.RandomState(seed).randint(4, size=(5, 3)) + np.arange(3))
    found = scores.rank(axis=1).to_numpy()
    sums = np.array(list(product(*map(permutations, found)))).sum(axis=1)
    exact = ((sums**2).sum(axis=1) >= (found.sum(axis=0) ** 2).sum()).mean()
    row = ranks.mean_ranks(scores).iloc[0]
    assert row["friedman_p"] == pytest.approx(exact)
    for pair in ranks.pairs_of_ranks(scores).itertuples():
        gap = found[:, pair.other].sum() - found[:, pair.method].sum()
        assert pair.difference == -gap / 5 <= 0
        assert pair.p == pytest.approx((np.ptp(sums, axis=1) >= gap).mean())
        assert (pair.p < 0.05) == (gap / 5 > row["critical_difference"])


def test_a_drawn_p_is_never_below_the_exact_one_and_little_above(monkeypatch):
    tables = [
        pd.DataFrame(np.random.RandomState(k).rand(7, 4) + np.arange(4) / 6) for k in range(8)
    ]
    exact = np.array([ranks.mean_ranks(scores)["friedman_p"][0] for scores in tables])
    monkeypatch.setattr(chance, "MOST_COUNTED", 0)
    drawn = np.array([ranks.mean_ranks(scores)["friedman_p"][0] for scores in tables])
    assert ((drawn > exact) & (drawn < exact + 0.012)).all()


def test_with_many_datasets_the_tests_of_ranks_are_friedmans_and_nemenyis():
    scores = pd.DataFrame(np.random.RandomState(0).rand(60, 6))
    row = ranks.mean_ranks(scores).iloc[0]
    expected = stats.friedmanchisquare(*scores.T.to_numpy()).pvalue
    assert row["friedman_p"] == pytest.approx(expected, abs=0.02)
    q = stats.studentized_range.ppf(0.95, 6, np.inf) / np.sqrt(2)
    assert row["critical_difference"] == pytest.approx(q * np.sqrt(7 / 60), rel=0.02)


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


class TestCheck:
    reference = read_table(ROOT / "data/reference/paper/summary.csv")
    protocol = reference_source(
        json.loads((ROOT / "data/reference/paper/protocol.json").read_text())
    )

    def check(self, summary, reference=reference, **changes):
        now = Summary(summary, self.protocol | changes)
        then = Summary(reference, self.protocol)
        passed, lines = check(now, then, lambda keys: ProtocolKeys(**keys).model_dump())
        return passed, "\n".join(lines)

    def test_a_configured_subset_passes(self):
        part = self.reference.query("dataset == 'heart' and c == 5")
        heart = {"heart": self.protocol["datasets"]["heart"]}
        found = self.check(part, datasets=heart, costs=[5], metrics=["recall", "brier", "new"])
        assert found == (
            True,
            "no reference for these metrics: new\n"
            "All 5 rows match the reference. 0 used the allowance "
            "for a library's classifier.",
        )

    def test_a_later_format_is_refused(self):
        with pytest.raises(InputError, match="later calboost"):
            check(Summary(None, {}), Summary(None, {"format": 99}), dict)

    @pytest.mark.parametrize("column", ["mean", "ci_low", "ci_high", "n"])
    @pytest.mark.parametrize("change", [1e-6, np.nan])
    def test_a_changed_value_fails(self, column, change):
        summary = self.reference.astype({"n": float})
        summary.loc[0, column] += change
        passed, text = self.check(summary)
        assert not passed
        assert f"heart, adac2, c = 1, average_cost: {column}" in text

    def test_a_missing_row_fails(self):
        assert "missing from the results" in self.check(self.reference[1:])[1]
        assert "missing from the reference" in self.check(self.reference, self.reference[1:])[1]
        assert not self.check(self.reference[:0], self.reference[:0])[0]

    def test_a_users_own_has_no_reference(self):
        summary = pd.concat([self.reference, self.reference.assign(dataset="mine")])
        passed, text = self.check(summary, datasets=self.protocol["datasets"] | {"mine": ""})
        assert passed
        assert "no reference for these datasets: mine" in text

    def test_the_cause_is_named(self):
        summary = self.reference.assign(n=10)
        assert "`repeats` is 10" in self.check(summary, protocols={"base": {"repeats": 10}})[1]
        assert "the data of heart changed" in self.check(summary, datasets={"heart": "x"})[1]

    def test_a_run_in_which_nothing_was_compared_fails(self):
        passed, text = self.check(self.reference.assign(dataset="mine"), datasets={"mine": ""})
        assert not passed
        assert "Nothing was compared" in text

    def as_a_classifier(self, factor, options=(), own_code=(None, None), size=1.0):
        """The lines on results in which adac2, now a library's classifier, is off by a factor."""
        ends = ["mean", "ci_low", "ci_high"]
        then = self.reference.copy()
        then[ends] *= size
        now = then.copy()
        now.loc[now["method"] == "adac2", ends] *= factor
        method = {"name": "adac2", "estimator": "some.Model"}
        summaries = []
        for rows, entry, code in zip((now, then), (method | dict(options), method), own_code):
            changes = {"methods": self.protocol["methods"] | {"adac2": entry}}
            changes["own_code"] = {"adac2": code} if code else {}
            summaries.append(Summary(rows, self.protocol | changes))
        passed, lines = check(*summaries, dict)
        return passed, "\n".join(lines)

    def test_a_librarys_classifier_has_an_allowance_whose_use_is_counted(self):
        passed, text = self.as_a_classifier(1 + 1e-5)
        assert passed
        moved = self.reference.query("method == 'adac2' and mean > 0")
        assert f" {len(moved)} used the allowance" in text
        assert not self.as_a_classifier(1.001)[0]

    def test_a_small_mean_cannot_double(self):
        assert not self.as_a_classifier(2, size=1e-4)[0]

    @pytest.mark.parametrize(
        ("change", "cause"),
        [
            ({"options": {"params": {"C": 2}}}, "the options of adac2 changed"),
            ({"own_code": ("new", "old")}, "the code in the folder of adac2 changed"),
            ({"own_code": ("new", None)}, "0 used the allowance"),  # a reference that lacks it
        ],
    )
    def test_a_method_that_has_changed_has_no_allowance(self, change, cause):
        passed, text = self.as_a_classifier(1 + 1e-5, **change)
        assert not passed
        assert cause in text
        assert self.as_a_classifier(1, **change)[0]


def test_names_stay_text_in_tables(tmp_path):
    names = ["=1+1", "+a", "-a", "@a", "'a", "NA", "007", 'a,"b"']
    (tmp_path / "t.csv").write_text(table_text(pd.DataFrame({"dataset": names, "mean": -1.5})))
    assert list(read_table(tmp_path / "t.csv")["dataset"]) == names
    assert (tmp_path / "t.csv").read_text().splitlines()[1:5] == [f"'{n},-1.5" for n in names[:4]]
