"""A user's own calibrator: a class with `fit(scores, y)` and `predict(scores)`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from calboost.core.calibrators.base import HeldOut
from calboost.core.errors import FitFailed, InputError, imported


@dataclass(frozen=True)
class Own:
    path: str
    fitted: Any

    kind: ClassVar[str] = "own"
    takes_raw_scores: ClassVar[bool] = False

    def __call__(self, s: np.ndarray) -> np.ndarray:
        with _failing(self.path):
            p = np.asarray(self.fitted.predict(np.ravel(s).copy()), float)
            if p.shape not in ((len(s),), (len(s), 1)):
                raise TypeError(f"for {len(s)} scores, predict gave an array of shape {p.shape}")
            if not ((p >= 0) & (p <= 1)).all():
                raise ValueError("it gave probabilities outside [0, 1], or NaN.")
        return p.ravel()

    def check(self, kinds: int) -> None:
        raise ValueError("a calibrator of one's own is never saved")


def unfitted(path: str) -> Any:
    make = imported(path)
    if not callable(make):
        raise InputError(f"{path} is neither a class nor a function.")
    try:
        calibrator = make()
    except TypeError as error:
        raise InputError(f"{path} must take no arguments: {error}.") from None
    if not (hasattr(calibrator, "fit") and hasattr(calibrator, "predict")):
        raise InputError(f"{path} is no calibrator: it needs fit(scores, y) and predict(scores).")
    return calibrator


def own(path: str, held_out: HeldOut) -> Own:
    """It gets copies, since other calibrators are given the same scores."""
    calibrator = unfitted(path)
    with _failing(path):
        calibrator.fit(held_out.s.ravel().copy(), held_out.y.astype(int))
    return Own(path, calibrator)


@contextmanager
def _failing(path: str) -> Iterator[None]:
    """As with a classifier, a fault of the numbers costs one split, and any other stops the run."""
    try:
        yield
    except (ValueError, ArithmeticError, RuntimeError) as error:
        raise FitFailed(f"The calibrator {path} failed: {error}") from error
    except Exception as error:
        raise InputError(f"The calibrator {path} failed: {error!r}") from error
