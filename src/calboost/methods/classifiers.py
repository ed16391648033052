"""Any scikit-learn classifier as a model's member."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

import numpy as np

from calboost.boosting.encoding import Encoding
from calboost.errors import InputError, suggest


@dataclass(frozen=True)
class Classifier:
    estimator: str
    params: dict[str, Any]
    standardise: bool
    cost_parameter: str | None
    cost: float | None  # what that parameter is handed
    name: str = field(default="", repr=False, compare=False)  # for messages

    def build(self, seed: int, folds: Callable[[int], object] | None = None) -> Any:
        """An unfitted classifier for labels 0 and 1, seeded wherever the user has set no seed."""
        from sklearn.pipeline import make_pipeline  # slow to import, and seldom needed
        from sklearn.preprocessing import StandardScaler

        model = _construct({"estimator": self.estimator, "params": self.params})
        if not all(hasattr(model, name) for name in ("fit", "predict", "get_params")):
            raise InputError(f"{self.estimator} is no scikit-learn classifier.")
        known = model.get_params()
        seeds = [k for k, v in known.items() if k.split("__")[-1] == "random_state" and v is None]
        model.set_params(**dict.fromkeys(seeds, seed))
        for key, cv in known.items():  # its own folds must respect the groups too
            if folds and key.split("__")[-1] == "cv" and (cv is None or isinstance(cv, int)):
                model.set_params(**{key: folds(cv or 5)})
        if name := self.cost_parameter:
            if name not in known:
                raise InputError(f"`cost_parameter`: there is no {name!r}. {suggest(name, known)}")
            weights = {0: 1.0, 1: self.cost}
            model.set_params(**{name: weights if name.endswith("class_weight") else self.cost})
        elif not hasattr(model, "predict_proba"):
            raise InputError(
                f"{self.estimator} has no predict_proba to cut at 1/(1+c). "
                "Name the parameter that takes c in `cost_parameter`."
            )
        return make_pipeline(StandardScaler(), model) if self.standardise else model

    def train(
        self,
        X: np.ndarray,
        y: np.ndarray,
        encoding: Encoding,
        seed: int,
        folds: Callable[[int], object] | None,
    ) -> "Fitted":
        try:
            model = self.build(seed, folds).fit(encoding(X), y.astype(int))
            return Fitted(self, encoding, model, float(y.mean()))
        except ValueError as error:
            raise InputError(f"The method {self.name} failed: {error}") from None

    def import_paths(self) -> list[str]:
        """Its own, and those of the classifiers nested in its parameters."""
        return list(_paths({"estimator": self.estimator, "params": self.params}))


@dataclass(frozen=True)
class Fitted:
    """Its vote is its probability or, if it was handed the cost, its decision."""

    spec: Classifier
    encoding: Encoding
    model: Any
    base_rate: float
    cut = 0.5

    def vote(self, X: np.ndarray) -> np.ndarray:
        X = self.encoding(X)
        try:
            if self.spec.cost_parameter:
                return np.asarray(self.model.predict(X) == 1, float)
            p = np.asarray(self.model.predict_proba(X), float)[:, 1]
            if not ((p >= 0) & (p <= 1)).all():
                raise ValueError("it gave probabilities outside [0, 1], or NaN.")
        except ValueError as error:
            raise InputError(f"The method {self.spec.name} failed: {error}") from None
        return p

    def score(self, vote: np.ndarray) -> np.ndarray:
        return vote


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
