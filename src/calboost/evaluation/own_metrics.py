"""Finding a metric by its name, which may be the import path of a user's own function."""

from collections.abc import Callable
from functools import cache
from inspect import Parameter, signature

from calboost.core.errors import InputError, suggest
from calboost.core.importing import imported, is_import_path
from calboost.core.member import Gives
from calboost.evaluation.metrics import METRICS, Metric, Outcome

# What a function's parameters after the labels are given, by their names. Any other gets decisions.
SCORES = {"y_score", "score", "scores"}
PROBABILITIES = {"y_prob", "y_proba", "p", "prob", "proba", "probability", "probabilities"}
RATIO = {"c", "cost_ratio"}
LOSSES = "loss", "error", "cost"  # a function whose name ends so is better when lower
STARRED = Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD


@cache
def metric_named(name: str) -> Metric:
    if name in METRICS:
        return METRICS[name]
    if not is_import_path(name):
        raise InputError(f"{name!r} is no metric, nor an import path. {suggest(name, METRICS)}")
    function = imported(name)
    if not callable(function):
        raise InputError(f"{name} is not a function.")
    return _own(name, function)


def _own(path: str, function: Callable[..., float]) -> Metric:
    wanted = _wanted(path, function)
    needs: Gives = "decisions"
    if SCORES.intersection(wanted):
        needs = "scores"
    if PROBABILITIES.intersection(wanted):
        needs = "probabilities"
    higher = getattr(function, "greater_is_better", not path.lower().endswith(LOSSES))

    def compute(o: Outcome) -> float:
        arguments = {name: _argument(name, o) for name in wanted}
        if o.is_weighted:  # under a prior. A function that takes no weights fails, as it should
            arguments["sample_weight"] = o.weight
        try:
            return float(function(o.y.astype(int), **arguments))
        except Exception as error:
            raise InputError(f"The metric {path} failed: {error!r}") from None

    sentence = f"A function of the {needs}; {'higher' if higher else 'lower'} counts as better."
    return Metric(path, sentence, compute, needs, bool(higher))


def _wanted(path: str, function: Callable[..., float]) -> list[str]:
    """The parameters after the labels that need a value: the second, and any with no default."""
    listed = [p for p in signature(function).parameters.values() if p.kind not in STARRED]
    later = [p.name for p in listed[2:] if p.default is p.empty or p.name in RATIO]
    wanted = [p.name for p in listed[1:2]] + later
    unknown = set(wanted) - SCORES - PROBABILITIES - RATIO
    if not wanted or len(unknown) > 1:
        raise InputError(
            f"{path} must take the labels, and then any of y_pred, y_score, y_proba and c."
        )
    return wanted


def _argument(name: str, o: Outcome) -> object:
    if name in RATIO:
        return o.costs.mean_ratio
    if name in SCORES or name in PROBABILITIES:
        return o.score.copy()
    return o.predicted.astype(int)
