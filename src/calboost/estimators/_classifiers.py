"""The two public classifiers of one booster."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral, Real
from typing import cast, get_args

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted

from calboost.core.calibrators.table import CALIBRATIONS
from calboost.core.costs import Amount
from calboost.core.errors import suggest
from calboost.core.fit import Recipe
from calboost.estimators._arguments import Folds, Label, Seed
from calboost.estimators._base import Base
from calboost.members.boosting.ensemble import Ensemble
from calboost.members.boosting.options import (
    DEFAULT_DEPTH,
    MAX_BINS,
    MAX_DEPTH,
    MAX_ROUNDS,
    Learner,
    Start,
)
from calboost.methods.method import Method
from calboost.methods.table import VARIANTS
from calboost.methods.variant import Variant


class Boost(Base):
    def staged_predict_proba(self, X: ArrayLike) -> Iterator[np.ndarray]:
        """`predict_proba` after each round, through the final calibrator if there is one."""
        rows, _ = self._rows(X)
        return (self._columns(p) for p, _ in self._stages(rows))

    def staged_predict(self, X: ArrayLike) -> Iterator[np.ndarray]:
        """`predict` after each round."""
        rows, _ = self._rows(X)
        return (self._labels(p, threshold) for p, threshold in self._stages(rows))

    @property
    def n_estimators_(self) -> int:
        return max(ensemble.n_learners for ensemble in self._ensembles())

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of the total |alpha| or, with trees, of the fall in squared error."""
        ensembles = self._ensembles()
        used = list(range(self.n_features_in_))
        if self._schema:
            used = [field.position for field in self._schema.features]
        totals = np.zeros(self.n_features_in_)
        totals[used] = sum(ensemble.importances(len(used)) for ensemble in ensembles)
        return totals / (totals.sum() or 1)

    def _ensembles(self) -> list[Ensemble]:
        check_is_fitted(self)
        return cast(list[Ensemble], self._model.members)

    def _stages(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, Amount]]:
        ensembles = self._ensembles()
        rounds = max(1, self.n_estimators_)
        staged_votes = [ensemble.staged_votes(rows, rounds) for ensemble in ensembles]
        for done, votes in enumerate(zip(*staged_votes), 1):
            stage = replace(self._model, members=[ensemble.first(done) for ensemble in ensembles])
            yield self._decision(stage, stage.calibrate(votes))

    def _recipe(self, c: float) -> Recipe:
        recipe = self._as_method().recipe(c)
        if c != 1 and not (recipe.moves_threshold or recipe.cost):
            ignored = f"{self.method} takes no costs, so cost_ratio={c:g} has no effect"
            warnings.warn(f"{ignored}; try adamec.", UserWarning, stacklevel=3)
        return recipe

    def _as_method(self) -> Method:
        if not isinstance(self.method, Variant):
            check_choice("method", self.method, tuple(VARIANTS))
        check_choice("learner", self.learner, get_args(Learner))
        check_choice("start", self.start, (None, *get_args(Start)))
        check_choice("splitter", self.splitter, ("best", "random"))
        check_scalar(self.n_estimators, "n_estimators", Integral, min_val=1, max_val=MAX_ROUNDS)
        check_scalar(self.max_depth, "max_depth", Integral, min_val=1, max_val=MAX_DEPTH)
        shrinkage = self.shrinkage
        if shrinkage is not None and not (
            isinstance(shrinkage, Real) and 0 < float(shrinkage) <= 1
        ):
            raise ValueError(f"shrinkage must be above 0 and at most 1; got {shrinkage!r}.")
        if self.max_bins is not None:
            check_scalar(self.max_bins, "max_bins", Integral, min_val=2, max_val=MAX_BINS)
        return Method(
            name=str(self.method),
            variant=self.method,
            learner=self.learner,
            rounds=int(self.n_estimators),
            start=self.start,
            shrinkage=None if shrinkage is None else float(shrinkage),
            max_bins=self.max_bins,
            depth=int(self.max_depth),
            randomised=self.splitter == "random",
        )


def check_choice(name: str, value: object, known: tuple[str | None, ...]) -> None:
    if value not in known:
        raise ValueError(f"{name}={value!r} is unknown. {suggest(str(value), map(str, known))}")


