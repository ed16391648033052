"""What the page on one table says in the table's own words, and of each figure."""

from calboost.data.info import Info
from calboost.deciding import choice
from calboost.deciding.choice import chosen, winners
from calboost.evaluation.results import Results
from calboost.report.deciding import answer, segments, views, warnings
from calboost.report.deciding.money import size_of
from calboost.report.deciding.warnings import FAR_OFF, groups_off
from calboost.report.words import series, some
from calboost.support.files import Plain

MOST_WORDS = 8  # of a text, in each direction
MOST_VALUES = 4  # of the label, that are named


def positive(info: Info) -> str:
    """Such as "Churn is Yes"."""
    values = " or ".join(info.positive_values[:MOST_VALUES])
    if len(info.positive_values) > MOST_VALUES:
        values += " or the like"
    return f"{info.schema.label.plain_title} is {values}"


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
    success_rate = choice.prices(results).success_rate
    if success_rate < 1:
        averted = row["tp"] * success_rate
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


def leading_words(results: Results) -> list[str]:
    """Of each text that clearly helps."""
    if "words" not in results:
        return []
    found = results["drivers"]
    clear = set(found["column"][found["ci_low"] > 0])
    sentences = []
    for column, rows in results["words"].groupby("column"):
        if column in clear:
            quoted = "“" + rows["word"] + "”"
            raising = series(quoted[rows["weight"] > 0][:MOST_WORDS])
            lowering = series(quoted[rows["weight"] < 0][::-1][:MOST_WORDS])
            sentences.append(
                f"In {column}, the words that raise the probability most are {raising}. Those that "
                f"lower it most are {lowering}."
            )
    return sentences


def parts_of(results: Results) -> Plain:
    [info] = results.infos
    method = choice.chosen(results)
    what_if = results["what_if"]
    can_be_told = method in results.with_probabilities or what_if["flagged_if_told"].nunique() > 1
    return {
        "info": info,
        "method": method,
        "is_winner": method in choice.winners(results),
        "can_be_told": can_be_told,
        "c": choice.ratio(results),
        "positive": positive(info),
        "action": action(results, info),
        "verdict": answer.answer(results),
        "assumed": answer.assumed(results),
        "rivals": answer.rivals(results),
        "warnings": warnings.with_the_standing_ones(results, info),
        "grave": warnings.GRAVE,
        "by_segment": segments.sentences(results),
        "of_drivers": drivers,
        "leading_words": leading_words(results),
        "of_trust": trust,
        "views": views.views(results),
    }
