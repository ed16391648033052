"""Files as people save them give the clean file's numbers, or a message that names the cause."""

import functools
import gzip
import io
import re
import zipfile
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow.parquet import write_table
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file

from helpers.steps import InputError, built_in, prepared, sample_few_lines

N = 30

AGE = [20 + 7 * i % 41 for i in range(N)]

SPEND = [round(1000.25 + 37.5 * (11 * i % 29), 2) for i in range(N)]

PLAN = [["café", "None", "gold"][i % 3] for i in range(N)]

CHURN = [["no", "yes"][i % 4 == 0] for i in range(N)]

FRAME = pd.DataFrame({"age": AGE, "spend": SPEND, "plan": PLAN, "churn": CHURN})

CLEAN = FRAME.to_csv(index=False)

HEAD, BODY = CLEAN.split("\n", 1)

X = np.c_[AGE, SPEND, np.array(PLAN)[:, None] == ["café", "gold", "None"]]

Y = np.array(CHURN) == "yes"

GERMAN = FRAME.to_csv(index=False, sep=";", decimal=",")

ARFF = (
    "% made up\n@RELATION r\n@ATTRIBUTE age NUMERIC\n@attribute 'spend' real\n"
    "@attribute plan {a}\n@attribute churn {no,yes}\n\n@DATA\n% rows\n"
    + BODY.replace("gold", "'gold'")
)


def binary(write, **options):
    buffer = io.BytesIO()
    write(buffer, **options)
    return buffer.getvalue()


def zipped(buffer, **members):
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)


def two_sheets(buffer):
    with pd.ExcelWriter(buffer) as book:
        FRAME.head(5).to_excel(book, sheet_name="old", index=False)
        FRAME.to_excel(book, sheet_name="new", index=False)


def with_pandas_notes(buffer, notes):
    write_table(pa.Table.from_pandas(FRAME).replace_schema_metadata({"pandas": notes}), buffer)


def with_column(**columns):
    return FRAME.assign(**columns).to_csv(index=False)


SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": FRAME.to_string(index=False),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "thousands": with_column(spend=[f"{v:,.2f}" for v in SPEND]),
    "german thousands": re.sub(r";(\d)(\d{3}),", r";\1.\2,", GERMAN),
    "currency": with_column(spend=[f"${v}" for v in SPEND]),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "cp1252": GERMAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n  \n", 3) + ",,,\n\n",
    "titles": "Churn export\nMade on 1 May, by the office\n\n" + CLEAN,
    "padded titles": "Export of churn;;;\nchurn;all regions;;\n;;;\n" + GERMAN,
    "excel hint": "sep=;\n" + GERMAN,
    "comments": "# export\n# version 2\n" + CLEAN,
    "case and spaces": " Age , SPEND,Plan,  Churn \n" + BODY.replace("yes", " YES ", 3),
    "space after commas": CLEAN.replace(",", ", "),
    "all quoted": FRAME.to_csv(index=False, quoting=1),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in rows": HEAD + "\n" + BODY.replace("\n", ",\n"),
    "index": FRAME.to_csv(),
    "shuffled index": FRAME.set_axis([7 * i % 31 for i in range(N)]).to_csv(),
    "index saved twice": pd.read_csv(io.StringIO(FRAME.to_csv()), na_filter=False).to_csv(),
    "arff": ARFF,
    "arff with comments": ARFF.replace("yes\n", "yes % isn't checked\n"),
    "arff with escapes": ARFF.replace("'gold'", r"'gold\'s, 5%'"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "single quotes": FRAME.replace("gold", "gold, old").to_csv(
        index=False, quotechar="'", quoting=2
    ),
    "apostrophes": CLEAN.replace("gold", "gold's"),
    "r": FRAME.to_csv(sep=" ", quoting=2).split(" ", 1)[1],
    "r with names and tabs": FRAME.rename("row {}".format).to_csv(sep="\t")[1:],
    "header twice": CLEAN.replace("\n41,", f"\n{HEAD}\n41,"),
    "header twice, with its mark": CLEAN.replace("\n41,", f"\n\ufeff{HEAD.upper()}\n41,"),
    "totals": CLEAN + "1200,45000.5,all,Total\n",
    "totals among numbers": CLEAN + "\nGrand total,45000.5,,8\n",
    "a note below": CLEAN + "\n(30 rows)\n",
    "a row of units": f"{HEAD}\nyears,EUR,,yes/no\n{BODY}",
    "units": with_column(age=[f"{v} year" + "s" * (v != 20) for v in AGE]),
    "units with no space": with_column(
        age=[f"{v}°C" for v in AGE], spend=[f"EUR {v}" for v in SPEND]
    ),
    "full stops": CLEAN.replace("yes", "yes.", 3).replace("gold", "gold.", 2),
    "full width": CLEAN.replace("27,", "\uff12\uff17,", 1).replace("gold", "\uff47old", 1),
    "xlsx with numbers as text": binary(FRAME.assign(age=["20", *AGE[1:]]).to_excel, index=False),
    "parquet of decimals": binary(FRAME.assign(spend=[Decimal(str(v)) for v in SPEND]).to_parquet),
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": binary(zipped, **{"d/churn.csv": CLEAN, "__MACOSX/d/._churn.csv": "x"}),
    "xlsx": binary(FRAME.to_excel, index=False),
    "xlsx with margins": binary(FRAME.to_excel, startrow=2, startcol=1),
    "parquet": binary(FRAME.astype({"plan": "category"}).to_parquet),
}


