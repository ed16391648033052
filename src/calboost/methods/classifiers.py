"""Any scikit-learn classifier as a model's member."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from inspect import signature
from pkgutil import resolve_name
from typing import Any

import numpy as np

from calboost.boosting.calibration import logistic
from calboost.boosting.encoding import Encoding
from calboost.errors import InputError, suggest

SURE = 1e-3  # a probability's log odds are taken no nearer than this to 0 or 1


@dataclass(frozen=True)
class Classifier:
    estimator: Any  # an import path, or a classifier to clone
    params: dict[str, Any] = field(default_factory=dict)
    standardise: bool = False
    cost_parameter: str | None = None
    cost: float | None = None  # what that parameter is handed
    calibrated: bool = False
    name: str = field(default="", repr=False, compare=False)  # for messages

    @property
    def takes_frame(self) -> bool:
        """Whether it picks its own columns, as one with a ColumnTransformer does."""
        parts = self.estimator.get_params() if hasattr(self.estimator, "get_params") else {}
        return any(hasattr(part, "transformers") for part in parts.values())

    @property
    def decides(self) -> bool:
        return bool(self.cost_parameter) and not self.calibrated

    def build(self, seed: int, folds: Callable[[int], object] | None = None) -> Any:
        """An unfitted classifier for labels 0 and 1, seeded wherever the user has set no seed."""
        from sklearn.base import clone  # slow to import, and seldom needed
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        if isinstance(model := self.estimator, str):
            model = _construct({"estimator": model, "params": self.params})
        if not all(hasattr(model, name) for name in ("fit", "predict", "get_params")):
            raise InputError(f"{self.estimator} is no scikit-learn classifier.")
        model = model if isinstance(self.estimator, str) else clone(model)
        for key, value in model.get_params().items():
            name = key.split("__")[-1]
            if name == "random_state" and value is None:
                model.set_params(**{key: seed})
            if folds and name == "cv" and (value is None or isinstance(value, int)):
                model.set_params(**{key: folds(value or 5)})  # these must respect the groups too
        if self.cost_parameter:
            _hand_over(model, self.cost_parameter, self.cost)
        scores = ["predict_proba", *["decision_function"] * self.calibrated]
        if not (self.decides or any(hasattr(model, name) for name in scores)):
            raise InputError(
                f"{self.estimator} has no predict_proba to cut at 1/(1+c). Add `calibration` if "
                "it has a decision_function, or name the parameter that takes c in "
                "`cost_parameter`."
            )
        return make_pipeline(StandardScaler(), model) if self.standardise else model

    def train(
        self, X: Any, y: np.ndarray, weight: np.ndarray, encoding: Encoding, seed: int, folds: Any
    ) -> "Fitted":
        model, weights = self.build(seed, folds), {}
        if (weight != 1).any():
            step, last = model.steps[-1] if hasattr(model, "steps") else ("", model)
            if "sample_weight" not in signature(last.fit).parameters:
                raise InputError(f"{self.name} takes no sample_weight.")
            weights = {f"{step}__sample_weight".lstrip("_"): weight}
        own = not isinstance(X, np.ndarray)
        try:
            model.fit(X if own else encoding(X), y.astype(int), **weights)
        except ValueError as error:
            raise InputError(f"The method {self.name} failed: {error}") from None
        return Fitted(self, encoding, model, float(y.mean()), own)

    def import_paths(self) -> list[str]:
        """Its own, and those of the classifiers nested in its parameters."""
        return list(_paths({"estimator": self.estimator, "params": self.params}))


@dataclass(frozen=True)
class Fitted:
    """Its vote is its probability, its log odds if it is to be calibrated, or its own decision."""

    spec: Classifier
    encoding: Encoding
    model: Any
    base_rate: float
    takes_frame: bool
    cut = 0.5

    def vote(self, X: Any) -> np.ndarray:
        X = self.encoding(X) if isinstance(X, np.ndarray) else X
        try:
            if self.spec.decides:
                return np.asarray(self.model.predict(X) == 1, float)
            if self.spec.calibrated and hasattr(self.model, "decision_function"):
                return np.asarray_chkfinite(self.model.decision_function(X), float)
            p = np.asarray(self.model.predict_proba(X), float)[:, 1]
            if not ((p >= 0) & (p <= 1)).all():
                raise ValueError("it gave probabilities outside [0, 1], or NaN.")
        except ValueError as error:
            raise InputError(f"The method {self.spec.name} failed: {error}") from None
        sure = p.clip(SURE, 1 - SURE)
        return np.log(sure / (1 - sure)) if self.spec.calibrated else p

    def score(self, vote: np.ndarray) -> np.ndarray:
        return logistic(vote) if self.spec.calibrated else vote

    def evidence(self, vote: np.ndarray) -> np.ndarray:
        return vote


def _hand_over(model: Any, name: str, cost: float | None) -> None:
    """A class that takes any keyword would take a misspelt one too, so near misses are refused."""
    listed = signature(type(model).__init__).parameters
    known = {*model.get_params(), *listed} - {"self"}
    takes_any = any(parameter.kind == parameter.VAR_KEYWORD for parameter in listed.values())
    if name not in known and (not takes_any or get_close_matches(name, known, cutoff=0.85)):
        raise InputError(f"`cost_parameter`: there is no {name!r}. {suggest(name, sorted(known))}")
    model.set_params(**{name: {0: 1.0, 1: cost} if name.endswith("class_weight") else cost})


def _is_spec(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("estimator"), str)


def _paths(value: Any) -> Iterator[str]:
    if _is_spec(value):
        yield value["estimator"]
        value = list(value.get("params", {}).values())
    for item in value if isinstance(value, list) else ():
        yield from _paths(item)


def _construct(value: Any) -> Any:
    """Turn each {estimator, params} into an object, so that classifiers can nest."""
    if isinstance(value, list):
        return [_construct(item) for item in value]
    if not _is_spec(value):
        return value
    try:
        cls = resolve_name(path := value["estimator"])
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise InputError(f"cannot import {path} ({error}). Give it as module.Class.") from None
    params = {key: _construct(item) for key, item in value.get("params", {}).items()}
    try:
        return cls(**params)
    except TypeError as error:
        raise InputError(f"{error}. Check `params`.") from None
