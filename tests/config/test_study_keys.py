"""The keys of a study in the field's protocol."""

import pandas as pd
import pytest

from calboost import Variant
from calboost.config.load import expanded, load
from helpers.steps import InputError, config_of, experiment, prepared
from helpers.tables import ROOT, blobs

X, y = blobs(200, rate=0.15)

DATASET = {"path": "d.csv", "label": "y", "positive": 1}


def test_keels_sets_read_as_their_catalogue_says():
    folder = ROOT.parent / "shared/keel"
    if not folder.exists():
        pytest.skip("KEEL's files are not in ../shared/keel")
    config = load(ROOT / "config.yaml", [ROOT / "workflow/studies"], {"study": "imbalance"})
    assert len({dataset.source for dataset in config.datasets.values()}) == 14
    for row in pd.read_csv(folder / "sets.csv").itertuples():
        dataset = config.datasets.pop(row.name)
        data = prepared(dataset, [folder / row.file])
        assert (len(data.arrays.y), data.arrays.y.sum()) == (row.rows, row.positives)
        assert dataset.sha256 == row.sha256
        assert len(data.schema.features) == len(data.schema.fields) - 1, row.name
    assert not config.datasets


def test_each_makes_a_dataset_of_each_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "k").mkdir()
    for name in ("b.dat", "a-1.v2.dat", "a-1.v2.csv"):
        (tmp_path / "k" / name).touch()
    found = expanded({"keel": {"each": "k/*.dat", "positive": "p"}})
    assert found == {name: {"path": f"k/{name}.dat", "positive": "p"} for name in ("a-1.v2", "b")}
    for datasets, message in [
        ({"keel": {"each": "k/*.arff"}}, "no file matches"),
        ({"keel": {"each": "k/*"}}, "two would be called 'a-1.v2'"),
        ({"keel": {"each": "k/*.dat"}, "b": DATASET}, "two would be called 'b'"),
        ({"keel": {"each": "k/*.dat", "path": "x"}}, "remove `path`"),
    ]:
        with pytest.raises(InputError, match=message):
            expanded(datasets)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"split": {"folds": 1}}, "greater than or equal to 2"),
        ({"split": {"folds": 5, "train": 0.4, "test": 0.35}}, "`folds` takes the place"),
        ({"split": {"folds": 100}, "repeats": 1000}, "at most 10,000"),
        ({"costs": ["skw"]}, "a number or `skew`"),
        ({"metrics": ["gmean"]}, "Did you mean 'g_mean'"),
        ({"rank_by": "no.such"}, "cannot import no.such"),
        ({"metrics": [f"{__name__}.too_many"]}, "must take the labels"),
        ({"datasets": {"d": DATASET | {"test": "d.csv"}}}, "would be trained on"),
        ({"datasets": {"d": DATASET | {"test": "t.csv", "fold": "k"}}}, "`fold` says how"),
        ({"datasets": {"d": DATASET | {"fold": "k", "balance": "undersample"}}}, "used whole"),
        ({"methods": [{"name": "m", "variant": "math.pi"}]}, "is no calboost.Variant"),
        ({"methods": [{"name": "m", "variant": f"{__name__}.BAD"}]}, "must be finite and above 0"),
    ],
)
def test_bad_keys_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        config_of(**{"datasets": {"d": DATASET}} | keys)


def test_a_skew_that_equals_another_ratio_counts_once():
    about = experiment(costs=config_of(datasets={"d": DATASET}, costs=["skew", "2", 5]).costs)
    assert about.ratios_on(50, 100) == [2, 5]
    assert about.ratios_on(30, 100) == [2, 3.333333333, 5]


def too_many(y, a, b):
    return 0


BAD = Variant(gain=lambda c, u: u)