@pytest.mark.parametrize("form", SAME)
def test_ordinary_files_equal_the_clean_one(read, form):
    data = read(SAME[form])
    np.testing.assert_array_equal(data.X, X)
    np.testing.assert_array_equal(data.y, Y)
    assert data.rows_read == N


@pytest.mark.parametrize(
    ("contents", "keys"),
    [
        ([BODY], {"label": 4}),
        ([CLEAN], {"label": 4}),
        (["A title\n" + BODY], {"label": "4"}),
        ([GERMAN.split("\n", 1)[1]], {"label": 4}),
        ([CLEAN.replace(",", "~")], {"sep": "~"}),
        ([CLEAN.encode("utf-32")], {"encoding": "utf-32"}),
        (["churn,a,b,c\n" + CLEAN], {"skiprows": 1}),
        ([binary(two_sheets)], {"sheet": "new"}),
        ([binary(zipped, a=CLEAN, b="x")], {"member": "a"}),
        ([with_column(churn=Y * 1.0)], {"positive": 1}),
        ([with_column(churn=Y * 1)], {"positive": "1.0"}),
        ([with_column(churn=Y)], {"positive": True}),
        ([CLEAN], {"positive": True}),
        ([CLEAN.replace("yes", "gone", 2)], {"positive": ["yes", "Gone"]}),
        ([FRAME.replace("yes", "churn").to_csv()], {"positive": "churn"}),
        ([CLEAN.encode("utf-8-sig")], {"encoding": "utf-8-sig"}),
        ([CLEAN.encode("utf-8-sig")], {"encoding": "UTF8"}),
        ([CLEAN.encode("cp1250")], {"encoding": "windows-1250"}),
        *[
            ([CLEAN.replace("yes", word)], {"positive": word})
            for word in ("Ja ✓", "是", "sí", "null")
        ],
        ([with_column(leak=Y)], {"drop": "Leak"}),
        (
            [
                FRAME[:9].to_csv(index=False),
                FRAME.iloc[9:, [2, 0, 3, 1]].to_csv(index=False, sep="\t"),
            ],
            {},
        ),
    ],
    ids=range(24),
)
def test_keys_settle_the_rest(read, contents, keys):
    data = read(*contents, **keys)
    np.testing.assert_array_equal(data.X, X)
    np.testing.assert_array_equal(data.y, Y)


def test_missing_values_are_dropped_and_counted(read):
    text = with_column(age=["", "?", "NA", "NA", *AGE[4:]], churn=[*CHURN[:-1], ""])
    data = read(text)
    np.testing.assert_array_equal(data.X, X[4:-1])
    assert data.rows_read == N
    assert re.search(r"14% .* 1 of the 8 positives.* 'age' \(4 rows\).*`gaps`", data.warnings[0])
    assert len(read(CLEAN, missing=["None"]).y) == 20
    assert read(with_column(plan=["?", *PLAN[1:]]), missing=[]).X.shape == (N, 6)


