"""The further variants of docs/algorithms.md in plain NumPy. It shares no code with the kernels."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from calboost.methods import paper

UNIFORM = {"adaboost", "adamec", "csb2", "adac2", "rareboost", "gentle"}


def logistic_votes(x, y, D):
    column = x[:, np.newaxis]
    return paper.weak_learner(column, y, D, 0)(column)


def stump_votes(x, y, D):
    cuts = [-np.inf, *np.unique(x)[:-1]]
    votes = [sign * np.where(x > cut, 1, -1) for cut in cuts for sign in (1, -1)]
    return votes[first_least([D[h != y].sum() for h in votes])]


def tree_leaves(X, y, D, one_row, rows, depth):
    """The leaves of a greedy least-squares tree, as masks."""

    def score(part):
        return (D[part] @ y[part]) ** 2 / (D[part].sum() + one_row)

    lefts = []
    for x in X.T:
        below = [x <= cut for cut in np.unique(x[rows & ~np.isnan(x)])]
        lefts += [np.isnan(x), *below, *(left | np.isnan(x) for left in below)]
    lefts = [left for left in lefts if (rows & left).any() and (rows & ~left).any()]
    gains = [score(rows & left) + score(rows & ~left) - score(rows) for left in lefts]
    if not depth or max(gains, default=0) < 1e-9:
        return [rows]
    left = lefts[first_least(-np.array(gains))]
    return [
        leaf
        for side in (left, ~left)
        for leaf in tree_leaves(X, y, D, one_row, rows & side, depth - 1)
    ]


def first_least(values):
    return int(np.argmax(np.array(values) <= min(values) + 1e-10))


def L(r):
    return 0.5 * np.log((1 + r) / (1 - r))


def cs_alpha(D, c, u):
    return brentq(lambda a: D @ (c * u * np.exp(-a * c * u)), -50, 50, xtol=1e-14)


def boost(X, positive, method, ratio, rounds, learner, start=None, v=1.0, depth=3):
    """Each round's feature, and F and s on the training rows."""
    y = np.where(positive, 1, -1)
    c = np.where(positive, ratio, 1.0)
    c = c / (c.min() if method.startswith("csb") else c.max())
    k = c ** (1 / rounds)
    D = {
        "uniform": np.ones(len(y)),
        "cost": k if method == "asymada" else c,
        "balanced": np.where(positive, 1 / positive.sum(), 1 / (~positive).sum()),
    }[start or ("uniform" if method in UNIFORM else "cost")]
    features, F, one_row, D = [], np.zeros(len(y)), 1 / len(y), D / D.sum()
    lowest = highest = 0.0  # that F could be, if each learner were free to vote either way
    for _ in range(rounds):
        one_row, D = one_row / (D.sum() if method == "gentle" else 1), D / D.sum()
        if learner == "tree":
            leaves = tree_leaves(X, y, D, one_row, np.ones(len(y), bool), depth)
            votes = [sum(leaf * (1 if D @ (y * leaf) > 1e-12 else -1) for leaf in leaves)]
        else:
            vote = logistic_votes if learner == "logistic" else stump_votes
            votes = [vote(x, y, D) for x in X.T]
        scores = [D[h != y].sum() for h in votes]
        if method == "adacost":
            gains = [D @ np.where(h == y, 1 - c, -1 - c) / 2 for h in votes]
            scores = np.where(np.array(gains) > 1e-10, scores, 1)
        if min(scores) >= 0.5 - 1e-10 and method != "asymada":
            break
        if method == "csada":
            scores = [D @ np.exp(-cs_alpha(D, c, y * h) * c * y * h) for h in votes]
        features.append(first_least(scores))
        h = votes[features[-1]]
        u = y * h
        eps, g = D[u < 0].sum(), np.where(u < 0, c, 1)
        b = np.where(u < 0, 1 + c, 1 - c) / 2
        match method:
            case "adac1":
                alpha = L(D @ (c * u))
            case "adac2":
                alpha = 0.5 * np.log((D * c)[u > 0].sum() / (D * c)[u < 0].sum())
            case "adac3":
                alpha = L(D @ (c**2 * u) / (D @ c))
            case "adacost":
                alpha = L(D @ (b * u))
            case "asymada":
                alpha = L(D @ (k * u) / (D @ k))
            case "csada":
                alpha = cs_alpha(D, c, u)
            case "rareboost":
                odds = {s: [D[(h == s) & (u == t)].sum() + 1e-6 for t in (1, -1)] for s in (1, -1)}
                by_vote = {s: 0.5 * np.log(right / wrong) for s, (right, wrong) in odds.items()}
                alpha = np.array([by_vote[s] for s in h])
            case "gentle":
                parts = leaves if learner == "tree" else [h > 0, h < 0]
                alpha = h * sum(part * (D @ (y * part)) / (D @ part + one_row) for part in parts)
            case _:
                alpha = 0.5 * np.log((1 - eps) / eps)
        if method != "gentle":
            ends = (by_vote[1], -by_vote[-1]) if method == "rareboost" else (alpha, -alpha)
            lowest += v * min(ends)
            highest += v * max(ends)
        alpha = v * alpha
        F += alpha * h
        D = D * {
            "csb0": g,
            "csb1": g * np.exp(-u),
            "csb2": g * np.exp(-alpha * u),
            "adac1": np.exp(-alpha * c * u),
            "adac2": c * np.exp(-alpha * u),
            "adac3": c * np.exp(-alpha * c * u),
            "adacost": np.exp(-alpha * b * u),
            "adacost_beta2": np.exp(-alpha * b * u),
            "asymada": k * np.exp(-alpha * u),
            "csada": np.exp(-alpha * c * u),
        }.get(method, np.exp(-alpha * u))
    if method == "gentle":
        return features, F, expit(2 * F)
    if not features:
        return features, F, np.full(len(y), positive.mean())
    return features, F, (F - lowest) / (highest - lowest)
