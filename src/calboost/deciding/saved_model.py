"""All that a model needs to decide on another table."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Self

from calboost.core.model import Model
from calboost.core.notice import Notice
from calboost.data.prices import Prices, column_in
from calboost.data.schema import Schema
from calboost.deciding.drift import Spread
from calboost.deciding.promise import Promise

if TYPE_CHECKING:
    from calboost.keys.table import Money

NO_WINNER = "It did not clearly beat the featureless rule, so these decisions may be no better."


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
    trained_on: tuple[str, ...]  # the files' SHA-256, and a digest of the rows themselves
    prior: float | None = None  # the share of positives in use, if that is not training's
    is_winner: bool = True  # whether it clearly beat the featureless rule
    promise: Promise | None = None
    is_as_tested: bool = True  # whether its costs and its prior are still those of the promise

    @property
    def share(self) -> float:
        """Of positives, which it assumes."""
        return self.prior or self.model.base_rate

    @property
    def standing_notices(self) -> list[Notice]:
        """What holds of it whatever the rows are."""
        notices = [Notice("caution", "{text}", numbers={"text": text}) for text in self.cautions]
        if not self.gives_probabilities:
            finding = "{method} gives no probabilities, and so no expected savings: only decisions."
            notices.append(Notice("no_probabilities", finding, numbers={"method": self.method}))
        return notices

    def told(self, money: Money) -> Self:
        """With any costs and prior that the user gives in place of its own."""
        prices = self.prices.changed_by(money, partial(column_in, self.schema))
        prior = money.prior or self.prior
        is_as_tested = self.is_as_tested and (prices, prior) == (self.prices, self.prior)
        return replace(self, prices=prices, prior=prior, is_as_tested=is_as_tested)