@pytest.mark.parametrize("word", ["N/A", "nan", "NULL", ".", "#DIV/0!", "-", "None", " ", "-999.0"])
def test_among_numbers_these_are_gaps(read, word):
    data = read(with_column(age=[word, *AGE[1:]]), gaps="keep", missing=-999)
    np.testing.assert_array_equal(data.X[:, 1], np.arange(N) == 0)  # the flag
    np.testing.assert_array_equal(data.X[:, 0], [sorted(AGE[1:])[14], *AGE[1:]])


@pytest.mark.parametrize("word", ["", "N/A", "NaN", "null", "#N/A", "-999"])
def test_a_row_with_no_label_is_dropped_and_counted(read, word):
    data = read(with_column(churn=[word, *CHURN[1:]]), gaps="keep", missing=-999)
    np.testing.assert_array_equal(data.X, X[1:])
    assert (data.rows_read, data.row[0]) == (N, 2)
    assert "1 rows dropped for a gap in 'churn'" in data.notes


def test_a_label_that_may_be_neither_class_is_named(read):
    assert "'Y' (1 rows), 'no' (22 rows)" in read(CLEAN.replace("yes", "Y", 1)).warnings[0]
    assert "'9' (1 rows)" in read(with_column(churn=[9, *Y[1:] * 1]), positive=1).warnings[0]


@pytest.mark.parametrize("plan", ["Average", "Total care"])
def test_a_last_row_is_no_total_for_a_word_alone(read, plan):
    assert len(read(with_column(plan=[*PLAN[:-1], plan])).y) == N


@pytest.mark.parametrize("band", ["3+", ">2", "<= 0", "3-5", "5more", "3 or more"])
def test_a_few_numbers_and_a_band_are_categories(read, band):
    assert read(with_column(age=[1, 2, band] * 10)).schema.fields[0].categories == tuple(
        sorted(["1", "2", band])
    )


def test_as_categories_versions_differ(read):
    data = read(with_column(plan=["1.1", "1.2", "1.10"] * 10), categorical="plan")
    assert data.schema.fields[2].categories == ("1.1", "1.10", "1.2")


@pytest.mark.parametrize("save", ["to_excel", "to_parquet"])
def test_a_typed_number_owes_nothing_to_the_decimal_mark(read, save):
    frame = FRAME.assign(age=[1.234, 2.5] * 15, spend=["1,5", "2,25"] * 15)
    data = read(binary(getattr(frame, save), index=False))
    assert data.X[:2, :2].tolist() == [[1.234, 1.5], [2.5, 2.25]]


LONG = [name for name, form in SAME.items() if isinstance(form, str) and "arff" not in name]


@pytest.mark.parametrize("form", LONG)
def test_the_blocks_of_a_long_file_change_nothing(read, monkeypatch, form):
    sample_few_lines(monkeypatch)
    in_small_blocks = functools.partial(read, limits={"line_mb": 0.0002})
    test_ordinary_files_equal_the_clean_one(in_small_blocks, form)


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("1,2", "line 1202 has 2"),
        ("x,2,gold,no", "'x' on line 1202"),
        ('1,2,"gold,no', "line 1202 is never closed"),
        ("1e999,2,gold,no", "infinity on line 1202"),
    ],
)
def test_a_fault_deep_in_a_long_file_is_named(read, last, message):
    with pytest.raises(InputError, match=message):
        read(f"{HEAD}\n{BODY * 40}{last}\n")


