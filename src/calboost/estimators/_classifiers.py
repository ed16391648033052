"""The two public classifiers."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import check_cv
from sklearn.utils import check_random_state, check_scalar

from calboost.boosting.calibration import CALIBRATIONS, holds_out
from calboost.boosting.fit import Part
from calboost.boosting.options import Learner, Recipe
from calboost.boosting.variants import Start
from calboost.data.split import TEST, Fold, Units, assign, folds
from calboost.estimators._base import Boost, choice


class CostBoostClassifier(Boost):
    """AdaBoost or one of its cost-sensitive variants (Nikolaou and Brown, 2015, section 3).

    Parameters
    ----------
    method : str, default="adamec"
        One of adaboost, adamec, cgada, csb0, csb1, csb2, adac1, adac2, adac3, adacost,
        adacost_beta2, asymada, csada and rareboost. At a cost ratio near 1, adacost finds no
        learner that it may use, and gives the cheaper constant answer.
    cost_ratio : float, default=1
        The cost of a false negative over that of a false positive. For adamec it may change
        after `fit`. Any other variant then raises an error until it is fitted again.
    n_estimators : int, default=100
        The most rounds. Boosting stops sooner if no learner beats chance.
    learner : {"logistic", "stump"}, default="logistic"
        One-feature logistic regression, as in the paper, or the stump with the least error.
    start : {"uniform", "cost", "balanced"}, optional
        The starting weights, if not the variant's own.
    shrinkage : float in (0, 1], default=1
        Multiplies every alpha.
    max_bins : int from 2 to 256, optional
        Round each feature to this many quantiles first. For stumps on large tables.
    pos_label : label, optional
        The class whose misses cost `cost_ratio`. By default the second of `classes_`, with a
        warning if the labels are text.
    prior : float in (0, 1), optional
        The positive rate where the model is used, if it differs from that of the rows given to
        `fit`. For adamec only. It may change after `fit`.
    n_jobs : int, optional
        Threads for `fit`; -1 takes all cores. The model is the same for any number.
    random_state : int or RandomState, optional
        Has no effect here, as training draws nothing at random.

    Attributes
    ----------
    classes_, n_features_in_, feature_names_in_
        As in scikit-learn.
    pos_label_ : label
        The positive class.
    n_estimators_ : int
        The rounds that ran.
    """

    def __init__(
        self,
        method: str = "adamec",
        *,
        cost_ratio: float = 1,
        n_estimators: int = 100,
        learner: Learner = "logistic",
        start: Start | None = None,
        shrinkage: float = 1.0,
        max_bins: int | None = None,
        pos_label: Any = None,
        prior: float | None = None,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.method = method
        self.cost_ratio = cost_ratio
        self.n_estimators = n_estimators
        self.learner = learner
        self.start = start
        self.shrinkage = shrinkage
        self.max_bins = max_bins
        self.pos_label = pos_label
        self.prior = prior
        self.n_jobs = n_jobs
        self.random_state = random_state


class CalibratedBoostClassifier(Boost):
    """Boosting with calibrated scores, cut at 1/(1+c) (Nikolaou and Brown, 2015, Figure 1).

    It has the parameters and attributes of `CostBoostClassifier`, and those below. `prior` may
    change after `fit`, and so may `cost_ratio` unless the variant learns its costs.

    Parameters
    ----------
    method : str, default="adaboost"
        The variant to calibrate.
    calibration : {"platt", "isotonic", "logistic_correction"}, default="platt"
        The last fits nothing, so it holds no rows out.
    cv : int, cross-validation splitter or list of splits, optional
        None holds out a third of the rows, as the paper does. Otherwise one ensemble is trained
        per fold, and one calibrator on all their out-of-fold scores. The `groups` given to
        `fit` are respected, and handed to a splitter.
    random_state : int or RandomState, optional
        Draws the hold-out or the folds.
    """

    def __init__(
        self,
        method: str = "adaboost",
        *,
        calibration: str = "platt",
        cv: Any = None,
        cost_ratio: float = 1,
        n_estimators: int = 100,
        learner: Learner = "logistic",
        start: Start | None = None,
        shrinkage: float = 1.0,
        max_bins: int | None = None,
        pos_label: Any = None,
        prior: float | None = None,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.method = method
        self.calibration = calibration
        self.cv = cv
        self.cost_ratio = cost_ratio
        self.n_estimators = n_estimators
        self.learner = learner
        self.start = start
        self.shrinkage = shrinkage
        self.max_bins = max_bins
        self.pos_label = pos_label
        self.prior = prior
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _recipe(self, c: float, calibration: str | None = None) -> Recipe:
        return super()._recipe(c, choice("calibration", self.calibration, tuple(CALIBRATIONS)))

    def _parts(self, X: np.ndarray, y: np.ndarray, used: np.ndarray, units: Units) -> list[Part]:
        rng, rows = check_random_state(self.random_state), np.flatnonzero(used)
        if isinstance(self.cv, Integral):
            count = check_scalar(self.cv, "cv", Integral, min_val=2)
            return [(rows[a], rows[b]) for a, b in folds(y[rows], count, rng, units.of(rows))]
        if self.cv is not None:
            return [(a[used[a]], b[used[b]]) for a, b in _given_splits(self.cv, X, y, units.group)]
        if not holds_out(self.calibration):
            return super()._parts(X, y, used, units)
        if (fewest := min(y[rows].sum(), (~y[rows]).sum())) < 3:
            raise ValueError(
                f"Too few rows to calibrate: one class has {fewest}, and a hold-out needs 3."
            )
        held = assign(y, rows, 0, 1 / 3, True, rng, units) == TEST
        return [(used & ~held, held)]


def _given_splits(cv: Any, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> list[Fold]:
    splits = [(np.asarray(a), np.asarray(b)) for a, b in check_cv(cv).split(X, y, groups)]
    if groups is not None and any(np.isin(groups[b], groups[a]).any() for a, b in splits):
        raise ValueError("cv puts a group on both sides of a split. Use GroupKFold, or a number.")
    return splits
