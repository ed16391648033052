"""Numbers and lists as a reader should see them."""

import math
from collections.abc import Iterable
from typing import TypeVar

from calboost.evaluation.experiment import Experiment

Item = TypeVar("Item")

LEAST_P = 0.001  # that is written out
MOST_DECIMALS = 6


def number(value: float, digits: int = 3) -> str:
    return "\N{EN DASH}" if math.isnan(value) else f"{value:z.{digits}f}"


def amount(value: float) -> str:
    """Money, to three significant digits, or to the unit."""
    decimals = 2 - math.floor(math.log10(abs(value))) if value else 0
    decimals = min(max(decimals, 0), MOST_DECIMALS)
    return f"{value:z,.{decimals}f}"


def p_is(p: float) -> str:
    return f"p < {LEAST_P}" if p < LEAST_P else f"p = {number(p)}"


def series(names: Iterable[str]) -> str:
    *others, last = list(names) or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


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
        return f"at c = {costs[0]:.4g}"
    if 1 not in ratios:
        return f"over the {len(costs)} ratios"
    return "over c > 1" if min(costs) > 1 else "over the ratios other than 1"
