"""What the two classifiers of one booster share."""

import warnings
from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted

from calboost.boosting.options import MAX_BINS, MAX_DEPTH, MAX_ROUNDS, Learner, Recipe
from calboost.boosting.variants import Start
from calboost.errors import suggest
from calboost.estimators._base import Base
from calboost.estimators._pickles import upgrade
from calboost.methods.recipes import booster_recipe
from calboost.methods.table import VARIANTS


class Boost(Base):
    def staged_predict_proba(self, X: ArrayLike) -> Iterator[np.ndarray]:
        """`predict_proba` after each round, through the final calibrator if there is one."""
        return (self._columns(p) for p, _ in self._stages(X))

    def staged_predict(self, X: ArrayLike) -> Iterator[np.ndarray]:
        """`predict` after each round."""
        return (self._labels(*stage) for stage in self._stages(X))

    @property
    def n_estimators_(self) -> int:
        check_is_fitted(self)
        return max(map(len, self._model.members))

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of the total |alpha| or, with trees, of the fall in squared error."""
        check_is_fitted(self)
        totals = np.zeros(self.n_features_in_)
        used = np.array(
            [f.position for f in self._schema.features] if self._schema else range(len(totals))
        )
        totals[used] = sum(ensemble.importances(len(used)) for ensemble in self._model.members)
        return totals / (totals.sum() or 1)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(upgrade(state))

    def _recipe(self, c: float, calibration: str | None = None) -> Recipe:
        variant = VARIANTS[choice("method", self.method, tuple(VARIANTS))]
        choice("learner", self.learner, get_args(Learner))
        check_scalar(self.n_estimators, "n_estimators", Integral, min_val=1, max_val=MAX_ROUNDS)
        check_scalar(self.max_depth, "max_depth", Integral, min_val=1, max_val=MAX_DEPTH)
        v = self.shrinkage
        if v is not None and not (isinstance(v, Real) and 0 < float(v) <= 1):
            raise ValueError(f"shrinkage must be above 0 and at most 1; got {v!r}.")
        if self.max_bins is not None:
            check_scalar(self.max_bins, "max_bins", Integral, min_val=2, max_val=MAX_BINS)
            if self.learner == "logistic":
                raise ValueError("max_bins needs learner='stump' or 'tree'.")
        recipe = booster_recipe(
            variant,
            c,
            start=choice("start", self.start, (None, *get_args(Start))),
            learner=self.learner,
            rounds=int(self.n_estimators),
            shrinkage=None if v is None else float(v),
            max_bins=self.max_bins,
            calibration=calibration,
            depth=int(self.max_depth),
            randomised=choice("splitter", self.splitter, ("best", "random")) == "random",
        )
        if c != 1 and not (recipe.moves_threshold or recipe.cost):
            message = (
                f"{self.method} takes no costs, so cost_ratio={c:g} has no effect; try adamec."
            )
            warnings.warn(message, UserWarning, stacklevel=3)
        return recipe

    def _stages(self, X: ArrayLike) -> Iterator[tuple[np.ndarray, float]]:
        rows = self._rows(X)
        return (self._decision(*stage) for stage in self._model.stages(rows))


def choice(name: str, value: Any, known: tuple[str | None, ...]) -> Any:
    if value not in known:
        raise ValueError(f"{name}={value!r} is unknown. {suggest(str(value), map(str, known))}")
    return value
