"""A user's own variant of AdaBoost: the part of `Formulas` that is public, and its checks."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from calboost.core.errors import InputError, imported, is_import_path, suggest
from calboost.members.boosting.options import (
    Formula,
    Formulas,
    Start,
    larger_is_one,
    smaller_is_one,
)
from calboost.methods.table import VARIANTS

SCALES = {"larger": larger_is_one, "smaller": smaller_is_one}
FORMULAS = "gain", "rate", "top", "bottom"
ABOVE_ZERO = "gain", "bottom"


@dataclass(frozen=True, kw_only=True)
class Variant:
    """A weight update of your own, for the same loop and weak learners as the built-in variants.

    Each formula is a function of c, the cost of getting a row wrong, and u, which is 1 if the
    round's learner gets it right and -1 if not. One that is left out is AdaBoost's. With weights D,

        r = sum(D * top) / sum(D * bottom)
        alpha = 1/2 ln((1 + r) / (1 - r))
        D = D * gain * exp(-alpha * rate * u), and then D is normalised

    Parameters
    ----------
    gain, rate : functions of c and u, 1 by default
        The update. `gain` must be above 0.
    top, bottom : functions of c and u, u and 1 by default
        The learner's confidence. `bottom` must be above 0.
    start : {"uniform", "cost", "balanced"}, default="uniform"
        The starting weights: equal, each row's c, or the same total for each class.
    unit : {"larger", "smaller"}, default="larger"
        Which of the two classes' costs is scaled to 1.
    moves_threshold : bool, default=False
        Whether it cuts the share of positive votes at 1/(1 + cost ratio), and not at one half.
    """

    gain: Formula | None = None
    rate: Formula | None = None
    top: Formula | None = None
    bottom: Formula | None = None
    start: Start = "uniform"
    unit: Literal["larger", "smaller"] = "larger"
    moves_threshold: bool = False

    def __post_init__(self) -> None:
        for name, known in (("start", get_args(Start)), ("unit", SCALES)):
            value = getattr(self, name)
            if value not in known:
                raise ValueError(f"{name}={value!r} is unknown. {suggest(str(value), known)}")


def formulas_of(variant: str | Variant) -> Formulas:
    """From a built-in name, an import path or the variant itself."""
    if isinstance(variant, str) and not is_import_path(variant):
        return VARIANTS[variant]
    own = imported(variant) if isinstance(variant, str) else variant
    if not isinstance(own, Variant):
        raise InputError(f"{variant} is no calboost.Variant.")
    gain, rate, top, bottom = (_checked(own, name) for name in FORMULAS)
    return Formulas(
        start=own.start,
        costs=SCALES[own.unit],
        gain=gain,
        rate=rate,
        top=top,
        bottom=bottom,
        moves_threshold=own.moves_threshold,
    )


def _checked(variant: Variant, name: str) -> Formula:
    """The loop is compiled, and would turn a bad number into a model without a word."""
    formula = getattr(variant, name) or getattr(Formulas, name)
    least = 0 if name in ABOVE_ZERO else -math.inf

    def checked(c: float, u: float) -> float:
        call = f"The variant's {name}(c={c:g}, u={u:g})"
        try:
            value = float(formula(c, u))
        except (ArithmeticError, TypeError, ValueError) as error:
            raise InputError(f"{call} failed: {error}.") from None
        if not least < value < math.inf:
            needed = "finite and above 0" if name in ABOVE_ZERO else "finite"
            raise InputError(f"{call} is {value:g}, but must be {needed}.")
        return value

    return checked
