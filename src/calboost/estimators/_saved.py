"""A saved model as a classifier."""

import os
from pathlib import Path
from typing import NoReturn, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from calboost.core.costs import Amount, Costs, settle
from calboost.core.model import Model
from calboost.data.schema import Field
from calboost.deciding.model_file import load
from calboost.deciding.saved_model import SavedModel
from calboost.estimators._base import Base
from calboost.estimators._frames import rows_of
from calboost.reading.columns import class_of


def load_model(path: str | os.PathLike[str]) -> "SavedClassifier":
    """The fitted classifier in a model.json from `calboost compare`. Loading it runs no code.

    It finds a DataFrame's columns by name. `predict` goes by the saved costs, unless it is given a
    `cost_ratio` or that parameter is set. `pos_label_` is the positive one of `classes_`.
    """
    return SavedClassifier()._hold(load(Path(path)))


class SavedClassifier(Base):
    """See `load_model`."""

    def __init__(self, *, cost_ratio: float | None = None, prior: float | None = None) -> None:
        self.cost_ratio = cost_ratio
        self.prior = prior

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
        features = saved.schema.features
        self.n_features_in_ = len(features)
        self.feature_names_in_ = np.array([field.name or field.title for field in features], object)
        return self

    def _rows(self, X: ArrayLike) -> np.ndarray:
        frame = pd.DataFrame(X)
        return np.ascontiguousarray(rows_of(frame, self._saved.schema_for(_names(frame))))

    def _decision(
        self, model: Model, p: np.ndarray, X: ArrayLike | None = None
    ) -> tuple[np.ndarray, Amount]:
        if self.cost_ratio is None:
            threshold = model.threshold(self._saved_costs(X))
        else:
            threshold = self._threshold_at(self.cost_ratio, len(p))
        return settle(self._with_prior(model, p), threshold), threshold

    def _saved_costs(self, X: ArrayLike | None) -> Costs:
        miss, alarm = self._saved.prices
        if not isinstance(miss, Field) and not isinstance(alarm, Field):
            return Costs(miss, alarm)
        if X is None:
            raise AttributeError("The saved costs differ by row, so there is no one threshold_.")
        frame = pd.DataFrame(X)
        prices = self._saved.prices_for(_names(frame))
        return prices.read(frame, self._saved.schema.missing, ".", np.arange(len(frame)) + 1)


def _names(frame: pd.DataFrame) -> list[str]:
    """pandas numbers the columns of a table that has no header."""
    return ["" if isinstance(name, int) else str(name).strip() for name in frame.columns.tolist()]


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
