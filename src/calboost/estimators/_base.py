"""What the classifiers share: all but their constructors and their recipes."""

import warnings
from collections.abc import Hashable
from numbers import Integral, Real
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array, check_random_state, check_X_y
from sklearn.utils.validation import check_is_fitted, validate_data

from calboost.core.costs import Amount, Costs, check_ratio, settle
from calboost.core.fit import Recipe, fit
from calboost.core.member import Beside, Rows
from calboost.core.model import Model
from calboost.data.schema import Schema
from calboost.data.splitter import Splitter
from calboost.estimators import _frames as frames
from calboost.estimators._arguments import classes_of, parts_of, positive_class, units_of
from calboost.members.boosting.booster import Booster
from calboost.members.boosting.training import CORES
from calboost.members.text import TextRegression
from calboost.migrations.pickles import lacks_fills, upgrade
from calboost.reading.frames import in_pandas
from calboost.support.files import Plain

FLOATS = [np.float64, np.float32]
NO_ROWS = np.empty(0)
LIGHT = 0.25  # weights whose mean is below this are shares, and no counts of copies


class Base(ClassifierMixin, BaseEstimator):
    """A thin layer over the fit function that the workflow runs too."""

    _model: Model
    _schema: Schema | None = None
    _column_labels: list[Hashable] | None = None
    _is_clone = False  # as those are that scikit-learn's tools fit, perhaps to recoded labels
    _doubt = ""  # about which class is positive, if that did not matter in `fit`

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Fit to two classes. X may have gaps and, as a frame, text and categories.

        A weight counts as that many copies of its row. Small ones, such as those that sum to 1, are
        first scaled to a mean of 1. Rows that share a value of `groups` stay on one side of any
        split made for calibration.
        """
        if self.__sklearn_is_fitted__():
            del self._model  # a fit that fails must not leave the last one's model
        c = check_ratio(self.cost_ratio)
        threads = _threads(self.n_jobs)
        recipe = self._recipe(c)

        X = in_pandas(X)
        data, labels = self._learn_columns(X, y, TextRegression() in recipe.members)
        self.classes_ = classes_of(labels)
        classes = self.classes_.tolist()
        matters = c != 1 or self.prior is not None
        may_be_recoded = self._is_clone and isinstance(y, np.ndarray)
        self._positive, self._doubt = positive_class(
            labels, classes, self.pos_label, may_be_recoded
        )
        if matters:
            self._warn_of_doubt()
            self._doubt = ""
        self.pos_label_ = classes[self._positive]
        positive = np.asarray(labels == self.classes_[self._positive])
        weight = _weights(sample_weight, positive)
        levels = self._schema.levels if self._schema else ()
        rows = Rows(data, positive, weight, levels, self._beside(X))

        splitter = Splitter(positive, units_of(groups, len(data)), self._random(), weight > 0)
        parts = parts_of(recipe, getattr(self, "cv", None), splitter, data)
        model = fit(recipe, splitter.sample(rows, self._seed(recipe), threads), parts)

        self._fixed_cost = c if recipe.cost or not recipe.moves_threshold else None
        self._decision(model, NO_ROWS)  # a bad prior is reported now, not at predict
        self._model = model
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Columns follow `classes_`. Without calibration these are scores, not probabilities."""
        p, _ = self._predict(X)
        return self._columns(p)

    def predict(self, X: ArrayLike, cost_ratio: ArrayLike | None = None) -> np.ndarray:
        """The positive class wherever its probability is above `threshold_`.

        Given `cost_ratio`, a number or one per row from 0 to infinity, it cuts at 1/(1+c) instead.
        """
        if cost_ratio is None:
            return self._labels(*self._predict(X))
        p = self._probability(X)
        p = self._with_prior(self._model, p)
        threshold = self._threshold_at(cost_ratio, len(p))
        return self._labels(settle(p, threshold), threshold)

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The probability's distance from the threshold, above 0 where `classes_[1]` wins."""
        p, threshold = self._predict(X)
        if self._positive:
            return p - threshold
        return np.asarray(np.nextafter(threshold - p, 1))  # it wins the ties, being the negative

    @property
    def threshold_(self) -> float:
        """The cut on the probability of `pos_label_`, for the current `cost_ratio`."""
        check_is_fitted(self)
        _, threshold = self._decision(self._model, NO_ROWS)
        return float(threshold)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_clone__(self) -> Self:
        clone: Self = super().__sklearn_clone__()
        clone._is_clone = True
        return clone

    def __setstate__(self, state: Plain) -> None:
        super().__setstate__(upgrade(state))

    def _recipe(self, c: float) -> Recipe:
        raise NotImplementedError

    def _random(self) -> int | np.random.RandomState:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return check_random_state(self.random_state)

    def _seed(self, recipe: Recipe) -> int:
        if all(isinstance(m, Booster) and m.learner != "tree" for m in recipe.members):
            return 0  # and nothing is drawn from the user's generator
        random = self._random()
        return random if isinstance(random, int) else int(random.randint(2**31))

    def _learn_columns(
        self, X: ArrayLike, y: ArrayLike, takes_text: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """Rows as floats, and labels. A DataFrame with text or ids gets a schema."""
        if isinstance(y, pd.Series) and y.hasnans:  # scikit-learn would stumble on pd.NA
            raise ValueError("Input y contains NaN. Leave out the rows that have no label.")
        self._column_labels = frames.unchecked_labels(X)
        self._schema = None
        ids = frames.ids_among_numbers(X)
        if not (ids or frames.has_text(X)):
            return validate_data(self, X, y, dtype=FLOATS, ensure_all_finite="allow-nan")
        validate_data(self, X, skip_check_array=True)
        self._schema, data = frames.learn_from(X, ids, takes_text)
        return check_X_y(data, y, estimator=self, dtype=FLOATS, ensure_all_finite="allow-nan")

    def _rows(self, X: ArrayLike) -> tuple[np.ndarray, Beside]:
        check_is_fitted(self)
        X = frames.in_order_of(self._column_labels, in_pandas(X))
        takes_gaps = not lacks_fills(self._model)
        if self._schema or (frames.has_text(X) and takes_gaps):
            frame = pd.DataFrame(validate_data(self, X, skip_check_array=True, reset=False))
            schema = self._schema or frames.schema_of_numbers(frame)
            return frames.rows_of(frame, schema), self._beside(X)
        finite = "allow-nan" if takes_gaps else True
        rows = validate_data(self, X, reset=False, dtype=FLOATS, ensure_all_finite=finite)
        return rows, self._beside(X)

    def _beside(self, X: ArrayLike) -> Beside:
        texts = self._schema.beside(pd.DataFrame(X)).texts if self._schema else {}
        return Beside(X if isinstance(X, pd.DataFrame) else None, texts)

    def _probability(self, X: ArrayLike) -> np.ndarray:
        rows, beside = self._rows(X)
        return self._model.probability(rows, beside)

    def _predict(self, X: ArrayLike) -> tuple[np.ndarray, Amount]:
        p = self._probability(X)
        return self._decision(self._model, p)

    def _decision(self, model: Model, p: np.ndarray) -> tuple[np.ndarray, Amount]:
        """The probabilities and the threshold, under `prior` and `cost_ratio` as they are now."""
        c = check_ratio(self.cost_ratio)
        if c != 1 or self.prior is not None:
            self._warn_of_doubt()
        if self._fixed_cost not in (None, c):
            raise ValueError(
                f"This {self.method} model was fitted with cost_ratio={self._fixed_cost:g} and "
                f"cannot move to {c:g}. Fit it again, or use adamec or calibrated AdaBoost."
            )
        threshold = model.threshold(Costs(c))
        return settle(self._with_prior(model, p), threshold), threshold

    def _threshold_at(self, cost_ratio: ArrayLike, rows: int) -> Amount:
        if not self._model.moves_threshold:
            raise ValueError(
                f"{self.method} does not move its threshold, so it cannot decide at another "
                "cost_ratio. Use a calibrated model."
            )
        c = np.asarray(cost_ratio, float)
        if c.shape not in ((), (rows,)):
            raise ValueError(f"cost_ratio must be a number, or one for each of the {rows} rows.")
        bad = np.flatnonzero((c < 0) | np.isnan(c))
        if len(bad):
            raise ValueError(
                f"cost_ratio is {c.flat[bad[0]]} at position {bad[0]}; it must be 0 or more."
            )
        self._warn_of_doubt()
        return Costs(c).threshold

    def _warn_of_doubt(self) -> None:
        if self._doubt:
            warnings.warn(self._doubt, UserWarning, stacklevel=3)

    def _with_prior(self, model: Model, p: np.ndarray) -> np.ndarray:
        if self.prior is None:
            return p
        if not (isinstance(self.prior, Real) and 0 < float(self.prior) < 1):
            raise ValueError(f"prior must lie between 0 and 1; got {self.prior!r}.")
        if not model.moves_threshold:
            raise ValueError(f"{self.method} cannot use a prior. Calibrate it, or use adamec.")
        return model.at_prior(p, float(self.prior))

    def _columns(self, p: np.ndarray) -> np.ndarray:
        return np.column_stack([1 - p, p] if self._positive else [p, 1 - p])

    def _labels(self, p: np.ndarray, threshold: Amount) -> np.ndarray:
        index = np.where(p > threshold, self._positive, 1 - self._positive)
        return np.asarray(self.classes_[index])


def _threads(n_jobs: int | None) -> int:
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or a whole number other than 0; got {n_jobs!r}.")
    if n_jobs < 0:  # as in joblib, -1 is all the cores
        return max(1, CORES + 1 + int(n_jobs))
    return min(int(n_jobs), CORES)


def _weights(sample_weight: ArrayLike | None, y: np.ndarray) -> np.ndarray:
    if sample_weight is None:
        return np.broadcast_to(1.0, len(y))
    weight = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weight.shape != y.shape or (weight < 0).any():
        raise ValueError(f"sample_weight must be {len(y)} numbers, none of them negative.")
    if not (weight[y].any() and weight[~y].any()):
        raise ValueError("sample_weight is zero for all rows of a class; both classes need weight.")
    if weight[weight > 0].mean() >= LIGHT:
        return np.asarray(weight)
    relative = weight / weight.max()  # so that equal weights become exactly 1
    return np.asarray(relative / relative[weight > 0].mean())
