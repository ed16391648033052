"""The one boosting loop, which every variant and every weak learner share.

It sees a learner as leaves, each with its two classes' weights and its vote. A one-feature learner
has two. numba compiles only the branches whose argument is not None.
"""

import math
from typing import NamedTuple

import numpy as np

from calboost.boosting import stumps
from calboost.boosting.alpha import alphas
from calboost.boosting.imitation import Draws
from calboost.boosting.jit import inner, kernel
from calboost.boosting.learners import TIE
from calboost.boosting.trees.grow import Grower, grow, keep
from calboost.boosting.variants import BY_LEAF, FN, FP, NEVER, NO_GAIN, TN, TP, Update

NEGATIVE, POSITIVE, ROW = range(3)  # in `mass`: each class's weight, and what counts as one row's
VOTE, VALUE = 2, 3  # in a leaf, after its two classes' weights


class Learned(NamedTuple):
    """The arrays of an Ensemble, with room for every round."""

    feature: np.ndarray
    threshold: np.ndarray
    leaves: np.ndarray
    constant: np.ndarray
    positive_share: np.ndarray


@kernel
def boost(
    yD: np.ndarray,
    mass: np.ndarray,
    update: Update,
    shrinkage: float,
    leaves: np.ndarray,
    out: Learned,
    start: int,
    stop: int,
    chooser: stumps.Chooser | None,
    draws: Draws | None,
    grower: Grower | None,
) -> int:
    """Run the rounds from `start` to `stop`, or fewer, and return how many.

    `yD` is the weights, signed by the labels. It and `mass` are overwritten.
    """
    for t in range(start, stop):
        # The weak learner, if its error eps is below 1/2.
        if chooser is not None:
            j, error = stumps.choose(chooser, draws, t, yD, (mass[0], mass[1]), update)
            codes, found, count = chooser.features.codes[j], chooser.found, 2
            D = stumps.confusion(codes, found.cut[j], found.sign[j], yD)
            leaves[0, 0], leaves[0, 1], leaves[0, VOTE] = D[TN], D[FN], 0
            leaves[1, 0], leaves[1, 1], leaves[1, VOTE] = D[FP], D[TP], 1
        if grower is not None:
            count = grow(grower, t, mass[ROW], leaves)
            D = _vote(leaves[:count])
            error = (D[FP] + D[FN]) / (D[TN] + D[FP] + D[FN] + D[TP])
        if error >= 0.5 - TIE and update.stops != NEVER:
            return t - start

        # Its confidence alpha, where it votes -1 and where it votes +1 (Eq. 2).
        down, up = alphas(update, D)
        if update.stops == NO_GAIN and up <= TIE:
            return t - start
        for leaf in leaves[:count]:
            leaf[VALUE] = up if leaf[VOTE] else -down
            if update.alpha == BY_LEAF:
                leaf[VALUE] = (leaf[1] - leaf[0]) / (leaf[1] + leaf[0] + mass[ROW])
            leaf[VALUE] = _settled(shrinkage * leaf[VALUE], grower is not None)

        # The new weights (Eq. 3), normalised to sum to 1. Each leaf's weights give way to factors.
        out.positive_share[t], negatives, positives = mass[POSITIVE], 0.0, 0.0
        for leaf in leaves[:count]:
            a, b = (FP, TP) if leaf[VOTE] else (TN, FN)
            negative = update.gain[a] * math.exp(leaf[VALUE] * update.rate[a])
            positive = update.gain[b] * math.exp(-leaf[VALUE] * update.rate[b])
            negative = _settled(negative, grower is not None)
            positive = _settled(positive, grower is not None)
            negatives, positives = negatives + leaf[0] * negative, positives + leaf[1] * positive
            leaf[0], leaf[1] = negative, positive
        total = negatives + positives
        for leaf in leaves[:count]:
            leaf[0], leaf[1] = leaf[0] / total, leaf[1] / total
        mass[NEGATIVE], mass[POSITIVE] = negatives / total, positives / total
        if update.alpha == BY_LEAF:  # its lambda is in terms of weights that are never normalised
            mass[ROW] /= total

        if chooser is not None:
            cut, above = found.cut[j], int(found.sign[j] > 0)
            out.feature[t], out.threshold[t] = j, found.threshold[j]
            out.leaves[t, 0], out.leaves[t, 1] = leaves[1 - above, VALUE], leaves[above, VALUE]
            out.constant[t] = cut == 0 or cut == chooser.features.counts[j]
            factors = leaves[0, 0], leaves[1, 0], leaves[0, 1], leaves[1, 1]
            stumps.reweight(codes, cut, found.sign[j], yD, factors)
        if grower is not None:
            out.feature[t], out.threshold[t] = grower.tree.feature[0], np.nan
            low, high = keep(grower, t - start, leaves[:count])
            if update.alpha != BY_LEAF:  # both votes bound F, even if no leaf casts one of them
                low, high = _settled(-shrinkage * down, True), _settled(shrinkage * up, True)
            out.leaves[t, 0], out.leaves[t, 1] = low, high
            out.constant[t] = count == 1
    return stop - start


@inner
def _vote(leaves: np.ndarray) -> tuple[float, float, float, float]:
    """Each leaf votes for its heavier class. Return the weighted confusion matrix."""
    tn = fp = fn = tp = 0.0
    for leaf in leaves:
        leaf[VOTE] = leaf[1] > leaf[0] * (1 + 1e-9)
        if leaf[VOTE]:
            fp, tp = fp + leaf[0], tp + leaf[1]
        else:
            tn, fn = tn + leaf[0], fn + leaf[1]
    return tn, fp, fn, tp


@inner
def _settled(x: float, coarse: bool) -> float:
    """For trees, rounded to 37 bits, since maths libraries may differ in the last."""
    split = x * 65537.0
    return split - (split - x) if coarse else x
