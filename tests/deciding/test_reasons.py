"""`predict --reasons`, on made-up tables whose truth is known."""

import numpy as np
import pandas as pd
import pytest

from helpers.loans import made_up

TREES = {"variant": "gentle", "learner": "tree", "rounds": 60, "depth": 2, "calibration": "platt"}

REASONS = ["reason_1", "reason_2", "reason_3"]


@pytest.mark.parametrize("method", [None, TREES, "adaboost"], ids=["linear", "trees", "vote"])
def test_the_first_reason_is_the_column_that_truly_raises_the_row_most(model_of, predict, method):
    model = model_of(made_up(0, 4000)[0], method)
    new, truth = made_up(1, 1000)
    rows, _ = predict(new, "--reasons", "3", model=model)
    flagged = rows["decision"] == 1
    assert (rows.loc[~flagged, REASONS] == "").all(axis=None)

    second, first = np.sort(truth.to_numpy())[:, -2:].T
    stands_out = flagged & (first - second > 1)
    column, _, value = (rows["reason_1"].str.partition(" = ")[k] for k in range(3))
    assert stands_out.sum() > 50
    assert (column == truth.idxmax(axis=1))[stands_out].mean() > 0.9
    assert (column[flagged] == "noise").mean() < 0.01
    for k in np.flatnonzero(flagged):
        assert value[k] == (rows.loc[k, column[k]] or "(empty)")


def test_a_column_that_lowers_the_probability_is_no_reason(model_of, predict):
    model = model_of(made_up(0, 4000)[0].drop(columns=["noise", "income"]))
    row = pd.DataFrame({"debt": [3], "age": 1.2, "plan": "Plus", "reason_1": "mine"})
    rows, said = predict(row, "--reasons", "5", model=model)
    assert list(rows.loc[0, "reason_1":]) == ["debt = 3", "", "", "", ""]
    assert rows.loc[0, "reason_1_input"] == "mine"
    assert "comes out as" in said
    none, _ = predict(row.assign(debt=-3), "--reasons", "1", model=model)
    assert list(none["reason_1"]) == [""]


def test_a_cell_that_is_usually_empty_is_a_reason_where_it_is_filled(model_of, predict):
    table, _ = made_up(0, 4000)
    table["complaints"] = np.where((table["paid"] == "yes") & (table.index % 3 == 0), 1, np.nan)
    table.loc[:20, "complaints"] = 1
    row = table[:1].assign(debt=0, age=0, income=0, plan="Basic")
    rows, _ = predict(row, "--reasons", "1", model=model_of(table))
    assert rows.loc[0, "reason_1"].startswith("complaints = 1")


def test_a_reason_stays_text_in_a_spreadsheet(model_of, predict):
    table = made_up(0, 1000)[0].rename(columns={"debt": "=debt"})
    rows, _ = predict(table[:1].assign(**{"=debt": 4}), "--reasons", "1", model=model_of(table))
    assert rows.loc[0, "reason_1"] == "'=debt = 4"
    assert "less than or equal to 50" in predict(table, "--reasons", "51", status=1)[1]
