"""A learner's confidence alpha, from its weighted confusion matrix D."""

import math

from calboost.boosting.jit import inner
from calboost.boosting.variants import BY_VOTE, FN, FP, LEAST_LOSS, TN, TP, Cells, Update

MAX_EDGE = 1 - 2e-10  # a perfect learner counts as one with an error of 1e-10
MAX_EXPONENT = 300.0  # exp of this, squared, is still finite
SMOOTHING = 1e-6  # added to cells that may be empty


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
    low, alpha, loss = -high, 0.0, 1.0
    for _ in range(100):
        tn, fp = D[TN] * math.exp(-alpha * c[TN]), D[FP] * math.exp(alpha * c[FP])
        tp, fn = D[TP] * math.exp(-alpha * c[TP]), D[FN] * math.exp(alpha * c[FN])
        loss = tn + fp + fn + tp
        right, wrong = c[TN] * tn + c[TP] * tp, c[FP] * fp + c[FN] * fn
        rate = (c[TN] ** 2 * tn + c[TP] ** 2 * tp) / right
        rate += (c[FP] ** 2 * fp + c[FN] ** 2 * fn) / wrong
        step = math.log(right / wrong) / rate
        low, high = (alpha, high) if right > wrong else (low, alpha)
        if abs(step) < 1e-12 or high - low < 1e-12:
            break
        alpha = alpha + step if low < alpha + step < high else (low + high) / 2
    return alpha, loss
