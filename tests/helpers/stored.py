"""What an earlier release stored, and the answers that it gave."""

import gzip
import pickle

import numpy as np


def unpickled(folder):
    return pickle.loads(gzip.decompress((folder / "estimators.pickle.gz").read_bytes()))


def assert_answers(model, expected, rows_by_kind, tolerance=1e-12):
    rows = rows_by_kind[expected["takes"]][:20]
    assert model.predict(rows).tolist() == expected["predict"]
    found = model.predict_proba(rows)[:, 1]
    np.testing.assert_allclose(found, expected["probability"], rtol=0, atol=tolerance)
