"""A saved model reads a new table as it read its own, from a file and from a frame."""

import io
import re
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from calboost import load_model
from helpers.claims import NEW, TRAIN, assert_same, claims, spelled
from helpers.tables import saved_as

pytestmark = pytest.mark.filterwarnings("ignore:There are gaps")


def german(table, pattern="{:,.2f}"):
    amount = table["amount"].map(pattern.format).str.translate(str.maketrans(",.", ".,"))
    return table.assign(amount=amount).to_csv(index=False, sep=";")


def warnings_in(said):
    return [line.removeprefix("Warning: ") for line in said.splitlines() if "Warning" in line]


ONES = {True: 1, False: 0}

YES = {True: "Yes", False: "No"}

TWINS = {  # a training table, its keys, and new rows that are NEW in another spelling
    "thousands after decimal commas": (german(TRAIN), {}, german(NEW, "{:,}")),
    "the same, with commas between": (
        german(TRAIN),
        {},
        german(NEW, "{:,}").replace(";", ","),
    ),
    "a proven point": (german(TRAIN), {}, spelled(NEW, "amount", "{:.1f}".format)),
    "proven commas": (TRAIN, {}, german(NEW)),
    "thousands after plain numbers": (TRAIN, {}, spelled(NEW, "amount", "{:,}".format)),
    "thousands after points": (
        spelled(TRAIN, "amount", lambda amount: amount + 0.5),
        {},
        spelled(NEW, "amount", "{:,}".format).to_csv(index=False, sep=";"),
    ),
    "money": (
        spelled(TRAIN, "amount", "${:,.2f}".format),
        {},
        spelled(NEW, "amount", "${:,}".format),
    ),
    "a given mark": (german(TRAIN, "{:,}"), {"decimal": ","}, german(NEW, "{:,}")),
    "a given encoding": (
        TRAIN.to_csv(index=False).encode("iso8859-2"),
        {"encoding": "iso8859-2"},
        NEW.to_csv(index=False).encode("iso8859-2"),
    ),
    "a given separator": (
        TRAIN.to_csv(index=False, sep="~"),
        {"sep": "~"},
        NEW.to_csv(index=False, sep="~"),
    ),
    "1 for True": (TRAIN, {}, spelled(NEW, "lapsed", ONES)),
    "1.0 for True": (TRAIN, {}, spelled(NEW, "lapsed", float)),
    "Yes for True": (TRAIN, {}, spelled(NEW, "lapsed", YES)),
    "WAHR for True": (TRAIN, {}, spelled(NEW, "lapsed", {True: "WAHR", False: "FALSCH"})),
    "t for 1": (
        spelled(TRAIN, "lapsed", ONES),
        {},
        spelled(NEW, "lapsed", {True: "t", False: "f"}),
    ),
    "booleans for 1": (spelled(TRAIN, "lapsed", ONES), {}, saved_as(NEW.to_parquet)),
    "1 for Yes": (spelled(TRAIN, "lapsed", YES), {}, spelled(NEW, "lapsed", ONES)),
    "an index that is a column": (
        TRAIN,
        {},
        saved_as(NEW.set_index("kind", drop=False).to_parquet),
    ),
    "an index that is none": (TRAIN, {}, saved_as(NEW.set_index(["kind", "usage"]).to_parquet)),
}


@pytest.mark.parametrize("name", TWINS)
def test_another_spelling_gets_the_same_answers(model_of, predict, name):
    train, keys, new = TWINS[name]
    model = model_of(train, **keys)
    rows, said = predict(new, model=model)
    assert_same(rows, predict(NEW, model=model)[0])
    assert warnings_in(said) == []


def test_a_cell_that_other_rows_make_another_number_is_pointed_out(model_of, predict):
    model = model_of(german(TRAIN))
    head = "kind;amount;usage;lapsed\nGlass;8.500;5;0\n"
    alone, with_commas, with_point = (
        predict(head + more, model=model) for more in ("", "Glass;2,5;5;0\n", "Glass;2.5;5;0\n")
    )
    assert_same(alone[0], with_commas[0][:1])
    assert with_point[0]["probability"][0] < 0.5 < alone[0]["probability"][0]
    assert re.search(
        "decimal point.*'8.500' in column 'amount', on line 2.*--decimal", with_point[1]
    )


