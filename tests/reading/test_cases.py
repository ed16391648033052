"""Tables as people really save them, through `compare`. Each must give what its clean twin does."""

import functools
import re

import numpy as np
import pandas as pd
import pytest
import xlwt

from calboost import compare
from helpers.steps import InputError
from helpers.tables import as_bytes, saved_as

ROWS = 120
RNG = np.random.RandomState(0)
KIND = RNG.randint(3, size=ROWS)
CLEAN = pd.DataFrame(
    {
        "weight": RNG.randint(50, 110, ROWS),
        "balance": (100 * RNG.randn(ROWS)).round(2),
        "plan": np.array(["basic", "max", "plus yearly"])[KIND],
    }
)
Y = RNG.logistic(size=ROWS) < CLEAN["balance"] / 100 + KIND - 1
CLEAN["left"] = np.where(Y, "Yes", "No")
CSV = CLEAN.to_csv(index=False)
HEAD, BODY = CSV.split("\n", 1)
EVERY_TENTH = CLEAN.index % 10 == 3
HOLES = RNG.randint(1, 9, ROWS).cumsum()
ARFF = "@relation r\n@attribute weight numeric\n@attribute balance real\n@attribute plan string\n"
ARFF += "@attribute left {No,Yes}\n@data\n"


def in_every_tenth(column, *values):
    cells = CLEAN[column].astype(object)
    cells[EVERY_TENTH] = np.resize(np.array(values, object), EVERY_TENTH.sum())
    return CLEAN.assign(**{column: cells})


def plans(*names):
    return CLEAN.assign(plan=np.array(names)[KIND])


def as_xls(buffer):
    book = xlwt.Workbook()
    sheet = book.add_sheet("customers")
    for i, row in enumerate([list(CLEAN), *CLEAN.astype(object).to_numpy().tolist()]):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(buffer)


def after_a_sheet_of_notes(buffer):
    with pd.ExcelWriter(buffer, engine="openpyxl") as book:
        pd.DataFrame({"note": ["Made in May"]}).to_excel(book, sheet_name="Read me", index=False)
        CLEAN.to_excel(book, sheet_name="Customers", index=False)


TWINS = {"clean": CLEAN, "gaps": in_every_tenth("weight", ""), "fewer": CLEAN[~EVERY_TENTH]}
CASES = {  # a file, its twin, and any keys
    "words for a gap": (in_every_tenth("weight", "N/A", "null", ".", "#DIV/0!"), "gaps"),
    "a stand-in": (in_every_tenth("weight", -200), "gaps"),
    "a run of nines": (in_every_tenth("weight", 99999999), "gaps"),
    "no label": (in_every_tenth("left", "", "N/A", "NaN"), "fewer"),
    "a blank label": (in_every_tenth("left", ""), "fewer", {"missing": "-999"}),
    "the header again": (CSV + HEAD + "\n", "clean"),
    "totals": (CSV + "9600,12.5,,Total\n", "clean"),
    "a footnote": (CSV + "\nSource: the sales office\n", "clean"),
    "a row of units": (f"{HEAD}\nkg,EUR,name,yes/no\n{BODY}", "clean"),
    "a full stop": (CSV.replace("Yes", "Yes.", 5), "clean"),
    "single quotes": (CLEAN.to_csv(index=False, quotechar="'", quoting=2), "clean"),
    "R's write.table": (CLEAN.to_csv(sep=" ", quoting=2).split(" ", 1)[1], "clean"),
    "ARFF's comments": (
        ARFF + BODY.replace("plus yearly", "'plus yearly'").replace("No\n", "No % it's sure\n"),
        "clean",
    ),
    "ARFF's escapes": (ARFF + BODY.replace("plus yearly", r"'plus \'yearly\''"), "clean"),
    "a label in UTF-8": (CSV.replace("Yes", "Ja ✓"), "clean", {"positive": "Ja ✓"}),
    "a true minus": (CSV.replace("-", "\u2212"), "clean"),
    "a named mark": (CSV.encode("utf-8-sig"), "clean", {"encoding": "utf-8-sig"}),
    "a unit": (CLEAN.assign(weight=CLEAN["weight"].map("{} kg".format)), "clean"),
    "durations": (
        CLEAN.assign(weight=[f"{m // 60}:{m % 60:02}:00" for m in CLEAN["weight"]]),
        "clean",
    ),
    "versions": (plans("1.1", "1.10", "1.2"), "clean", {"categorical": "plan"}),
    "genotypes": (plans("AA", "Aa", "aa"), "clean"),
    "leading zeros": (plans("0042", "042", "42"), "clean"),
    "masked postcodes": (plans("100xx", "860xx", "861xx"), "clean"),
    "tickets": (CLEAN.assign(ticket=[f"PC {k}" if k % 4 == 0 else k for k in HOLES]), "clean"),
    "row numbers with holes": (CLEAN.assign(n=HOLES), "clean"),
    "a stored index": (saved_as(CLEAN.set_axis(HOLES).reset_index().to_parquet), "clean"),
    "a copy of the label": (CLEAN.assign(closed=1 * Y), "clean"),
    "a reason for one class": (CLEAN.assign(reason=np.where(Y, "price", "")), "clean"),
    "a sheet of notes": (saved_as(after_a_sheet_of_notes), "clean"),
    "xls": (saved_as(as_xls), "clean"),
    "ods": (saved_as(CLEAN.to_excel, engine="odf", index=False), "clean"),
    "Stata": (saved_as(CLEAN.astype({"plan": "category"}).to_stata, write_index=False), "clean"),
    "JSON lines": (CLEAN.to_json(orient="records", lines=True), "clean"),
}
QUICK = {"positive": "Yes", "methods": "logistic_regression", "cost": 2, "folds": 2, "repeats": 1}


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    path = tmp_path_factory.mktemp("cases") / "table"

    @functools.cache
    def of_bytes(content, **keys):
        path.write_bytes(content)
        return compare(path, "left", **QUICK | keys)

    return lambda content, **keys: of_bytes(as_bytes(content), **keys)


@pytest.mark.parametrize("name", CASES)
def test_it_gives_what_its_twin_gives(compared, name):
    """A regression's Brier score shows a change in any cell."""
    content, twin, keys = (*CASES[name], {})[:3]
    found, expected = compared(content, **keys), compared(TWINS[twin])
    pd.testing.assert_frame_equal(found.tables["runs"], expected.tables["runs"], rtol=1e-9)


def test_another_cell_gives_other_results(compared):
    other = compared(in_every_tenth("weight", 70)).tables["runs"]
    assert not np.allclose(other["brier"], compared(CLEAN).tables["runs"]["brier"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CSV.replace(",basic", ',"basic', 2), r"stray quote.*line \d"),
        (CLEAN.assign(more="x").to_csv(index_label="id").replace(",more", ""), "has 5 cells"),
    ],
    ids=["stray quotes", "a cell too many"],
)
def test_or_it_is_refused_with_the_cause(compared, content, message):
    with pytest.raises(InputError, match=message):
        compared(content)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (CASES["a run of nines"][0], "Avoided: .*99999999"),
        (CASES["a copy of the label"][0], "Avoided: .*'closed' gives the label away"),
        (CASES["a reason for one class"][0], "Avoided: .*'reason'.* label"),
        (pd.concat([CLEAN] * 3), "Avoided: .*copies"),
    ],
    ids=range(4),
)
def test_a_trap_is_pointed_out(compared, content, said):
    assert re.search(said, compared(content).answer)
