"""The options of `compare` and of `decide`, which are the flags of their commands."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, model_validator

from calboost.core.errors import InputError
from calboost.keys.base import Count, OneOrMany, Section, key, validate_options
from calboost.keys.table import Column, CostRatio, Format, Limits, Money, TableKeys, Texts
from calboost.support.files import Plain

# What the user of one table might choose, and the rule that each must beat.
METHODS = ["calibrated_blend", "calibrated_trees", "calibrated", "logistic_regression", "constant"]
FOLDS = 5
MOST_REASONS = 50


def _from_pairs(limits: object) -> object:
    """A command line has them as KEY=N."""
    if not isinstance(limits, list):
        return limits
    pairs = (str(pair).partition("=") for pair in limits)
    return {name: value for name, _, value in pairs}


def _all_is_none(cores: object) -> object:
    return None if cores == "all" else cores


Number = int | float | str  # which the config checks, as its own key


class Bounded(Section):
    """What is refused"""

    limits: Annotated[Limits, BeforeValidator(_from_pairs)] = key(
        "Raise a limit, as in `features=20000`.", Limits(), "KEY=N", several=True
    )


class Trial(Section):
    """What is compared, and how"""

    cost: Annotated[list[Number], OneOrMany] = key(
        "In place of money, what a miss costs in false alarms, or `skew`. By default 1 to 10.",
        [],
        "C",
        several=True,
    )
    methods: Texts = key(f"By default {', '.join(METHODS)}.", METHODS, "NAME", several=True)
    save: str = key("The method to save. By default the best that can be.", "best", "METHOD")
    folds: Number = key(f"The folds to cross-validate on. By default {FOLDS}.", FOLDS, "K")
    split: Literal["random"] | None = key(
        "With `random`, rows are dealt into folds with no regard to groups, copies or time.",
        metavar="random",
    )
    repeats: Number = key(
        "How often the folds are dealt. By default once, or up to three times on a short table.",
        "auto",
        "N",
    )
    seed: int | None = key("It decides every random choice. By default 2015.", metavar="N")
    learner: str | None = key("The paper's weak learner, `logistic`, or else `stump` or `tree`.")
    cores: Annotated[Count | None, BeforeValidator(_all_is_none)] = key(
        "By default all. The results are the same for any number.", metavar="N"
    )


class CompareKeys(Bounded, Trial, TableKeys):
    @model_validator(mode="before")
    @classmethod
    def _one_kind_of_costs(cls, keys: Plain) -> Plain:
        _check_one_kind(keys)
        is_tied = keys.keys() & {"group", "time"} or keys.get("duplicates") == "group"
        if "split" in keys and is_tied:
            raise InputError("a random split has no groups and no time.", option="split")
        return keys


class Acting(Section):
    """What to decide"""

    top: Annotated[int, Field(ge=0)] | None = key(
        "Flag at most N rows: those that save the most.", metavar="N"
    )
    reasons: Annotated[int, Field(ge=0, le=MOST_REASONS)] = key(
        "Name the N columns that raise each flagged row most.", 0, "N"
    )
    cost: CostRatio | None = key(
        "In place of the model's costs, what a miss costs in false alarms.", metavar="C"
    )


class Watching(Section):
    """What to report"""

    summary: Path | None = key(
        "Also write the counts, the totals and the warnings to this file.", metavar="FILE.json"
    )
    strict: bool = key(
        "Once all is written, fail if the rows have moved or the gain is clearly short. The "
        "command then exits with 3.",
        False,
    )
    by: Column | None = key(
        "Also give results for each value of this column, or for bands of them.", metavar="COLUMN"
    )


class RecalibrateKeys(Bounded, Format, Money):
    """The new model keeps any costs and prior that it gives."""


class DecideKeys(RecalibrateKeys, Watching, Acting):
    """Whatever it leaves unsaid of the costs and the prior stays the model's."""

    @model_validator(mode="before")
    @classmethod
    def _ratio_as_money(cls, keys: Plain) -> Plain:
        _check_one_kind(keys)
        if "cost" not in keys:
            return keys
        ratio = validate_options({"cost": keys["cost"]}, Acting).cost
        return keys | {"miss_cost": ratio, "alarm_cost": 1, "action_cost": 0, "success_rate": 1}


def _check_one_kind(keys: Plain) -> None:
    if "cost" in keys and keys.keys() & (Money.model_fields.keys() - {"prior"}):
        raise InputError("give either this or costs in money, but not both.", option="cost")
