"""For the person who decides: the opening sentences, and what each figure shows."""

import pandas as pd

from calboost.data.prices import Prices
from calboost.deciding.choice import BEST, NOT_AS_TESTED, chosen, kept, ratio, winners
from calboost.evaluation.comparisons import beaten_by
from calboost.evaluation.results import LEVEL, Results
from calboost.report.comparison.protocol import prices_of
from calboost.report.deciding.assumptions import assumptions
from calboost.report.words import amount, count

TENTH = 10  # the row of capacity.csv that acts on a tenth of the rows
FAR_OFF = 0.05  # a gap between a probability and the observed share that matters
USUAL_REPEATS = 30
PER = 1000  # rows, in which false alarms are counted
BY_TIME = (
    "The interval speaks of the period that the table covers. It leaves out slow drift, under "
    "which it is too narrow, and any change that comes later."
)


def advice(results: Results) -> list[str]:
    """The method to use and what it gains, what the baseline saves, and how far to believe it."""
    method = chosen(results)
    row = results["savings"].set_index("method").loc[method]
    headline = _use if method in winners(results) else _no_winner
    sentences = [headline(method, row, results), _the_rule(row, results), *_rivals(method, results)]
    sentences.append(_assumptions(results))
    [design] = results.experiment.datasets.values()
    if design.by_time:
        sentences.append(BY_TIME)
    return sentences + _balance(results)


def _balance(results: Results) -> list[str]:
    experiment = results.experiment
    [design] = experiment.datasets.values()
    if (design.balance or experiment.protocol.splitting.balance) == "none":
        return []
    if design.priced or design.prior:
        return ["Money needs the table's own class balance, so no rows were undersampled."]
    if design.given_split:
        return []
    return [NOT_AS_TESTED] if kept(results) else []


def _use(method: str, row: pd.Series, results: Results) -> str:
    sentence = f"{_opening('use', results)} {_named(method, results)}. {_gain(row, results)}"
    share = f"{row['gain'] / row['featureless']:.0%} of that rule's cost"
    if not results.experiment.priced:
        return f"{sentence} That is {share}."
    size = results["datasets"]["instances"].iloc[0]
    return f"{sentence} That is {amount(row['gain'] * size)} on {size:,} rows, or {share}."


def _no_winner(method: str, row: pd.Series, results: Results) -> str:
    named = _named(method, results)
    if repeats := _too_few_repeats(results):
        return (
            f"{_opening('there', results)} is no winner yet, because {count(repeats, 'repeat')} "
            f"cannot give a verdict. Ask for more, or for folds. So far the choice is {named}. "
            f"{_gain(row, results)}"
        )
    if winners(results):
        verdict = f"{_opening('the', results)} saved model is no winner"
    else:
        verdict = (
            f"{_opening('no', results)} method clearly beats the featureless rule, so there is no "
            "winner"
        )
    if not kept(results):
        return f"{verdict}."
    sentence = f"{verdict}. {named} is saved all the same, but do not rely on it. "
    sentence += _gain(row, results)
    if row["gain_low"] > 0:
        sentence += f" Among {count(len(results.methods), 'method')}, chance could give that."
    return sentence


def _too_few_repeats(results: Results) -> int | None:
    """Their number, if the usual number would give a winner on the same mean and spread."""
    splits = results["splits"].iloc[0]
    repeats = results.unvaried["repeat"].nunique()
    best = results["savings"].iloc[0]
    is_drawn = splits["split"] in ("random", "group")
    if not is_drawn or repeats >= USUAL_REPEATS or best["gain"] <= 0 or winners(results):
        return None
    if repeats == 1:
        return repeats
    [shared] = results.dependence().values()
    deviation = (best["gain_high"] - best["gain"]) / shared.half_width(1, repeats)
    p = shared.p(best["gain"], deviation, USUAL_REPEATS)
    return repeats if p * len(results.methods) < LEVEL else None


