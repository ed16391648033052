"""Choosing the blend's members, then their patience, then the combiner.

Costs are relative to CatBoost's, and times to the yardstick's. Neither the paper's seven,
KEEL's sets, the tables held back nor the family "three rules" take any part.
"""

from collections.abc import Generator, Iterator

import pandas as pd

from benchmarks import real
from benchmarks.blend.candidates import CANDIDATES, YARDSTICK
from benchmarks.blend.cases import made_up_cases, real_cases
from benchmarks.blend.field import Field, by_family, by_table, overall
from benchmarks.blend.made_up import FAMILIES
from benchmarks.common import Row
from calboost.core.calibrators.sigmoid import EVENNESS, STACKED_EVENNESS

LEAST_GAIN = 0.005  # in relative cost. Less earns no time, and is a tie
MOST_TIME = 1.3
EVENNESSES = (10, 1, 0.1, 0)
LONGER_PATIENCE = 8


def blend_search() -> Iterator[Row]:
    families = [family for family in FAMILIES if family != "three rules"]
    cases = made_up_cases(families, first_seed=0) + real_cases(list(real.SEARCHED))
    field = Field(cases, CANDIDATES)
    yield from _rows("the yardstick", field.relative_costs(YARDSTICK, EVENNESS))

    chosen = yield from _add_members(field)
    yield from _table_by_table(field, chosen)

    patient = {name: CANDIDATES[name]._replace(patience=LONGER_PATIENCE) for name in chosen}
    costs = Field(cases, patient).relative_costs(chosen, STACKED_EVENNESS)
    yield from _rows(f"the chosen, with patience {LONGER_PATIENCE}", costs)

    for evenness in EVENNESSES:
        costs = field.relative_costs(chosen, evenness)
        yield from _rows(f"the chosen, with evenness {evenness}", costs)


def _add_members(field: Field) -> Generator[Row, None, list[str]]:
    """Add the member that lowers the cost most within the time, until none earns its place.

    A tie goes to the one that is listed first.
    """
    chosen: list[str] = []
    least = float("inf")
    while True:
        in_time = {}
        for name in [name for name in CANDIDATES if name not in chosen]:
            blend = [*chosen, name]
            label = " + ".join(blend)
            costs = field.relative_costs(blend, STACKED_EVENNESS)
            time = overall(field.seconds(blend) / field.seconds(YARDSTICK))
            yield from _rows(label, costs)
            yield Row(f"blend search: {label}", "time", time, 1, "of the yardstick's")
            if time <= MOST_TIME:
                in_time[name] = overall(costs)
        lowest = min(in_time.values(), default=least)
        if lowest > least - LEAST_GAIN:
            return chosen
        best = next(name for name, cost in in_time.items() if cost < lowest + LEAST_GAIN)
        chosen.append(best)
        least = in_time[best]


def _table_by_table(field: Field, chosen: list[str]) -> Iterator[Row]:
    """Where the chosen blend does worst, which a family's mean hides."""
    measures = {
        "cost over CatBoost's": field.relative_costs(chosen, STACKED_EVENNESS),
        "time over the yardstick's": field.seconds(chosen) / field.seconds(YARDSTICK),
    }
    for what, ratios in measures.items():
        for table, ratio in by_table(ratios).items():
            yield Row(f"blend search: the chosen, {what}", table, ratio, 1, "times")


def _rows(blend: str, costs: pd.Series) -> Iterator[Row]:
    for family, cost in [*by_family(costs).items(), ("mean", overall(costs))]:
        yield Row(f"blend search: {blend}", family, cost, 1, "of CatBoost's cost")
