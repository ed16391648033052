"""Files as people export them, and frames that were read from such files."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest

from calboost import load_model
from helpers.claims import NEW, TRAIN, assert_same
from helpers.steps import InputError, changes
from helpers.tables import ROOT, saved_as

CSV = TRAIN.to_csv(index=False)

PLAIN = TRAIN.assign(kind=TRAIN["kind"].str.replace("Š", "S"), lapsed=TRAIN["lapsed"] * 1)

NOTES = ["Source: claims office", "* amounts are in euros", "Note: made in May, by hand"]


def with_notes_first(buffer):
    with pd.ExcelWriter(buffer, engine="openpyxl") as book:
        notes = {"column": list(PLAIN), "meaning": "see the manual"}
        pd.DataFrame(notes).to_excel(book, sheet_name="Read me", index=False)
        PLAIN.to_excel(book, sheet_name="Claims", index=False)


FORMATS = {
    "JSON lines": PLAIN.to_json(orient="records", lines=True),
    "a JSON list": PLAIN.to_json(orient="records", indent=1),
    "packed JSON lines": gzip.compress(PLAIN.to_json(orient="records", lines=True).encode()),
    "Stata 114": saved_as(PLAIN.astype({"kind": "category"}).to_stata, write_index=False),
    "Stata 118": saved_as(PLAIN.to_stata, write_index=False, version=118),
    # PLAIN, as pyreadstat writes it.
    "SAS transport": (ROOT / "tests/reading/claims.xpt").read_bytes(),
    "a sheet of notes": saved_as(with_notes_first),
}


@pytest.mark.parametrize("form", FORMATS)
def test_a_format_gives_what_csv_does(read, model_of, predict, form):
    data, twin = (read(one, label="paid") for one in (FORMATS[form], PLAIN.to_csv(index=False)))
    assert data.arrays.fingerprint() == twin.arrays.fingerprint()
    model = model_of(PLAIN)
    assert_same(predict(FORMATS[form], model=model)[0], predict(PLAIN, model=model)[0])


def test_an_encoding_that_is_not_utf_8_is_named(read):
    assert read(CSV, label="paid").warnings == []
    [said] = read(CSV.encode("cp1250"), label="paid").warnings
    assert "read as cp1252" in said


def test_a_cell_too_many_shifts_no_name(read, model_of, predict):
    table = TRAIN.assign(note=np.resize(["yes", "no"], len(TRAIN)))
    text = table.to_csv(index_label="id").replace(",note\n", "\n")
    with pytest.raises(InputError, match="line 1 has 6 cells, but line 2 has 7"):
        read(text, label="paid")
    _, said = predict(text, model=model_of(TRAIN), status=None)
    assert "line 1 has 6 cells, but line 2 has 7" in said


@pytest.mark.parametrize(
    ("spellings", "count"),
    [
        (["AA", "Aa", "aa"], 3),
        (["AAA", "Aaa", "BB", "Baa"], 4),
        (["a", "A", "b", "B"], 4),
        (["xK9p", "Xk9P", "q7Rt", "Q7rT"], 4),
        (["042", "0042", "42", "007", "0007"], 5),
        (["North", "north", "NORTH", "South", "south"], 2),
        (["Yes", "yes", "YES", "No", "no"], 2),
        (["M", "m", "F", "f"], 2),
        (["NY"] * 15 + ["ny"] + ["CA"] * 15 + ["Ca"], 2),
        (["860xx", "861xx", "100xx"], 3),
    ],
    ids=lambda value: str(value)[:20],
)
def test_codes_stay_apart_and_stray_capitals_are_forgiven(read, model_of, spellings, count):
    table = TRAIN.assign(kind=np.resize(spellings, len(TRAIN)))
    assert len(read(table.to_csv(index=False), label="paid").schema.fields[0].categories) == count
    distinct = sorted(set(spellings))
    rows = table.loc[[0] * len(distinct)].assign(kind=distinct).drop(columns="paid")
    assert load_model(model_of(table)).decide(rows)["probability"].round(12).nunique() == count


def test_so_do_groups(read):
    shops = [f"{k:0{width}}" for k in range(1, 6) for width in range(3, 7)]
    table = TRAIN.assign(shop=np.resize(shops, len(TRAIN))).to_csv(index=False)
    assert len(set(read(table, label="paid", group="shop").arrays.units.group)) == 20


@pytest.mark.parametrize(
    "spell",
    [
        lambda m: f"{m // 60}:{m % 60:02}",
        lambda m: f"{m // 60:02}:{m % 60:02}:00",
        lambda m: f"{m // 60}h {m % 60}m",
        lambda m: f"PT{m // 60}H{m % 60}M",
        lambda m: str(pd.Timedelta(minutes=m)),
    ],
)
def test_a_duration_is_a_number(read, spell):
    table = TRAIN.assign(usage=TRAIN["usage"].map(spell)).to_csv(index=False)
    np.testing.assert_array_equal(read(table, label="paid").arrays.X[:, 2], TRAIN["usage"])


@pytest.mark.parametrize("note", NOTES)
@pytest.mark.parametrize("filled_out", [False, True])
def test_a_footnote_is_no_row(read, model_of, predict, note, filled_out):
    def noted(table):
        padding = "," * (table.shape[1] - 1 - note.count(",")) if filled_out else ""
        return f"{table.to_csv(index=False)}\n{note}{padding}\n"

    assert read(noted(TRAIN), label="paid").rows_read == len(TRAIN)
    model = model_of(TRAIN)
    rows, said = predict(noted(NEW), model=model)
    assert_same(rows, predict(NEW, model=model)[0])
    assert "as a note" in said
    with pytest.warns(UserWarning, match="as a note"):
        of_a_frame = load_model(model).decide(pd.read_csv(io.StringIO(noted(NEW))))
    assert_same(of_a_frame, rows)


def test_row_numbers_with_holes_are_no_feature():
    kept = np.sort(np.random.RandomState(0).choice(900, len(TRAIN), replace=False))
    table = TRAIN.assign(y=(TRAIN["paid"] == "yes") * 1, n=kept).drop(columns="paid")
    assert changes(table)["drop"] == ["n"]
