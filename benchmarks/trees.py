"""Gentle AdaBoost on trees beside LightGBM: depth 6, 64 leaves and 100 rounds."""

from collections.abc import Iterator
from functools import partial

from lightgbm import LGBMClassifier

from benchmarks.common import ROUNDS, Row, best_times, synthetic
from benchmarks.scaling import extra_megabytes
from calboost import CostBoostClassifier


def rivals(threads: int) -> tuple[CostBoostClassifier, LGBMClassifier]:
    both = {"max_depth": 6, "n_estimators": ROUNDS, "n_jobs": threads}
    ours = CostBoostClassifier("gentle", learner="tree", shrinkage=0.1, max_bins=255, **both)
    return ours, LGBMClassifier(num_leaves=64, verbose=-1, **both)


def trees() -> Iterator[Row]:
    test = synthetic(200_000, seed=1)
    for rows, repeats in ((400, 20), (50_000, 3), (500_000, 2)):
        X, y = synthetic(rows)
        for threads in (1, 2):
            models = rivals(threads)
            fits = [partial(model.fit, X, y) for model in models]
            case = f"{rows:,} x 50, {threads} thread(s)"
            yield Row("trees", case, *best_times(*fits, repeats=repeats))
        yield Row("trees, test error", case, *(1 - m.score(*test) for m in models), unit="error")
        yield Row("trees, memory", case, *map(extra_megabytes, fits), unit="MB")
