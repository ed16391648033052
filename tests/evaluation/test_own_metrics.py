"""Further metrics, against their peers."""

import numpy as np
import pytest
from imblearn.metrics import geometric_mean_score
from sklearn import metrics as peer

from calboost.core.costs import Costs
from calboost.evaluation.metrics import Outcome, metric_named
from helpers.tables import blobs

X, y = blobs(200, rate=0.15)


def missed_cost(y_true, y_pred, c):
    return c * np.sum(y_true > y_pred)


@pytest.mark.parametrize("cut", [-1, 0.3, 0.6, 2])
@pytest.mark.parametrize("digits", [1, 9])
def test_metrics_agree_with_their_peers(cut, digits):
    p = (1 / (1 + np.exp(1 - X[:, 2]))).round(digits)
    called = p > cut
    expected = {
        "average_precision": peer.average_precision_score(y, p),
        "mcc": peer.matthews_corrcoef(y, called),
        "balanced_accuracy": peer.balanced_accuracy_score(y, called),
        "g_mean": geometric_mean_score(y, called),
        "sklearn.metrics.cohen_kappa_score": peer.cohen_kappa_score(y, called),
        "sklearn.metrics.roc_auc_score": peer.roc_auc_score(y, p),
        "sklearn.metrics.brier_score_loss": peer.brier_score_loss(y, p),
        f"{__name__}.missed_cost": 3 * (y & ~called).sum(),
    }
    outcome = Outcome(y, p, called, Costs(3))
    assert {name: metric_named(name).compute(outcome) for name in expected} == pytest.approx(
        expected
    )
    better = [metric_named(name).better for name in expected]
    assert better == [*["higher"] * 6, "lower", None]