def test_categories_as_codes(read):
    assert list(read(CLEAN, categories="codes").X[:3, 2]) == [0, 2, 1]
    assert read(with_column(age=[1, 2, "3+"] * 10), categorical="age").X.shape == (N, 7)


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("customer", [f"C-{i}" for i in range(N)], "id or free text.*`categorical`"),
        ("note", [f'She said "no",\nthen {i}' for i in range(N)], "id or free text.*`text`"),
        ("CustomerID", [9000 + 7 * i for i in range(N)], "an id.*`keep`"),
        ("row", range(1, N + 1), "row number"),
        ("joined", ["2024-01-05", "2024-02-11"] * 15, "dates"),
        ("joined", ["5/1/24 10:30", "11/2/24 9:00"] * 15, "dates"),
        ("joined", ["05.01.2024", "11.02.2024"] * 15, "dates"),
        ("joined", ["Jan 5, 2024", "11 February 2024"] * 15, "dates"),
        ("joined", [20240105, 20240211] * 15, "dates"),
        ("ticket", [f"PC {i}" if i % 4 == 0 else 1000 + 7 * i for i in range(N)], "id or free"),
        ("customer", [f"C{i % 25}" for i in range(N)], "25 values stand in 30 rows.*`group`"),
        ("user_id", [70 + i % 25 for i in range(N)], "25 values stand in 30 rows.*`group`"),
        ("weight", [f"{50 + i} {'kg' if i % 2 else 'lb'}" for i in range(N)], "not one unit"),
        ("unused", [""] * N, "empty"),
    ],
)
def test_columns_that_are_no_features_are_named_and_left_out(read, name, values, message):
    data = read(FRAME.assign(**{name: values})[[name, *FRAME]].to_csv(index=False))
    np.testing.assert_array_equal(data.X, X)
    assert re.search(f"'{name}' is left out.*{message}", [*data.doubts, *data.warnings][0])


def test_arff_says_which_numbers_are_categories(read):
    assert read(ARFF.replace("age NUMERIC", "age {20,21}")).X.shape == (N, 34)


def test_negative_numbers_as_accounts_write_them(read):
    data = read(with_column(spend=["($1,200.50)", "$3-", "\u2212$4", "-$5", "$6"] * 6))
    assert list(data.X[:5, 1]) == [-1200.5, -3, -4, -5, 6]


@pytest.mark.parametrize(
    ("cells", "minutes"),
    [(["1:30", "0:45", "2:00"], [90, 45, 120]), (["1:30", "0:45", "1:02:00"], [1.5, 0.75, 62])],
)
def test_beside_hours_minutes_and_seconds_a_short_duration_has_no_hours(read, cells, minutes):
    assert list(read(with_column(spend=cells * 10)).X[:3, 1]) == minutes


def test_a_stand_in_for_a_missing_label_counts_however_it_is_spelled(read):
    labels = ["-999.0", "-999", "-999.00", *["1", "0", "0"] * 9]
    data = read(with_column(churn=labels), positive=1, missing=-999)
    assert list(data.y) == [True, False, False] * 9


def test_keep_brings_an_id_back(read):
    assert read(with_column(id=range(N)), keep="id").X.shape == (N, 6)


