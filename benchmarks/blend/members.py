"""A blend taken apart: each member is fitted once to a case, and then serves in any blend."""

import time
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.blend.cases import Case, Split, remembered, split
from calboost.core import fit as sample
from calboost.core.calibrators.sigmoid import platt
from calboost.core.member import Rows
from calboost.data.splitter import Splitter
from calboost.methods.method import USUAL_BOOSTING, Method
from calboost.support.digests import digest, file_digest
from calboost.support.files import PACKAGE

FOLDS = 5
WARM_UP = Case("mixed rules", 300, 0)  # so that no timed fit has kernels to load
# An edit to any of these files refits the members.
SOURCES = [PACKAGE / "core/fit.py", PACKAGE / "core/newton.py", *PACKAGE.glob("members/**/*.py")]
CODE = digest(sorted(map(file_digest, SOURCES)))


class Member(NamedTuple):
    method: Method
    patience: int = sample.PATIENCE


class Scores(NamedTuple):
    y: np.ndarray  # of the training rows, fold after fold
    out_of_fold: np.ndarray  # the member's log odds for those
    test: np.ndarray  # and for the test rows, as a mean over the folds
    seconds: float


def scores(rows: Split, member: Member) -> Scores:
    return _warm_scores(rows, member.method.options(), member.patience, CODE)


def blended(members: list[Scores], evenness: float) -> np.ndarray:
    """The test rows' probabilities."""
    y = members[0].y
    out_of_fold = np.column_stack([member.out_of_fold for member in members])
    sigmoid = platt(out_of_fold, y, np.ones(len(y)), evenness=evenness)
    return sigmoid(np.column_stack([member.test for member in members]))


@remembered
def _warm_scores(rows: Split, options: dict[str, object], patience: int, code: str) -> Scores:
    with patch.object(sample, "PATIENCE", patience):
        _cross_fit(split(WARM_UP), Method.of(options))
        return _cross_fit(rows, Method.of(options))


def _cross_fit(rows: Split, method: Method) -> Scores:
    X, y, X_test, _ = rows
    levels = tuple(len(X[c].cat.categories) if X[c].dtype == "category" else 0 for c in X)
    splitter = Splitter(y)
    parts = splitter.folds(FOLDS)
    training = splitter.sample(Rows(_as_numbers(X), y, np.ones(len(y)), levels), seed=0)

    start = time.process_time()
    cross_fit = training.train(method.member(1, USUAL_BOOSTING, calibrated=True), parts)
    out_of_fold = training.out_of_fold(cross_fit, parts)
    seconds = time.process_time() - start

    test_rows = _as_numbers(X_test)
    folds = [candidate.fitted for candidate in cross_fit.candidates]
    test = np.mean([fold.calibrator_input(fold.raw_score(test_rows)) for fold in folds], axis=0)
    return Scores(training.held_out(parts)[0], out_of_fold, test, seconds)


def _as_numbers(X: pd.DataFrame) -> np.ndarray:
    codes = {c: X[c].cat.codes.replace(-1, np.nan) for c in X.select_dtypes("category")}
    return X.assign(**codes).to_numpy(float)