@pytest.mark.parametrize("sep", ",;")
def test_where_training_showed_no_mark_none_is_guessed(model_of, predict, sep):
    model = model_of(TRAIN.to_csv(index=False, sep=sep))
    assert "--decimal" in predict(german(NEW, "{:,}"), model=model, status=1)[1]


def test_a_word_for_true_is_no_amount(model_of, predict):
    said = predict(NEW.assign(amount="no"), model=model_of(TRAIN), status=1)[1]
    assert "has 'no' on line 2" in said
    assert re.findall(r"--[\w-]+", said) == ["--missing"]


@pytest.mark.parametrize(
    ("last", "rows", "warning"),
    [
        ("c9,Total loss,5000,50,True,", 13, None),
        ("c9,Total loss,,,,", 13, None),
        ("c9,Total recall,5000,50,True,", 13, "says 'Total recall', but has features"),
        ("Total SA,Glass,5000,50,True,", 13, "says 'Total SA', but has features"),
        ("Total,,61000,,,", 13, "says 'Total', but has features"),
        ("Average,Glass,5000,50,True,", 13, "says 'Average', but has features"),
        ("Total,,,,,7", 12, "Line 14 is left out"),
        (",,Total,600,,", 12, "Line 14 is left out"),
        ("(12 rows)", 12, "Line 14 is left out"),
    ],
)
def test_a_last_line_with_features_is_a_row(model_of, predict, last, rows, warning):
    table = NEW.replace("Total loss", "Glass").assign(paid="")
    table.insert(0, "who", [f"c{k}" for k in range(12)])
    found, said = predict(f"{table.to_csv(index=False)}{last}\n", model=model_of(TRAIN))
    assert len(found) == rows
    assert warning in said if warning else "Line 14" not in said


def test_a_first_row_with_a_stray_word_is_not_taken_for_units(model_of, predict):
    head, body = NEW.replace("Theft", "Glass").to_csv(index=False).split("\n", 1)
    model = model_of(TRAIN)
    assert "'tbd' on line 2" in predict(f"{head}\nTheft,tbd,,\n{body}", model=model, status=1)[1]
    assert len(predict(f"{head}\n,EUR,%,\n{body}", model=model)[0]) == 12


def test_with_no_header_no_row_is_lost_and_no_column_slips(model_of, predict):
    model = model_of(TRAIN.to_csv(index=False, header=False), label=5)
    body = NEW.to_csv(index=False, header=False)
    assert len(predict(f"Glass,,,\n{body}", model=model)[0]) == 13
    assert "--header" in predict(f"Glass,tbd,5,True\n{body}", model=model, status=1)[1]
    together = predict(f"Glass,5000,5,\n{body}", model=model)[0]
    assert_same(predict("Glass,5000,5,\n", model=model)[0], together[:1])

    model = model_of(TRAIN[["paid", *NEW]].to_csv(index=False, header=False), label=1)
    assert "not clear which" in predict("no,Glass,5000,5,\n", model=model, status=1)[1]


def test_a_row_of_nulls_in_parquet_is_a_row(model_of, predict):
    table = NEW.convert_dtypes().reindex(range(13))
    assert len(predict(saved_as(table.to_parquet), model=model_of(TRAIN))[0]) == 13


@pytest.mark.parametrize("dtype", ["Int64", "UInt64", "float64"])
def test_whole_numbers_with_a_gap_come_out_whole(model_of, predict, dtype):
    first = 10**15 if dtype == "float64" else 2**53
    ids = [first + k for k in range(11)]
    table = NEW.assign(account=pd.array([*ids, None], dtype))
    rows, _ = predict(saved_as(table.to_parquet), model=model_of(TRAIN))
    assert rows["account"].tolist() == [*map(str, ids), ""]


def test_missing_holds_for_its_column_alone_in_training_and_after(model_of, predict):
    model = model_of(TRAIN.assign(usage=[999, *TRAIN["usage"][1:]]), missing={"usage": 999})
    one = NEW[:1].assign(amount=999, usage=999)
    rows, said = predict(one, model=model)
    assert_same(rows, predict(one.assign(usage=np.nan), model=model)[0])
    assert "gaps" not in said  # training had one there too
    assert (
        "gaps in 'amount', in 1 of 1 rows"
        in predict(one, "--missing", "amount=999", model=model)[1]
    )


