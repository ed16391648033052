"""The doubts about a table, and real tables where ../shared has them."""

import re

import numpy as np
import pandas as pd
import pytest

from helpers.steps import InputError
from helpers.tables import ROOT, blobs

SHARED = ROOT.parent / "shared"

X, y = blobs(300, 4, rate=0.3)

FRAME = pd.DataFrame(X.round(3), columns=list("abcd")).assign(churn=np.where(y, "yes", "no"))

NOISE = np.random.RandomState(0).rand(300)


@pytest.mark.parametrize(
    ("file", "label", "positive", "positives", "doubts"),
    [
        ("telco.csv", "Churn", "Yes", 1869, []),
        ("bank.csv", "y", "yes", 452, ["Column 'pdays' has 999"]),
        ("kidney.arff", "class", "ckd", 250, []),
        ("german.csv", 21, 2, 300, []),
    ],
)
def test_real_tables_keep_their_rows(read, file, label, positive, positives, doubts):
    if not (path := SHARED / "tables" / file).exists():
        pytest.skip("there is no ../shared/tables")
    data = read(path.read_bytes(), label=label, positive=positive, gaps="keep")
    assert (len(data.y), data.y.sum()) == (data.rows_read, positives)
    assert [doubt.split(",")[0] for doubt in data.doubts] == doubts


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (y * 1, "gives the label away.*`drop`"),
        (np.where(y, "left", "stayed"), "gives the label away"),
        (y ^ (NOISE < 0.01), "gives the label away"),
        (np.where(y, 2, np.where(NOISE < 0.5, 1, 3)), "gives the label away"),
        (NOISE - y, "gives the label away"),
        (np.where(y, "price", ""), "filled only where the label is positive.*`drop`"),
        (np.where(y & (NOISE < 0.3), NOISE, np.nan), "filled only where the label is positive"),
        (np.where(y, np.nan, NOISE), "filled only where the label is negative"),
        (np.where(y, 1, 0) + 2.5 * (np.arange(300) % 20), "share their label too.*`group`"),
        (np.where(NOISE < 0.1, -999, NOISE), "has -999, .*`missing`"),
        (np.where(NOISE < 0.1, 9999.99, NOISE), "has 9999.99, "),
        (np.where(NOISE < 0.1, 365243, -5000 * NOISE), "has 365243, "),
        ([99999999, *NOISE[1:]], "has 99999999, "),
    ],
    ids=range(13),
)
@pytest.mark.parametrize("gaps", ["keep", "drop"])
def test_a_doubt_names_its_column(read, values, message, gaps):
    try:
        [said] = read(FRAME.assign(odd=values).to_csv(index=False), gaps=gaps).doubts
    except InputError as error:  # dropping the gaps left one class
        said = str(error)
    assert re.search(f"'odd' .*{message}", said)


@pytest.mark.parametrize(
    "values",
    [
        y + NOISE * 2,
        np.exp(8 * NOISE),
        (NOISE * 100).astype(int),
        np.where(NOISE < 0.01, 1, np.nan),
    ],
    ids=["strong", "long-tailed", "up to 99", "seldom filled"],
)
def test_an_ordinary_column_raises_no_doubt(read, values):
    assert read(FRAME.assign(plain=values).to_csv(index=False), gaps="keep").doubts == []


@pytest.mark.parametrize("again", [FRAME, FRAME[y][:40]], ids=["all", "some positives"])
def test_copies_are_pointed_out_and_can_be_dropped_or_grouped(read, again):
    text = pd.concat([FRAME, again]).rename_axis("id").to_csv()
    doubt, repeating_id = read(text).doubts
    assert "looks like an id" in repeating_id
    assert re.match(f"{len(again)} of the .* copies.*`duplicates`.*`group`", doubt)
    assert read(text, group="id").doubts == []
    dropped = read(text, duplicates="drop")
    assert (len(dropped.y), dropped.doubts) == (300, [repeating_id])


def test_rows_that_are_equal_by_chance_are_no_copies(read):
    assert read(FRAME[["a", "b", "churn"]].to_csv(index=False)).doubts == []
