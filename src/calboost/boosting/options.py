"""What can be asked of a fit. Free of numba, so that planning a run stays quick."""

import math
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal, Protocol

from calboost.boosting.variants import Update, Variant
from calboost.errors import InputError

Learner = Literal["logistic", "stump", "tree"]
Basis = Literal["linear", "kernel"]  # of a smooth member
Gives = Literal["decisions", "scores", "probabilities"]  # each says more than the one before
MAX_BINS = 256
MAX_DEPTH, DEPTH = 10, 4
MAX_ROUNDS = 100_000


@dataclass(frozen=True)
class Booster:
    """All that decides an ensemble, apart from its rows and its seed."""

    update: Update = field(default=Variant().update(1.0, 1))
    start: tuple[float, float] | None = (1.0, 1.0)  # a negative's and a positive's; None balances
    learner: Learner = "logistic"
    rounds: int = 100
    shrinkage: float = 1.0
    max_bins: int | None = None
    depth: int = DEPTH
    randomised: bool = False  # whether a tree tries one random threshold per feature, and not all
    feature_share: float = 1.0  # that each tree may use
    chooses_rounds: bool = False  # by the held-out loss, of up to `rounds`
    # These imitate the authors' code, for the studies that need it.
    stream: tuple[object, ...] | None = None  # names the random numbers that draw the features
    authors: bool = False


class Trainer(Protocol):
    """Anything else that makes a model's member: a scikit-learn classifier, for one."""

    def train(self, X: Any, y: Any, weight: Any, encoding: Any, seed: int, folds: Any) -> Any:
        """`folds` is None, or gives any number of folds that respect the rows' groups and times."""


Member = Booster | Basis | Trainer


@dataclass(frozen=True)
class Recipe:
    """A method at one cost ratio, as plain values. Equal recipes give equal models."""

    members: tuple[Member, ...]
    calibration: str | None = None
    cv: int | None = None
    moves_threshold: bool = True  # whether it cuts at 1/(1+c), and not at its member's own cut
    cost: float | None = None  # the ratio that it trains on, if it does
    gives: Gives = "scores"


def check_cost(c: object) -> float:
    """Return a cost ratio as a float, or say why it is none."""
    if not isinstance(c, Real) or not 0 < float(c) < math.inf:
        raise InputError(f"The cost ratio must be a positive, finite number; got {c!r}.")
    return float(c)
