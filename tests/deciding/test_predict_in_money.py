"""What `predict` makes of costs, a prior and a limit."""

import json

import numpy as np
import pandas as pd
import pytest

from calboost import load_model
from helpers.commands import calboost_in
from helpers.priced import MISS, P, Y, figure
from helpers.tables import ROOT, blobs, read_table

MODEL = ROOT / "tests/models/format1/model.json"  # a miss costs `value`, and a false alarm 20

TABLE = pd.read_csv(MODEL.with_name("table.csv"))[:120]

pytestmark = pytest.mark.filterwarnings("ignore:There are gaps in 'visits'")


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
