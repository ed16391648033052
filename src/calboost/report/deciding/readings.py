"""What the page says of the table in its own words, and of each figure in a sentence."""

from calboost.data.info import Info
from calboost.data.schema import Schema
from calboost.deciding.choice import chosen, winners
from calboost.evaluation.results import Results
from calboost.report.deciding.distrust import FAR_OFF, groups_off
from calboost.report.deciding.money import size_of
from calboost.report.words import some

MOST_VALUES = 4  # of the label, that are named


def positive(info: Info) -> str:
    """Such as "Churn is Yes"."""
    values = " or ".join(info.positive_values[:MOST_VALUES])
    if len(info.positive_values) > MOST_VALUES:
        values += " or the like"
    return f"{Schema.from_plain(info.schema).label.plain_title} is {values}"


def action(results: Results, info: Info) -> str:
    """How many rows to act on, and what that comes to."""
    method = chosen(results)
    workload = results["workload"]
    row = workload[workload["method"] == method].iloc[-1]
    flagged, caught, missed = (round(row[name]) for name in ("flagged", "tp", "fn"))
    positives = round(row["tp"] + row["fn"])
    opening = "Act on" if method in winners(results) else f"{results.labels[method]} would act on"
    sentence = (
        f"{opening} about {flagged:,} of every {size_of(results):,} rows like those of "
        f"{info.dataset}. That catches {caught:,} of the {positives:,} where {positive(info)}, "
        f"and misses {missed:,}."
    )
    design = results.experiment.design
    if design.by_time or design.given_split:
        sentence += " These counts go by the test rows, which may differ from the rest."
    if design.success_rate < 1:
        averted = row["tp"] * design.success_rate
        sentence += f" Of those caught, acting is assumed to avert about {averted:,.0f}."
    return sentence


def trust(results: Results) -> str:
    gap = (results["trust"]["observed"] - results["trust"]["predicted"]).abs()
    distance = (
        f"The probabilities lie {100 * gap.mean():.1f} points from the observed shares on "
        f"average, and {100 * gap.max():.1f} at most."
    )
    if off := groups_off(results):
        return f"{distance} In {off} of the ten groups, chance does not easily explain the gap."
    return f"{distance} No group is clearly over {100 * FAR_OFF:g} points off."


def drivers(results: Results) -> str:
    found = results["drivers"]
    clear = found["column"][found["ci_low"] > 0]
    if clear.empty or found["method"].iloc[0] not in winners(results):
        return "No column is known to help, so what these two figures show may be chance."
    return f"It leans most on {some(clear)}."
