"""Every figure in money, against cases worked by hand."""

import json
import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, TABLES, blobs, protocol
from scipy import stats
from sklearn import metrics as peer
from test_cli import calboost_in

from calboost import load_model
from calboost.config.methods import to_method
from calboost.core.costs import Costs, decide
from calboost.data.arrays import Arrays, Units
from calboost.data.field import Field
from calboost.data.prices import Prices
from calboost.data.splitter import TEST, TRAIN
from calboost.deciding import choice
from calboost.evaluation import predictions
from calboost.evaluation.comparisons import of_rows
from calboost.evaluation.experiment import BASE, Design, Experiment
from calboost.evaluation.intervals import Cases
from calboost.evaluation.metrics import METRICS, Outcome
from calboost.evaluation.repeats import repeats_of
from calboost.evaluation.results import Lone, Results, read_table
from calboost.evaluation.scoring import score, split_record
from calboost.methods.method import Method
from calboost.report.deciding import answer, switching

MODEL = ROOT / "tests/models/format1/model.json"  # a miss costs `value`, and a false alarm 20
TABLE = pd.read_csv(MODEL.with_name("table.csv"))[:120]
pytestmark = pytest.mark.filterwarnings("ignore:There are gaps in 'visits'")


@pytest.mark.parametrize("seed", range(3))
def test_acting_saves_what_the_formula_says(seed):
    p, miss, alarm, action = np.random.RandomState(seed).rand(4, 200) * [[1], [90], [9], [20]]
    costs = Costs.of_acting(miss, alarm, action, 0.3)
    saving = p * 0.3 * miss - (1 - p) * alarm - action
    np.testing.assert_allclose(costs.expected_saving(p), saving)
    np.testing.assert_array_equal(decide(p, costs.threshold), saving > 0)
    assert not decide(np.ones(200), costs.threshold)[0.3 * miss < action].any()


def one_table(data, scores, fold, design=None, save="best", prices=None, **splitting):
    """The results for methods that give these scores, with each row tested in its `fold`."""
    c = data.costs.mean_ratio if data.costs else 5.0
    masks = np.array([fold == k for k in np.unique(fold)])
    tested = {
        name: [
            predictions.TestPredictions(
                name,
                c,
                k,
                data.of(mask),
                predictions.Prediction(p[mask], share=data.prior or data.y.mean()),
            )
            for k, mask in enumerate(masks)
        ]
        for name, p in scores.items()
    }
    design = design or (Design(priced=bool(data.costs)))
    in_folds = protocol(**{"folds": len(masks), "repeats": 1} | splitting)
    about = Experiment({"d": design}, list(map(to_method, scores)), [c], in_folds, None, save)
    counts = {"positives": data.y.sum(), "negatives": (~data.y).sum(), "instances": len(data.y)}
    roles = np.where(masks, TEST, TRAIN)
    given = {
        "scores": score("d", [one for ones in tested.values() for one in ones]).runs,
        "dependence": pd.DataFrame([split_record(about, "d", BASE, data, roles, True)]),
        "datasets": pd.DataFrame([{"dataset": "d"} | counts]),
    }

    def get(name):
        return given[name] if name in given else TABLES[name](results)

    prices = prices or (data.costs and Prices(Field(0, "m", "cost"), 1.0))
    info = SimpleNamespace(dataset="d", segments=list("abcdefghij"), prices=prices)
    info.positive_values = ["yes"]
    info.schema = SimpleNamespace(label=Field(0, "y", "label"))
    lone = Lone(data, lambda method, c: tested[method], None)
    results = Results(about, [info], ["segments"] if design.by else [], get, lone)
    return results


def advice(results):
    """The headline, the model's own part, and then any other sentences."""
    said = [answer.headline(results), answer.own_part(results), *switching.recalibrating(results)]
    return [*said, *switching.verdict(results), *answer.rivals(results), *answer.assumed(results)]


