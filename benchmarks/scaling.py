"""Time and memory at 1, 10 and 100 times the rows, the features and the rounds."""

import ctypes
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.common import ROUNDS, Row, best_times, synthetic
from calboost import CostBoostClassifier

BASE = {"rows": 5000, "features": 20, "rounds": ROUNDS}


def extra_megabytes(work: Callable[[], object]) -> float:
    """How far resident memory rises, numba's own allocations included. Linux and glibc only."""

    def status(key: str) -> float:
        return int(re.search(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1e3

    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets the high-water mark
    before = status("VmRSS")
    work()
    return status("VmHWM") - before


def scaling() -> Iterator[Row]:
    for learner in ("logistic", "stump"):
        for axis in BASE:
            for factor in (1, 10, 100):
                size = BASE | {axis: BASE[axis] * factor}
                X, y = synthetic(size["rows"], size["features"])
                model = CostBoostClassifier(learner=learner, n_estimators=size["rounds"])
                fit, case = partial(model.fit, X, y), f"{axis} x{factor}"
                yield Row(
                    f"scaling, {learner}", case, *best_times(fit, repeats=1 if factor == 100 else 3)
                )
                yield Row(f"memory, {learner}", case, extra_megabytes(fit), X.nbytes / 1e6, "MB")


def memory() -> Iterator[Row]:
    """What a fit and a prediction add, beside the size of their input."""
    X, y = synthetic(1_000_000)
    for case, options in {"exact": {}, "255 bins": {"max_bins": 255}}.items():
        model = CostBoostClassifier(learner="stump", n_estimators=10, n_jobs=2, **options)
        extra = extra_megabytes(partial(model.fit, X, y))
        yield Row("memory, 1,000,000 x 50", f"fit, {case}", extra, X.nbytes / 1e6, "MB")
    model.set_params(n_estimators=ROUNDS).fit(X, y)
    extra = extra_megabytes(partial(model.predict, X))
    yield Row("memory, 1,000,000 x 50", "predict", extra, X.nbytes / 1e6, "MB")
