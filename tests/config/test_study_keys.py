"""The keys of a study in the field's protocol."""

import pytest

from calboost import Variant
from helpers.studies import UNREAD as DATASET
from helpers.tables import write_blobs

EACH = {"label": "y", "positive": "yes"}


@pytest.fixture
def files(tmp_path):
    (tmp_path / "k").mkdir()
    for name in ("b.dat", "a-1.v2.dat", "a-1.v2.csv"):
        write_blobs(tmp_path / "k" / name, n=10 * len(name))


@pytest.mark.usefixtures("files")
def test_each_makes_a_dataset_of_each_file(study):
    found = study(datasets={"keel": EACH | {"each": "k/*.dat"}}, methods="constant").scored()
    assert found["datasets"].set_index("dataset")["rows_read"].to_dict() == {"a-1.v2": 100, "b": 50}


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("datasets", "message"),
    [
        ({"keel": {"each": "k/*.arff"}}, "no file matches"),
        ({"keel": {"each": "k/*"}}, "two would be called 'a-1.v2'"),
        ({"keel": {"each": "k/*.dat"}, "b": DATASET}, "two would be called 'b'"),
        ({"keel": {"each": "k/*.dat", "path": "x"}}, "remove `path`"),
    ],
)
def test_each_refuses_what_is_unclear(refusal, datasets, message):
    assert message in refusal(datasets=datasets)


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
def test_bad_keys_are_refused(refusal, keys, message):
    assert message in refusal(**keys)


def test_a_skew_that_equals_another_ratio_counts_once(study, tmp_path):
    sizes = {"a": (150, 1 / 3), "b": (130, 3 / 13)}
    datasets = {
        name: write_blobs(tmp_path / f"{name}.csv", n=n, rate=rate - 1e-9)
        for name, (n, rate) in sizes.items()
    }
    keys = {"methods": "constant", "balance": "none", "repeats": 1}
    runs = study(datasets=datasets, costs=["skew", "2", 5], **keys).scored()["runs"]
    assert runs.groupby("dataset")["c"].agg(list).to_dict() == {
        "a": [2, 5],
        "b": [2, 3.333333333, 5],
    }


def too_many(y, a, b):
    return 0


BAD = Variant(gain=lambda c, u: u)
