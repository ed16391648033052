"""Cost-sensitive and calibrated AdaBoost, and the cheapest decisions on a table.

The names in ``__all__`` are the whole public Python interface. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from calboost.comparing.compare import compare
    from calboost.comparing.comparison import Comparison
    from calboost.estimators import (
        CalibratedBlendClassifier,
        CalibratedBoostClassifier,
        CostBoostClassifier,
        average_cost_scorer,
        load_model,
    )
    from calboost.methods.variant import Variant

__version__ = "0.4.0"

__all__ = [
    "CalibratedBlendClassifier",
    "CalibratedBoostClassifier",
    "Comparison",
    "CostBoostClassifier",
    "Variant",
    "average_cost_scorer",
    "compare",
    "load_model",
]
_MODULES = {
    "compare": "comparing.compare",
    "Comparison": "comparing.comparison",
    "Variant": "methods.variant",
}  # and the rest are estimators


def __getattr__(name: str) -> object:
    # Imported on first use: scikit-learn would add over a second to every job and to --help.
    if name not in __all__:
        raise AttributeError(f"module 'calboost' has no attribute {name!r}")
    return getattr(import_module(f"calboost.{_MODULES.get(name, 'estimators')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