@pytest.mark.parametrize("word", ["NA", "None"])
def test_a_category_that_looks_like_a_gap_survives(model_of, predict, word):
    model = model_of(TRAIN.replace("Škoda", word))
    new = NEW.assign(kind=word)
    rows, said = predict(new, model=model)
    assert "gaps" not in said
    through_pandas = pd.read_csv(io.StringIO(new.to_csv(index=False)))
    with warnings.catch_warnings(record=True, action="always") as caught:
        p = load_model(model).predict_proba(through_pandas)[:, 1]
    np.testing.assert_allclose(p, rows["probability"])
    assert re.search(
        "'kind' is empty in 12 .* count as that.*keep_default_na", str(caught[0].message)
    )

    with_gaps = TRAIN.replace({"Škoda": word, "Glass": ""})
    rows, said = predict(
        new[:2].assign(kind=[word, ""], **NEW.iloc[0, 1:]), model=model_of(with_gaps)
    )
    assert rows["probability"][0] > rows["probability"][1]
    assert "They count as gaps" in said


def test_na_is_a_gap_where_training_had_no_such_category(model_of, predict):
    model = model_of(TRAIN.replace("Glass", ""))
    for word in ("NA", "NULL", "#N/A"):
        rows, said = predict(NEW.assign(kind=word), model=model)
        assert_same(rows, predict(NEW.assign(kind=""), model=model)[0])
        assert "gaps in 'kind'" in said


def test_new_rows_in_libsvm_need_not_reach_the_last_feature(model_of, predict):
    lines = [f"{int(r.paid == 'yes')} 1:{r.amount} 3:{r.usage}\n" for r in TRAIN.itertuples()]
    model = model_of("".join(lines), label=1, positive=1)
    dense = pd.DataFrame({"feature1": [5000], "feature2": 0, "feature3": 0})
    assert_same(predict("0 1:5000\n", model=model)[0], predict(dense, model=model)[0])


def test_a_label_of_true_and_false_may_come_back_as_1_and_0(model_of, predict):
    model = model_of(TRAIN.assign(paid=TRAIN["paid"] == "yes"), positive=True)
    said = [predict(NEW.assign(paid=paid), model=model)[1] for paid in (True, 1)]
    assert said[0] == said[1]
    assert "12 rows with a known label" in said[0]


def awkward(seed):
    """A training table and new rows, as text in one dialect, with gaps and new categories."""
    rng = np.random.RandomState(seed)
    mark, sep = [(".", ","), (",", ";"), (",", "\t"), (".", ";")][seed % 4]
    swap = str.maketrans(",.", ".,") if mark == "," else {}
    tables = []
    for rows in (150, 14):
        table = claims(rows, rng.randint(1000)).replace("Glass", rng.choice(["NA", "None", "Sum"]))
        patterns = rng.choice(["{:,}", "{:,.2f}", "{:.1f}", "{}"], rows)
        table["amount"] = [p.format(v).translate(swap) for p, v in zip(patterns, table["amount"])]
        table["usage"] = table["usage"].map("{}%".format)
        table["lapsed"] = table["lapsed"].map([str, ONES, YES][rng.randint(3)]).astype(str)
        table["fee"] = [f"{fee:.1f}".translate(swap) for fee in rng.gamma(2, 3, rows)]
        gaps = rng.rand(rows, 3) < rng.choice([0, 0.15])
        table[["kind", "amount", "usage"]] = table[["kind", "amount", "usage"]].mask(gaps, "")
        tables.append(table)
    train, new = tables
    new.loc[rng.randint(14), "kind"] = "Total recall"
    return train.to_csv(index=False, sep=sep), new.assign(paid=""), sep


@pytest.fixture(params=range(8))
def case(request, model_of):
    train, new, sep = awkward(request.param)
    model = model_of(train, miss_cost="fee", alarm_cost=4)
    return model, new, sep, np.random.RandomState(request.param)


