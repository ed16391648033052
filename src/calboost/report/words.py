"""Numbers and lists as a reader should see them."""

import math
from collections.abc import Iterable
from typing import TypeVar

from calboost.core.errors import is_import_path
from calboost.evaluation.experiment import SKEW, Experiment, Ratio

Item = TypeVar("Item")

LEAST_P = 0.001  # that is written out
MOST_DECIMALS = 6
MOST_LISTED = 4


def number(value: float, digits: int = 3) -> str:
    return "\N{EN DASH}" if math.isnan(value) else f"{value:z.{digits}f}"


def amount(value: float) -> str:
    """Money, to three significant digits, or to the unit."""
    decimals = 2 - math.floor(math.log10(abs(value))) if value else 0
    decimals = min(max(decimals, 0), MOST_DECIMALS)
    return f"{value:z,.{decimals}f}"


def percent(share: float, digits: int = 0) -> str:
    return "\N{EN DASH}" if math.isnan(share) else f"{share:.{digits}%}"


def duration(seconds: float) -> str:
    """Roughly."""
    if seconds < 100:
        return count(max(1, round(seconds)), "second")
    return count(round(seconds / 60), "minute")


def p_is(p: float) -> str:
    return f"p < {LEAST_P}" if p < LEAST_P else f"p = {number(p)}"


def p_value(p: float) -> str:
    return f"< {LEAST_P}" if p < LEAST_P else number(p)


def with_interval(mean: float, high: float) -> str:
    if math.isnan(high):
        return number(mean)
    return f"{number(mean)} ± {number(high - mean)}"


def series(names: Iterable[str]) -> str:
    *others, last = list(names) or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def some(names: Iterable[str]) -> str:
    """A series that is cut short."""
    names = list(names)
    if len(names) > MOST_LISTED:
        names[MOST_LISTED - 1 :] = [f"{len(names) - MOST_LISTED + 1} more"]
    return series(names)


def in_a_sentence(label: str) -> str:
    """A metric's label, which keeps its capital if it starts with a name."""
    is_a_name = label.startswith(("Brier", "Matthews", "F-", "G-")) or is_import_path(label)
    return label if is_a_name else label[0].lower() + label[1:]


def count(n: int, noun: str) -> str:
    return f"{n} {noun}" if n == 1 else f"{n} {noun}s"


def evenly(items: list[Item], most: int) -> list[list[Item]]:
    """The fewest runs of at most `most` items, as alike in length as can be."""
    if not items:
        return []
    runs = math.ceil(len(items) / most)
    size = math.ceil(len(items) / runs)
    return [items[i : i + size] for i in range(0, len(items), size)]


def over(experiment: Experiment) -> str:
    """The ratios that an average across them takes in."""
    ratios = experiment.ratios
    if not ratios:
        return "at each table's own costs"
    costs = [c for c in ratios if c != 1] or ratios
    if len(costs) == 1:
        return f"at c = {ratio(costs[0])}"
    if 1 not in ratios:
        return f"over the {len(costs)} ratios"
    if all(c != SKEW and c > 1 for c in costs):
        return "over c > 1"
    return "over the ratios other than 1"


def ratio(c: Ratio) -> str:
    return "the skew" if c == SKEW else f"{c:.4g}"


def cases(experiment: Experiment) -> str:
    """What a test across datasets counts."""
    datasets = count(len(experiment.datasets), "dataset")
    if experiment.shares_sources:
        return f"the {count(experiment.source_count, 'source')} of {datasets}"
    return datasets
