"""The one boosting loop, which every variant and every weak learner share.

It sees a learner as leaves, each with its two classes' weights and its vote. A one-feature learner
has two. numba compiles only the branches whose argument is not None.
"""

import math
from typing import NamedTuple

import numpy as np

from calboost.members.boosting.alpha import alphas
from calboost.members.boosting.jit import inner, kernel
from calboost.members.boosting.options import (
    BY_LEAF,
    FIRST_LOSS,
    FN,
    FP,
    NEVER,
    NO_GAIN,
    TN,
    TP,
    Cells,
    Update,
)
from calboost.members.boosting.stumps import choice
from calboost.members.boosting.stumps.authors_learner import Draws
from calboost.members.boosting.stumps.candidates import TIE
from calboost.members.boosting.trees.grow import Grower, grow, keep

NEGATIVE, POSITIVE, ONE_ROW = range(3)  # in `mass`: each class's weight, and what counts as a row's
VOTE, VALUE = 2, 3  # in a leaf, after its NEGATIVE and POSITIVE weights
LEAF_FIELDS = 4
HEAVIER = 1 + 1e-9  # a leaf votes +1 if its positives outweigh its negatives by this factor
SPLITTER = 2.0**16 + 1  # Veltkamp's, which drops the last 16 bits of a float


class Learned(NamedTuple):
    """The arrays of an Ensemble, with room for every round."""

    feature: np.ndarray
    threshold: np.ndarray
    leaves: np.ndarray
    constant: np.ndarray
    positive_share: np.ndarray


class State(NamedTuple):
    """What the loop carries from round to round, and changes in place."""

    yD: np.ndarray  # the rows' weights, signed by their labels
    mass: np.ndarray
    leaves: np.ndarray  # of the learner in hand
    learned: Learned


@kernel
def boost(
    state: State,
    update: Update,
    shrinkage: float,
    start: int,
    stop: int,
    chooser: choice.Chooser | None,
    draws: Draws | None,
    grower: Grower | None,
) -> int:
    """Run the rounds from `start` to `stop`, or fewer, and return how many."""
    yD, mass, leaves, learned = state
    for t in range(start, stop):
        # The weak learner, if its error eps is below 1/2.
        if chooser is not None:
            j, error = choice.choose(
                chooser, draws, t, yD, (mass[NEGATIVE], mass[POSITIVE]), update
            )
            codes = chooser.features.codes[j]
            cut = chooser.found.cut[j]
            sign = chooser.found.sign[j]
            D = choice.confusion(codes, cut, sign, yD)
            count = _as_two_leaves(D, leaves)
        if grower is not None:
            count = grow(grower, t, mass[ONE_ROW], leaves)
            D = _vote(leaves[:count])
            error = (D[FP] + D[FN]) / (D[TN] + D[FP] + D[FN] + D[TP])
        if error >= 0.5 - TIE and update.stops != NEVER:
            return t - start

        # Its confidence alpha, where it votes -1 and where it votes +1 (Eq. 2).
        down, up = alphas(update, D)
        if update.stops in (NO_GAIN, FIRST_LOSS) and up <= TIE:
            return t - start
        coarse = grower is not None
        for leaf in leaves[:count]:
            value = up if leaf[VOTE] else -down
            if update.alpha == BY_LEAF:
                lean = leaf[POSITIVE] - leaf[NEGATIVE]
                value = lean / (leaf[POSITIVE] + leaf[NEGATIVE] + mass[ONE_ROW])
            leaf[VALUE] = _settled(shrinkage * value, coarse)

        # The new weights (Eq. 3), and the learner's record.
        learned.positive_share[t] = mass[POSITIVE]
        _weights_to_factors(leaves[:count], mass, update, coarse)
        if chooser is not None:
            factors = (
                leaves[0, NEGATIVE],
                leaves[1, NEGATIVE],
                leaves[0, POSITIVE],
                leaves[1, POSITIVE],
            )
            choice.reweight(codes, cut, sign, yD, factors)
            above = int(sign > 0)
            learned.feature[t] = j
            learned.threshold[t] = chooser.found.threshold[j]
            learned.leaves[t, 0] = leaves[1 - above, VALUE]
            learned.leaves[t, 1] = leaves[above, VALUE]
            learned.constant[t] = cut == 0 or cut == chooser.features.counts[j]
        if grower is not None:
            low, high = keep(grower, t - start, leaves[:count])
            if update.alpha != BY_LEAF:  # both votes bound F, even if no leaf casts one of them
                low = _settled(-shrinkage * down, coarse)
                high = _settled(shrinkage * up, coarse)
            learned.feature[t] = grower.tree.feature[0]
            learned.threshold[t] = np.nan
            learned.leaves[t, 0] = low
            learned.leaves[t, 1] = high
            learned.constant[t] = count == 1
    return stop - start


@inner
def _as_two_leaves(D: Cells, leaves: np.ndarray) -> int:
    """The rows that a one-feature learner calls negative, then those that it calls positive."""
    leaves[0, NEGATIVE] = D[TN]
    leaves[0, POSITIVE] = D[FN]
    leaves[0, VOTE] = 0
    leaves[1, NEGATIVE] = D[FP]
    leaves[1, POSITIVE] = D[TP]
    leaves[1, VOTE] = 1
    return 2


@inner
def _vote(leaves: np.ndarray) -> Cells:
    """Each leaf votes for its heavier class. Return the weighted confusion matrix."""
    tn = fp = fn = tp = 0.0
    for leaf in leaves:
        leaf[VOTE] = leaf[POSITIVE] > leaf[NEGATIVE] * HEAVIER
        if leaf[VOTE]:
            fp += leaf[NEGATIVE]
            tp += leaf[POSITIVE]
        else:
            tn += leaf[NEGATIVE]
            fn += leaf[POSITIVE]
    return tn, fp, fn, tp


@inner
def _weights_to_factors(leaves: np.ndarray, mass: np.ndarray, update: Update, coarse: bool) -> None:
    """Replace each leaf's two weights by the factors that update its rows, to a total of 1."""
    negatives = positives = 0.0
    for leaf in leaves:
        if_negative, if_positive = (FP, TP) if leaf[VOTE] else (TN, FN)
        negative = update.gain[if_negative] * math.exp(leaf[VALUE] * update.rate[if_negative])
        positive = update.gain[if_positive] * math.exp(-leaf[VALUE] * update.rate[if_positive])
        negative = _settled(negative, coarse)
        positive = _settled(positive, coarse)
        negatives += leaf[NEGATIVE] * negative
        positives += leaf[POSITIVE] * positive
        leaf[NEGATIVE] = negative
        leaf[POSITIVE] = positive
    total = negatives + positives
    for leaf in leaves:
        leaf[NEGATIVE] /= total
        leaf[POSITIVE] /= total
    mass[NEGATIVE] = negatives / total
    mass[POSITIVE] = positives / total
    if update.alpha == BY_LEAF:  # its lambda is in terms of weights that are never normalised
        mass[ONE_ROW] /= total


@inner
def _settled(x: float, coarse: bool) -> float:
    """For trees, rounded to 37 bits, since maths libraries may differ in the last."""
    if not coarse:
        return x
    split = x * SPLITTER
    return split - (split - x)
