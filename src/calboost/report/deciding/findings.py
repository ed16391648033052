"""For the person who decides: the opening sentences, and what each figure shows."""

import pandas as pd

from calboost.deciding.choice import BEST, NOT_AS_TESTED, kept, ratio, recommended
from calboost.evaluation.comparisons import beaten_by
from calboost.evaluation.results import Results
from calboost.report.words import amount

TENTH = 10  # the row of capacity.csv that acts on a tenth of the rows
FAR_OFF = 0.05  # a gap between a probability and the observed share that matters


def advice(results: Results) -> list[str]:
    """The method to use and what it saves, the model that is kept, and how far to believe it."""
    best = recommended(results)
    if best is None:
        sentences = [_no_winner(results)]
        if kept(results):
            sentences.append("A model is saved all the same, but do not rely on it.")
        return sentences + _balance(results)
    sentences = [_saving(best, results)]
    if len(results.methods) > 1:
        sentences.append(_rivals(best, results))
    if results.experiment.save and kept(results) != best:
        sentences.append(_kept_instead(best, results))
    return sentences + _balance(results)


def _balance(results: Results) -> list[str]:
    experiment = results.experiment
    [design] = experiment.datasets.values()
    if (design.balance or experiment.protocol.splitting.balance) == "none":
        return []
    if design.priced:
        return ["Money needs the table's own class balance, so no rows were undersampled."]
    return [NOT_AS_TESTED] if kept(results) else []


def _no_winner(results: Results) -> str:
    first = results["savings"].iloc[0]
    return (
        f"{_opening('no', results)} method clearly beats {_constant(first)}, which costs "
        f"{_per_row(first['constant'], results)}. So there is no winner."
    )


def _saving(best: str, results: Results) -> str:
    first = results["savings"].iloc[0]
    saving = first["saving"]
    size = results["datasets"]["instances"].iloc[0]
    return (
        f"{_opening('use', results)} {_named(best, results)}. It saves "
        f"{_per_row(saving, results)}{_interval(first)}, or {amount(saving * size)} on {size:,} "
        f"rows. That is {saving / first['constant']:.0%} of the cost of {_constant(first)}."
    )


def _rivals(best: str, results: Results) -> str:
    methods = len(results.methods)
    close = methods - 1 - len(beaten_by(best, results["comparisons"], ratio(results)))
    verb = "are" if close > 1 else "is"
    return (
        f"Being picked as the cheapest of {methods} methods on the same test rows flatters that "
        f"saving a little. Of the others, {close or 'none'} {verb} within the noise of it."
    )


def _kept_instead(best: str, results: Results) -> str:
    model = kept(results)
    if model is None:
        return "No model is saved, as scikit-learn's cannot be. Add calibrated_blend."
    if results.experiment.save != BEST:
        why = "As asked,"
    elif results.experiment.method(best).can_be_saved:
        why = f"{results.labels[best]} gives no probabilities, so"
    else:
        why = f"{results.labels[best]} is scikit-learn's and cannot be saved, so"
    row = results["savings"].set_index("method").loc[model]
    return (
        f"{why} the saved model is {_named(model, results)}. It saves {amount(row['saving'])} a "
        f"row{_interval(row)}."
    )


def _opening(word: str, results: Results) -> str:
    if results.experiment.priced:
        return word.capitalize()
    return f"At c = {ratio(results):g}, {word}"


def _per_row(value: float, results: Results) -> str:
    if results.experiment.priced:
        return f"{amount(value)} a row"
    return f"{amount(value)} false alarms a row"


def _constant(row: pd.Series) -> str:
    return f"the cheaper constant answer, acting on {row['acts_on']}"


def _named(method: str, results: Results) -> str:
    label = results.labels[method]
    return label if label == method else f"{label} ({method})"


def _interval(row: pd.Series) -> str:
    if pd.isna(row["ci_low"]):
        return ""
    return f" (95% interval {amount(row['ci_low'])} to {amount(row['ci_high'])})"


def readings(results: Results) -> dict[str, str]:
    """What each figure shows, in a sentence."""
    return {
        "capacity": _capacity(results),
        "wrong_costs": _wrong_costs(results),
        "trust": _trust(results),
    }


def _capacity(results: Results) -> str:
    size = results["datasets"]["instances"].iloc[0]
    tenth = results["capacity"].iloc[TENTH]
    return (
        f"With no limit it flags {tenth['flagged']:.0%} of the rows. Acting on only the best "
        f"tenth, {size // 10:,} of {size:,}, saves {amount(tenth['saving'] * size)} over acting on "
        "none."
    )


def _wrong_costs(results: Results) -> str:
    by_factor = results["wrong_costs"].set_index("factor")
    half = by_factor.loc[0.5]
    double = by_factor.loc[2]
    return (
        "If a miss costs half of what you guessed, these decisions save "
        f"{amount(half['saving'])} a row, where the right ones would save "
        f"{amount(half['if_known'])}. If it costs double, the two are {amount(double['saving'])} "
        f"and {amount(double['if_known'])}."
    )


def _trust(results: Results) -> str:
    trust = results["trust"]
    gap = (trust["observed"] - trust["predicted"]).abs()
    outside = (trust["predicted"] < trust["ci_low"]) | (trust["predicted"] > trust["ci_high"])
    off = (outside & (gap > FAR_OFF)).sum()
    distance = (
        f"The probabilities lie {100 * gap.mean():.1f} points from the observed shares on "
        f"average, and {100 * gap.max():.1f} at most."
    )
    if off:
        return f"{distance} In {off} of the ten groups they are clearly off."
    return f"{distance} No group is clearly over {100 * FAR_OFF:g} points off."
