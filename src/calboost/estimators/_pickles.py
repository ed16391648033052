"""Opening estimators that earlier releases pickled.

A pickle names its classes by module. So `Model`, `Ensemble`, the calibrators, the estimators and
the scorer's function must stay importable from where they are.
"""

import math
from dataclasses import replace
from typing import Any

from calboost.boosting.calibration import LogOdds
from calboost.boosting.ensemble import Ensemble
from calboost.boosting.model import Model
from calboost.boosting.options import DEPTH

ADDED: dict[str, Any] = {"max_depth": DEPTH, "splitter": "best"}  # parameters, since format 1


def lacks_fills(model: Model) -> bool:
    """Format 1 learned none, so its models still refuse a gap."""
    return type(first := model.members[0]) is Ensemble and first.encoding is None


def upgrade(state: dict[str, Any]) -> dict[str, Any]:
    """An estimator's attributes as this release has them."""
    state = ADDED | state
    state.pop("n_estimators_", None)
    if "_model" not in state or "ensembles" not in (old := vars(state["_model"])):
        return state
    # Format 1 had a flag for the logistic correction, and left the training's tilt in its odds.
    model = Model(old["ensembles"], old["moves_threshold"], old["base_rate"], old["calibrator"])
    if old["logistic_correction"]:
        odds = (1 - model.base_rate) / model.base_rate if state["start"] == "balanced" else 1
        model = replace(model, calibrator=LogOdds(math.log((state["_fixed_cost"] or 1) * odds)))
    return state | {"_model": model}
