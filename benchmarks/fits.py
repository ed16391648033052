"""Single fits beside scikit-learn and LightGBM, through each library's public `fit`."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from lightgbm import LGBMClassifier
from sklearn.ensemble import AdaBoostClassifier, HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from benchmarks.common import ROOT, ROUNDS, Row, best_times, synthetic
from calboost import CostBoostClassifier
from calboost.config.load import load
from calboost.data.arrays import Arrays
from calboost.data.splitter import TRAIN, VALIDATION
from calboost.workflow.folder import Folder

Ours = partial(CostBoostClassifier, n_estimators=ROUNDS)
PEER_ROUNDS = 5  # of the logistic peer, whose time is then scaled to ROUNDS


def seven_sets() -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """The 75% of each dataset that the first repeat trains on, as `make run` left it."""
    config = load(ROOT / "config.yaml", [], {})
    for name in config.datasets:
        X, y, *_ = Arrays.load(Folder(ROOT).store / f"prepared/{name}/rows.npz")
        roles = config.splitting.draw(name, y)[0]
        rows = np.isin(roles, (TRAIN, VALIDATION))
        yield name, X[rows], y[rows]


def boost_with_scikit_learn(X: np.ndarray, y: np.ndarray) -> None:
    """AdaBoost with a LogisticRegression per feature per round, on standardised features."""
    Z, D = (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-12), np.full(len(y), 1 / len(y))
    for _ in range(PEER_ROUNDS):
        columns = Z.T[:, :, None]
        wrong = [LogisticRegression().fit(z, y, D * len(y)).predict(z) != y for z in columns]
        best = min(wrong, key=lambda mistakes: D[mistakes].sum())
        D = np.where(best, D / D[best].sum(), D / D[~best].sum()) / 2


def small() -> Iterator[Row]:
    peers = {
        "logistic": (boost_with_scikit_learn, ROUNDS / PEER_ROUNDS),
        "stump": (AdaBoostClassifier(n_estimators=ROUNDS).fit, 1),
    }
    for learner, (peer, scale) in peers.items():
        total = np.zeros(2)
        for name, X, y in seven_sets():
            with threadpool_limits(1):
                [ours] = best_times(partial(Ours(learner=learner).fit, X, y), repeats=20)
                [theirs] = best_times(partial(peer, X, y))
            total += ours, theirs * scale
            yield Row(learner, name, ours, theirs * scale)
        yield Row(learner, "all seven", *total)


def exact() -> Iterator[Row]:
    X, y = synthetic(100_000)
    with threadpool_limits(1):
        [theirs] = best_times(partial(AdaBoostClassifier(n_estimators=ROUNDS).fit, X, y), repeats=1)
    one, two = best_times(*(partial(Ours(learner="stump", n_jobs=n).fit, X, y) for n in (1, 2)))
    yield Row("stump", "100,000 x 50", one, theirs)
    yield Row("two threads against one", "stump, 100,000 x 50", two, one)
    one, two = best_times(*(partial(Ours(n_jobs=n).fit, X, y) for n in (1, 2)), repeats=2)
    yield Row("two threads against one", "logistic, 100,000 x 50", two, one)


def binned() -> Iterator[Row]:
    (X, y), test = synthetic(1_000_000), synthetic(500_000, seed=1)
    times = {}
    for threads in (1, 2):
        ours = Ours(learner="stump", max_bins=255, n_jobs=threads)
        light = LGBMClassifier(
            n_estimators=ROUNDS, num_leaves=2, max_depth=1, n_jobs=threads, verbose=-1
        )
        hist = HistGradientBoostingClassifier(max_iter=ROUNDS, max_depth=1, early_stopping=False)
        with threadpool_limits(threads):
            times[threads], *peers = best_times(
                *(partial(m.fit, X, y) for m in (ours, light, hist))
            )
        for name, theirs in zip(("LightGBM", "HistGradientBoosting"), peers):
            case = f"{threads} thread(s), {name}"
            yield Row("255 bins, 1,000,000 x 50", case, times[threads], theirs)
    yield Row("two threads against one", "255 bins, 1,000,000 x 50", times[2], times[1])
    errors = (1 - model.score(*test) for model in (ours, Ours(learner="stump", n_jobs=2).fit(X, y)))
    yield Row("test error", "255 bins against exact", *errors, unit="error")