class CostBoostClassifier(Boost):
    """AdaBoost or one of its cost-sensitive variants (Nikolaou and Brown, 2015, section 3).

    Parameters
    ----------
    method : str or Variant, default="adamec"
        One of adaboost, adamec, cgada, csb0, csb1, csb2, adac1, adac2, adac3, adacost,
        adacost_beta2, asymada, csada, rareboost and gentle. At a cost ratio near 1, adacost finds
        no learner that it may use, and gives the cheaper constant answer.
    cost_ratio : float, default=1
        The cost of a false negative over that of a false positive. For adamec and gentle it may
        change after `fit`. Any other variant then raises an error until it is fitted again.
    n_estimators : int, default=100
        The most rounds. Boosting stops sooner if no learner beats chance.
    learner : {"logistic", "stump", "tree"}, default="logistic"
        One-feature logistic regression, as in the paper, the stump with the least error, or a tree.
    start : {"uniform", "cost", "balanced"}, optional
        The starting weights, if not the variant's own.
    shrinkage : float in (0, 1], optional
        Multiplies every alpha. By default 1, or 0.1 in gentle.
    max_bins : int from 2 to 256, optional
        Round each feature to this many quantiles first, which is much quicker on a long table.
        Trees always do, and use up to 255.
    max_depth : int from 1 to 10, default=4
        Of a tree.
    splitter : {"best", "random"}, default="best"
        Whether a tree tries every threshold, or one random threshold per feature.
    pos_label : label, optional
        The class whose misses cost `cost_ratio`. By default the second of `classes_`, with a
        warning unless the labels are 0 and 1, -1 and 1, or booleans.
    prior : float in (0, 1), optional
        The positive rate where the model is used, if it differs from that of the rows given to
        `fit`. For adamec and gentle only. It may change after `fit`.
    n_jobs : int, optional
        Threads for `fit`; -1 takes all cores. The model is the same for any number.
    random_state : int or RandomState, optional
        Draws a tree's random thresholds.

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
        method: str | Variant = "adamec",
        *,
        cost_ratio: float = 1,
        n_estimators: int = 100,
        learner: Learner = "logistic",
        start: Start | None = None,
        shrinkage: float | None = None,
        max_bins: int | None = None,
        max_depth: int = DEFAULT_DEPTH,
        splitter: str = "best",
        pos_label: Label = None,
        prior: float | None = None,
        n_jobs: int | None = None,
        random_state: Seed = None,
    ) -> None:
        self.method = method
        self.cost_ratio = cost_ratio
        self.n_estimators = n_estimators
        self.learner = learner
        self.start = start
        self.shrinkage = shrinkage
        self.max_bins = max_bins
        self.max_depth = max_depth
        self.splitter = splitter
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
    method : str or Variant, default="adaboost"
        The variant to calibrate.
    calibration : str, default="platt"
        Or "isotonic", "beta", "venn_abers" or "logistic_correction".
        The last fits nothing, so it holds no rows out. "stacked" is the same as "platt" here.
    cv : int, cross-validation splitter or list of splits, optional
        None holds out a third of the rows, as the paper does. Otherwise one ensemble is trained
        per fold, and one calibrator on all their out-of-fold scores. The `groups` given to
        `fit` are respected, and handed to a splitter.
    random_state : int or RandomState, optional
        Draws the hold-out or the folds.
    """

    def __init__(
        self,
        method: str | Variant = "adaboost",
        *,
        calibration: str = "platt",
        cv: Folds = None,
        cost_ratio: float = 1,
        n_estimators: int = 100,
        learner: Learner = "logistic",
        start: Start | None = None,
        shrinkage: float | None = None,
        max_bins: int | None = None,
        max_depth: int = DEFAULT_DEPTH,
        splitter: str = "best",
        pos_label: Label = None,
        prior: float | None = None,
        n_jobs: int | None = None,
        random_state: Seed = None,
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
        self.max_depth = max_depth
        self.splitter = splitter
        self.pos_label = pos_label
        self.prior = prior
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _as_method(self) -> Method:
        check_choice("calibration", self.calibration, tuple(CALIBRATIONS))
        return replace(super()._as_method(), calibration=self.calibration)
