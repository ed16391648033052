"""Results by segment, and `predict`'s audit of itself."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers.priced import P, Y, figure
from helpers.steps import InputError


def table(by):
    return pd.DataFrame({"x": P, "by": by, "churn": np.where(Y, "yes", "no")}).to_csv(index=False)


@pytest.mark.parametrize("drop", [[], ["by"]])
@pytest.mark.parametrize(
    ("values", "names"),
    [
        (["South", "north", "North ", "", "NA"], ["South", "north", "north", "(empty)", "NA"]),
        (["10", "9", "9.0", "", "NA"], ["10", "9", "9", "(empty)", "(empty)"]),
        (range(18, 68), ["18 to 27"] * 10 + ["28 to 37"]),
    ],
)
def test_segments_are_named_as_the_table_has_them(read, values, names, drop):
    data = read(table(np.resize(values, 2000)), by="by", drop=drop, gaps="keep")
    assert [data.segments[k] for k in data.segment[: len(names)]] == names


@pytest.mark.parametrize(("by", "message"), [("churn", "is the label"), ("by", "200 segments")])
def test_a_column_that_makes_no_segments_is_refused(read, by, message):
    with pytest.raises(InputError, match=message):
        read(table([f"c{k}" for k in range(2000)]), by=by)


def loans(seed, rows=3000, slope=1.5):
    rng = np.random.RandomState(seed)
    x = rng.randn(rows)
    return pd.DataFrame(
        {"x": x, "paid": np.where(rng.logistic(size=rows) < slope * x - 1, "yes", "no")}
    )


@pytest.fixture
def audited(model_of, predict):
    model = model_of(loans(0))
    return lambda rows, *words: predict(rows, *words, model=model)


def test_predict_says_what_it_caught_and_what_that_gained(audited):
    new = loans(1)
    new.loc[:99, "paid"] = ""
    rows, said = audited(new)
    rows = rows[100:]
    y = rows["paid"] == "yes"
    acts = rows["decision"] == 1
    gains = acts * np.where(y, 2, -1)  # at a third positive, the rule acts on none
    interval = 2900 * np.array(stats.ttest_1samp(gains, 0).confidence_interval())
    assert gains.sum() == figure(said, r"Gain +\S+ +X")
    assert list(interval) == [figure(said, "interval X to"), figure(said, r"to X\.")]
    assert f"caught {(acts & y).sum():,} and missed {(~acts & y).sum():,}, " in said
    assert f"with {(acts & ~y).sum():,} false alarms" in said
    assert f"is {y.mean():.1%}, and the predicted share {rows['probability'].mean():.1%}" in said
    assert "Warning" not in said


def test_a_shortfall_gets_a_warning_that_names_the_prior_only_if_the_share_moved(audited):
    new = loans(1, rows=9000)
    said = audited(new.assign(x=new["x"].to_numpy()[::-1]))[1]
    assert "The gain is clearly short" in said
    assert "--prior" not in said

    thinned = new[(new["paid"] == "no") | (new.index % 5 == 0)]
    said = audited(thinned)[1]
    assert "The gain is clearly short" in said
    [prior] = re.findall(r"set --prior to (0\.\d+)", said)
    assert float(prior) == pytest.approx((thinned["paid"] == "yes").mean(), abs=1e-3)
    assert "Warning" not in audited(thinned, "--prior", prior)[1]


def test_a_few_unlucky_rows_get_no_warning(audited):
    said = audited(pd.DataFrame({"x": [0.5] * 3, "paid": "no"}))[1]
    assert "with 3 false alarms" in said
    assert "clearly short" not in said