@pytest.mark.parametrize(
    ("content", "keys", "message"),
    [
        (with_column(age=[*AGE[:-1], "unknown"]), {}, "'age'.*'unknown' on line 31.*`missing`"),
        (with_column(age=["tbd"] * 20 + AGE[20:]), {}, "'age'.*'tbd' on line 2"),
        (with_column(age=["-inf", *AGE[1:]]), {}, "'age' has an infinity"),
        (with_column(age=["1e999", *AGE[1:]]), {}, "'age' has an infinity"),
        (with_column(spend=["1,234", "2,500"] * 15), {}, "decimal or a thousands.*`decimal`"),
        (with_column(spend=["1.234", "2.500"] * 15).replace(",", ";"), {}, "`decimal`"),
        (with_column(spend=["1,5", "2.5"] * 15), {}, "both '2.5' and '1,5'"),
        (CLEAN, {"label": "chrun"}, "no column 'chrun'. Did you mean 'churn'"),
        (CLEAN, {"drop": ["spent"]}, "`drop`.*Did you mean 'spend'"),
        (BODY, {"label": 9}, "from 1 to 4"),
        (CLEAN, {"positive": "1"}, "'1' never occurs.*'yes', 'no'"),
        (CLEAN, {"positive": ["yes", "no"]}, "only one class"),
        (CLEAN + "1,2\n", {}, "ragged.*line 32 has 2"),
        (CLEAN + "1,2,a,no,5\n", {}, "ragged.*line 32 has 5"),
        (HEAD + "\n" + BODY.replace("\n", ",9\n"), {}, "ragged.*line 2 has 5"),
        (CLEAN + '1,2,"a,no\n3,4,b,no\n', {}, "line 32 is never closed"),
        (CLEAN.replace(",gold", ',"gold', 2), {}, "stray quote.*line 4 .*line 7"),
        (CLEAN.replace(",gold", ',"gold', 1).replace("café,yes", 'café",yes'), {}, "line 4 "),
        (CLEAN.replace("gold", "go\0ld", 1), {}, "Line 4 has a NUL"),
        (CLEAN.encode("cp1252"), {"encoding": "utf-8"}, "not text in utf-8"),
        (ARFF + "1,2\n", {}, "Line 40 is not valid ARFF"),
        (FRAME.to_json(), {}, "This JSON is no table"),
        ('{"a": 1}\n{"a": }', {}, "Line 2 is not valid JSON"),
        (b"$FL2@(#) SPSS DATA FILE", {}, "an SPSS file"),
        (FRAME.to_html(), {}, "a web page"),
        (BODY, {}, "If it has no header"),
        (CLEAN, {"group": "churn"}, "both the group and the label"),
        ("1,2,x,maybe\n" + BODY, {"label": 4}, "`header`"),
        ("0,1,2,3\n" + BODY, {"label": 3, "header": True}, "number or its name"),
        ("churn,spend,plan,Churn\n" + BODY, {}, "Several columns"),
        (binary(two_sheets), {}, "'old', 'new'. Set `sheet`"),
        (binary(zipped, a=CLEAN, b="x"), {}, "Set `member`"),
        (gzip.compress(CLEAN.encode())[:-20], {}, "damaged"),
        (SAME["parquet"][:-20], {}, "damaged"),
        (binary(with_pandas_notes, notes="{}"), {}, "damaged"),
        (bytes(range(256)) * 3 + b"\0", {}, "`encoding`"),
        ("", {}, "empty"),
        (HEAD, {}, "Too few rows"),
        (with_column(age="?", spend=["", 1] * 15, plan=["a", ""] * 15), {}, "100% of the rows"),
        (CLEAN, {"limits": {"features": 4}}, "5 features.*limits.features.*'plan'"),
        *[
            (SAME[f], {"limits": {"unpacked_mb": 5e-4}}, "limits.unpacked_mb")
            for f in ("clean", "gzip", "zip", "xlsx", "parquet")
        ],
    ],
    ids=lambda value: value[:30] if isinstance(value, str) and "\n" not in value else "",
)
def test_errors_name_the_cause(read, content, keys, message):
    with pytest.raises(InputError, match=message):
        read(content, **keys)


def test_files_with_other_columns_are_not_stacked(read):
    with pytest.raises(InputError, match="differ in columns: 'age', 'years'"):
        read(CLEAN, CLEAN.replace("age", "years"))


def test_a_matlab_files_matrices_are_its_columns(read):
    data = read(binary(savemat, mdict={"x": X, "churn": Y[:, None] * 1}), positive=1)
    np.testing.assert_array_equal(data.X, X)
    np.testing.assert_array_equal(data.y, Y)
    with pytest.raises(InputError, match="same number of rows"):
        read(binary(savemat, mdict={"x": X, "churn": Y[1:]}), positive=1)


SIZES = {  # rows, positives, features
    "survival": (306, 81, 3),
    "liver": (345, 145, 6),
    "pima": (768, 268, 8),
    "heart": (270, 120, 13),
    "wdbc": (569, 212, 30),
    "sonar": (208, 97, 60),
    "semeion": (1593, 161, 256),
    "parkinsons": (195, 48, 22),
    "ionosphere": (351, 126, 34),
    "congress": (435, 168, 16),
    "credit": (1000, 300, 24),
    "landsat": (6435, 626, 36),
    "krvskp": (3196, 1527, 36),
    "spambase": (4601, 1813, 57),
    "mushroom": (8124, 3916, 22),
    "splice": (3175, 762, 60),
    "waveform": (5000, 1653, 40),
    "musk2": (6598, 1017, 166),
}


@pytest.mark.parametrize("name", SIZES)
def test_the_papers_datasets(mirror, name):
    read = built_in(name, mirror)
    data = read.arrays
    assert (len(data.y), data.y.sum(), data.X.shape[1]) == SIZES[name]
    assert read.remarks == []
    assert len(read.doubts) == (name == "mushroom")  # whose odour alone gets 99% right
    if name == "wdbc":
        keys = {"bundled": "breast_cancer", "label": "target", "positive": "malignant"}
        same = prepared(keys, [])
        np.testing.assert_array_equal(data.X, same.arrays.X)


