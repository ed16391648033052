"""Cost-sensitive and calibrated AdaBoost.

The names in ``__all__`` are the whole public Python interface. Every submodule is internal.
"""

from typing import TYPE_CHECKING

from calboost.version import __version__ as __version__

if TYPE_CHECKING:
    from calboost.estimators import (
        CalibratedBlendClassifier,
        CalibratedBoostClassifier,
        CostBoostClassifier,
        average_cost_scorer,
        load_model,
    )
    from calboost.methods.variant import Variant

__all__ = [
    "CalibratedBlendClassifier",
    "CalibratedBoostClassifier",
    "CostBoostClassifier",
    "Variant",
    "average_cost_scorer",
    "load_model",
]


def __getattr__(name: str) -> object:
    # Imported on first use: scikit-learn would add over a second to every job and to --help.
    if name not in __all__:
        raise AttributeError(f"module 'calboost' has no attribute {name!r}")
    if name == "Variant":
        from calboost.methods.variant import Variant

        return Variant
    from calboost import estimators

    return getattr(estimators, name)
