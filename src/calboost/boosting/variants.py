"""The variants' formulas, as tabulated in docs/methods.md.

A row's cost c and its agreement u = y h depend only on its label and the learner's vote. So each
sum over rows is a sum over the four cells of the weighted confusion matrix, in this order.
"""

import math

from calboost.boosting.jit import inner
from calboost.boosting.options import Rule

Cells = tuple[float, float, float, float]
TN, FP, FN, TP = range(4)
U = (1.0, -1.0, -1.0, 1.0)

MAX_EDGE = 1 - 2e-10  # a perfect learner counts as one with an error of 1e-10
MAX_EXPONENT = 300.0  # exp of this, squared, is still finite
SMOOTHING = 1e-6  # added to RareBoost's cells, which may be empty


@inner
def confidence(r: float) -> float:
    """L(r) = 1/2 ln((1 + r) / (1 - r)). With r = 1 - 2 eps, this is Eq. 2 of the paper."""
    r = min(max(r, -MAX_EDGE), MAX_EDGE)
    return 0.5 * math.log((1 + r) / (1 - r))


@inner
def beta(c: float, u: float) -> float:
    """AdaCost's cost adjustment."""
    return (1 - u * c) / 2


@inner
def edge_terms(rule: Rule, c: float, u: float) -> tuple[float, float]:
    """(top, bottom) in alpha = L(sum D top / sum D bottom)."""
    if rule == Rule.ADAC1:
        return c * u, 1.0
    if rule == Rule.ADAC2 or rule == Rule.ASYMADA:  # Eq. 8
        return c * u, c
    if rule == Rule.ADAC3:
        return c * c * u, c
    if rule == Rule.ADACOST:
        return beta(c, u) * u, 1.0
    return u, 1.0


@inner
def factor(rule: Rule, alpha: float, c: float, u: float) -> float:
    """What a row's weight is multiplied by."""
    g = c if u < 0 else 1.0
    if rule == Rule.CSB0:
        return g
    if rule == Rule.CSB1:
        return g * math.exp(-u)
    if rule == Rule.CSB2:  # Eq. 6
        return g * math.exp(-alpha * u)
    if rule == Rule.ADAC1 or rule == Rule.CSADA:
        return math.exp(-alpha * c * u)
    if rule == Rule.ADAC2 or rule == Rule.ASYMADA:  # Eq. 7
        return c * math.exp(-alpha * u)
    if rule == Rule.ADAC3:
        return c * math.exp(-alpha * c * u)
    if rule == Rule.ADACOST or rule == Rule.ADACOST_BETA2:
        return math.exp(-alpha * beta(c, u) * u)
    return math.exp(-alpha * u)  # Eq. 3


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


@inner
def alphas(rule: Rule, D: Cells, c: Cells) -> tuple[float, float]:
    """Alpha where the learner votes -1 and where it votes +1. They differ in RareBoost alone."""
    if rule == Rule.RAREBOOST:
        return (
            0.5 * math.log((D[TN] + SMOOTHING) / (D[FN] + SMOOTHING)),
            0.5 * math.log((D[TP] + SMOOTHING) / (D[FP] + SMOOTHING)),
        )
    if rule == Rule.CSADA:
        alpha = minimise_loss(D, c)[0]
        return alpha, alpha
    top = bottom = 0.0
    for k in range(4):
        terms = edge_terms(rule, c[k], U[k])
        top += D[k] * terms[0]
        bottom += D[k] * terms[1]
    alpha = confidence(top / bottom)
    return alpha, alpha
