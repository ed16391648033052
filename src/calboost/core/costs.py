"""What each decision costs, and the decisions that follow from that."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from calboost.core.errors import LARGEST_COST, InputError

Amount = float | np.ndarray  # the same for all rows, or one for each

EXTREME_RATIO = 1e6  # stands for the ratio of a cost to one of 0
ROUNDING = 1e-12  # a score this close to its threshold, relatively, is on it

TIE_DIGITS = 12  # to which two scores must agree, to tie


@dataclass(frozen=True)
class Costs:
    """What acting and not acting cost, on a positive row and on a negative one.

    `Costs(c)` is the paper's setting, in which a miss costs c false alarms.
    """

    miss: Amount  # not acting on a positive
    alarm: Amount = 1.0  # acting on a negative
    hit: Amount = 0.0  # acting on a positive
    rejection: Amount = 0.0  # not acting on a negative

    @classmethod
    def of_acting(cls, miss: Amount, alarm: Amount, action: Amount, success_rate: float) -> Self:
        """`action` is paid for every row acted on. It averts a miss only so often."""
        return cls(miss, alarm + action, hit=(1 - success_rate) * miss + action)

    def parts(self, success_rate: float) -> tuple[Amount, Amount, Amount]:
        """The reverse of `of_acting`: the miss, the alarm and the action."""
        action = self.hit - (1 - success_rate) * self.miss
        return self.miss, self.alarm - action, action

    @property
    def gain(self) -> Amount:
        """What acting saves on a positive."""
        return self.miss - self.hit

    @property
    def loss(self) -> Amount:
        """What acting wastes on a negative."""
        return self.alarm - self.rejection

    @property
    def threshold(self) -> Amount:
        """The probability above which acting is cheaper: 1/(1+c), or 1 if it never is."""
        stake = np.add(self.loss, self.gain)
        never = np.ones(stake.shape)
        return np.divide(self.loss, stake, out=never, where=np.greater(self.gain, 0))[()]

    @property
    def mean_ratio(self) -> float:
        """One c for all the rows, for a method that trains on it. It has six digits."""
        gain = float(np.mean(self.gain))
        loss = float(np.mean(self.loss))
        if not loss:
            return EXTREME_RATIO if gain > 0 else 1.0
        ratio = np.clip(gain / loss, 1 / EXTREME_RATIO, EXTREME_RATIO)
        return float(f"{ratio:.6g}")

    def of(self, rows: np.ndarray) -> Self:
        """The costs of some of the rows."""
        amounts = (self.miss, self.alarm, self.hit, self.rejection)
        return type(self)(*(_select(amount, rows) for amount in amounts))

    def expected_saving(self, p: np.ndarray) -> np.ndarray:
        """From acting on each row, and not leaving it. `p` may be the labels themselves."""
        return np.asarray(p * self.gain - (1 - p) * self.loss)

    def paid(self, y: np.ndarray, acts: np.ndarray) -> np.ndarray:
        """What each of these decisions costs, on rows with these labels."""
        if_acting = np.where(y, self.hit, self.alarm)
        if_not = np.where(y, self.miss, self.rejection)
        return np.where(acts, if_acting, if_not)

    def total(self, y: np.ndarray, acts: np.ndarray) -> float:
        return float(self.paid(y, acts).sum())

    def featureless(self, share: float, rows: int) -> np.ndarray:
        """The decisions of the featureless rule, which gives every row the share of positives."""
        return decide(np.full(rows, share), self.threshold)

    def featureless_within(
        self, limit: float, share: float, rows: int, weight: np.ndarray | None = None
    ) -> np.ndarray:
        """Each row's part in what that rule acts on, if it may act on only so many."""
        promise = self.expected_saving(np.full(rows, share))
        return within(limit, self.featureless(share, rows), promise, weight)


def _select(amount: Amount, rows: np.ndarray) -> Amount:
    return amount[rows] if isinstance(amount, np.ndarray) else amount


def threshold_for(costs: Costs, own: float | None) -> Amount:
    """A model's own cut if it has one, or else that of the costs."""
    return costs.threshold if own is None else own


def settle(score: np.ndarray, threshold: Amount) -> np.ndarray:
    """Put on the threshold what only rounding keeps off it, so that ties go to the negatives."""
    margin = ROUNDING * np.minimum(threshold, 1 - threshold)
    return np.where(np.abs(score - threshold) <= margin, threshold, score)


def decide(score: np.ndarray, threshold: Amount) -> np.ndarray:
    """Whether each row is called positive."""
    return np.asarray(settle(score, threshold) > threshold)


def check_ratio(c: object) -> float:
    """Return a cost ratio as a float, or say why it is none."""
    if not isinstance(c, Real) or not 0 < float(c) <= LARGEST_COST:
        raise InputError(
            f"The cost ratio must be a positive number, of at most {LARGEST_COST:g}; got {c!r}."
        )
    return float(c)


def total_of_first(
    score: np.ndarray, values: np.ndarray, counts: ArrayLike, weight: np.ndarray | None = None
) -> np.ndarray:
    """The sum of `values` over so many rows, from the lowest score up.

    Where a count ends among tied rows, each of them takes an equal part. A weight counts as that
    many copies of its row.
    """
    weight = np.ones(len(score)) if weight is None else weight
    _, level = np.unique(score.round(TIE_DIGITS), return_inverse=True)
    rows_so_far = np.append(0, np.bincount(level, weight).cumsum())
    total_so_far = np.append(0, np.bincount(level, weight * values).cumsum())
    return np.asarray(np.interp(np.asarray(counts, float), rows_so_far, total_so_far))


def within(
    limit: float, acts: np.ndarray, promise: np.ndarray, weight: np.ndarray | None = None
) -> np.ndarray:
    """Each row's part in being acted on, if only so many of `acts` can be: the most promising."""
    if limit == math.inf:
        return acts.astype(float)
    order = np.where(acts, -promise, np.inf)
    _, level = np.unique(order.round(TIE_DIGITS), return_inverse=True)
    rows = np.bincount(level, weight)
    before = rows.cumsum() - rows
    return np.asarray(acts * np.clip((limit - before) / rows, 0, 1)[level])
