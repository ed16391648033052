"""The scikit-learn estimators. Import their names from `calboost`."""

from calboost.estimators._blend import CalibratedBlendClassifier
from calboost.estimators._classifiers import CalibratedBoostClassifier, CostBoostClassifier
from calboost.estimators._saved import load_model
from calboost.estimators._scorer import average_cost_scorer

__all__ = [
    "CalibratedBlendClassifier",
    "CalibratedBoostClassifier",
    "CostBoostClassifier",
    "average_cost_scorer",
    "load_model",
]
