"""For the person who decides: what to do, what that gains, and on what assumptions."""

import pandas as pd

from calboost.deciding import choice
from calboost.deciding.choice import BEST, chosen, kept, ratio, winners
from calboost.evaluation.comparisons import beaten_by
from calboost.evaluation.intervals import LEVEL
from calboost.evaluation.results import Results
from calboost.report.deciding import segments, switching
from calboost.report.deciding.assumptions import assumptions
from calboost.report.deciding.money import (
    PER,
    PROMISE,
    amount_and_interval,
    named,
    per_row,
    size_of,
)
from calboost.report.words import amount, count

USUAL_REPEATS = 30
BY_TIME = (
    "The interval is for the next rows, up to a quarter as many as the table has, and allows for "
    "the drift that it shows. No test can see a change that begins after its last row."
)


def advice(results: Results) -> list[str]:
    """For the terminal. The page has the same sentences, each in its section."""
    return [
        *answer(results),
        *rivals(results),
        *assumed(results),
        *segments.sentences(results),
    ]


def answer(results: Results) -> list[str]:
    """The method to use and what it gains, and what the baseline and the model in use do."""
    method = chosen(results)
    row = results["savings"].set_index("method").loc[method]
    headline = _use if method in winners(results) else _no_winner
    return [
        headline(method, row, results),
        *_falling(row, results),
        _the_rule(row, results),
        *switching.sentences(results),
    ]


def _falling(row: pd.Series, results: Results) -> list[str]:
    """Why the tables, which go by the test rows, may show more than is promised."""
    scale = 1 if results.experiment.priced else PER
    tested = amount(scale * row["gain"])
    if tested == amount(scale * row["promised"]):
        return []
    return [f"Over all the test rows that figure was {tested}, but it was lower towards their end."]


def assumed(results: Results) -> list[str]:
    sentences = [_assumptions(results)]
    if results.experiment.design.by_time:
        sentences.append(BY_TIME)
    return sentences + _balance(results)


def _balance(results: Results) -> list[str]:
    experiment = results.experiment
    design = results.experiment.design
    if (design.balance or experiment.protocol.splitting.balance) == "none":
        return []
    if design.priced or design.prior:
        return ["Money needs the table's own class balance, so no rows were undersampled."]
    if design.is_for_a_model:
        return ["A saved model must be tested as it is fitted, so no rows were undersampled."]
    return []


def _use(method: str, row: pd.Series, results: Results) -> str:
    what = f"{_opening('use', results)} {named(method, results)}"
    if switching.is_current(method, results):
        what = f"{_opening('keep', results)} {switching.as_kept(results)}"
        if switching.pays(results):
            what = f"{_opening('what', results)} is saved is {switching.as_kept(results)}"
    sentence = f"{what}. {_gain(row, results)}"
    share = f"{row['promised'] / row['featureless']:.0%} of that rule's cost"
    if not results.experiment.priced:
        return f"{sentence} That is {share}."
    size = size_of(results)
    return f"{sentence} That is {amount(row['promised'] * size)} on {size:,} rows, or {share}."


def _no_winner(method: str, row: pd.Series, results: Results) -> str:
    name = named(method, results)
    if repeats := _too_few_repeats(results):
        return (
            f"{_opening('there', results)} is no winner yet, because {count(repeats, 'repeat')} "
            f"cannot give a verdict. Ask for more, or for folds. So far the choice is {name}. "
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
    sentence = f"{verdict}. {name} is saved all the same, but do not rely on it. "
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
    gains = f"gains {per_row(row[PROMISE], results)} over the featureless rule."
    if results.experiment.priced:
        return f"It {gains}"
    return f"With each miss counted as {ratio(results):g} false alarms, it {gains}"


def _the_rule(row: pd.Series, results: Results) -> str:
    what = "The featureless rule knows the costs and the share of positives, but no feature."
    constant = f"the cheaper constant answer, acting on {row['acts_on']}"
    if row["rule_saving"] == 0:
        return f"{what} Here it comes to {constant}."
    if not results.experiment.priced:
        return what
    saving = amount_and_interval(row[["rule_saving", "rule_low", "rule_high"]], " a row")
    return f"{what} By itself it saves {saving} over {constant}."


def rivals(results: Results) -> list[str]:
    """Why it is this method, and not the cheapest winner."""
    method = chosen(results)
    sentences = []
    savings = results["savings"].set_index("method")
    cheapest = next(iter(winners(results)), method)
    is_kept = switching.is_current(method, results) and not switching.pays(results)
    if is_kept and cheapest == switching.other(results):
        return []  # the answer has set the two against each other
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
    can_be_saved = results.experiment.method(other).can_be_saved
    if can_be_saved or (is_near and method in winners(results)):
        how_much = "only within the noise" if is_near else "the model in use is kept"
        return f"{label} cost less, but {how_much}."
    return f"{label} is the cheapest winner, but it is scikit-learn's and cannot be saved."


def _assumptions(results: Results) -> str:
    counts = results["datasets"].iloc[0]
    share = counts["positives"] / (counts["positives"] + counts["negatives"])
    if results.experiment.balance_of(counts["dataset"]) == "undersample":
        share = 0.5
    return assumptions(choice.prices(results), results.experiment.design.prior or share)


def _opening(word: str, results: Results) -> str:
    if results.experiment.priced:
        return word.capitalize()
    return f"At c = {ratio(results):g}, {word}"