def _gain(row: pd.Series, results: Results) -> str:
    numbers = row[["gain", "gain_low", "gain_high"]]
    if results.experiment.priced:
        return f"It gains {_amount(numbers, ' a row')} over the featureless rule."
    fewer = _amount(PER * numbers, f" false alarms in every {PER:,} rows")
    return (
        f"With each miss counted as {ratio(results):g} false alarms, it gains the equivalent of "
        f"{fewer} over the featureless rule."
    )


def _the_rule(row: pd.Series, results: Results) -> str:
    what = "The featureless rule knows the costs and the share of positives, but no feature."
    constant = f"the cheaper constant answer, acting on {row['acts_on']}"
    if row["rule_saving"] == 0:
        return f"{what} Here it comes to {constant}."
    if not results.experiment.priced:
        return what
    saving = _amount(row[["rule_saving", "rule_low", "rule_high"]], " a row")
    return f"{what} By itself it saves {saving} over {constant}."


def _rivals(method: str, results: Results) -> list[str]:
    """Why it is this method, and not the cheapest winner."""
    sentences = []
    savings = results["savings"].set_index("method")
    cheapest = next(iter(winners(results)), method)
    if cheapest != method:
        why = _passed_over(cheapest, method, results)
        sentences.append(f"{why} {_gain(savings.loc[cheapest], results)}")
    elif method == savings.index[0] and winners(results) and len(savings) > 1:
        sentences.append(
            f"{results.labels[method]} had the lowest cost of {len(savings)} methods on the same "
            "test rows, which flatters its gain a little."
        )
    if results.experiment.save and not kept(results):
        sentences.append("No model is saved, as scikit-learn's cannot be. Add calibrated_blend.")
    return sentences


def _passed_over(other: str, method: str, results: Results) -> str:
    label = results.labels[other]
    if results.experiment.save not in (BEST, None):
        return f"{label} is the cheapest winner, but another was asked for."
    is_near = method not in beaten_by(other, results["comparisons"], ratio(results))
    if is_near and method in winners(results):
        return f"{label} cost less, but only within the noise."
    return f"{label} is the cheapest winner, but it is scikit-learn's and cannot be saved."


def _assumptions(results: Results) -> str:
    [design] = results.experiment.datasets.values()
    prices = prices_of(design) if design.priced else Prices(ratio(results), 1.0)
    counts = results["datasets"].iloc[0]
    share = counts["positives"] / (counts["positives"] + counts["negatives"])
    if results.experiment.balance_of(counts["dataset"]) == "undersample":
        share = 0.5
    return assumptions(prices, design.prior or share)


def _opening(word: str, results: Results) -> str:
    if results.experiment.priced:
        return word.capitalize()
    return f"At c = {ratio(results):g}, {word}"


def _named(method: str, results: Results) -> str:
    label = results.labels[method]
    return label if label == method else f"{label} ({method})"


def _amount(numbers: pd.Series, unit: str = "") -> str:
    """From a mean and the two ends of its interval."""
    mean, low, high = numbers
    if pd.isna(low):
        return f"{amount(mean)}{unit} (one split gives no interval)"
    return f"{amount(mean)}{unit} (95% interval {amount(low)} to {amount(high)})"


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
    gain = _amount(size * tenth[["gain", "gain_low", "gain_high"]])
    saving = _amount(size * tenth[["saving", "ci_low", "ci_high"]])
    return (
        f"With no limit it flags {tenth['flagged']:.0%} of the rows. Acting on only the best "
        f"tenth, {size // 10:,} of {size:,}, gains {gain} over the featureless rule with the "
        f"same limit. It saves {saving} over acting on none."
    )


def _wrong_costs(results: Results) -> str:
    gains = results["wrong_costs"].set_index("factor")[["gain", "gain_low", "gain_high"]]
    return (
        "If a miss costs half of what you guessed, these decisions gain "
        f"{_amount(gains.loc[0.5], ' a row')} over the featureless rule, which knows the "
        f"true costs. If it costs double, they gain {_amount(gains.loc[2])}."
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
