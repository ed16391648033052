"""What a calibrator is, and what it is fitted to."""

from typing import ClassVar, NamedTuple, Protocol, Self

import numpy as np

DIGITS = 12  # scores that agree to this many are tied


class Calibrator(Protocol):
    """A dataclass of numbers and arrays, which is how it is saved."""

    kind: ClassVar[str]  # its name in a saved model
    takes_raw_scores: ClassVar[bool]  # in place of what the members offer a calibrator

    def __call__(self, s: np.ndarray) -> np.ndarray:
        """Probabilities. `s` has a row for each row, and a column for each kind of member."""

    def check(self, kinds: int) -> None:
        """Raise ValueError unless its numbers are sound, for so many kinds of member."""


class HeldOut(NamedTuple):
    """The rows that the members did not train on, and what is known of their training."""

    s: np.ndarray
    y: np.ndarray
    weight: np.ndarray
    tilt: float = 0.0  # the log of how much more a positive row weighed than a negative
    least_squares: bool = False
    is_share: bool = False  # whether s is a share of votes, and not on the scale of log odds

    def of(self, rows: np.ndarray) -> Self:
        return self._replace(s=self.s[rows], y=self.y[rows], weight=self.weight[rows])

    def by_score(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The distinct scores, rising, with the weight of their rows and of their positives."""
        scores, index = np.unique(self.s.ravel().round(DIGITS), return_inverse=True)
        return scores, np.bincount(index, self.weight), np.bincount(index, self.weight * self.y)
