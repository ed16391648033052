"""What the answer says of the model in use."""

from calboost.deciding.choice import rival, winners
from calboost.deciding.savings import UNCALIBRATED
from calboost.evaluation.current import CURRENT
from calboost.evaluation.results import Results
from calboost.report.deciding.assumptions import RULE
from calboost.report.deciding.money import in_total

ADDS = ["adds", "adds_low", "adds_high"]


def is_current(method: str, results: Results) -> bool:
    return results.experiment.has_current and method == CURRENT


def as_kept(results: Results) -> str:
    if CURRENT in results.with_probabilities:
        return f"the model in use ({CURRENT}), recalibrated and cut at the costs"
    return f"today's decisions ({CURRENT})"


def pays(results: Results) -> bool:
    """Whether switching clearly does."""
    adds = results["switching"]
    return bool((adds["adds_low"][adds["method"] == rival(results)] > 0).any())


def verdict(results: Results) -> list[str]:
    """Whether it is beaten, if there is one and a method to set against it."""
    method = rival(results) if results.experiment.has_current else None
    if method is None:
        return []
    adds = results["switching"].set_index("method").loc[method, ADDS]
    label = results.labels[method]
    if adds["adds_high"] < 0:
        dearer = in_total(-adds[["adds", "adds_high", "adds_low"]], results)
        return [f"The model in use is not beaten: {label} costs {dearer} more."]
    added = f"switching to {label} adds {in_total(adds, results)} to its saving"
    if pays(results):
        return [f"The model in use is beaten: {added}."]
    sentence = f"The model in use is not clearly beaten: {added}."
    if method in winners(results) and CURRENT not in winners(results):
        sentence += f" But only {label} clearly beats {RULE}."
    return [sentence]


def recalibrating(results: Results) -> list[str]:
    """How its scores were turned into decisions."""
    if not results.experiment.has_current or CURRENT not in results.with_probabilities:
        return []
    sentence = (
        f"The scores in {results.experiment.design.scores} were recalibrated and cut at the costs."
    )
    by_other = results["switching"].set_index("other")
    if UNCALIBRATED in by_other.index:
        adds = in_total(by_other.loc[UNCALIBRATED, ADDS], results)
        sentence += f" Against taking them for probabilities as they are, that adds {adds}."
    return [sentence]
