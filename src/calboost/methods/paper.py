"""The four methods of Nikolaou and Brown (2015), in plain NumPy and in the paper's symbols.

This is here to be read beside the paper, whose equation numbers it gives. Runs use the compiled
loop in members/boosting, which shares no code with it, and tests/methods holds the two
to the same answers. docs/replication.md lists what the paper leaves open.

X has a row for each example. Labels y and votes h are 1 or -1. A false negative costs c, and a
false positive 1 (Eq. 1). M is the number of rounds.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

TIE = 1e-10  # errors this close are equal, and the earlier feature wins
# The weak learner's gradient descent, of which the paper gives no details.
STEP = 4
MOST_STEPS = 100
FLAT = 1e-4  # a gradient below this ends it
NEWTON_STEPS = 50  # for Platt scaling

Hypothesis = Callable[[np.ndarray], np.ndarray]  # from rows to their votes


class Ensemble(NamedTuple):
    alphas: list[float]
    learners: list[Hypothesis]

    def vote(self, X: np.ndarray) -> np.ndarray:
        """The weighted sum inside Eq. 4."""
        return np.asarray(sum(alpha * h(X) for alpha, h in zip(self.alphas, self.learners)))

    def H(self, X: np.ndarray) -> np.ndarray:
        """Eq. 4."""
        return sign(self.vote(X))

    def s(self, X: np.ndarray) -> np.ndarray:
        """The score of section 2.3: the share of the confidence that votes 1."""
        return np.asarray((self.vote(X) / sum(self.alphas) + 1) / 2)


# The four methods. Each returns its final hypothesis.


def adamec(X: np.ndarray, y: np.ndarray, c: float, M: int) -> Hypothesis:
    """Section 3.1: AdaBoost, with the prediction rule of minimum expected cost.

    Eq. 5 is misprinted: as it stands it is (1 + c) times the sum of Eq. 4. This is the rule that
    its text describes, which is Eq. 9 of the authors' 2016 paper.
    """
    ensemble = boost(X, y, c, M, adaboost_round)
    return lambda new: cheaper_class(ensemble.s(new), c)


def csb2(X: np.ndarray, y: np.ndarray, c: float, M: int) -> Hypothesis:
    """Section 3.2."""
    return boost(X, y, c, M, csb2_round).H


def adac2(X: np.ndarray, y: np.ndarray, c: float, M: int) -> Hypothesis:
    """Section 3.2."""
    return boost(X, y, c, M, adac2_round).H


def calibrated(
    X: np.ndarray, y: np.ndarray, c: float, M: int, validation: np.ndarray
) -> Hypothesis:
    """Figure 1. `validation` is a mask of the rows that calibrate, and the others train."""
    ensemble = boost(X[~validation], y[~validation], c, M, adaboost_round)
    A, B = platt_scaling(ensemble.s(X[validation]), y[validation])
    return lambda new: cheaper_class(sigmoid(A * ensemble.s(new) + B), c)


# One round of each: from the weights D, the votes h and the costs c(y), to alpha and new weights.

Round = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray], tuple[float, np.ndarray]]


def adaboost_round(
    D: np.ndarray, y: np.ndarray, h: np.ndarray, c_y: np.ndarray
) -> tuple[float, np.ndarray]:
    epsilon = D[h != y].sum()
    alpha = np.log((1 - epsilon) / epsilon) / 2  # Eq. 2
    return alpha, np.exp(-y * h * alpha) * D  # Eq. 3


def csb2_round(
    D: np.ndarray, y: np.ndarray, h: np.ndarray, c_y: np.ndarray
) -> tuple[float, np.ndarray]:
    epsilon = D[h != y].sum()
    alpha = np.log((1 - epsilon) / epsilon) / 2  # Eq. 2
    C_delta = np.where(h == y, 1, c_y)
    return alpha, np.exp(-y * h * alpha) * C_delta * D  # Eq. 6


def adac2_round(
    D: np.ndarray, y: np.ndarray, h: np.ndarray, c_y: np.ndarray
) -> tuple[float, np.ndarray]:
    right = (D * c_y)[h == y].sum()
    wrong = (D * c_y)[h != y].sum()
    alpha = np.log(right / wrong) / 2  # Eq. 8
    return alpha, np.exp(-y * h * alpha) * c_y * D  # Eq. 7


# What they share.


def boost(X: np.ndarray, y: np.ndarray, c: float, M: int, one_round: Round) -> Ensemble:
    """Section 2.2."""
    N, features = X.shape
    c_y = np.where(y == 1, c, 1)
    D = np.full(N, 1 / N)
    ensemble = Ensemble([], [])
    for _ in range(M):
        candidates = [weak_learner(X, y, D, j) for j in range(features)]
        errors = np.array([D[h(X) != y].sum() for h in candidates])
        if errors.min() >= 1 / 2 - TIE:
            break
        h = candidates[np.argmax(errors <= errors.min() + TIE)]
        alpha, D = one_round(D, y, h(X), c_y)
        D = D / D.sum()
        ensemble.alphas.append(alpha)
        ensemble.learners.append(h)
    return ensemble


def weak_learner(X: np.ndarray, y: np.ndarray, D: np.ndarray, j: int) -> Hypothesis:
    """Logistic regression on feature j alone, by batch gradient descent under the weights D."""
    mean = D @ X[:, j]
    deviation = np.sqrt(D @ (X[:, j] - mean) ** 2)
    z = (X[:, j] - mean) / deviation
    slope = intercept = 0.0
    for _ in range(MOST_STEPS):
        residual = D * (sigmoid(-slope * z - intercept) - (y == 1))
        if max(abs(residual @ z), abs(residual.sum())) < FLAT:
            break
        slope -= STEP * (residual @ z)
        intercept -= STEP * residual.sum()

    def h(rows: np.ndarray) -> np.ndarray:
        return sign(slope * (rows[:, j] - mean) / deviation + intercept)

    if D[h(X) != y].sum() > 1 / 2:  # footnote 2
        return lambda rows: -h(rows)
    return h


def platt_scaling(s: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Section 2.3: the A and B of greatest likelihood, on Platt's smoothed targets."""
    positives = (y == 1).sum()
    negatives = (y == -1).sum()
    target = np.where(y == 1, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    inputs = np.array([s, np.ones(len(s))])
    A_and_B = np.zeros(2)
    for _ in range(NEWTON_STEPS):
        p = sigmoid(A_and_B @ inputs)
        gradient = inputs @ (target - p)
        curvature = (inputs * p * (1 - p)) @ inputs.T
        A_and_B -= np.linalg.solve(curvature, gradient)
    return A_and_B


def sigmoid(x: np.ndarray) -> np.ndarray:
    """As section 2.3 writes it, so it falls as x rises."""
    return np.asarray(1 / (1 + np.exp(x)))


def cheaper_class(p: np.ndarray, c: float) -> np.ndarray:
    """Section 2.3: the class of the lower expected cost, if p is the probability of y = 1."""
    return sign(p - 1 / (1 + c))


def sign(x: np.ndarray) -> np.ndarray:
    """A tie goes to the negative class."""
    return np.where(x > 0, 1, -1)
