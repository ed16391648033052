"""What the answer says of the model in use."""

from calboost.deciding.choice import challenger, chosen, kept, winners
from calboost.deciding.savings import UNCALIBRATED
from calboost.evaluation.current import CURRENT
from calboost.evaluation.results import Results
from calboost.report.deciding.money import GAIN, named, per_row

ADDS = ["adds", "adds_low", "adds_high"]


def is_current(method: str, results: Results) -> bool:
    return results.experiment.has_current and method == CURRENT


def as_kept(results: Results) -> str:
    if CURRENT in results.with_probabilities:
        return f"the model in use ({CURRENT}), recalibrated and cut at the costs"
    return f"today's decisions ({CURRENT})"


def other(results: Results) -> str | None:
    """The method that the model in use is set against."""
    if chosen(results) != CURRENT:
        return chosen(results)
    methods = results.experiment.methods
    able = [method.name for method in methods if method.can_be_saved or not kept(results)]
    return challenger(results, able) or challenger(results, results.methods)


def pays(results: Results) -> bool:
    """Whether switching clearly does."""
    adds = results["switching"]
    return bool((adds["adds_low"][adds["method"] == other(results)] > 0).any())


def sentences(results: Results) -> list[str]:
    if not results.experiment.has_current:
        return []
    found = [_by_itself(results)]
    if method := other(results):
        found.append(_switching_to(method, results))
    return found


def _by_itself(results: Results) -> str:
    column = results.experiment.design.scores
    gain = per_row(results["savings"].set_index("method").loc[CURRENT, GAIN], results)
    if CURRENT not in results.with_probabilities:
        return f"Today's decisions, in {column}, gain {gain} over the featureless rule."
    sentence = (
        f"Recalibrating alone, which keeps the scores in {column} and cuts them at the costs, "
        f"gains {gain} over the featureless rule."
    )
    by_other = results["switching"].set_index("other")
    if UNCALIBRATED in by_other.index:
        adds = per_row(by_other.loc[UNCALIBRATED, ADDS], results)
        sentence += f" Against taking them for probabilities as they are, it adds {adds}."
    return sentence


def _switching_to(method: str, results: Results) -> str:
    adds = results["switching"].set_index("method").loc[method, ADDS]
    sentence = f"Switching to {named(method, results)} adds {per_row(adds, results)} to that"
    if adds["adds_low"] > 0:
        return f"{sentence}, on the same rows."
    if adds["adds_high"] < 0:
        return f"{sentence}, which is a clear loss."
    if method in winners(results) and CURRENT not in winners(results):
        return f"{sentence}. That is within the noise, but only it clearly beats the rule."
    return f"{sentence}, which is within the noise."
