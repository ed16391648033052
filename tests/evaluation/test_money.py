"""Every figure in money, against cases worked by hand."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as peer

from calboost.core.costs import Costs, decide
from calboost.data.arrays import Arrays, Units
from calboost.data.prices import Prices
from calboost.deciding import choice
from calboost.evaluation import predictions
from calboost.evaluation.comparisons import of_rows
from calboost.evaluation.experiment import Design
from calboost.evaluation.intervals import Cases
from calboost.evaluation.metrics import METRICS, Outcome
from calboost.evaluation.repeats import repeats_of
from calboost.methods.method import Method
from calboost.report.deciding.page import drivers
from helpers.formulas import predictions_in, protocol
from helpers.money import PRICED, advice, one_table, rows_of
from helpers.priced import FOLDS, MISS, SHARE, P, Y, paid
from helpers.tables import blobs

pytestmark = pytest.mark.filterwarnings("ignore:There are gaps in 'visits'")


@pytest.mark.parametrize("seed", range(3))
def test_acting_saves_what_the_formula_says(seed):
    p, miss, alarm, action = np.random.RandomState(seed).rand(4, 200) * [[1], [90], [9], [20]]
    costs = Costs.of_acting(miss, alarm, action, 0.3)
    saving = p * 0.3 * miss - (1 - p) * alarm - action
    np.testing.assert_allclose(costs.expected_saving(p), saving)
    np.testing.assert_array_equal(decide(p, costs.threshold), saving > 0)
    assert not decide(np.ones(200), costs.threshold)[0.3 * miss < action].any()


def test_the_gain_is_paired_row_by_row_with_the_featureless_rule():
    [row] = one_table(PRICED, {"calibrated": P}, FOLDS)["savings"].itertuples()
    gains = paid(SHARE) - paid(P)
    test = stats.ttest_1samp(gains, 0)
    assert [row.gain, row.gain_low, row.gain_high] == pytest.approx(
        [gains.mean(), *test.confidence_interval()]
    )
    assert row.p_gain == pytest.approx(test.pvalue)
    assert row.rule_saving == pytest.approx((~Y).mean() - paid(SHARE).mean())
    assert row.saving == pytest.approx(row.gain + row.rule_saving)


def test_a_group_is_one_case_and_a_repeat_adds_none():
    def half_width(data, tests):
        said = [predictions.Prediction(P[mask], share=0.25) for mask in tests]
        tested = [
            predictions.TestPredictions("m", 5, k, data.of(tests[k]), one)
            for k, one in enumerate(said)
        ]
        losses = of_rows("d", {"m": tested}, Cases.of_rows([one.rows for one in tested]))
        [mean], _, [high] = losses.shared.interval(losses.costs)
        return (high - mean) / stats.t.ppf(0.975, min(losses.shared.freedom, len(losses.costs) - 1))

    tests = [k == FOLDS for k in range(5)]
    assert half_width(PRICED, tests * 3) == pytest.approx(stats.sem(paid(P)))
    group = np.arange(2000) % 100
    grouped = PRICED._replace(units=Units(group))
    assert half_width(grouped, tests) == pytest.approx(stats.sem(np.bincount(group, paid(P)) / 20))


def test_what_a_cost_column_saves_by_itself_makes_no_winner():
    results = one_table(PRICED, {"calibrated": SHARE + 0.01 * np.cos(np.arange(2000))}, FOLDS)
    assert results["savings"]["p_constant"][0] < 1e-6
    first, second, *_ = advice(results)
    assert "there is no winner" in first
    saving = (MISS * Y).sum() - paid(SHARE).sum()
    assert f"With no model, the best rule saves {saving:,.0f} on 2,000 rows" in first
    assert re.search(r"own part, .* is -?[\d.]+ \(95% interval -", second)


def test_the_totals_and_the_headline_by_hand():
    results = one_table(PRICED, {"calibrated": P}, FOLDS)
    totals = results["totals"].set_index("option")
    for option, p in {"nothing": 0 * P, "all": 0 * P + 1, "rule": SHARE, "model": P}.items():
        acts = p * MISS > 1 - p
        counts = [acts.sum(), (acts & Y).sum(), (acts & ~Y).sum(), (~acts & Y).sum()]
        saving = (MISS * Y).sum() - paid(p).sum()
        assert list(totals.loc[option, "flagged":"saving"]) == pytest.approx(
            [*counts, paid(p).sum(), saving]
        )
    headline, own_part, *_ = advice(results)
    assert f"saves {saving:,.0f} against doing nothing, and catches {counts[1]} of the" in headline
    assert f"is {(paid(SHARE) - paid(P)).sum():,.0f} (95% interval" in own_part


def test_the_recommended_method_is_chosen_unless_it_is_clearly_beaten():
    noisy = np.clip(P + 0.03 * np.cos(np.arange(2000)), 0, 1)
    if paid(noisy).mean() < paid(P).mean():
        near, best = P, noisy
    else:
        near, best = noisy, P
    results = one_table(PRICED, {"calibrated_blend": near, "cgada": best}, FOLDS)
    assert results["savings"]["method"][0] == "cgada"
    assert choice.kept(results) == "calibrated_blend"
    assert advice(results)[0].startswith("Use Calibrated blend")
    assert "CGAda cost less, but only within the noise" in advice(results)[2]

    results = one_table(PRICED, {"calibrated_blend": P, "cgada": Y * 1.0}, FOLDS)
    assert choice.kept(results) == "cgada"
    assert advice(results)[0].startswith("Use CGAda")


@pytest.mark.parametrize(
    ("other", "save", "why"),
    [("logistic_regression", "best", "cannot be saved"), ("cgada", "calibrated", "was asked for")],
)
def test_the_headline_names_the_method_that_is_saved(other, save, why):
    for p, opening in ((P, "Use Calibrated AdaBoost"), (SHARE, "The saved model is no winner")):
        results = one_table(PRICED, {"calibrated": p, other: Y * 1.0}, FOLDS, save=save)
        assert choice.kept(results) == "calibrated"
        assert advice(results)[0].startswith(opening)
        assert why in advice(results)[2]


def test_too_few_repeats_are_named_as_the_cause():
    p = np.where(np.arange(2000) < 1750, P, SHARE)  # so that the second repeat gains less
    results = one_table(rows_of(Y), {"calibrated": p}, np.arange(2000) // 1000, folds=None)
    assert not choice.winners(results)
    assert "because 2 repeats cannot give a verdict" in advice(results)[0]
    assert "do not rely" not in advice(results)[0]


def test_a_gain_without_money_is_counted_in_false_alarms():
    results = one_table(rows_of(Y), {"calibrated": P}, FOLDS)
    gain = (~Y).sum() - np.where(P > 1 / 6, ~Y, 5 * Y).sum()
    assert "Amounts are in false alarms, of which a miss costs 5." in advice(results)[0]
    assert f"is {gain:.0f} (95%" in advice(results)[1]


# Ten rows, sorted by label. One positive stands out, eight rows tie, and one negative is last.
BY_HAND = np.array([0.9, *[0.3] * 8, 0.05])


def by_hand(table, order=slice(None), action=0.0, success_rate=1.0):
    y = np.tile((np.arange(10) < 3)[order], 2)
    costs = Costs.of_acting(np.full(20, 10.0), np.full(20, 2.0), action, success_rate)
    prices = Prices(10.0, 2.0, action, success_rate)
    scores = {"calibrated": np.tile(BY_HAND[order], 2)}
    return one_table(rows_of(y, costs), scores, np.arange(20) // 10, prices=prices)[table]


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
def test_the_workload_and_trust_share_ties_evenly(order):
    # A tied row saves (2 * 10 - 6 * 2) / 8 = 1, and a row at random (3 * 10 - 7 * 2) / 10 = 1.6.
    workload = by_hand("workload", order).set_index("limit")  # of 20 rows
    assert list(workload["gain"].iloc[[0, 1, 2, 6, -1]]) == pytest.approx([0, 8.4, 16.8, 12, 4])
    counts = workload[["flagged", "tp", "fn", "fp", "total_cost", "featureless"]]
    assert list(counts.loc[10]) == pytest.approx([10, 4, 2, 6, 32, 44])
    assert list(counts.iloc[-1]) == pytest.approx([18, 6, 0, 12, 24, 28])
    assert list(workload["saving"].iloc[[0, 1, -1]]) == pytest.approx([0, 10, 36])
    trust = by_hand("trust", order)
    assert list(trust["observed"]) == pytest.approx([0, *[0.25] * 8, 1])
    assert list(trust["predicted"]) == pytest.approx(sorted(BY_HAND))


def test_a_limit_does_not_make_the_featureless_rule_act_at_a_loss():
    workload = by_hand("workload", action=0.5, success_rate=0.5).set_index("limit")
    assert list(workload.loc[1, ["featureless", "gain"]]) == pytest.approx([60, 4.5])


def test_what_if_by_hand():
    columns = ["average_cost", "gain", "if_told", "flagged_if_told"]
    found = by_hand("what_if", action=0.5, success_rate=0.5).set_index(["changed", "factor"])
    found = 10 * found[columns]
    # Flagging the first row costs 25.5, and the rule, which acts on none, costs 30.
    assert list(found.loc["nothing", 1]) == pytest.approx([25.5, 4.5, 4.5, 1])
    assert list(found.loc["miss_cost", 2]) == pytest.approx([50.5, -1.5, 2.5, 9])
    # With an alarm at 1, acting on all costs 15 + 5 + 7, and flagging nine 15 + 4.5 + 6.
    assert list(found.loc["alarm_cost", 0.5]) == pytest.approx([25.5, 1.5, 1.5, 9])
    assert list(found.loc["action_cost", 2]) == pytest.approx([26, 4, 4, 1])
    # With every miss averted, acting on all costs 5 + 14, and flagging nine 4.5 + 12.
    assert list(found.loc["success_rate", 2]) == pytest.approx([20.5, -1.5, 2.5, 9])


def test_a_prior_weights_every_metric():
    data = rows_of(Y).at_prior(0.05)
    called = P > 0.4
    outcome = Outcome(Y, P, called, Costs(5), data.weight)
    weights = {"sample_weight": data.weight}
    expected = {
        "average_cost": 0.05 * 5 * (~called[Y]).mean() + 0.95 * called[~Y].mean(),
        "precision": peer.precision_score(Y, called, **weights),
        "f_measure": peer.f1_score(Y, called, **weights),
        "brier": peer.brier_score_loss(Y, P, **weights),
        "log_loss": peer.log_loss(Y, P, **weights),
        "roc_auc": peer.roc_auc_score(Y, P),
        "average_precision": peer.average_precision_score(Y, P, **weights),
        "mcc": peer.matthews_corrcoef(Y, called, **weights),
    }
    assert {name: METRICS[name].compute(outcome) for name in expected} == pytest.approx(expected)
    assert data.ratio_to_train_on(5) == pytest.approx(5 * (0.05 / 0.95) * (~Y).sum() / Y.sum())


def test_a_prior_corrects_the_probabilities_that_are_tested():
    X, y = blobs(200)
    recipe = Method.of("calibrated_cv").recipe()
    data = Arrays(X, y, np.arange(200))
    [plain], [corrected] = (
        predictions_in(repeats_of(rows, "d", protocol(folds=5))[0], [recipe])
        for rows in (data, data.at_prior(0.1))
    )
    np.testing.assert_allclose(1 / corrected.score - 1, 9 * (1 / plain.score - 1))
    assert (plain.share, corrected.share) == (0.5, 0.1)


@pytest.mark.parametrize(("rows", "count"), [(300, 15), (1500, 10), (2000, 5)])
def test_folds_are_repeated_only_on_a_short_table(rows, count):
    assert len(protocol(folds=5, repeats=None).splitting.draw("d", Y[:rows])) == count


@pytest.mark.parametrize(("times", "count"), [(3, 1), (4, 2), (60, 5)])
def test_by_default_few_times_make_fewer_folds(times, count):
    units = Units(time=np.arange(600) * times // 600)
    assert len(protocol(folds=5, repeats=None).splitting.draw("d", Y[:600], units)) == count


def test_a_split_by_time_says_what_its_interval_leaves_out():
    design = Design(by_time=True)
    data = rows_of(Y)._replace(X=P[:, np.newaxis], units=Units(time=np.arange(2000)))
    results = one_table(data, {"calibrated": P}, np.arange(2000) // 400, design)
    assert results["splits"]["intervals"].item() == "blocks"
    assert "No test can see a change that begins after its last row" in advice(results)[-1]


def test_the_leading_driver_keeps_its_place_though_it_is_within_the_noise():
    columns = {"method": "m", "column": list("abcd"), "rise": [4, 3, 2, 1], "ci_low": [-1, 1, 1, 1]}
    savings = pd.DataFrame({"method": ["m"], "p_gain": 0})
    assert drivers({"drivers": pd.DataFrame(columns), "savings": savings}) == (
        "It leans most on a, then b, then c. For a, that is within the noise."
    )


LOG_ODDS = np.log(P / (1 - P))


def against(current, other, as_given=LOG_ODDS, save="best"):
    design = Design(priced=True, scores="old")
    scores = {"calibrated_blend": other, "current": current}
    results = one_table(PRICED._replace(scores=as_given), scores, FOLDS, design, save)
    results["scores"]["brier"] = 0.0  # as for a method that gives probabilities
    return results


def test_what_switching_and_recalibrating_add_is_paired_row_by_row():
    blunt = (P + 3 * SHARE) / 4
    results = against(blunt, P, as_given=P**3)
    found = results["switching"].set_index("other")[["adds", "adds_low", "adds_high"]]
    for other, added in (
        ("current", paid(blunt) - paid(P)),
        ("uncalibrated", paid(P**3) - paid(blunt)),
    ):
        interval = stats.ttest_1samp(added, 0).confidence_interval()
        assert list(found.loc[other]) == pytest.approx([added.mean(), *interval])
    said = advice(results)
    assert said[0].startswith("Use Calibrated blend")
    assert said[2].startswith("The scores in old were recalibrated")
    assert said[3].startswith("The model in use is beaten: switching to Calibrated blend adds")
    assert list(results["totals"]["method"][3:]) == ["current", "calibrated_blend"]
    assert advice(against(P, blunt))[3].startswith("The model in use is not beaten")

    said = advice(against(blunt, P, save="current"))
    assert said[0].startswith("What is saved is the model in use")
    assert "but another was asked for" in said[4]


def test_the_model_in_use_stays_unless_switching_clearly_pays():
    mends_one = np.where(np.arange(2000) == np.argmax(Y & (P * MISS < 1 - P)), 1, P)
    results = against(P, mends_one)
    assert results["savings"]["method"][0] == "calibrated_blend"
    assert choice.kept(results) == "current"
    assert advice(results)[0].startswith("Keep the model in use")
    assert advice(results)[3].startswith("The model in use is not clearly beaten")
    assert list(results["switching"]["other"]) == ["current"]  # log odds are no probabilities
