"""`calibrated_blend` on made-up tables that the search never saw: other rules, and other rows."""

from collections.abc import Iterator

import pandas as pd

from benchmarks.blend.cases import made_up_cases
from benchmarks.blend.field import Field, by_family, by_table
from benchmarks.blend.made_up import FAMILIES
from benchmarks.blend.members import Member
from benchmarks.common import Row
from calboost.core.calibrators.sigmoid import STACKED_EVENNESS
from calboost.methods.method import Method

FIRST_SEED = 100  # the search's begin at 0


def blend_trial() -> Iterator[Row]:
    members = Method.of("calibrated_blend").members
    members = [member for member in members if member.basis != "text"]  # the tables have none
    blend = {f"member {k}": Member(member) for k, member in enumerate(members)}
    field = Field(made_up_cases(list(FAMILIES), FIRST_SEED), blend)

    costs = field.relative_costs(blend, STACKED_EVENNESS)
    alone = pd.DataFrame({name: field.relative_costs([name], STACKED_EVENNESS) for name in blend})
    of_best_member = by_family(costs) / by_family(alone).min(axis=1)

    yield from _rows("cost over CatBoost's", by_family(costs))
    yield from _rows("cost over its best member's", of_best_member)
    for table, cost in by_table(costs).items():
        yield Row("blend trial: cost over CatBoost's", table, cost, 1, "times")


def _rows(what: str, ratios: pd.Series) -> Iterator[Row]:
    for family, ratio in [*ratios.items(), ("mean", ratios.mean())]:
        yield Row(f"blend trial: {what}", family, ratio, 1, "times")
