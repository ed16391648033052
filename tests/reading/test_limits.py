"""Input past a limit is refused before it is taken in."""

import gzip
import json
import tracemalloc

import pytest

from calboost import CalibratedBlendClassifier, compare, load_model
from helpers.claims import NEW, TRAIN
from helpers.steps import InputError
from helpers.tables import saved_as

MEGABYTE = 10**6

HEADER = b"kind,amount,usage,lapsed,paid\n"

ALIASES = "a0: &a0 [x, x]\n" + "".join(
    f"a{k + 1}: &a{k + 1} [{f'*a{k}, ' * 9}]\n" for k in range(12)
)


def packed(block, megabytes):
    return gzip.compress(HEADER) + gzip.compress(block * (MEGABYTE // len(block))) * megabytes


@pytest.mark.parametrize(
    ("content", "limit"),
    [(packed(b"\0", 3000), "line_mb"), (packed(b"0,0,0,0,0\n", 3000), "unpacked_mb|packing")],
    ids=["zeros", "rows"],
)
def test_a_packed_file_is_measured_and_not_kept(read, content, limit):
    tracemalloc.start()
    with pytest.raises(InputError, match=f"limits.({limit})"):
        read(content, label="paid", limits={"packing": 20})
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20 * MEGABYTE


def test_a_line_that_is_too_long_and_a_table_that_is_too_wide(read):
    with pytest.raises(InputError, match=r"line of over 1 MB.*limits.line_mb"):
        read(HEADER + b"x" * 2 * MEGABYTE, label="paid", limits={"line_mb": 1})
    with pytest.raises(InputError, match=r"50,000 columns.*limits.features"):
        read((",".join(["1"] * 50_000) + "\n") * 3, label=1)


def test_a_workbook_that_is_packed_tightly_but_small_is_read(read):
    assert read(saved_as(TRAIN.to_excel, index=False), label="paid", limits={"packing": 1})


def test_a_model_that_would_unpack_to_too_many_numbers(model_of):
    path = model_of(TRAIN)
    plain = json.loads(path.read_text())
    plain["model"]["members"][0]["coefficients"] = {"type": "<f8", "shape": [10**9], "packed": ""}
    path.write_text(json.dumps(plain))
    with pytest.raises(InputError, match="far more numbers"):
        load_model(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ALIASES, "100,000 values, with its aliases"),
        ("a: &a [*a]", "levels deep"),
        ("a: " + "[" * 5000 + "]" * 5000, "levels deep"),
        ("# " + "x" * MEGABYTE, "over 300 kB"),
    ],
    ids=["aliases", "a circle", "brackets", "size"],
)
def test_a_config(refusal, text, message):
    assert message in refusal(text)


@pytest.mark.parametrize(
    "keys",
    [
        {"cost": 1e308},
        {"miss_cost": 1e308, "alarm_cost": 1},
        {"miss_cost": "huge", "alarm_cost": 1},
    ],
)
def test_a_cost(model_of, keys):
    with pytest.raises(InputError, match=r"1e\+15|1000000000000000"):
        compare(TRAIN.assign(huge=1e308), "paid", "yes", **keys)
    with pytest.raises(InputError, match=r"1e\+15|1000000000000000"):
        load_model(model_of(TRAIN)).decide(NEW.assign(huge=1e308), **keys)


def test_an_estimators_cost():
    with pytest.raises(ValueError, match=r"1e\+15"):
        CalibratedBlendClassifier(cost_ratio=1e308).fit(TRAIN[["amount"]], TRAIN["paid"])


def test_a_quote_that_swallows_more_than_a_line_may_hold(read):
    text = TRAIN.to_csv(index=False).splitlines()
    text[100] = '"' + text[100]
    with pytest.raises(InputError, match=r"quote is never closed.*limits.line_mb"):
        read("\n".join(text), label="paid", limits={"line_mb": 0.0002})
