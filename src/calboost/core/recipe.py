"""A method at one cost ratio: all that the fit function needs to know of it."""

from dataclasses import dataclass
from typing import Literal

from calboost.core.calibration import holds_out
from calboost.core.member import Gives, Member

# Cut a classifier's probability at 1/(1+c), take its own answer, or correct it and then cut.
Decide = Literal["threshold", "own", "rebalanced"]


@dataclass(frozen=True)
class Recipe:
    """Equal recipes give equal models."""

    members: tuple[Member, ...]
    calibration: str | None = None
    cv: int | None = None  # the folds to cross-fit on
    moves_threshold: bool = True  # whether it cuts at 1/(1+c), and not at its member's own cut
    cost: float | None = None  # the ratio that it trains on, if it does
    gives: Gives = "scores"
    balanced: bool = False  # whether training gives the two classes the same total weight
    least_squares: bool = False  # whether a sigmoid is fitted so, as the paper's authors did

    @property
    def holds_out(self) -> bool:
        return holds_out(self.calibration)

    @property
    def cuts_probabilities(self) -> bool:
        """Whether its decisions follow from its probabilities and the costs."""
        return self.gives == "probabilities" and self.moves_threshold
