"""All that a model needs to decide on another table."""

from dataclasses import dataclass

from calboost.core.model import Model
from calboost.data.prices import Prices
from calboost.data.schema import Schema
from calboost.deciding.drift import Spread


@dataclass(frozen=True)
class SavedModel:
    method: str
    model: Model
    gives_probabilities: bool
    schema: Schema
    negative: tuple[str, ...]  # the label's values, as the first table spelled them
    positive: tuple[str, ...]
    prices: Prices
    spreads: tuple[Spread, ...]  # of the features in training
    cautions: tuple[str, ...]
    trained_on: tuple[str, ...]  # the files' SHA-256
