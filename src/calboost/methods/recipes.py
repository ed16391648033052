"""From a variant and its options to a recipe."""

from dataclasses import replace

from calboost.boosting.options import Booster, Learner, Recipe
from calboost.boosting.variants import Start, Variant


def booster_recipe(
    variant: Variant,
    c: float,
    *,
    start: Start | None = None,
    learner: Learner = "logistic",
    rounds: int = 100,
    shrinkage: float = 1.0,
    max_bins: int | None = None,
    calibration: str | None = None,
    cv: int | None = None,
    random_feature: bool = False,
    authors: bool = False,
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
        shrinkage,
        max_bins,
        (variant.stream, variant.start, c) if random_feature or authors else None,
        authors,
    )
    if calibration:
        return Recipe(booster, calibration, cv, cost=cost, gives="probabilities")
    return Recipe(booster, moves_threshold=variant.moves_threshold, cost=cost)
