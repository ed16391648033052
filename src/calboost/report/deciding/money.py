"""Amounts as the answer words them, in money or in false alarms, and what they take for granted."""

import math
from collections.abc import Iterable

import pandas as pd

from calboost.evaluation.results import Results
from calboost.report.words import amount

GAIN = ["gain", "gain_low", "gain_high"]
PROMISE = ["promised", "gain_low", "gain_high"]
PER = 1000  # rows, in which false alarms are counted


def size_of(results: Results) -> int:
    return int(results["datasets"]["instances"].iloc[0])


def amount_and_interval(numbers: Iterable[float], unit: str = "") -> str:
    """From a mean and the two ends of its interval."""
    mean, low, high = numbers
    if math.isnan(low):
        return f"{amount(mean)}{unit} (one split gives no interval)"
    return f"{amount(mean)}{unit} (95% interval {amount(low)} to {amount(high)})"


def per_row(numbers: pd.Series, results: Results) -> str:
    if results.experiment.priced:
        return amount_and_interval(numbers, " a row")
    unit = f" false alarms in every {PER:,} rows"
    return f"the equivalent of {amount_and_interval(PER * numbers, unit)}"


def cell(numbers: Iterable[float]) -> str:
    """For a table, with the interval on a second line."""
    mean, low, high = numbers
    if math.isnan(low):
        return amount(mean)
    return f"{amount(mean)}\n{amount(low)} to {amount(high)}"


def named(method: str, results: Results) -> str:
    label = results.labels[method]
    return label if label == method else f"{label} ({method})"
