"""What can be asked of a booster. Free of numba, so that reading a config stays quick."""

import math
from dataclasses import dataclass
from enum import IntEnum
from numbers import Real
from typing import Literal

from calboost.errors import InputError

Learner = Literal["logistic", "stump"]
Start = Literal["uniform", "cost", "balanced"]
Calibration = Literal["platt", "isotonic", "logistic_correction"]


class Rule(IntEnum):
    """How a round sets alpha and updates the weights. The formulas are in variants.py."""

    ADABOOST = 0
    CSB0 = 1
    CSB1 = 2
    CSB2 = 3
    ADAC1 = 4
    ADAC2 = 5
    ADAC3 = 6
    ADACOST = 7
    ADACOST_BETA2 = 8
    ASYMADA = 9
    CSADA = 10
    RAREBOOST = 11


VARIANTS: dict[str, tuple[Rule, Start]] = {
    "adaboost": (Rule.ADABOOST, "uniform"),
    "adamec": (Rule.ADABOOST, "uniform"),
    "cgada": (Rule.ADABOOST, "cost"),
    "csb0": (Rule.CSB0, "cost"),
    "csb1": (Rule.CSB1, "cost"),
    "csb2": (Rule.CSB2, "uniform"),
    "adac1": (Rule.ADAC1, "cost"),
    "adac2": (Rule.ADAC2, "uniform"),
    "adac3": (Rule.ADAC3, "cost"),
    "adacost": (Rule.ADACOST, "cost"),
    "adacost_beta2": (Rule.ADACOST_BETA2, "cost"),
    "asymada": (Rule.ASYMADA, "cost"),
    "csada": (Rule.CSADA, "cost"),
    "rareboost": (Rule.RAREBOOST, "uniform"),
}


@dataclass(frozen=True)
class Booster:
    """Everything that decides an ensemble, apart from its rows, its seed and c."""

    rule: Rule = Rule.ADABOOST
    start: Start = "uniform"
    learner: Learner = "logistic"
    rounds: int = 100
    shrinkage: float = 1.0
    max_bins: int | None = None
    # These two imitate the authors' code, for the studies that need it.
    random_feature: bool = False
    authors: bool = False

    @property
    def learns_costs(self) -> bool:
        return self.start == "cost" or self.rule not in (Rule.ADABOOST, Rule.RAREBOOST)

    @property
    def draws(self) -> bool:
        """Whether training uses random numbers."""
        return self.random_feature or self.authors

    def scaled_costs(self, c: float) -> tuple[float, float]:
        """The costs of a negative and of a positive row, on the scale that the rule needs."""
        if self.rule == Rule.ASYMADA:
            c = c ** (1 / self.rounds)
        unit = min(c, 1.0) if self.rule in (Rule.CSB0, Rule.CSB1, Rule.CSB2) else max(c, 1.0)
        return 1 / unit, c / unit


def check_cost(c: object) -> float:
    """Return a cost ratio as a float, or say why it is none."""
    if not isinstance(c, Real) or not 0 < float(c) < math.inf:
        raise InputError(f"The cost ratio must be a positive, finite number; got {c!r}.")
    return float(c)
