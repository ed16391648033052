"""Opening estimators that earlier releases pickled.

A pickle names each class by its module, and imports the estimator's before any other. So whoever
moves or renames a class that a fitted estimator holds adds its old place to `MOVED`.
"""

import math
import sys
from dataclasses import replace
from types import ModuleType

from calboost.core.calibrators.corrections import FromEqualClasses, LogOdds
from calboost.core.calibrators.isotonic import Monotone
from calboost.core.calibrators.sigmoid import Sigmoid
from calboost.core.model import Model
from calboost.data.prices import Prices
from calboost.data.schema import Schema
from calboost.deciding.drift import Spread
from calboost.deciding.saved_model import SavedModel
from calboost.members.boosting.bins import Bins
from calboost.members.boosting.ensemble import Ensemble
from calboost.members.boosting.options import DEFAULT_DEPTH
from calboost.members.boosting.trees.forest import Forest
from calboost.members.boosting.trees.rows import Tree
from calboost.members.classifier import Classifier, FittedClassifier
from calboost.members.encoding import Encoding
from calboost.members.regressions import Regression
from calboost.migrations.files import model_of_format_1
from calboost.support.files import Plain

CALIBRATORS: dict[str, type] = {
    kind.__name__: kind for kind in (FromEqualClasses, LogOdds, Monotone, Sigmoid)
}
# Modules that earlier pickles name, and that no longer exist.
MOVED: dict[str, dict[str, type]] = {
    "calboost.boosting.calibration": CALIBRATORS,
    "calboost.boosting.encoding": {"Encoding": Encoding},
    "calboost.boosting.ensemble": {"Ensemble": Ensemble},
    "calboost.boosting.model": {"Model": Model},
    "calboost.boosting.smooth": {"Smooth": Regression},
    "calboost.boosting.trees.bins": {"Bins": Bins},
    "calboost.boosting.trees.forest": {"Forest": Forest},
    "calboost.boosting.trees.rows": {"Tree": Tree},
    "calboost.core.calibration": CALIBRATORS,
    "calboost.data.costs": {"Costs": Prices},
    "calboost.methods.classifiers": {"Classifier": Classifier, "Fitted": FittedClassifier},
    "calboost.saved.drift": {"Spread": Spread},
    "calboost.saved.record": {"Saved": SavedModel},
}


for _name, _classes in MOVED.items():
    sys.modules[_name] = ModuleType(_name)
    vars(sys.modules[_name]).update(_classes)


def upgrade(state: Plain) -> Plain:
    """An estimator's attributes as this release has them."""
    if "learner" in state and "splitter" not in state:
        return _from_format_1(state)
    if hasattr(state.get("_saved"), "costs"):  # format 2
        fields = dict(vars(state["_saved"]))
        fields["prices"] = fields.pop("costs")
        fields["schema"] = _schema_of_format_2(fields["schema"])
        return state | {"_saved": model_of_format_1(SavedModel(**fields))}
    if hasattr(state.get("_schema"), "missing"):
        return state | {"_schema": replace(_schema_of_format_2(state["_schema"]), decimal=".")}
    return state


def _schema_of_format_2(old: Schema) -> Schema:
    """It had one list of missing values for all the columns."""
    missing = vars(old)["missing"]
    return Schema(tuple(field.with_missing(missing) for field in old.fields), old.as_codes)


def lacks_fills(model: Model) -> bool:
    """Format 1 learned none, so its models still refuse a gap."""
    first = model.members[0]
    return type(first) is Ensemble and first.encoding is None


def _from_format_1(state: Plain) -> Plain:
    state = state | {"max_depth": DEFAULT_DEPTH, "splitter": "best"}
    state.pop("n_estimators_", None)
    if "_model" not in state:
        return state
    old = vars(state["_model"])
    model = Model(old["ensembles"], old["moves_threshold"], old["base_rate"], old["calibrator"])
    if old["logistic_correction"]:  # a flag then, which left the training's tilt in the odds
        tilt = state["_fixed_cost"] or 1
        if state["start"] == "balanced":
            tilt *= (1 - model.base_rate) / model.base_rate
        model = replace(model, calibrator=LogOdds(math.log(tilt)))
    return state | {"_model": model}
