"""What the two classifiers of one booster share."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral, Real
from typing import cast, get_args

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted

from calboost.core.costs import Amount
from calboost.core.errors import suggest
from calboost.core.recipe import Recipe
from calboost.estimators._base import Base
from calboost.members.boosting.ensemble import Ensemble
from calboost.members.boosting.options import MAX_BINS, MAX_DEPTH, MAX_ROUNDS, Learner, Start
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
