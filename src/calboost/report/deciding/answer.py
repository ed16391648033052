"""For the person who decides: what to do, what that saves, and on what assumptions."""

import pandas as pd

from calboost.deciding import choice, totals
from calboost.deciding.choice import BEST, chosen, kept, ratio, winners
from calboost.evaluation.comparisons import beaten_by
from calboost.evaluation.intervals import LEVEL
from calboost.evaluation.results import Results
from calboost.report.deciding import switching
from calboost.report.deciding.assumptions import RULE, RULE_LOSES, assumptions
from calboost.report.deciding.money import PROMISE, counts, in_total, named, positive, size_of
from calboost.report.words import amount, count

USUAL_REPEATS = 30
NOTICEABLE = 0.001  # of the gain
BY_TIME = (
    "The interval is for the next rows, up to a quarter as many as the table has, and allows for "
    "the drift that it shows. No test can see a change that begins after its last row."
)


def headline(results: Results) -> str:
    """The method to use and what it saves, or that there is none."""
    method = chosen(results)
    sentence = _use(method, results) if method in winners(results) else _no_winner(method, results)
    if results.experiment.priced:
        return sentence
    return f"{sentence} Amounts are in false alarms, of which a miss costs {ratio(results):g}."


def own_part(results: Results) -> str:
    """How much of the saving takes a model. It decides whether there is a winner."""
    method = chosen(results)
    row = _savings(results).loc[method]
    sentence = f"The model's own part, beyond {RULE}, is {in_total(row[PROMISE], results)}."
    if row["promised"] > 0 > results["totals"].set_index("option")["saving"][totals.RULE]:
        sentence += f" {RULE_LOSES}"
    if method not in winners(results) and row["gain_low"] > 0:
        sentence += f" Among {count(len(results.methods), 'method')}, chance could give that."
    return sentence


def _savings(results: Results) -> pd.DataFrame:
    return results["savings"].set_index("method")


def _use(method: str, results: Results) -> str:
    what = f"Use {named(method, results)}"
    if switching.is_current(method, results):
        opening = "What is saved is" if switching.pays(results) else "Keep"
        what = f"{opening} {switching.as_kept(results)}"
    size = size_of(results)
    saving = size * results["promise"]["saving"].item()
    _, caught, missed, _ = counts(results["totals"].set_index("method").loc[method])
    return (
        f"{what}. On {size:,} rows it saves {amount(saving)} against doing nothing, and catches "
        f"{caught:,} of the {caught + missed:,} where {positive(results.infos[0])}."
    )


def _no_winner(method: str, results: Results) -> str:
    name = named(method, results)
    if repeats := _too_few_repeats(results):
        return (
            f"There is no winner yet, because {count(repeats, 'repeat')} cannot give a verdict. "
            f"Ask for more, or for folds. So far the choice is {name}."
        )
    sentences = [f"No method clearly beats {RULE}, so there is no winner."]
    if winners(results):
        sentences = ["The saved model is no winner."]
    saving = results["totals"].set_index("option")["saving"][totals.RULE]
    if saving > 0:
        sentences.append(
            f"With no model, the best rule saves {amount(saving)} on {size_of(results):,} rows "
            "against doing nothing."
        )
    if kept(results):
        sentences.append(f"{name} is saved all the same, but do not rely on it.")
    return " ".join(sentences)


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


def about_the_totals(results: Results) -> list[str]:
    """Where they are not the table's own counts, or not what is promised."""
    design = results.experiment.design
    size = size_of(results)
    sentences = []
    if design.prior:
        sentences.append(
            f"The counts are rescaled to {size:,} rows of which {100 * design.prior:.3g}% are "
            "positive, and so are not the table's own."
        )
    elif round(results["totals"]["fn"].iloc[0]) != results["datasets"]["positives"].item():
        sentences.append(f"The counts are means of the test splits, rescaled to {size:,} rows.")

    method = chosen(results)
    promise = results["promise"].iloc[0]
    less_saving = results["totals"].set_index("method")["saving"][method] - size * promise["saving"]
    less_gain = size * (_savings(results)["gain"][method] - promise["gain"])
    if max(less_saving, less_gain) > NOTICEABLE * size * abs(promise["gain"]) and design.by_time:
        sentences.append(
            "The table shows more than is promised, because the model did worse towards the end."
        )
    return sentences


def assumed(results: Results) -> list[str]:
    sentences = [assumptions(choice.prices(results), results["promise"]["share"].item())]
    if results.experiment.design.by_time:
        sentences.append(BY_TIME)
    return sentences + _balance(results)


def _balance(results: Results) -> list[str]:
    experiment = results.experiment
    design = experiment.design
    if (design.balance or experiment.protocol.splitting.balance) == "none":
        return []
    if design.priced or design.prior:
        return ["Money needs the table's own class balance, so no rows were undersampled."]
    if design.is_for_a_model:
        return ["A saved model must be tested as it is fitted, so no rows were undersampled."]
    return []


def rivals(results: Results) -> list[str]:
    """Why it is this method, and not the cheapest winner."""
    method = chosen(results)
    sentences = []
    savings = _savings(results)
    cheapest = next(iter(winners(results)), method)
    is_kept = switching.is_current(method, results) and not switching.pays(results)
    if is_kept and cheapest == choice.rival(results):
        return []  # the answer has set the two against each other
    if cheapest != method:
        own = in_total(savings.loc[cheapest, PROMISE], results)
        sentences.append(f"{_passed_over(cheapest, method, results)} Its own part is {own}.")
    elif method == savings.index[0] and winners(results) and len(savings) > 1:
        sentences.append(
            f"The model was the cheapest of {len(savings)} methods, which flatters it a little."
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
