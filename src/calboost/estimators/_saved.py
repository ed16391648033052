"""A saved model as a classifier."""

import os
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from calboost.boosting.decision import settle, threshold_for
from calboost.boosting.model import Model
from calboost.data.columns import class_of
from calboost.estimators._base import Base
from calboost.estimators._frames import rows_of
from calboost.saved.file import load
from calboost.saved.record import Saved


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

    def fit(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise ValueError(
            "A saved model cannot be fitted again. Run `calboost compare` for a new one."
        )

    def _hold(self, saved: Saved) -> "SavedClassifier":
        self._saved, self._model, self.method = saved, saved.model, saved.method
        names = [
            " or ".join({class_of(v): v for v in side[::-1]}.values())
            for side in (saved.negative, saved.positive)
        ]
        classes = _typed(names)
        self.classes_, self.pos_label_ = np.sort(classes), classes.tolist()[1]
        self._positive = self.classes_.tolist().index(self.pos_label_)
        self.n_features_in_ = len(saved.schema.features)
        self.feature_names_in_ = np.array(
            [f.name or f.title for f in saved.schema.features], object
        )
        return self

    def _rows(self, X: ArrayLike) -> np.ndarray:
        frame = pd.DataFrame(X)
        return np.ascontiguousarray(rows_of(frame, self._saved.schema_for(_names(frame))))

    def _decision(self, model: Model, p: np.ndarray, X: Any = None) -> tuple[np.ndarray, Any]:
        p, costs = self._with_prior(model, p), self._saved.costs
        if self.cost_ratio is not None:
            threshold = self._threshold_at(self.cost_ratio, len(p))
        elif not costs.fields:
            threshold = threshold_for(model.own_threshold, *costs)
        elif X is None:
            raise AttributeError("The saved costs differ by row, so there is no one threshold_.")
        else:
            frame = pd.DataFrame(X)
            costs, row = self._saved.costs_for(_names(frame)), np.arange(len(frame)) + 1
            miss, alarm = costs.read(frame, self._saved.schema.missing, ".", row).T
            threshold = threshold_for(model.own_threshold, miss, alarm)
        return settle(p, threshold), threshold

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Columns follow `classes_`. It needs no column of costs."""
        return self._columns(self._with_prior(self._model, self._probability(X)))


def _names(frame: pd.DataFrame) -> list[str]:
    """pandas numbers the columns of a table that has no header."""
    return ["" if isinstance(name, int) else str(name).strip() for name in frame.columns.tolist()]


def _typed(names: list[str]) -> np.ndarray:
    """The classes as pandas would read them."""
    if {name.lower() for name in names} == {"true", "false"}:
        return np.array([name.lower() == "true" for name in names])
    numbers = pd.to_numeric(names, errors="coerce")
    return np.array(names) if np.isnan(numbers).any() else np.asarray(numbers)