def rows_of(y, costs=None, group=None):
    y = np.asarray(y, bool)
    return Arrays(np.empty((len(y), 0)), y, np.arange(len(y)), (), Units(group), costs)


RNG = np.random.RandomState(0)
P = RNG.beta(1, 3, 2000)
Y = RNG.rand(2000) < P
MISS = RNG.lognormal(1, 1.2, 2000)
FOLDS = np.arange(2000) % 5
PRICED = rows_of(Y, Costs(MISS, np.ones(2000)))
SHARE = np.full(2000, Y.mean())


def paid(p):
    return np.where(p * MISS > 1 - p, ~Y, MISS * Y)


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
        repeats_of(rows, "d", protocol(folds=5))[0].predict([recipe])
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


def figure(said, words):
    [found] = re.findall(words.replace("X", r"(-?[\d,]+\.\d\d)"), said)
    return pytest.approx(float(found.replace(",", "")), abs=0.006)


def test_predict_pays_for_every_call(predict):
    words = "--alarm-cost", "0", "--action-cost", "6", "--success-rate", "30%"
    rows, said = predict(TABLE, *words)
    averted = 0.3 * TABLE["value"]
    expected = rows["probability"] * averted - 6
    realised = (TABLE["left"] == "Yes") * averted - 6
    acts = expected > 0
    by_the_rule = json.loads(MODEL.read_text())["model"]["base_rate"] * averted > 6
    assert 0 < by_the_rule.sum() < len(TABLE)
    np.testing.assert_allclose(rows["expected_saving"], expected)
    assert list(rows["decision"]) == list(acts)
    assert realised[acts].sum() == figure(said, r"Saving +\S+ +X")
    assert realised[acts].sum() - realised[by_the_rule].sum() == figure(said, r"Gain +\S+ +X")
    assert expected[acts].sum() - expected[by_the_rule].sum() == figure(said, "features, is X")
    assert "acting on any row costs 6, and acting averts 30% of the misses" in said

    model = load_model(MODEL).set_params(action_cost=6, success_rate=0.3)
    with_alarms = expected - 20 * (1 - rows["probability"])
    assert list(model.predict(TABLE) == "Yes") == list(with_alarms > 0)


def test_predict_and_a_loaded_model_correct_for_a_prior_alike(predict, tmp_path):
    plain = json.loads(MODEL.read_text())
    share = plain["model"]["base_rate"]
    p = predict(TABLE)[0]["probability"]
    rows, said = predict(TABLE, "--prior", "0.02")
    odds = p / (1 - p) * (0.02 / 0.98) / (share / (1 - share))
    np.testing.assert_allclose(rows["probability"], odds / (1 + odds))
    assert "with 2% positive" in said

    (tmp_path / "m.json").write_text(json.dumps(plain | {"prior": 0.02}))
    assert predict(TABLE, model=tmp_path / "m.json")[0].equals(rows)
    saved = load_model(tmp_path / "m.json")
    np.testing.assert_allclose(saved.predict_proba(TABLE)[:, 1], rows["probability"])
    assert list(saved.predict(TABLE) == "Yes") == list(rows["decision"] == 1)
    np.testing.assert_allclose(saved.set_params(prior=share).predict_proba(TABLE)[:, 1], p)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--success-rate", "30"], "less than or equal to 1"),
        (["--prior", "1"], "less than 1"),
        (["--action-cost", "-1"], "0 or more"),
        (["--cost", "2", "--success-rate", "0.5"], "not both"),
        (["--cost", "0"], "--cost: should be greater than 0"),
    ],
)
def test_predict_refuses_what_cannot_be(predict, words, message):
    assert message in predict(TABLE, *words, status=1)[1]


def test_a_limit_does_not_follow_the_order_of_the_file(predict):
    same = pd.concat([TABLE[:1]] * 200).assign(value=1000)
    flagged = np.flatnonzero(predict(same, "--top", "50")[0]["decision"])
    assert len(flagged) == 50
    assert 15 < (flagged < 100).sum() < 35


