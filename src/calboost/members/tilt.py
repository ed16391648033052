"""Whether a scikit-learn classifier tilts its probabilities, by resampling or weighing a class."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator


class Tilt(Enum):
    NONE = "none"
    TO_EQUAL = "to equal classes"
    UNKNOWN = "by some other amount"


# The parameters that tilt: the values that leave the classes alone, and those that make them equal.
# The last three are those of XGBoost, LightGBM and CatBoost.
TILTING: dict[str, tuple[list[object], list[object]]] = {
    "sampling_strategy": (
        [],
        ["auto", "all", "minority", "majority", "not minority", "not majority", 1],
    ),
    "class_weight": ([None], ["balanced", "balanced_subsample"]),
    "scale_pos_weight": ([None, 1], []),
    "is_unbalance": ([None, False], [True]),
    "auto_class_weights": ([None, "None"], ["Balanced"]),
}
# imbalanced-learn's samplers that remove as many rows as they see fit, whatever they are asked.
CLEANERS = {"BaseCleaningSampler", "SMOTEENN"}


def tilt_of(model: BaseEstimator) -> Tilt:
    """As far as its parameters tell."""
    from sklearn.calibration import CalibratedClassifierCV  # slow to import, and seldom needed

    if isinstance(model, CalibratedClassifierCV):
        return Tilt.NONE
    if CLEANERS.intersection(kind.__name__ for kind in type(model).__mro__):
        return Tilt.UNKNOWN
    params = model.get_params(deep=False)
    if "steps" in params:  # a Pipeline
        return _together(tilt_of(step) for _, step in params["steps"] if _is_a_model(step))
    if grid := params.get("param_grid") or params.get("param_distributions"):
        grids = grid if isinstance(grid, list) else [grid]
        is_tuned = any(key.split("__")[-1] in TILTING for keys in grids for key in keys)
        return Tilt.UNKNOWN if is_tuned else tilt_of(params["estimator"])

    own = _together(_of_value(name, params[name]) for name in TILTING.keys() & params.keys())
    if own != Tilt.NONE:
        return own
    if hasattr(model, "fit_resample"):
        return Tilt.UNKNOWN
    if "final_estimator" in params:  # a stack, whose last model weighs the others afresh
        last = params["final_estimator"]
        return Tilt.NONE if last is None else tilt_of(last)
    parts = [params.get("estimator"), *(part for _, part in params.get("estimators") or ())]
    is_tilted = any(tilt_of(part) != Tilt.NONE for part in parts if _is_a_model(part))
    return Tilt.UNKNOWN if is_tilted else Tilt.NONE


def _of_value(name: str, value: object) -> Tilt:
    alone, equal = TILTING[name]
    if value in alone:
        return Tilt.NONE
    return Tilt.TO_EQUAL if value in equal else Tilt.UNKNOWN


def _together(tilts: Iterable[Tilt]) -> Tilt:
    """Classes that are made equal twice are still equal."""
    found = set(tilts)
    return next((tilt for tilt in (Tilt.UNKNOWN, Tilt.TO_EQUAL) if tilt in found), Tilt.NONE)


def _is_a_model(value: object) -> bool:
    return hasattr(value, "get_params")
