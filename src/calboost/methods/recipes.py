"""From a variant and its options to a recipe."""

from dataclasses import replace
from typing import Any

from calboost.boosting.options import Booster, Gives, Learner, Recipe
from calboost.boosting.variants import BY_LEAF, Start, Variant


def booster_recipe(
    variant: Variant,
    c: float,
    *,
    start: Start | None = None,
    learner: Learner = "logistic",
    rounds: int = 100,
    shrinkage: float | None = None,
    max_bins: int | None = None,
    calibration: str | None = None,
    cv: int | None = None,
    random_feature: bool = False,
    authors: bool = False,
    choose_rounds: bool = False,
    **tree: Any,
) -> Recipe:
    """Where training takes no costs, every c gives the same recipe, and so shares one fit."""
    variant = replace(variant, start=start or variant.start)
    cost = float(c) if variant.learns_costs else None
    c = cost or 1.0
    starts = {"uniform": (1.0, 1.0), "cost": variant.costs(c, rounds), "balanced": None}
    booster = Booster(
        variant.update(c, rounds),
        starts[variant.start],
        learner,
        rounds,
        shrinkage or variant.shrinkage,
        max_bins,
        stream=(variant.stream, variant.start, c) if random_feature or authors else None,
        authors=authors,
        chooses_rounds=choose_rounds,
        **(tree if learner == "tree" else {}),
    )
    if calibration:
        return Recipe((booster,), calibration, cv, cost=cost, gives="probabilities")
    if variant.alpha != BY_LEAF:
        return Recipe((booster,), moves_threshold=variant.moves_threshold, cost=cost)
    # Gentle AdaBoost's vote is half the log odds, with whatever tilt its starting weights gave it.
    gives: Gives = "probabilities" if variant.start == "uniform" else "scores"
    return Recipe((booster,), moves_threshold=not cost, cost=cost, gives=gives)