LOANS = pd.DataFrame({"x": P[:400].round(3), "churn": np.where(Y[:400], "yes", "no")})


@pytest.mark.parametrize("drop", [[], ["loss"]])
@pytest.mark.parametrize("recovered", [0, 0.4])
def test_a_realised_loss_is_a_leak_whether_or_not_it_is_a_feature(read, drop, recovered):
    keys = {"miss_cost": "loss", "alarm_cost": 1, "drop": drop}
    lost = Y[:400] & (np.cos(np.arange(400)) ** 2 >= recovered)
    [said] = read(LOANS.assign(loss=lost * MISS[:400]).to_csv(index=False), **keys).doubts
    assert "A cost must be known when deciding" in said
    assert "`drop`" not in said
    assert read(LOANS.assign(loss=MISS[:400]).to_csv(index=False), **keys).doubts == []


@pytest.mark.parametrize("unit", ["group", "time"])
def test_equal_rows_of_different_patients_or_days_are_no_copies(read, unit):
    X, y = blobs(300, 6, rate=0.2)
    table = pd.DataFrame(X.round(3)).add_prefix("x").assign(churn=np.where(y, "yes", "no"))
    text = pd.concat([table, table[~y]]).assign(u=np.arange(540) // 10).to_csv(index=False)
    assert read(text, **{unit: "u"}).doubts == []
    assert len(read(text, duplicates="drop", **{unit: "u"}).y) == 540
    assert "Without them 20.0% would be positive, and not 11.1%" in read(text, drop="u").doubts[0]
    assert "from 11.1% to 20.0%" in read(text, drop="u", duplicates="drop").warnings[0]


@pytest.mark.slow
def test_an_extract_with_its_prior_promises_what_the_whole_table_gives(tmp_path):
    rng = np.random.RandomState(0)
    x = rng.randn(60_000, 2).round(3)
    whole = pd.DataFrame(x, columns=["a", "b"]).assign(m=rng.lognormal(5, 0.5, 60_000).round())
    whole["y"] = (x @ [1.5, 1] - 4 + rng.logistic(size=60_000) > 0).astype(int)
    seen, new = whole[:30_000], whole[30_000:]
    seen.groupby("y").head(seen["y"].sum()).to_csv(tmp_path / "extract.csv", index=False)
    new.to_csv(tmp_path / "new.csv", index=False)
    words = "--label y --positive 1 --miss-cost m --action-cost 8 --success-rate 0.5 --out out"
    methods = ["--methods", "calibrated_cv", "cgada", "constant"]
    prior = f"{seen['y'].mean():.4f}"
    done = calboost_in(
        tmp_path, "compare", "extract.csv", *words.split(), *methods, "--prior", prior
    )
    assert "acting averts 50% of the misses" in done.stdout, done.errors

    savings = read_table(tmp_path / "out/results/savings.csv").set_index("method")
    assert savings["gain"]["constant"] == 0
    assert savings["gain"]["cgada"] > 0.7 * savings["gain"]["calibrated_cv"]
    said = "".join(calboost_in(tmp_path, "predict", "out", "new.csv", "--out", "o.csv").errors)
    promised = 30_000 * savings["gain"]["calibrated_cv"]
    for words in ("features, is X", r"Gain +\S+ +\S+ +X"):
        assert figure(said, words).expected == pytest.approx(promised, rel=0.15)


def test_a_split_by_time_says_what_its_interval_leaves_out():
    design = Design(by_time=True)
    data = rows_of(Y)._replace(X=P[:, np.newaxis], units=Units(time=np.arange(2000)))
    results = one_table(data, {"calibrated": P}, np.arange(2000) // 400, design)
    assert results["splits"]["intervals"].item() == "blocks"
    assert "No test can see a change that begins after its last row" in advice(results)[-1]
