"""A date such as that of birth is a feature, as days before the row's time. That time is none."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from calboost import CalibratedBlendClassifier, compare, load_model
from helpers.steps import InputError, changes
from helpers.traps import days

ROWS = 600

rng = np.random.RandomState(0)

SEEN = np.sort(rng.randint(0, 700, ROWS))  # the row's own time, in days

AGE = rng.randint(20 * 365, 70 * 365, ROWS)

Y = (rng.rand(ROWS) < expit((AGE - AGE.mean()) / 2000)).astype(int)

TABLE = pd.DataFrame({"x": rng.randn(ROWS).round(2), "born": days(SEEN - AGE), "y": Y})

TIMED = TABLE.assign(date=days(SEEN))

QUICK = {"methods": "calibrated", "cost": 2, "repeats": 1}

KEYS = {"label": "y", "positive": 1, "dates": "born"}


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y", "%d %b %Y", "%Y%m%d"]
)
def test_it_is_the_days_before_the_rows_time(read, form):
    table = TIMED.assign(born=days(SEEN - AGE, form))
    assert changes(table) == {"dates": ["born"], "as_of": "date"}
    data = read(table.to_csv(index=False), **KEYS, as_of="date")
    assert [field.name for field in data.schema.features] == ["x", "born"]
    np.testing.assert_array_equal(data.arrays.X[:, 1], AGE)


def test_or_else_before_the_last_date_in_training_which_the_model_records(tmp_path, read):
    born = SEEN - AGE
    data = read(TABLE.to_csv(index=False), **KEYS)
    np.testing.assert_array_equal(data.arrays.X[:, 1], born.max() - born)

    compare(TABLE, "y", 1, **QUICK).write(tmp_path)
    assert f'"last_date":"{TABLE["born"].max()}"' in (tmp_path / "model.json").read_text().replace(
        " ", ""
    )
    model = load_model(tmp_path / "model.json")
    p = model.decide(TABLE)["probability"]
    assert roc_auc_score(Y, p) > 0.8
    typed = TABLE[:5].assign(born=pd.to_datetime(TABLE["born"][:5]))
    np.testing.assert_allclose(model.decide(typed)["probability"], p[:5])


def test_new_rows_are_counted_from_their_own_time():
    model = compare(TIMED, "y", 1, **QUICK).model
    later = TIMED.assign(born=days(SEEN - AGE + 900), date=days(SEEN + 900))
    np.testing.assert_allclose(
        model.decide(later)["probability"], model.decide(TIMED)["probability"]
    )
    with pytest.warns(UserWarning, match="no column 'date', so dates are counted back from 2024"):
        model.decide(TABLE)


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%Y%m%d"])
def test_the_rows_own_time_is_no_feature(form):
    table = (
        TABLE.drop(columns="born").assign(created=days(SEEN, form)).sample(frac=1, random_state=0)
    )
    assert "dates" not in changes(table)


def test_nor_is_it_as_a_number():
    assert changes(TABLE.assign(timestamp=1.7e9 + 86400.0 * SEEN))["drop"] == ["timestamp"]


def test_a_date_that_was_not_known_at_the_rows_time_is_left_out():
    assert changes(TIMED.assign(closed=days(SEEN + 30 + 5 * Y)))["dates"] == ["born"]
    left = np.where(Y, days(SEEN - 3 - AGE % 50), "")
    assert changes(TIMED.assign(last_notice=left))["drop"] == ["last_notice"]


def test_a_word_among_them_is_a_gap_but_a_stray_in_new_rows_is_named():
    table = TABLE.assign(born=TABLE["born"].mask(TABLE.index % 50 == 0, "unknown"))
    assert changes(table)["missing"] == ["born=unknown"]
    model = compare(TABLE, "y", 1, **QUICK).model
    with pytest.raises(InputError, match=r"'born' has 'soon' .* no date"):
        model.decide(TABLE[:3].assign(born=["1970-01-01", "soon", "1980-01-01"]))


def test_day_and_month_are_never_guessed(read):
    unclear = [f"{1 + k % 12}/{1 + k % 11}/{1950 + k % 50}" for k in range(ROWS)]
    assert "dates" not in changes(TABLE.assign(born=unclear))
    with pytest.raises(InputError, match=r"day or the month first.*date_order"):
        read(TABLE.assign(born=unclear).to_csv(index=False), **KEYS)


def test_an_estimator_uses_it_too():
    blend = CalibratedBlendClassifier(["logistic_regression"], cv=2).fit(TABLE[["x", "born"]], Y)
    assert roc_auc_score(Y, blend.predict_proba(TABLE[["x", "born"]])[:, 1]) > 0.85
