"""The kinds of cell that a spreadsheet has, besides text, numbers and dates."""

from dataclasses import dataclass

import numpy as np

PERCENT_DIGITS = 10  # so that 0.29 is 29%, and not 28.999999999999996%


def in_percent(fractions: np.ndarray) -> np.ndarray:
    return (100 * fractions).round(PERCENT_DIGITS)


@dataclass(frozen=True)
class Percent:
    """A fraction that is shown as a percentage."""

    fraction: float

    def __str__(self) -> str:
        return f"{100 * self.fraction:.12g}%"


@dataclass(frozen=True)
class Unreadable:
    """A cell whose value the file does not tell. That is an error only if the value is needed."""

    text: str  # what stands for it in the output
    problem: str
    remedy: str

    def __str__(self) -> str:
        return self.text
