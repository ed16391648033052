"""What the two classifiers share: all but their constructors and their choice of rows."""

import warnings
from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any, Self, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_scalar, check_X_y, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from calboost.boosting.calibration import shift_prior
from calboost.boosting.decision import settle, threshold_for
from calboost.boosting.fit import Part, Sample, fit
from calboost.boosting.model import Model
from calboost.boosting.options import MAX_BINS, MAX_ROUNDS, Learner, Recipe, check_cost
from calboost.boosting.training import CORES
from calboost.boosting.variants import Start
from calboost.data.schema import Schema
from calboost.data.split import Units
from calboost.errors import suggest
from calboost.estimators._frames import rows_of, schema_of
from calboost.estimators._labels import classes_of, positive_index
from calboost.estimators._pickles import upgrade
from calboost.methods.recipes import booster_recipe
from calboost.methods.table import VARIANTS

_CHECKS: dict[str, Any] = {"dtype": [np.float64, np.float32], "ensure_all_finite": "allow-nan"}


class Boost(ClassifierMixin, BaseEstimator):
    """A thin layer over boosting/, which the pipeline runs too."""

    _model: Model
    _schema: Schema | None = None

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Fit to two classes. X may have gaps and, as a DataFrame, text and categories.

        A weight counts as that many copies of its row. Rows that share a value of `groups` stay on
        one side of any split made for calibration.
        """
        if self.__sklearn_is_fitted__():
            del self._model  # a fit that fails must not leave the last one's model
        c, threads = check_cost(self.cost_ratio), _threads(self.n_jobs)
        recipe = self._recipe(c)
        data, labels = self._learn_columns(X, y)
        self.classes_ = classes_of(labels)
        classes, matters = self.classes_.tolist(), c != 1 or self.prior is not None
        self._positive = positive_index(labels, classes, self.pos_label, matters)
        self.pos_label_ = classes[self._positive]
        positive = np.asarray(labels == self.classes_[self._positive])
        weight = _weights(sample_weight, positive)
        parts = self._parts(data, positive, weight > 0, _units(groups, len(data)))
        if c != 1 and not (recipe.moves_threshold or recipe.cost):
            message = (
                f"{self.method} takes no costs, so cost_ratio={c:g} has no effect; try adamec."
            )
            warnings.warn(message, UserWarning, stacklevel=2)
        levels = self._schema.levels if self._schema else ()
        model = fit(recipe, Sample(data, positive, weight, levels, threads=threads), parts)
        self._fixed_cost = c if recipe.cost or not recipe.moves_threshold else None
        self._decision(model, np.empty(0))  # a bad prior is reported now, not at predict
        self._model, self.n_estimators_ = model, max(map(len, model.members))
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Columns follow `classes_`. Without calibration these are scores, not probabilities."""
        return self._columns(self._predict(X)[0])

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The positive class wherever its probability is above `threshold_`."""
        return self._labels(*self._predict(X))

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The probability's distance from the threshold, above 0 where `classes_[1]` wins."""
        p, threshold = self._predict(X)
        return p - threshold if self._positive else np.nextafter(threshold - p, 1)

    def staged_predict_proba(self, X: ArrayLike) -> Iterator[np.ndarray]:
        """`predict_proba` after each round, through the final calibrator if there is one."""
        return (self._columns(p) for p, _ in self._stages(X))

    def staged_predict(self, X: ArrayLike) -> Iterator[np.ndarray]:
        """`predict` after each round."""
        return (self._labels(*stage) for stage in self._stages(X))

    @property
    def threshold_(self) -> float:
        """The cut on the probability of `pos_label_`, for the current `cost_ratio`."""
        check_is_fitted(self)
        return self._decision(self._model, np.empty(0))[1]

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of the total |alpha|, leaving out constant learners."""
        check_is_fitted(self)
        totals = np.zeros(self.n_features_in_)
        used = np.array(
            [f.position for f in self._schema.features] if self._schema else range(len(totals))
        )
        totals[used] = sum(ensemble.importances(len(used)) for ensemble in self._model.members)
        return totals / (totals.sum() or 1)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(upgrade(state))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = True
        return tags

    def _parts(self, X: np.ndarray, y: np.ndarray, used: np.ndarray, units: Units) -> list[Part]:
        """The rows to train on and to calibrate on. Here: all, and none."""
        return [(slice(None) if used.all() else used, slice(0))]

    def _recipe(self, c: float, calibration: str | None = None) -> Recipe:
        variant = VARIANTS[choice("method", self.method, tuple(VARIANTS))]
        choice("learner", self.learner, get_args(Learner))
        check_scalar(self.n_estimators, "n_estimators", Integral, min_val=1, max_val=MAX_ROUNDS)
        if not (isinstance(self.shrinkage, Real) and 0 < float(self.shrinkage) <= 1):
            raise ValueError(f"shrinkage must be above 0 and at most 1; got {self.shrinkage!r}.")
        if self.max_bins is not None:
            check_scalar(self.max_bins, "max_bins", Integral, min_val=2, max_val=MAX_BINS)
            if self.learner != "stump":
                raise ValueError("max_bins needs learner='stump'.")
        return booster_recipe(
            variant,
            c,
            start=choice("start", self.start, (None, *get_args(Start))),
            learner=self.learner,
            rounds=int(self.n_estimators),
            shrinkage=float(self.shrinkage),
            max_bins=self.max_bins,
            calibration=calibration,
        )

    def _learn_columns(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        """Rows as floats, and labels. A DataFrame that is not all numbers gets a schema."""
        self._schema = schema_of(X)
        if self._schema is None:
            return tuple(validate_data(self, X, y, **_CHECKS))
        validate_data(self, X, skip_check_array=True)
        return tuple(check_X_y(rows_of(X, self._schema), y, estimator=self, **_CHECKS))

    def _rows(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        if self._schema:
            return rows_of(validate_data(self, X, skip_check_array=True, reset=False), self._schema)
        fills = self._model.members[0].encoding is not None  # a pickle of format 1 has none
        checks = _CHECKS if fills else {"dtype": _CHECKS["dtype"]}
        return np.asarray(validate_data(self, X, reset=False, **checks))

    def _predict(self, X: ArrayLike) -> tuple[np.ndarray, float]:
        rows = self._rows(X)
        return self._decision(self._model, self._model.probability(rows))

    def _stages(self, X: ArrayLike) -> Iterator[tuple[np.ndarray, float]]:
        rows = self._rows(X)
        return (self._decision(*stage) for stage in self._model.stages(rows))

    def _decision(self, model: Model, p: np.ndarray) -> tuple[np.ndarray, float]:
        """Apply `prior` and `cost_ratio` as they are now, which may differ from fit."""
        c = check_cost(self.cost_ratio)
        if self._fixed_cost not in (None, c):
            raise ValueError(
                f"This {self.method} model was fitted with cost_ratio={self._fixed_cost:g} and "
                f"cannot move to {c:g}. Fit it again, or use adamec or calibrated AdaBoost."
            )
        if self.prior is not None:
            if not (isinstance(self.prior, Real) and 0 < float(self.prior) < 1):
                raise ValueError(f"prior must lie between 0 and 1; got {self.prior!r}.")
            if not model.moves_threshold:
                raise ValueError(f"{self.method} cannot use a prior. Calibrate it, or use adamec.")
            p = shift_prior(p, model.base_rate, float(self.prior))
        threshold = threshold_for(model.own_threshold, c)
        return settle(p, threshold), threshold

    def _columns(self, p: np.ndarray) -> np.ndarray:
        return np.column_stack([1 - p, p] if self._positive else [p, 1 - p])

    def _labels(self, p: np.ndarray, threshold: float) -> np.ndarray:
        return np.asarray(self.classes_[((p > threshold) == self._positive).astype(int)])


def choice(name: str, value: Any, known: tuple[str | None, ...]) -> Any:
    if value not in known:
        raise ValueError(f"{name}={value!r} is unknown. {suggest(str(value), map(str, known))}")
    return value


def _units(groups: ArrayLike | None, rows: int) -> Units:
    if groups is None:
        return Units()
    codes = pd.factorize(column_or_1d(groups), sort=True)[0]
    if len(codes) != rows or (codes < 0).any():
        raise ValueError(f"groups must have a value for each of the {rows} rows, and no gap.")
    return Units(codes)


def _threads(n_jobs: int | None) -> int:
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or a whole number other than 0; got {n_jobs!r}.")
    return max(1, min(int(n_jobs) if n_jobs > 0 else CORES + 1 + int(n_jobs), CORES))


def _weights(sample_weight: ArrayLike | None, y: np.ndarray) -> np.ndarray:
    if sample_weight is None:
        return np.broadcast_to(1.0, len(y))
    weight = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weight.shape != y.shape or (weight < 0).any():
        raise ValueError(f"sample_weight must be {len(y)} numbers, none of them negative.")
    if not (weight[y].any() and weight[~y].any()):
        raise ValueError("sample_weight is zero for all rows of a class; both classes need weight.")
    return np.asarray(weight)
