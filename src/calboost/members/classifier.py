"""Any scikit-learn classifier as a member."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from inspect import signature
from pkgutil import resolve_name
from typing import TYPE_CHECKING, ClassVar, NoReturn, TypeGuard

import numpy as np

from calboost.core.errors import InputError, suggest
from calboost.core.member import Candidate, Fitted, Task
from calboost.core.newton import logistic
from calboost.core.notice import Remedy
from calboost.core.plain import Plain
from calboost.core.rows import Part
from calboost.members.encoding import Encoding, learn_encoding

if TYPE_CHECKING:
    import pandas as pd
    from sklearn.base import BaseEstimator

SURE = 1e-3  # a probability's log odds are taken no nearer than this to 0 or 1
DEFAULT_FOLDS = 5  # scikit-learn's
MISSPELT = 0.85  # how like a known parameter an unknown one must be, to be taken for a slip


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
        model = self.build(task.seed, task.inner_folds)
        encoding = learn_encoding(rows)
        takes_frame = rows.frame is not None and _picks_its_columns(model)
        X = rows.frame if takes_frame else encoding(rows.X)
        weights = self._weight_argument(model, rows.weight)
        try:
            model.fit(X, rows.y.astype(int), **weights)
        except ValueError as error:
            raise InputError(f"The method {self.name} failed: {error}") from None
        return [Candidate(FittedClassifier(self, encoding, model, takes_frame))]

    @property
    def decides(self) -> bool:
        """Whether it is told the cost and answers yes or no."""
        return bool(self.cost_parameter) and not self.calibrated

    def build(
        self, seed: int, inner_folds: Callable[[int], list[Part]] | None = None
    ) -> BaseEstimator:
        """An unfitted classifier for labels 0 and 1, seeded wherever the user has set no seed."""
        from sklearn.pipeline import make_pipeline  # slow to import, and seldom needed
        from sklearn.preprocessing import StandardScaler

        model = self._fresh()
        for key, value in model.get_params().items():
            name = key.split("__")[-1]
            if name == "random_state" and value is None:
                model.set_params(**{key: seed})
            if name == "cv" and inner_folds and (value is None or isinstance(value, int)):
                model.set_params(**{key: inner_folds(value or DEFAULT_FOLDS)})
        if self.cost_parameter:
            _hand_over(model, self.cost_parameter, self.cost)
        self._check_it_scores(model)
        return make_pipeline(StandardScaler(), model) if self.standardise else model

    def import_paths(self) -> list[str]:
        """Its own, and those of the classifiers nested in its parameters."""
        return list(_import_paths({"estimator": self.estimator, "params": self.params}))

    def _fresh(self) -> BaseEstimator:
        from sklearn.base import clone

        model = self.estimator
        if isinstance(self.estimator, str):
            model = _construct({"estimator": self.estimator, "params": self.params})
        if not all(hasattr(model, name) for name in ("fit", "predict", "get_params")):
            raise InputError(f"{self.estimator} is no scikit-learn classifier.")
        return clone(model) if model is self.estimator else model

    def _check_it_scores(self, model: BaseEstimator) -> None:
        if self.decides or hasattr(model, "predict_proba"):
            return
        if self.calibrated and hasattr(model, "decision_function"):
            return
        raise InputError(
            f"{self.estimator} has no predict_proba to cut at 1/(1+c).",
            Remedy("add {} if it has a decision_function", "calibration"),
            Remedy("name the parameter that takes c in {}", "cost_parameter"),
        )

    def _weight_argument(self, model: BaseEstimator, weight: np.ndarray) -> dict[str, np.ndarray]:
        if (weight == 1).all():
            return {}
        keyword = _weight_keyword(model)
        if keyword is None:
            raise InputError(f"{self.name} takes no sample_weight.")
        return {keyword: weight}


@dataclass(frozen=True)
class FittedClassifier(Fitted):
    """Its raw score is its probability, its log odds if it is to be calibrated, or its decision."""

    spec: Classifier
    encoding: Encoding
    model: BaseEstimator
    takes_frame: bool

    kind: ClassVar[str] = "classifier"

    def raw_score(self, X: np.ndarray, frame: pd.DataFrame | None = None) -> np.ndarray:
        rows = frame if self.takes_frame and frame is not None else self.encoding(X)
        try:
            return self._ask(rows)
        except ValueError as error:
            raise InputError(f"The method {self.spec.name} failed: {error}") from None

    def _ask(self, rows: np.ndarray | pd.DataFrame) -> np.ndarray:
        if self.spec.decides:
            return np.asarray(self.model.predict(rows) == 1, float)
        if self.spec.calibrated and hasattr(self.model, "decision_function"):
            return np.asarray_chkfinite(self.model.decision_function(rows), float)
        p = np.asarray(self.model.predict_proba(rows), float)[:, 1]
        if not ((p >= 0) & (p <= 1)).all():
            raise ValueError("it gave probabilities outside [0, 1], or NaN.")
        if not self.spec.calibrated:
            return p
        p = p.clip(SURE, 1 - SURE)
        return np.asarray(np.log(p / (1 - p)))

    def score(self, raw: np.ndarray) -> np.ndarray:
        return logistic(raw) if self.spec.calibrated else raw

    @property
    def cut(self) -> float:
        return 0.5

    def to_json(self) -> NoReturn:
        raise InputError(f"{self.spec.name} cannot be saved, as loading it would have to run code.")

    @classmethod
    def from_json(cls, plain: Plain, columns: int) -> NoReturn:
        raise ValueError("a scikit-learn model is never saved")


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


def _hand_over(model: BaseEstimator, name: str, cost: float | None) -> None:
    """A class that takes any keyword would take a misspelt one too, so near misses are refused."""
    listed = signature(type(model).__init__).parameters
    known = {*model.get_params(), *listed} - {"self"}
    takes_any = any(parameter.kind == parameter.VAR_KEYWORD for parameter in listed.values())
    if name not in known and (not takes_any or get_close_matches(name, known, cutoff=MISSPELT)):
        problem = f"there is no {name!r}. {suggest(name, sorted(known))}"
        raise InputError(problem, option="cost_parameter")
    value = {0: 1.0, 1: cost} if name.endswith("class_weight") else cost
    model.set_params(**{name: value})


def _is_definition(value: object) -> TypeGuard[Plain]:
    """Whether a value has the form {estimator, params}, by which classifiers nest."""
    return isinstance(value, dict) and isinstance(value.get("estimator"), str)


def _import_paths(value: object) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _import_paths(item)
    elif _is_definition(value):
        yield value["estimator"]
        yield from _import_paths(list(value.get("params", {}).values()))


def _construct(value: object) -> object:
    """Turn each definition into the object that it defines."""
    if isinstance(value, list):
        return [_construct(item) for item in value]
    if not _is_definition(value):
        return value
    path = value["estimator"]
    try:
        cls = resolve_name(path)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise InputError(f"cannot import {path} ({error}). Give it as module.Class.") from None
    params = {key: _construct(item) for key, item in value.get("params", {}).items()}
    try:
        return cls(**params)
    except TypeError as error:
        raise InputError(f"{error}.", Remedy("check {}", "params")) from None
