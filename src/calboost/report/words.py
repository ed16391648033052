"""Numbers and names as a reader should see them, and the protocol in plain sentences."""

import math
import re
from collections.abc import Iterable
from typing import TypeVar

from calboost.analysis import Results
from calboost.boosting.calibration import holds_out
from calboost.config.methods import Method
from calboost.config.model import BASE, Config, recipe_for
from calboost.methods.table import METHODS

Item = TypeVar("Item")


def number(value: float, digits: int = 3) -> str:
    return "\N{EN DASH}" if math.isnan(value) else f"{value:z.{digits}f}"


def amount(value: float) -> str:
    """Money, to three significant digits, or to the unit."""
    digits = 2 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:z,.{min(max(digits, 0), 6)}f}"


def p_is(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {number(p)}"


def series(names: Iterable[str]) -> str:
    *others, last = [*names] or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def count(n: int, noun: str) -> str:
    return f"{n} {noun}" if n == 1 else f"{n} {noun}s"


def evenly(items: list[Item], most: int) -> list[list[Item]]:
    """The fewest runs of at most `most` items, as alike in length as can be."""
    size = math.ceil(len(items) / math.ceil(len(items) / most)) if items else 1
    return [items[i : i + size] for i in range(0, len(items), size)]


def variations(config: Config) -> dict[str, str]:
    """Each protocol's label: the base first, and rounds_40 before rounds_300."""
    order = sorted(config.variations, key=lambda n: re.sub(r"\d+", lambda d: d[0].zfill(9), n))
    return {BASE: "as configured"} | {name: name.replace("_", " ") for name in order}


def over(config: Config) -> str:
    """The ratios that an average across them takes in."""
    if not config.ratios:
        return "at each table's own costs"
    costs = [c for c in config.ratios if c != 1] or config.ratios
    if len(costs) == 1:
        return f"at c = {costs[0]:.4g}"
    if 1 not in config.ratios:
        return f"over the {len(costs)} ratios"
    return "over c > 1" if min(costs) > 1 else "over the ratios other than 1"


def explain(method: Method) -> str:
    """A built-in method's sentence, or what a configured one is made of."""
    if method.built_in:
        return METHODS[method.name].sentence
    options = method.given()
    for key in ("name", "variant", "estimator"):
        options.pop(key, None)
    listed = "; ".join(f"{key}: {value}" for key, value in options.items())
    listed = f" Its options are {listed}." if listed else ""
    if method.members or method.basis:
        kind = "A blend" if method.members else "A smooth logistic regression"
        return f"{kind}, calibrated, with its threshold moved to 1/(1+c).{listed}"
    if method.cost_parameter and not method.calibration:
        return f"The classifier {method.estimator}, which is told c and decides by itself.{listed}"
    if method.estimator:
        return f"The classifier {method.estimator}, with its threshold moved to 1/(1+c).{listed}"
    row = METHODS[method.variant]
    return f"A form of {row.label}. {row.sentence}{listed}"


def priced(config: Config) -> str:
    """How costs in money are handled."""
    fixed = [m.name for m in config.methods if m.learns_costs]
    costless = [
        m.name
        for m in config.methods
        if not (m.learns_costs or recipe_for(m, config, 2).moves_threshold)
    ]
    own = (
        f"On {name}, a miss cost {_cost(d.miss_cost)} and a false alarm {_cost(d.alarm_cost)}. "
        for name, d in config.datasets.items()
        if name in config.priced
    )
    return (
        f"{''.join(own)}There c is the ratio of their means. Methods that move the threshold cut "
        "each row at its own ratio."
        + f" These trained on the mean ratio: {series(fixed)}." * bool(fixed)
        + f" These ignored the costs: {series(costless)}." * bool(costless)
        + " The method constant gave all rows one probability, so it shows what costs alone save."
        * any(m.name == "constant" for m in config.methods)
    )


def _cost(given: object) -> str:
    return f"{given:.10g}" if isinstance(given, float) else f"the row's {given}"


def _gaps(config: Config) -> str:
    kept = [name for name in config.datasets if config.dataset(name).gaps == "keep"]
    fill = "a gap was flagged, and filled from the training rows for a learner that needs numbers."
    if len(kept) == len(config.datasets):
        return f"Rows with a missing value were kept: {fill}"
    but = f", except on {series(kept)}: there {fill}" if kept else "."
    return f"Rows with a missing value were dropped{but}"


def _protocols(config: Config) -> list[tuple[tuple[str, str], list[str]]]:
    """The ways in which the datasets are balanced and split, the commonest first."""
    balancing = {"none": "kept the class balance", "undersample": "undersampled the larger class"}
    found: dict[tuple[str, str], list[str]] = {}
    for name, dataset in config.datasets.items():
        how = "the rows at random" + " within each class" * config.stratify
        if dataset.time is not None:
            how = "a rolling window of half the rows in order of time"
            how += ", with each group in one part," * (dataset.group is not None)
        elif dataset.group is not None:
            how = "whole groups at random"
        found.setdefault((balancing[dataset.balance or config.balance], how), []).append(name)
    return sorted(found.items(), key=lambda item: -len(item[1]))


def protocol(results: Results) -> str:
    """A paragraph for a paper's methods section."""
    config, split = results.config, results.config.split
    costs = series(f"{c:.4g}" for c in config.costs)
    rule = {"logistic": "one-feature logistic regressions", "stump": "decision stumps"}
    rule["tree"] = f"trees of depth {config.depth}"
    balance, how = _protocols(config)[0][0]
    sentences = [
        f"We ran {series(results.labels.values())} on {count(len(config.datasets), 'dataset')}.",
        *[f"A missed positive cost c and a false alarm 1, for c = {costs}."] * bool(config.ratios),
        *[priced(config)] * bool(config.priced),
        _gaps(config),
        f"Each of {count(config.repeats, 'repeat')} (seed {config.seed}) "
        f"{balance}, then split {how} into "
        f"{100 * split.train:g}% for training, {100 * split.validation:g}% for validation and "
        f"{100 * split.test:g}% for testing.",
        *(f"On {series(names)}, it {b} and split {h}." for (b, h), names in _protocols(config)[1:]),
        "Every method and ratio saw the same splits.",
    ]
    if any(holds_out(method.calibration) and not method.cv for method in config.methods):
        sentences.append("Calibrators were fitted to the validation rows, unless cross-fitted.")
    if config.internal.train_on_validation:
        sentences.append("Methods that hold no rows out trained on the validation rows too.")
    if any(method.is_booster for method in config.methods):
        differ = any(method.rounds or method.learner for method in config.methods)
        sentences.append(
            f"Boosters ran for up to {count(config.rounds, 'round')} of {rule[config.learner]}"
            + (", in a reconstruction of the original authors' code" if config.preset else "")
            + (", unless a method sets its own" if differ else "")
            + "."
        )
    sentences.append(
        "Intervals of the average cost and paired t-tests were corrected for the rows that repeats "
        "share (Nadeau and Bengio, 2003), with Holm's correction over the pairs of methods."
    )
    if (results["splits"]["split"] != "random").any():
        sentences.append(
            "In splits by group or time, the degrees of freedom were those of the independent "
            "groups or windows."
        )
    if len(config.datasets) > 1 and len(config.methods) > 1:
        sentences.append(
            f"Across datasets, methods were ranked by {ranked_by(results)}, and compared by "
            "permutation forms of Friedman's and Nemenyi's tests, at the 5% level."
        )
    return " ".join(sentences)


def ranked_by(results: Results) -> str:
    if "brier_curves" in results:
        return "their area under the Brier curve"
    return f"their average cost divided by 1 + c, {over(results.config)}"
