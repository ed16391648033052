"""From the means of consecutive blocks of rows, an interval for the mean of the rows to come.

A block's mean is a level plus noise. The level may stand still, or wander and trend, and the blocks
say how likely each strength of drift is. The forecast is the mixture over those strengths, so it
stays narrow while the blocks look alike, and follows and widens when they do not.
"""

from typing import NamedTuple, Self

import numpy as np
import scipy  # its submodules load on first use

HORIZON = 0.5  # the rows to come, as a share of the tested ones
# How far the level moves over the tested rows, in standard errors of their mean.
STRENGTHS = np.array([0, 1, 2, 4, 8, 16, 32, 64, 128])
TREND = 2.0  # a steady trend's part in that movement, over the wandering's, in variance
HALVINGS = 60  # in the search for a quantile
FURTHEST = 100  # scales from a centre, within which that search starts
TINY = 1e-100  # stands for a spread of 0


class Forecast(NamedTuple):
    """A mixture of Student's distributions. The arrays go by strength of drift, and by column."""

    weight: np.ndarray
    centre: np.ndarray
    scale: np.ndarray
    freedom: int

    @classmethod
    def of(cls, blocks: np.ndarray, odds: float) -> Self:
        """From the steps between two blocks or more, in one column or several.

        `odds` are those of each strength against the next weaker one, before the blocks are seen.
        """
        count = len(blocks)
        freedom = count - 1
        steps = np.diff(blocks, axis=0)
        # From the blocks and the rows to come: the steps, and then the gap from the blocks' mean.
        to_steps = np.diff(np.eye(count, count + 1), axis=0)
        to_gap = np.append(np.full(count, -1 / count), 1)
        contrasts = np.vstack([to_steps, to_gap])

        log_weight, centre, scale = np.empty((3, len(STRENGTHS), *blocks.shape[1:]))
        for k, strength in enumerate(STRENGTHS):
            joint = contrasts @ _covariance(count, strength) @ contrasts.T
            of_steps = joint[:-1, :-1]
            with_gap = joint[-1, :-1]
            inverse = np.linalg.inv(of_steps)
            noise = np.maximum((steps * (inverse @ steps)).sum(axis=0) / freedom, TINY)
            _, log_determinant = np.linalg.slogdet(of_steps)
            log_likelihood = -(log_determinant + freedom * np.log(noise)) / 2
            log_weight[k] = log_likelihood + k * np.log(odds)
            centre[k] = blocks.mean(axis=0) + with_gap @ inverse @ steps
            scale[k] = np.sqrt(noise * (joint[-1, -1] - with_gap @ inverse @ with_gap))
        return cls(scipy.special.softmax(log_weight, axis=0), centre, scale, freedom)

    def chance_below(self, value: np.ndarray | float) -> np.ndarray:
        by_strength = scipy.special.stdtr(self.freedom, (value - self.centre) / self.scale)
        return np.asarray((self.weight * by_strength).sum(axis=0))

    def quantile(self, share: float) -> np.ndarray:
        low = (self.centre - FURTHEST * self.scale).min(axis=0)
        high = (self.centre + FURTHEST * self.scale).max(axis=0)
        for _ in range(HALVINGS):
            middle = (low + high) / 2
            is_below = self.chance_below(middle) < share
            low = np.where(is_below, middle, low)
            high = np.where(is_below, high, middle)
        return np.asarray((low + high) / 2)


def _covariance(count: int, strength: float) -> np.ndarray:
    """Of the blocks and then of the rows to come, where a block's noise has the variance 1."""
    middles = np.append((np.arange(count) + 0.5) / count, 1 + HORIZON / 2)
    wandering = np.minimum.outer(middles, middles)
    wandering[-1, -1] = 1 + HORIZON / 3  # of a random walk's mean over that stretch
    drift = (wandering + TREND * np.outer(middles, middles)) / (1 + TREND)
    noise = np.diag(np.append(np.ones(count), 0))
    return np.asarray(noise + strength**2 / count * drift)
