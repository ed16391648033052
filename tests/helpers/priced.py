"""Made-up rows with true probabilities and costs, and the amounts that a text states."""

import re

import numpy as np
import pytest

RNG = np.random.RandomState(0)

P = RNG.beta(1, 3, 2000)

Y = RNG.rand(2000) < P

MISS = RNG.lognormal(1, 1.2, 2000)

FOLDS = np.arange(2000) % 5

SHARE = np.full(2000, Y.mean())


def paid(p):
    return np.where(p * MISS > 1 - p, ~Y, MISS * Y)


def figure(said, words):
    [found] = re.findall(words.replace("X", r"(-?[\d,]+\.\d\d)"), said)
    return pytest.approx(float(found.replace(",", "")), abs=0.006)
