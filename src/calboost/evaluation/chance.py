"""The methods' sums of ranks if no method is better: every dataset's ranks in a random order.

They are counted exactly where that is quick. Otherwise they are drawn, and a p-value is the most
that it could well be, so that the luck of the draw never makes a result clear.
"""

import math
from itertools import permutations
from typing import NamedTuple

import numpy as np
import scipy  # its submodules load on first use
from numpy.typing import ArrayLike

MOST_COUNTED = 1_000_000  # sums so far, times the orders of the next dataset's ranks
DRAWS = 100_000
SURE = 0.9999  # that the true p is no higher. Near 0.05, that adds 0.003


class Chance(NamedTuple):
    sums: np.ndarray  # by outcome and method
    share: np.ndarray | None  # of each outcome, unless they were drawn

    def p(self, statistic: np.ndarray, found: ArrayLike) -> np.ndarray:
        """The chance of a value as large as each that was found. `statistic` is by outcome."""
        order = statistic.argsort()
        smaller = statistic[order].searchsorted(np.asarray(found))
        if self.share is not None:
            tails = np.append(self.share[order][::-1].cumsum()[::-1], 0)
            return np.asarray(np.minimum(tails[smaller].round(12), 1))
        highest = scipy.special.betaincinv(DRAWS - smaller + 1, np.maximum(smaller, 1), SURE)
        return np.where(smaller > 0, highest, 1.0)


def by_chance(ranks: np.ndarray) -> Chance:
    """From datasets by methods."""
    ranks = np.sort(ranks)  # so that the methods' order plays no part
    return _counted(ranks) or _drawn(ranks)


def _counted(ranks: np.ndarray) -> Chance | None:
    """Dataset by dataset. Outcomes that differ only in which method has which sum count as one."""
    methods = ranks.shape[1]
    sums = ranks[:1]
    share = np.ones(1)
    for row in ranks[1:]:
        if len(sums) * math.factorial(methods) > MOST_COUNTED:
            return None
        orders = np.array(list(permutations(row)))
        outcomes = np.sort((sums[:, np.newaxis] + orders).reshape(-1, methods))
        as_bytes = outcomes.view(f"V{outcomes[0].nbytes}").ravel()  # far quicker than rows
        _, first, outcome = np.unique(as_bytes, return_index=True, return_inverse=True)
        sums = outcomes[first]
        share = np.bincount(outcome, np.repeat(share, len(orders))) / len(orders)
    return Chance(sums, share)


def _drawn(ranks: np.ndarray) -> Chance:
    random = np.random.default_rng(0)
    sums = np.zeros((DRAWS, ranks.shape[1]))
    for row in ranks:
        sums += random.permuted(np.tile(row, (DRAWS, 1)), axis=1)
    return Chance(sums, None)
