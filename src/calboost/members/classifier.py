"""Any scikit-learn classifier as a member."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from inspect import signature
from typing import TYPE_CHECKING, ClassVar, NoReturn

import numpy as np

from calboost.core.errors import FitFailed, InputError
from calboost.core.member import (
    LEAST_FOLDS,
    NUMBERS_ONLY,
    Beside,
    Candidate,
    Fitted,
    Gives,
    Task,
    smaller_class,
)
from calboost.core.newton import logistic, logit
from calboost.members import definitions
from calboost.members.encoding import Encoding, learn_encoding
from calboost.support.files import Plain

if TYPE_CHECKING:
    import pandas as pd
    from sklearn.base import BaseEstimator

SURE = 1e-3  # a probability's log odds are taken no nearer than this to 0 or 1
DEFAULT_FOLDS = 5  # scikit-learn's
WRAPPED = "best_estimator_", "estimator_"  # where a wrapper keeps the model that it fitted


@dataclass(frozen=True)
class Classifier:
    estimator: str | BaseEstimator  # an import path, or a classifier to clone
    params: Plain = field(default_factory=dict)
    standardise: bool = False
    cost_parameter: str | None = None
    cost: float | None = None  # what that parameter is handed
    calibrated: bool = False
    name: str = field(default="", repr=False, compare=False)  # for messages

    def fit(self, task: Task) -> list[Candidate]:
        rows = task.training_rows()
        model = self.build(task.seed)
        fewer_folds = _suit_folds(model, task, rows.y)
        encoding = learn_encoding(rows)
        takes_frame = rows.beside.frame is not None and _picks_its_columns(model)
        X = rows.beside.frame if takes_frame else encoding(rows.X)
        weights = self._weight_argument(model, rows.weight)
        with self.failing():
            model.fit(X, rows.y.astype(int), **weights)
        return [Candidate(FittedClassifier(self, encoding, model, takes_frame, fewer_folds))]

    def build(self, seed: int) -> BaseEstimator:
        """An unfitted classifier for labels 0 and 1, seeded wherever the user has set no seed."""
        from sklearn.pipeline import make_pipeline  # slow to import, and seldom needed
        from sklearn.preprocessing import StandardScaler

        model = self._fresh()
        for key, value in model.get_params().items():
            if key.split("__")[-1] == "random_state" and value is None:
                model.set_params(**{key: seed})
        if self.calibrated and what_it_gives(model) == "decisions":
            raise InputError(f"{self.estimator} has no predict_proba or decision_function.")
        return make_pipeline(StandardScaler(), model) if self.standardise else model

    def import_paths(self) -> list[str]:
        """Its own, and those nested in its parameters."""
        return list(definitions.import_paths({"estimator": self.estimator, "params": self.params}))

    @contextmanager
    def failing(self) -> Iterator[None]:
        """scikit-learn's error for a bad parameter is a TypeError too, and stops the run."""
        try:
            yield
        except (ValueError, ArithmeticError, RuntimeError) as error:
            kind = InputError if isinstance(error, TypeError) else FitFailed
            raise kind(f"The method {self.name} failed: {error}") from error

    def _fresh(self) -> BaseEstimator:
        from sklearn.base import clone

        model = self.estimator
        if isinstance(self.estimator, str):
            definition = {"estimator": self.estimator, "params": self.params}
            if self.cost_parameter and self.cost:
                handed = definitions.Handed.to(self.cost_parameter, self.cost)
                definition = definitions.with_cost(definition, handed)
            model = definitions.construct(definition)
        if not all(hasattr(model, name) for name in ("fit", "predict", "get_params")):
            raise InputError(f"{self.estimator} is no scikit-learn classifier.")
        return clone(model) if model is self.estimator else model

    def _weight_argument(self, model: BaseEstimator, weight: np.ndarray) -> dict[str, np.ndarray]:
        if (weight == 1).all():
            return {}
        keyword = _weight_keyword(model)
        if keyword is None:
            raise InputError(f"{self.name} takes no sample_weight.")
        return {keyword: weight}


