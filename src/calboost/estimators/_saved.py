"""A saved model as a classifier."""

import os
from numbers import Integral
from pathlib import Path
from typing import NoReturn, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from calboost.core.costs import Amount, Costs, settle
from calboost.core.model import Model
from calboost.data.field import Field
from calboost.data.matching import check_order
from calboost.data.prices import ELSEWHERE, check_success_rate
from calboost.deciding.model_file import load
from calboost.deciding.new_rows import NewPrices, assess, costs_of, prices_in
from calboost.deciding.saved_model import SavedModel
from calboost.estimators._base import Base
from calboost.estimators._frames import errors_for_frames, in_pandas, table_of, warn_of
from calboost.reading.columns import class_of
from calboost.reading.table import Table


def load_model(path: str | os.PathLike[str]) -> "SavedClassifier":
    """The fitted classifier in a model.json from `calboost compare`. Loading it runs no code.

    It reads a frame as `calboost predict` reads a file, and gives the same warnings. `predict` goes
    by the saved costs, unless it is given a `cost_ratio` or that parameter is set. The parameters
    `action_cost`, `success_rate` and `prior` replace the saved ones, with no refit. `pos_label_` is
    the positive one of `classes_`. `feature_names_in_` includes any column of costs.
    """
    return SavedClassifier()._hold(load(Path(path)))


class SavedClassifier(Base):
    """See `load_model`."""

    # Earlier releases pickled it without these.
    action_cost: float | str | None = None
    success_rate: float | None = None

    def __init__(
        self,
        *,
        cost_ratio: float | None = None,
        prior: float | None = None,
        action_cost: float | str | None = None,
        success_rate: float | None = None,
    ) -> None:
        self.cost_ratio = cost_ratio
        self.prior = prior
        self.action_cost = action_cost
        self.success_rate = success_rate

    def fit(self, *args: object, **kwargs: object) -> NoReturn:
        raise ValueError(
            "A saved model cannot be fitted again. Run `calboost compare` for a new one."
        )

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Columns follow `classes_`. It needs no column of costs."""
        return self._columns(self._with_prior(self._model, self._probability(X)))

    def _hold(self, saved: SavedModel) -> Self:
        self._saved = saved
        self._model = saved.model
        self.method = saved.method
        classes = _typed([_class_name(saved.negative), _class_name(saved.positive)])
        self.classes_ = np.sort(classes)
        self.pos_label_ = classes.tolist()[1]
        self._positive = self.classes_.tolist().index(self.pos_label_)
        self._name_its_columns()
        return self

    def _name_its_columns(self) -> None:
        saved = self._saved
        positions = {field.position for field in (*saved.schema.features, *saved.prices.fields)}
        fields = [field for field in saved.schema.fields if field.position in positions]
        fields += [field for field in saved.prices.fields if field.position == ELSEWHERE]
        self.n_features_in_ = len(fields)
        self.feature_names_in_ = np.array([field.name or field.title for field in fields], object)

    def _probability(self, X: ArrayLike) -> np.ndarray:
        with errors_for_frames():
            assessed = assess(self._saved, self._table(X), prices=None)
        warn_of(assessed.notices)
        return assessed.probability

    def _predict(self, X: ArrayLike) -> tuple[np.ndarray, Amount]:
        if self.cost_ratio is not None:
            return super()._predict(X)
        with errors_for_frames():
            table = self._table(X)
            prices = prices_in(table, self._saved, self._new_prices())
            p, schema, notices = assess(self._saved, table, prices)
            threshold = self._model.threshold(costs_of(table, prices, schema))
        warn_of(notices)
        return settle(self._with_prior(self._model, p), threshold), threshold

    def _decision(self, model: Model, p: np.ndarray) -> tuple[np.ndarray, Amount]:
        new = self._new_prices()
        if self.cost_ratio is not None:
            threshold = self._threshold_at(self.cost_ratio, len(p))
        else:
            threshold = model.threshold(self._uniform_costs(new))
        return settle(self._with_prior(model, p), threshold), threshold

    def _uniform_costs(self, new: NewPrices) -> Costs:
        miss, alarm, saved_action, success_rate = self._saved.prices
        action = saved_action if new.action is None else new.action
        if isinstance(miss, Field) or isinstance(alarm, Field) or isinstance(action, Field | str):
            raise AttributeError("The saved costs differ by row, so there is no one threshold_.")
        return Costs.of_acting(miss, alarm, action, new.success_rate or success_rate)

    def _new_prices(self) -> NewPrices:
        action = self.action_cost
        if not isinstance(action, str | None) and not 0 <= action < np.inf:
            raise ValueError(f"action_cost must be 0 or more, or a column's name; got {action!r}.")
        rate = None if self.success_rate is None else check_success_rate(self.success_rate)
        new = NewPrices(action=action, success_rate=rate)
        new.check(self._saved)
        if new != NewPrices() and self.cost_ratio is not None:
            raise ValueError("cost_ratio replaces all the costs, so leave the others unset.")
        return new

    def _with_prior(self, model: Model, p: np.ndarray) -> np.ndarray:
        if self.prior is None:
            return model.at_prior(p, self._saved.prior)
        return super()._with_prior(model, p)

    def _table(self, X: ArrayLike) -> Table:
        frame = pd.DataFrame(in_pandas(X))
        table = table_of(frame)
        if self._are_names(frame.columns.tolist()):
            return table
        check_order(frame.columns.tolist())
        unnamed = [""] * frame.shape[1]
        return table_of(frame, unnamed)

    def _are_names(self, labels: list[object]) -> bool:
        """pandas numbers the columns of an array, or of a table that has no header."""
        if not all(isinstance(label, Integral) for label in labels):
            return True
        names = {field.name for field in self._saved.schema.features}
        if names <= set(map(str, labels)):
            return True
        return any(map(str.isdecimal, names)) and labels != list(range(len(labels)))


def _class_name(values: tuple[str, ...]) -> str:
    """The label's values on one side, each in the first of its spellings."""
    spellings = {class_of(value): value for value in reversed(values)}
    return " or ".join(spellings.values())


def _typed(names: list[str]) -> np.ndarray:
    """The classes as pandas would read them."""
    if {name.lower() for name in names} == {"true", "false"}:
        return np.array([name.lower() == "true" for name in names])
    numbers = pd.to_numeric(names, errors="coerce")
    return np.array(names) if np.isnan(numbers).any() else np.asarray(numbers)
