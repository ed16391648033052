"""Any scikit-learn classifier as a method."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from calboost.errors import InputError, suggest

if TYPE_CHECKING:
    from calboost.config.methods import Method


def build(method: "Method", c: float, seed: int) -> Any:
    """An unfitted classifier for labels 0 and 1, seeded wherever the user has set no seed."""
    model = _construct({"estimator": method.estimator, "params": method.params})
    if not all(hasattr(model, name) for name in ("fit", "predict", "get_params")):
        raise InputError(f"{method.estimator} is no scikit-learn classifier.")
    known = model.get_params()
    unseeded = [k for k, v in known.items() if k.split("__")[-1] == "random_state" and v is None]
    model.set_params(**dict.fromkeys(unseeded, seed))
    if name := method.cost_parameter:
        if name not in known:
            raise InputError(f"`cost_parameter`: there is no {name!r}. {suggest(name, known)}")
        model.set_params(**{name: {0: 1.0, 1: c} if name.endswith("class_weight") else c})
    elif not hasattr(model, "predict_proba"):
        raise InputError(
            f"{method.estimator} has no predict_proba to cut at 1/(1+c). "
            "Name the parameter that takes c in `cost_parameter`."
        )
    return make_pipeline(StandardScaler(), model) if method.standardise else model


def _construct(value: Any) -> Any:
    """Turn each {estimator, params} into an object, so that classifiers can nest."""
    if isinstance(value, list):
        return [_construct(item) for item in value]
    if not (isinstance(value, dict) and isinstance(path := value.get("estimator"), str)):
        return value
    try:
        cls = resolve_name(path)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise InputError(f"cannot import {path} ({error}). Give it as module.Class.") from None
    params = {key: _construct(item) for key, item in value.get("params", {}).items()}
    try:
        return cls(**params)
    except TypeError as error:
        raise InputError(f"{error}. Check `params`.") from None
