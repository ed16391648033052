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
    prior: float | None = None  # the share of positives in use, if that is not training's
    is_winner: bool = True  # whether it clearly beat the featureless rule

    @property
    def share(self) -> float:
        """Of positives, which it assumes."""
        return self.prior or self.model.base_rate
