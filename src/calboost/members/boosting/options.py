"""What decides an ensemble: a variant of AdaBoost, and the options of its loop and its learner.

The variants themselves are rows of the table of methods. A row's cost c and its agreement u = y h
depend only on its label and the learner's vote. So each sum over rows is a sum over the four cells
of the weighted confusion matrix, and a variant's formulas come down to four numbers each. The loop
takes those, and knows no variant by name.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Start = Literal["uniform", "cost", "balanced"]
Cells = tuple[float, float, float, float]
Formula = Callable[[float, float], float]  # of c and u

TN, FP, FN, TP = range(4)
RIGHT = 1.0  # the values of u
WRONG = -1.0

PROBES = 0.01, 0.5, 2.0, 100.0  # ratios at which to ask whether c changes a variant's numbers

# Where alpha comes from.
EDGE = 0  # L(sum D top / sum D bottom)
LEAST_LOSS = 1  # the minimum of sum D exp(-alpha rate u), which also picks the learner
BY_VOTE = 2  # the log odds of being right, apart for each of the learner's two votes
BY_LEAF = 3  # none: each leaf has its own value, (W+ - W-) / (W+ + W- + lambda)

# When boosting stops before its last round.
AT_CHANCE = 0  # no learner has an error below 1/2
NO_GAIN = 1  # none of those has a positive alpha
NEVER = 2
FIRST_LOSS = 3  # the learner with the least error has no positive alpha

Learner = Literal["logistic", "stump", "tree"]
DEFAULT_DEPTH = 4
MAX_DEPTH = 10
MAX_BINS = 256
MAX_ROUNDS = 100_000


class Update(NamedTuple):
    """A variant at one cost ratio. A round multiplies a weight by gain exp(-alpha rate u)."""

    alpha: int
    stops: int
    top: Cells
    bottom: Cells
    gain: Cells
    rate: Cells


def larger_is_one(c: float, rounds: int) -> tuple[float, float]:
    return 1 / max(c, 1.0), c / max(c, 1.0)


def smaller_is_one(c: float, rounds: int) -> tuple[float, float]:
    return 1 / min(c, 1.0), c / min(c, 1.0)


@dataclass(frozen=True)
class Formulas:
    """How a variant differs from AdaBoost, whose formulas are the defaults."""

    start: Start = "uniform"
    costs: Callable[[float, int], tuple[float, float]] = larger_is_one  # a negative's, a positive's
    alpha: int = EDGE
    stops: int = AT_CHANCE
    top: Formula = lambda c, u: u
    bottom: Formula = lambda c, u: 1.0
    gain: Formula = lambda c, u: 1.0
    rate: Formula = lambda c, u: 1.0
    moves_threshold: bool = False  # whether it cuts s at 1/(1+c), and not where F = 0
    shrinkage: float = 1.0
    stream: int = 0  # of random numbers, for a learner that draws its features

    def update(self, c: float, rounds: int) -> Update:
        negative, positive = self.costs(c, rounds)

        def cells(formula: Formula) -> Cells:
            tn = formula(negative, RIGHT)
            fp = formula(negative, WRONG)
            fn = formula(positive, WRONG)
            tp = formula(positive, RIGHT)
            return float(tn), float(fp), float(fn), float(tp)

        return Update(
            alpha=self.alpha,
            stops=self.stops,
            top=cells(self.top),
            bottom=cells(self.bottom),
            gain=cells(self.gain),
            rate=cells(self.rate),
        )

    @property
    def learns_costs(self) -> bool:
        if self.start == "cost":
            return True
        return any(self.update(c, 1) != self.update(1.0, 1) for c in PROBES)


@dataclass(frozen=True)
class Options:
    """All that decides an ensemble, apart from its rows and its seed."""

    update: Update = field(default=Formulas().update(1.0, 1))
    start: tuple[float, float] | None = (1.0, 1.0)  # a negative's and a positive's; None balances
    learner: Learner = "logistic"
    rounds: int = 100
    shrinkage: float = 1.0
    max_bins: int | None = None
    depth: int = DEFAULT_DEPTH
    randomised: bool = False  # whether a tree tries one random threshold per feature, and not all
    feature_share: float = 1.0  # that each tree may use
    category_penalty: float = 0.0  # in rows' worth, for each category that a tree's split sorts
    chooses_rounds: bool = False  # by the held-out loss, of up to `rounds`
    # These two follow the paper's authors' code, for the studies that need it.
    stream: tuple[object, ...] | None = None  # names the random numbers that draw the features
    authors: bool = False
