"""What a study counts on each split."""

import numpy as np

from helpers.studies import BUILT_IN, dataset
from helpers.tables import blobs

X, y = blobs(200, rate=0.3)


def test_no_test_row_reaches_training_or_calibration(study, tmp_path):
    """Change all of half the test rows: what is said of the others must not move."""
    is_tested = np.arange(200) % 4 == 0
    is_changed = np.arange(200) % 8 == 0

    def said(X, y):
        datasets = {"d": dataset(tmp_path, "d", X, y, fold=is_tested - 1)}
        rows = study(datasets=datasets, methods=BUILT_IN, costs=[1, 3]).predictions()
        assert set(rows["method"]) == set(BUILT_IN)
        return rows[~is_changed[rows["row"] - 1]]

    assert said(X, y).equals(said(np.where(is_changed[:, np.newaxis], 9 - X, X), y ^ is_changed))


def test_any_classifier_is_cut_at_the_cost_or_handed_it(study):
    ours = {"estimator": "calboost.CostBoostClassifier", "params": {"n_estimators": 10}}
    handed = ours | {"params": {"method": "csb2", "n_estimators": 10}}
    methods = [
        *["csb2", "adamec", "constant"],
        handed | {"name": "handed", "cost_parameter": "cost_ratio"},
        ours | {"name": "cut"},
        {"name": "svm", "estimator": "sklearn.svm.LinearSVC", "cost_parameter": "class_weight"},
    ]
    found = study(methods=methods, costs=[0.1, 0.9, 1.1, 4, 10], repeats=1).scored()
    runs = found["runs"].query("dataset == 'a'").set_index(["method", "c"])

    def counts(method, c):
        return tuple(runs.loc[(method, c), ["tp", "fp"]])

    assert counts("handed", 1.1) == counts("csb2", 1.1)
    assert counts("cut", 4) == counts("adamec", 4)
    assert sum(counts("svm", 10)) > sum(counts("svm", 0.1))
    assert (counts("constant", 0.9), counts("constant", 1.1)) == ((0, 0), (25, 25))
