"""What the page on one table says in the table's own words, and of each figure."""

from datetime import date

from calboost.deciding import choice
from calboost.deciding.choice import winners
from calboost.evaluation.results import Results
from calboost.report.comparison.cautions import cautions
from calboost.report.deciding import answer, asking, segments, switching, views, warnings
from calboost.report.deciding.in_brief import in_brief
from calboost.report.deciding.money import positive
from calboost.report.deciding.warnings import FAR_OFF, groups_off
from calboost.report.words import series
from calboost.support.files import Plain

MOST_WORDS = 8  # of a text, in each direction
LEADING = 3  # columns that are named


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
    """In the order of the figure. One that is within the noise keeps its place."""
    found = results["drivers"]
    if not (found["ci_low"] > 0).any() or found["method"].iloc[0] not in winners(results):
        return "No column is known to help, so what these two figures show may be chance."
    leading = found[found["rise"] > 0][:LEADING]
    sentence = f"It leans most on {', then '.join(leading['column'])}."
    unclear = leading["column"][~(leading["ci_low"] > 0)]
    if len(unclear):
        sentence += f" For {series(unclear)}, that is within the noise."
    return sentence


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
    to_distrust = [*warnings.with_the_standing_ones(results, info), *cautions(results)]
    return {
        "info": info,
        "today": date.today(),
        "method": method,
        "is_winner": method in winners(results),
        "positive": positive(info),
        "answer": answer,
        "switching": switching,
        "asking": asking,
        "success_rate": choice.prices(results).success_rate,
        "in_brief": in_brief(results, to_distrust),
        "warnings": to_distrust,
        "grave": warnings.GRAVE,
        "by_segment": segments.sentences(results),
        "of_drivers": drivers,
        "leading_words": leading_words(results),
        "of_trust": trust,
        "views": views.views(results),
    }