def test_rows_in_are_rows_out_and_none_depends_on_the_others(case, predict):
    model, new, sep, rng = case
    together, _ = predict(new.to_csv(index=False, sep=sep), model=model)
    for count in (1, 1, 2, 3, 7, 14, 30):
        chosen = rng.randint(14, size=count)
        rows, _ = predict(new.iloc[chosen].to_csv(index=False, sep=sep), model=model)
        assert rows[new.columns].to_numpy().tolist() == new.iloc[chosen].to_numpy().tolist()
        assert_same(rows, together.iloc[chosen])
        assert rows["decision"].tolist() == together["decision"][chosen].tolist()


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])
def test_the_command_and_load_model_agree_and_warn_alike(case, predict, convert):
    model, new, sep, rng = case
    new = new[rng.permutation(new.columns)].sort_values("kind", key=lambda k: k != "Total recall")
    rows, said = predict(new.to_csv(index=False, sep=sep), model=model)
    frame = convert(new.replace("", None).reset_index(drop=True))
    loaded = load_model(model)
    for method in (loaded.predict, loaded.predict_proba):
        with warnings.catch_warnings(record=True, action="always") as caught:
            answers = method(frame)
        assert [str(warning.message) for warning in caught] == warnings_in(said) != []
        if method == loaded.predict:
            assert list(answers == "yes") == list(rows["decision"] == 1)
    np.testing.assert_allclose(answers[:, 1], rows["probability"], rtol=1e-12)


def test_a_loaded_model_takes_the_columns_that_it_names(model_of):
    table = TRAIN.assign(fee=TRAIN["usage"] / 10, who=[f"c{k}" for k in range(200)])
    model = load_model(model_of(table, miss_cost="fee", alarm_cost=4, drop="fee"))
    assert list(model.feature_names_in_) == [*NEW, "fee"]
    assert model.n_features_in_ == 5
    named = table[model.feature_names_in_]
    for rows in (named, named.to_numpy(), table.to_numpy()):
        np.testing.assert_array_equal(model.predict(rows), model.predict(table))
    np.testing.assert_array_equal(model.predict_proba(table[[*NEW]]), model.predict_proba(table))


def test_whole_numbers_are_names_or_their_order_is_checked(model_of):
    years = TRAIN.set_axis([2021, 2022, 2023, 2024, "paid"], axis=1)
    model = load_model(model_of(years))
    expected = model.predict_proba(years)
    np.testing.assert_array_equal(model.predict_proba(years[[2024, 2023, 2022, 2021]]), expected)
    with pytest.raises(ValueError, match="needs the column '2021'"):
        model.predict(NEW.set_axis([2022, 2023, 2024, 2025], axis=1))

    model = load_model(model_of(TRAIN.to_csv(index=False, header=False), label=5))
    numbered = TRAIN.set_axis(range(5), axis=1)
    np.testing.assert_array_equal(model.predict_proba(numbered), expected)
    with pytest.raises(ValueError, match="go by their order"):
        model.predict(numbered[[0, 2, 1, 3]])


@pytest.mark.parametrize(
    "below",
    [
        ["Total,,{sum},,"],
        ["Grand total,Glass,{sum},50,True"],
        ["Total,,{sum},,", "Mean,,{mean:.1f},,"],
    ],
    ids=range(3),
)
def test_a_line_that_adds_up_the_rows_is_not_decided(model_of, predict, below):
    table = NEW.replace("Total loss", "Glass")
    table.insert(0, "who", [f"c{k}" for k in range(12)])
    clean = table.to_csv(index=False)
    amounts = table["amount"].agg(["sum", "mean"])
    text = clean + "\n".join(below).format(**amounts)
    model = model_of(TRAIN)
    found, said = predict(text, "--top", "3", model=model)
    pd.testing.assert_frame_equal(found, predict(clean, "--top", "3", model=model)[0])
    assert said.count("sums up the rows above") == len(below)
    with pytest.warns(UserWarning, match="sums up the rows above"):
        decided = load_model(model).decide(pd.read_csv(io.StringIO(text)), top=3)
    assert list(decided["decision"]) == list(found["decision"])


def test_a_frame_may_have_gaps_in_its_text_and_in_its_last_row(model_of):
    model = load_model(model_of(TRAIN))
    new = NEW.assign(kind=NEW["kind"].mask(NEW.index == 0), amount=NEW["amount"].shift(-1))
    np.testing.assert_allclose(model.decide(new)["probability"], model.predict_proba(new)[:, 1])