@dataclass(frozen=True)
class FittedClassifier(Fitted):
    """Its raw score is its probability, or its log odds if it is to be calibrated.

    Without a probability it is its decision_function and, without that, its decision.
    """

    spec: Classifier
    encoding: Encoding
    model: BaseEstimator
    takes_frame: bool
    fewer_folds: int | None = None

    kind: ClassVar[str] = "classifier"

    def raw_score(self, X: np.ndarray, beside: Beside = NUMBERS_ONLY) -> np.ndarray:
        frame = beside.frame
        rows = frame if self.takes_frame and frame is not None else self.encoding(X)
        with self.spec.failing():
            return self._ask(rows)

    def _ask(self, rows: np.ndarray | pd.DataFrame) -> np.ndarray:
        if self.gives == "decisions":
            return np.asarray(self.model.predict(rows) == 1, float)
        prefers_margin = self.spec.calibrated or self.gives == "scores"
        if prefers_margin and hasattr(self.model, "decision_function"):
            return np.asarray_chkfinite(self.model.decision_function(rows), float)
        p = np.asarray(self.model.predict_proba(rows), float)[:, 1]
        if not ((p >= 0) & (p <= 1)).all():
            raise ValueError("it gave probabilities outside [0, 1], or NaN.")
        return logit(p, SURE) if self.spec.calibrated else p

    def score(self, raw: np.ndarray) -> np.ndarray:
        return logistic(raw) if self.spec.calibrated else raw

    def own_decisions(self, X: np.ndarray) -> np.ndarray:
        with self.spec.failing():
            return np.asarray(self.model.predict(self.encoding(X)) == 1)

    @property
    def gives(self) -> Gives:
        return what_it_gives(self.model)

    @property
    def tuned(self) -> dict[str, object]:
        return _chosen_in(self.model)

    def to_json(self) -> NoReturn:
        raise InputError(f"{self.spec.name} cannot be saved, as loading it would have to run code.")

    @classmethod
    def from_json(cls, plain: Plain, columns: int) -> NoReturn:
        raise ValueError("a scikit-learn model is never saved")


def what_it_gives(model: BaseEstimator) -> Gives:
    if hasattr(model, "predict_proba"):
        return "probabilities"
    return "scores" if hasattr(model, "decision_function") else "decisions"


def sets_its_threshold(model: BaseEstimator) -> bool:
    """Whether one of scikit-learn's threshold wrappers has the last word in it."""
    from sklearn import model_selection as selection

    if isinstance(model, selection.FixedThresholdClassifier | selection.TunedThresholdClassifierCV):
        return True
    if isinstance(model, selection.GridSearchCV | selection.RandomizedSearchCV):
        return sets_its_threshold(model.estimator)
    if hasattr(model, "steps"):
        _, last = model.steps[-1]
        return sets_its_threshold(last)
    return False


def _chosen_in(model: object) -> dict[str, object]:
    """By a fitted search or threshold wrapper, and by any that is nested in it or in a Pipeline."""
    chosen = dict(getattr(model, "best_params_", {}))
    if hasattr(model, "best_threshold_"):
        chosen["threshold"] = model.best_threshold_
    for name in WRAPPED:
        if name in vars(model):
            chosen |= _chosen_in(getattr(model, name))
    for _, step in getattr(model, "steps", ()):
        if hasattr(step, "fit"):
            chosen |= _chosen_in(step)
    return chosen


def _suit_folds(model: BaseEstimator, task: Task, y: np.ndarray) -> int | None:
    """Make each `cv` in it respect the groups and times, or ask no more than the rows allow.

    Returns the number of folds, if the rows have lowered it.
    """
    fewer = None
    for key, value in model.get_params().items():
        if key.split("__")[-1] != "cv" or not (value is None or isinstance(value, int)):
            continue
        asked = value or DEFAULT_FOLDS
        if task.inner_folds:
            model.set_params(**{key: task.inner_folds(asked)})
        elif LEAST_FOLDS <= smaller_class(y) < asked:
            fewer = smaller_class(y)
            model.set_params(**{key: fewer})
    return fewer


def _weight_keyword(model: BaseEstimator) -> str | None:
    """The name under which its `fit` takes weights, itself or for a classifier inside it."""
    from sklearn import get_config

    parameters = signature(model.fit).parameters
    if "sample_weight" in parameters:
        return "sample_weight"
    if not any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters.values()):
        return None
    if get_config()["enable_metadata_routing"]:  # then scikit-learn checks who has asked for them
        return "sample_weight"
    if hasattr(model, "steps"):  # a Pipeline
        step, last = model.steps[-1]
        keyword = _weight_keyword(last)
        return keyword and f"{step}__{keyword}"
    inner = getattr(model, "estimator", None)  # as in a search
    return _weight_keyword(inner) if hasattr(inner, "fit") else "sample_weight"


def _picks_its_columns(model: BaseEstimator) -> bool:
    """Whether it has a ColumnTransformer, and so wants the user's DataFrame."""
    return any(hasattr(part, "transformers") for part in model.get_params().values())
