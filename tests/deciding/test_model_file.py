"""model.json: the edits that it invites, the damage that it must notice, and where rows go."""

import json
import os
import resource
import subprocess
import sys

import numpy as np
import pytest

from calboost import load_model
from helpers.claims import NEW, TRAIN, spelled
from helpers.steps import InputError, with_a_new_checksum
from helpers.tables import ROOT

OLD_MODELS = sorted((ROOT / "tests/format2/models").glob("*.json"))

STORED = ROOT / "tests/models/format1"


def edit(path, change, target=None):
    plain = json.loads(path.read_text())
    change(plain)
    (target or path).write_text(json.dumps(plain))
    return target or path


@pytest.mark.parametrize(
    ("change", "column"),
    [
        (lambda costs: costs["miss"].update(name="usage"), "usage"),
        (lambda costs: costs["miss"].update(name="Fee"), "fee"),
        (lambda costs: costs.update(miss="amount"), "amount"),
        (lambda costs: costs.update(miss="fee"), "fee"),
        (lambda costs: costs.update(miss={"name": "usage"}), "usage"),
    ],
)
def test_an_edited_column_of_costs_is_the_one_used(model_of, predict, change, column):
    train = spelled(TRAIN, "amount", "${}".format)
    model = model_of(train, miss_cost="amount", alarm_cost=50)
    edit(model, lambda plain: change(plain["costs"]))
    new = NEW.assign(fee=np.arange(12) * 10)
    written = spelled(spelled(new, "amount", "${}".format), "fee", "€{}".format)
    rows, said = predict(written, model=model)
    p = rows["probability"]
    np.testing.assert_allclose(rows["expected_saving"], p * new[column] - (1 - p) * 50)
    assert f"a miss costs column {column!r}" in said.lower()
    assert list(load_model(model).predict(written) == "yes") == list(rows["decision"] == 1)


@pytest.mark.parametrize("miss", ["months", {"name": "months", "position": 4, "unit": ""}])
def test_so_it_is_in_format_1(tmp_path, predict, miss):
    model = edit(STORED / "model.json", lambda p: p["costs"].update(miss=miss), tmp_path / "m")
    rows, _ = predict((STORED / "table.csv").read_bytes(), model=model)
    p = rows["probability"]
    saving = p * rows["months"].astype(float) - (1 - p) * 20
    np.testing.assert_allclose(rows["expected_saving"], saving)


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ({"miss": -1, "alarm": 1}, "under costs: miss must be 0 or more"),
        ({"miss": np.nan, "alarm": 1}, "miss must be 0 or more"),
        ({"miss": True, "alarm": 1}, "miss must be a number, or a column"),
        ({"miss": 1}, "alarm must be a number"),
        ({"mis": 1, "alarm": 1}, "Did you mean 'miss'"),
        ({"miss": "paid", "alarm": 1}, "cannot be the label"),
        ({"miss": "amuont", "alarm": 1}, "needs the column 'amuont'"),
    ],
)
def test_a_bad_edit_of_the_costs_is_named(model_of, predict, costs, message):
    model = edit(model_of(TRAIN), lambda plain: plain.update(costs=costs))
    assert message in predict(NEW, model=model, status=1)[1]


def test_costs_that_were_learned_cannot_be_edited(model_of, predict):
    model = model_of(TRAIN, "cgada")
    predict(NEW, model=model)
    edit(model, lambda plain: plain["costs"].update(miss=9))
    assert (
        "cannot take other costs. Put them back: a miss costs 2"
        in predict(NEW, model=model, status=1)[1]
    )


def numbers_in(node):
    """The places of numbers: the container, and the key in it. Of a list, only the first."""
    keys = list(node) if isinstance(node, dict) else range(len(node))[:1]
    for key in keys:
        if isinstance(node[key], dict | list):
            yield from numbers_in(node[key])
        elif type(node[key]) in (int, float):
            yield node, key


@pytest.mark.parametrize("path", OLD_MODELS, ids=lambda path: path.stem)
def test_a_nan_or_a_list_of_another_length_is_noticed_wherever_it_is(tmp_path, path):
    def assert_refused():
        (tmp_path / "m.json").write_text(json.dumps(with_a_new_checksum(plain)))
        with pytest.raises(InputError, match="damaged"):
            load_model(tmp_path / "m.json")

    plain = json.loads(path.read_text())
    edges = [e for member in plain["model"]["members"] for e in member.get("edges", [])]
    places = [*numbers_in(plain["model"]), *numbers_in(plain["spreads"])]
    assert len(places) > 5
    for node, key in places:
        value = node[key]
        for bad in (np.nan, np.inf):
            node[key] = bad
            assert_refused()
        node[key] = value
        if isinstance(node, list) and node not in edges:  # which may be any number
            node.insert(0, value)
            try:
                assert_refused()
            except ValueError:  # a ragged list has no checksum
                assert len(node) == 3
            del node[0]


def test_format_1_advises_no_option_of_compare_and_knows_its_flags(tmp_path, model_of, predict):
    def as_format_1(plain):
        fields = plain["schema"]["fields"]
        kept = ("position", "name", "role", "categories", "unit")
        fields = [{key: field[key] for key in kept} for field in fields]
        plain["schema"] = {"fields": fields, "missing": ["", "?", "NA"], "as_codes": False}
        caution = "Column 'x' has 9.5, far from its other values."
        plain["cautions"] = [f"{caution} If that stands for unknown or never, add it to `missing`."]
        plain.update(with_a_new_checksum(plain), format=1)

    model = edit(model_of(spelled(TRAIN, "lapsed", int)), as_format_1)
    rows, said = predict(NEW, model=model)
    assert said.startswith("Warning: Column 'x' has 9.5, far from its other values.\n")
    ones, _ = predict(spelled(NEW, "lapsed", int), model=model)
    assert rows["probability"].equals(ones["probability"])


def test_output_that_is_cut_short_is_a_failure(tmp_path):
    words = ["-m", "calboost", "predict", STORED / "stumps.json", STORED / "table.csv"]
    with (tmp_path / "out.csv").open("wb") as out:
        done = subprocess.run(
            [sys.executable, *words],
            stdout=out,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        )
    assert done.returncode == 1
    assert b"File too large" in done.stderr


def test_a_private_output_stays_private(tmp_path, model_of, predict):
    (tmp_path / "out.csv").touch(0o600)
    predict(NEW, "--out", "out.csv", model=model_of(TRAIN))
    assert (tmp_path / "out.csv").stat().st_mode & 0o777 == 0o600
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 13
