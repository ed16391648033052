"""xlsx files give the table that a spreadsheet shows, or a message with the cause."""

import io
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from calboost import load_model
from helpers.claims import NEW, TRAIN, assert_same, spelled
from helpers.steps import InputError
from helpers.tables import saved_as

SHEET = "xl/worksheets/sheet1.xml"

BOOK = "xl/workbook.xml"

STRICT = "http://purl.oclc.org/ooxml/spreadsheetml/main"

SORTED = TRAIN.sort_values("kind", ignore_index=True)


def workbook(table, above=(), below=(), merged=(), percent=None, **cells):
    book = openpyxl.Workbook()
    for row in [*above, list(table), *table.astype(object).to_numpy().tolist(), *below]:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    for cell in book.active[percent][1:] if percent else ():
        cell.value /= 100
        cell.number_format = "0%"
    for places in merged:
        book.active.merge_cells(places)
    return saved_as(book.save)


def edited(content, member, change):
    """`change` gives the member's new text, or None to remove it."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            if (text := change(text) if name == member else text) is not None:
                new.writestr(name, text)
    return buffer.getvalue()


def storing(content, value):
    return edited(content, SHEET, lambda xml: re.sub(r"<v ?/>|<v></v>", f"<v>{value}</v>", xml))


FORMS = {
    "a title": workbook(SORTED, above=[["Claims"]], merged=["A1:E1"]),
    "a category over its rows": workbook(SORTED, merged=["A2:A20", "A190:A201"]),
    "a footnote": workbook(SORTED, below=[["Made in May"]], merged=["A202:E202"]),
    "a header of two lines": workbook(
        SORTED,
        above=[["kind", "Figures", None, "lapsed", "paid"]],
        merged=["A1:A2", "B1:C1", "D1:D2", "E1:E2"],
    ),
    "totals that are formulas": workbook(SORTED, below=[[None, "=SUM(B2:B201)", "=1", 1, "Total"]]),
    "a formula's stored value": storing(workbook(SORTED, B2="=1+1"), SORTED["amount"][0]),
    "Strict Open XML": edited(
        workbook(SORTED),
        BOOK,
        lambda xml: re.sub("http://[^ ]*/spreadsheetml/2006/main", STRICT, xml),
    ),
    "no list of types": edited(workbook(SORTED), "[Content_Types].xml", lambda xml: None),
    "wrong dimensions": edited(workbook(SORTED), SHEET, lambda xml: xml.replace(":E201", ":B2")),
}


@pytest.mark.parametrize("form", FORMS)
def test_it_is_the_table_that_is_shown(read, form):
    data, twin = (read(content, label="paid") for content in (FORMS[form], workbook(SORTED)))
    assert (data.arrays.fingerprint(), data.rows_read) == (twin.arrays.fingerprint(), 200)
    assert [field.name for field in data.schema.fields] == list(SORTED)


PLAIN = workbook(TRAIN)

FAULTS = {
    "'usage', the cells on line 5 are merged": workbook(TRAIN, merged=["B5:C5"]),
    "'amount', cell B5 has a formula with no stored value": workbook(TRAIN, B5="=1+1"),
    "cell B6 has a formula": storing(workbook(TRAIN, B6="=1+1"), 0),
    "cell E2 has a formula": workbook(TRAIN, E2='="yes"'),
    "damaged.*sheet1.xml": edited(PLAIN, SHEET, lambda xml: None),
    "damaged .syntax error": edited(PLAIN, SHEET, lambda xml: xml[:5000]),
    "damaged.*workbook.xml": edited(PLAIN, BOOK, lambda xml: None),
    "damaged.*zip": PLAIN[:-100],
    "limits.unpacked_mb": workbook(TRAIN, XFD1048576=1),
}


@pytest.mark.parametrize("message", FAULTS)
def test_or_a_message_names_the_cause(read, message):
    with pytest.raises(InputError, match=message):
        read(FAULTS[message], label="paid")


def test_a_formula_that_is_not_needed_is_no_obstacle(read, model_of, predict):
    assert read(workbook(TRAIN.assign(twice="=B2*2")), label="paid", drop="twice").rows_read == 200
    rows, _ = predict(workbook(NEW.assign(twice="=B2*2")), model=model_of(TRAIN))
    assert set(rows["twice"]) == {"'=B2*2"}


def test_a_percentage_is_the_same_in_a_cell_in_text_and_out_of_pandas(model_of, predict):
    as_text = spelled(NEW, "usage", "{}%".format)
    as_cells = workbook(NEW, percent="C")
    out_of_pandas = pd.read_excel(io.BytesIO(as_cells), engine="openpyxl")
    model = model_of(spelled(TRAIN, "usage", "{}%".format))
    expected, _ = predict(as_text, model=model)
    pd.testing.assert_frame_equal(predict(as_cells, model=model)[0], expected)
    assert "is read as 0." in predict(out_of_pandas, model=model)[1]

    model = model_of(workbook(TRAIN, percent="C"))
    for new in (as_text, as_cells, out_of_pandas):
        assert_same(predict(new, model=model)[0], expected)
    p = load_model(model).predict_proba(out_of_pandas)[:, 1]
    np.testing.assert_allclose(p, expected["probability"])

    model = model_of(TRAIN.assign(usage=TRAIN["usage"] / 100))
    assert_same(predict(as_cells, model=model)[0], predict(out_of_pandas, model=model)[0])


def test_long_ids_with_a_gap_stay_apart(read, model_of, predict):
    ids = [10**17 + k // 2 for k in range(199)]
    table = TRAIN.assign(account=pd.array([*ids, None], "Int64"))
    short = workbook(table.assign(account=[*(10**6 + k // 2 for k in range(199)), None]))
    excel = edited(short, SHEET, lambda xml: xml.replace("<v>1000", "<v>100000000000000"))
    excel = edited(excel, SHEET, lambda xml: xml.replace("<v>100000000000000<", "<v>1000<"))
    stacked = [saved_as(table[:100].to_parquet), table[100:].to_csv(index=False)]
    for contents in ([saved_as(table.to_parquet)], [excel], stacked):
        data = read(*contents, label="paid", group="account")
        assert data.units.group.tolist() == [k // 2 for k in range(199)]
    rows, _ = predict(excel, model=model_of(TRAIN))
    assert rows["account"].tolist() == [*map(str, ids), ""]