@pytest.mark.parametrize("missing", ["age=27", ["AGE = 27"], {"age": 27}, [{"age": [27]}], "1=27"])
def test_missing_may_name_a_column(read, missing):
    data = read(with_column(spend=27, plan=[*PLAN[:-1], "?"]), missing=missing)
    assert data.row.tolist() == [row for row in range(1, N) if AGE[row - 1] != 27]


def test_an_entry_of_missing_with_that_sign_is_a_column_or_a_value(read):
    with pytest.raises(
        InputError, match=r"`missing`: there is no column 'aeg'. Did you mean 'age'"
    ):
        read(f"{HEAD}\n{BODY * 40}", missing="aeg=27")
    for value in ("<=0", "a=b"):
        assert len(read(with_column(age=[value, *AGE[1:]]), missing=value).y) == N - 1


def test_na_is_a_category_among_words_unless_it_is_listed(read):
    text = CLEAN.replace("gold", "NA").replace("\n20,", "\nNA,")
    data = read(text)
    assert (len(data.y), data.schema.fields[2].categories) == (N - 1, ("café", "na", "none"))
    assert (
        "NA counts as a category in 'plan'. If it stands for a gap, add plan=NA" in data.warnings[0]
    )
    assert len(read(text, missing="plan=NA").y) == len(read(text, missing=["NA"]).y) == 19
    assert len(read(text, group="plan", gaps="keep").y) == N
    assert len(read(with_column(churn=["NA", *CHURN[1:]])).y) == N - 1


RNG = np.random.RandomState(0)


@pytest.mark.parametrize(
    ("name", "values", "is_id"),
    [
        ("body_mass_index", RNG.randint(18, 45, 300), False),
        ("air quality index", RNG.randint(0, 500, 300), False),
        ("PriceIndex", RNG.randint(10**5, 10**6, 300), False),
        ("risk index", [f"r{k % 25}" for k in range(300)], False),
        ("patient_number", RNG.normal(40, 8, 300).round(), False),
        ("price", RNG.randint(10**5, 10**7, 300), False),
        ("index", RNG.choice(5000, 300, replace=False), True),
        ("customer_index", RNG.randint(60, size=300), True),
        ("ref", 1000 + RNG.permutation(300), True),
        ("card", RNG.randint(4 * 10**15, 5 * 10**15, 300), True),
    ],
)
def test_an_id_is_judged_by_its_values_with_its_name_as_a_hint(read, name, values, is_id):
    data = read(pd.concat([FRAME] * 10).assign(**{name: values}).to_csv(index=False))
    assert data.schema.fields[-1].role == ("left out" if is_id else "feature")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("options", [{"zero_based": False}, {"comment": "mine", "query_id": AGE}])
def test_libsvm(read, pack, options):
    content = binary(lambda file: dump_svmlight_file(X, 2 * Y - 1, file, **options))
    for keys in ({"label": 1, "positive": "+1"}, {"label": "label", "positive": 1}):
        data = read(pack(content), **keys)
        np.testing.assert_array_equal(data.X, X)
        np.testing.assert_array_equal(data.y, Y)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1 2:1 1:3\n0 1:2\n", "LIBSVM, but is not valid.*sorted"),
        ("1,2 1:3\n0 1:2\n", "LIBSVM, but is not valid.*one label"),
        ("1 1:2\n0 1:3\n1 oops\n", "LIBSVM, but is not valid"),
        ("1 999999999:1\n0 1:2\n", "too many.*limits.features"),
        (ARFF + "{0 1, 3 yes}\n", "Sparse ARFF is not supported"),
    ],
)
def test_sparse_text_that_cannot_be_read_says_why(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, label=1, positive=1)


def test_times_of_day_are_no_libsvm(read):
    text = "".join(f"10:30,{line}\n" for line in BODY.splitlines())
    np.testing.assert_array_equal(read(text, label=5, drop=1).X, X)


def test_int96_dates_do_not_overflow(read):
    days = pd.to_datetime(["1500-01-01", "2024-01-01", "9999-12-31"] * 10, format="ISO8601")
    content = binary(FRAME.assign(day=days).to_parquet, use_deprecated_int96_timestamps=True)
    data = read(content, time="day")
    assert data.units.time[:3].tolist() == [0, 1, 2]
    assert "split by time: 'day' runs from 1500-01-01 to 9999-12-31" in data.notes
