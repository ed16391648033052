"""Amounts as the answer words them: totals, on a table of this size."""

import math
from collections.abc import Iterable

import pandas as pd

from calboost.data.info import Info
from calboost.evaluation.results import Results
from calboost.report.words import amount

GAIN = ["gain", "gain_low", "gain_high"]
PROMISE = ["promised", "gain_low", "gain_high"]
SAVING = ["saving", "saving_low", "saving_high"]
MOST_VALUES = 4  # of the label, that are named


def size_of(results: Results) -> int:
    return int(results["datasets"]["instances"].iloc[0])


def in_total(by_row: pd.Series, results: Results) -> str:
    """From a mean and the two ends of its interval."""
    mean, low, high = size_of(results) * by_row
    if math.isnan(low):
        return f"{amount(mean)} (one split gives no interval)"
    return f"{amount(mean)} (95% interval {amount(low)} to {amount(high)})"


def cell(numbers: Iterable[float]) -> str:
    """For a table, with the interval on a second line."""
    mean, low, high = numbers
    if math.isnan(low):
        return amount(mean)
    return f"{amount(mean)}\n{amount(low)} to {amount(high)}"


def counts(row: pd.Series) -> list[int]:
    """Acted on, caught, missed and false alarms, rounded so that they add up."""
    caught = round(row["tp"])
    false_alarms = round(row["fp"])
    return [caught + false_alarms, caught, round(row["tp"] + row["fn"]) - caught, false_alarms]


def named(method: str, results: Results) -> str:
    label = results.labels[method]
    return label if label == method else f"{label} ({method})"


def positive(info: Info) -> str:
    """Such as "Churn is Yes"."""
    values = " or ".join(info.positive_values[:MOST_VALUES])
    if len(info.positive_values) > MOST_VALUES:
        values += " or the like"
    return f"{info.schema.label.plain_title} is {values}"
