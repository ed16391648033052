"""A learner's confidence alpha, from its weighted confusion matrix D."""

import math

from calboost.members.boosting.jit import inner
from calboost.members.boosting.options import BY_VOTE, FN, FP, LEAST_LOSS, TN, TP, Cells, Update

MAX_EDGE = 1 - 2e-10  # a perfect learner counts as one with an error of 1e-10
MAX_EXPONENT = 300.0  # exp of this, squared, is still finite
SMOOTHING = 1e-6  # added to cells that may be empty
MOST_STEPS = 100
SMALLEST_STEP = 1e-12


@inner
def alphas(update: Update, D: Cells) -> tuple[float, float]:
    """Alpha where the learner votes -1 and where it votes +1."""
    if update.alpha == BY_VOTE:
        return (
            0.5 * math.log((D[TN] + SMOOTHING) / (D[FN] + SMOOTHING)),
            0.5 * math.log((D[TP] + SMOOTHING) / (D[FP] + SMOOTHING)),
        )
    if update.alpha == LEAST_LOSS:
        alpha = minimise_loss(D, update.rate)[0]
        return alpha, alpha
    top = bottom = 0.0
    for k in range(4):
        top += D[k] * update.top[k]
        bottom += D[k] * update.bottom[k]
    alpha = confidence(top / bottom)
    return alpha, alpha


@inner
def confidence(r: float) -> float:
    """L(r) = 1/2 ln((1 + r) / (1 - r)). With r = 1 - 2 eps, this is Eq. 2 of the paper."""
    r = min(max(r, -MAX_EDGE), MAX_EDGE)
    return 0.5 * math.log((1 + r) / (1 - r))


@inner
def minimise_loss(D: Cells, c: Cells) -> tuple[float, float]:
    """CS-AdaBoost's alpha, which minimises sum D exp(-alpha c u), and that least loss.

    The slope is zero where the correct and the mistaken cells pull equally hard. The log of
    their ratio is nearly linear in alpha, so Newton's method on it takes a few steps. It bisects
    whenever a step leaves the bracket.
    """
    high = min(confidence(1.0) / min(c[TN], c[TP]), MAX_EXPONENT)
    low = -high
    alpha = 0.0
    loss = 1.0
    for _ in range(MOST_STEPS):
        tn = D[TN] * math.exp(-alpha * c[TN])
        fp = D[FP] * math.exp(alpha * c[FP])
        tp = D[TP] * math.exp(-alpha * c[TP])
        fn = D[FN] * math.exp(alpha * c[FN])
        loss = tn + fp + fn + tp
        right = c[TN] * tn + c[TP] * tp
        wrong = c[FP] * fp + c[FN] * fn
        rate = (c[TN] ** 2 * tn + c[TP] ** 2 * tp) / right
        rate += (c[FP] ** 2 * fp + c[FN] ** 2 * fn) / wrong
        step = math.log(right / wrong) / rate
        if right > wrong:
            low = alpha
        else:
            high = alpha
        if abs(step) < SMALLEST_STEP or high - low < SMALLEST_STEP:
            break
        alpha += step
        if not low < alpha < high:
            alpha = (low + high) / 2
    return alpha, loss
