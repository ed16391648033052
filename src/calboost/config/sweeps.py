"""A method's `sweep`: the same method again, with one option at each of some values."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

from pydantic import ValidationError

from calboost.config.methods import MethodEntry, check_learner, evident_decision, to_method
from calboost.core.errors import suggest
from calboost.evaluation.experiment import UNEQUAL_COSTS, as_text
from calboost.members.definitions import is_step
from calboost.methods.method import Boosting, Method

FIXED = "name", "label", "sweep"
OPTIONS = [name for name in MethodEntry.model_fields if name not in FIXED]


class Swept(NamedTuple):
    setting: str
    value: str
    method: Method

    @property
    def variation(self) -> str:
        return f"{self.setting}={self.value}"


def swept(method: Method, boosting: Boosting) -> Iterator[Swept]:
    """Several settings are swept one at a time. Each must reach the method."""
    for setting, values in (method.sweep or {}).items():
        where = f"the sweep of {method.name}"
        option, *_ = setting.split(".")
        if option not in OPTIONS:
            advice = f"A classifier's parameter is `params.{option}`. " if method.estimator else ""
            raise ValueError(
                f"{where}: {option!r} is no option. {advice}{suggest(option, OPTIONS)}"
            )

        points = []
        for value in values:
            try:
                changed = _changed(method, setting, value)
                check_learner(changed, boosting.learner)
            except ValueError as error:
                raise ValueError(
                    f"{where}, at {setting}={as_text(value)}: {_cause(error)}"
                ) from None
            points.append(Swept(setting, as_text(value), changed))

        for first, second in combinations(points, 2):
            recipes = [point.method.recipe(UNEQUAL_COSTS, boosting) for point in (first, second)]
            if first.value == second.value or recipes[0] == recipes[1]:
                raise ValueError(
                    f"{where}: {first.variation} and {second.variation} are the same method"
                )
        yield from points


def _changed(method: Method, setting: str, value: object) -> Method:
    options = {name: option for name, option in method.options().items() if name not in FIXED}
    if method.estimator and method.decide == evident_decision(method):
        options.pop("decide", None)  # the new value may show another
    return to_method({"name": method.name} | _with(options, setting.split("."), value))


def _with(within: Any, path: list[str], value: object) -> Any:
    """A copy with the value at the end of the path."""
    if not path:
        return value
    name, *rest = path
    if isinstance(within, dict):
        return within | {name: _with(within.get(name, {}), rest, value)}
    for k, item in enumerate(within if isinstance(within, list) else ()):
        if is_step(item) and item[0] == name:  # of a Pipeline
            return [*within[:k], [name, _with(item[1], rest, value), *item[2:]], *within[k + 1 :]]
        if name == str(k + 1):
            return [*within[:k], _with(item, rest, value), *within[k + 1 :]]
    raise ValueError(f"there is no {name!r} in {within!r}")


def _cause(error: ValueError) -> str:
    if isinstance(error, ValidationError):
        return error.errors()[0]["msg"].removeprefix("Value error, ")
    return str(error)
