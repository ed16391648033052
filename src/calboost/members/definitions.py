"""Objects that a config defines as {estimator, params}, which nest, and handing one the cost."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from inspect import signature
from typing import NamedTuple, TypeGuard

from calboost.core.errors import InputError, imported, suggest
from calboost.core.notice import Remedy
from calboost.support.files import Plain

MISSPELT = 0.85  # how like a known parameter an unknown one must be, to be taken for a slip


class Handed(NamedTuple):
    """The cost, and the names that lead to the parameter that takes it, the outermost first."""

    path: tuple[str, ...]
    cost: float

    @classmethod
    def to(cls, parameter: str, cost: float) -> "Handed":
        return cls(tuple(re.split(r"__|\.", parameter)), cost)

    @property
    def value(self) -> object:
        return {0: 1.0, 1: self.cost} if self.path[-1] == "class_weight" else self.cost

    @property
    def further(self) -> "Handed":
        return Handed(self.path[1:], self.cost)


def import_paths(value: object) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from import_paths(item)
    elif is_function(value):
        yield value["function"]
    elif is_definition(value):
        yield value["estimator"]
        yield from import_paths(list(value.get("params", {}).values()))


def is_definition(value: object) -> TypeGuard[Plain]:
    return isinstance(value, dict) and isinstance(value.get("estimator"), str)


def is_function(value: object) -> TypeGuard[Plain]:
    """Whether it has the form {function}, which is imported and not called."""
    return isinstance(value, dict) and list(value) == ["function"]


def is_step(value: object) -> TypeGuard[list[object]]:
    """Whether it is a name and a definition, as in a Pipeline."""
    if not isinstance(value, list) or len(value) < 2:
        return False
    return isinstance(value[0], str) and is_definition(value[1])


def construct(value: object) -> object:
    """Turn each definition into the object that it defines."""
    if isinstance(value, list):
        return [construct(item) for item in value]
    if is_function(value):
        return imported(value["function"])
    if not is_definition(value):
        return value
    make = imported(value["estimator"])
    if not callable(make):
        raise InputError(f"{value['estimator']} is neither a class nor a function.")
    params = {key: construct(item) for key, item in value.get("params", {}).items()}
    try:
        made = make(**params)
    except TypeError as error:
        raise InputError(f"{error}.", Remedy("check {}", "params")) from None
    if "handed" in value:
        _set_on(made, value["handed"])
    return made


def with_cost(definition: Plain, handed: Handed) -> Plain:
    """A copy in which the innermost definition on the path holds the cost."""
    params = definition.get("params", {})
    if inside := _within(params, handed):
        return definition | {"params": inside}
    make = imported(definition["estimator"])
    if hasattr(make, "set_params"):  # it may have parts that the config does not spell out
        return definition | {"handed": handed}
    return definition | {"params": params | {"__".join(handed.path): handed.value}}


def _within(params: Plain, handed: Handed) -> Plain | None:
    """The parameters with the cost handed on, if the path leads into one of them."""
    name, *rest = handed.path
    if not rest:
        return None
    for key, value in params.items():
        if key == name and is_definition(value):
            return params | {key: with_cost(value, handed.further)}
        if key == name and isinstance(value, dict):
            return params | {key: _in_mapping(value, handed.further)}
        if isinstance(value, list) and any(is_step(item) and item[0] == name for item in value):
            return params | {key: [_in_step(item, handed) for item in value]}
    return None


def _in_mapping(mapping: Plain, handed: Handed) -> Plain:
    name = "__".join(handed.path)
    keys = {str(key): key for key in mapping}
    if name not in keys:
        raise _no_such(name, set(keys))
    return mapping | {keys[name]: handed.value}


def _in_step(step: list[object], handed: Handed) -> list[object]:
    name, definition, *rest = step
    if name != handed.path[0] or not is_definition(definition):
        return step
    return [name, with_cost(definition, handed.further), *rest]


def _set_on(model: object, handed: Handed) -> None:
    """A class that takes any keyword would take a misspelt one too, so near misses are refused."""
    assert hasattr(model, "get_params")
    assert hasattr(model, "set_params")
    name = "__".join(handed.path)
    listed = signature(type(model).__init__).parameters
    known = {*model.get_params(), *listed} - {"self"}
    takes_any = any(parameter.kind == parameter.VAR_KEYWORD for parameter in listed.values())
    if name not in known and (not takes_any or get_close_matches(name, known, cutoff=MISSPELT)):
        raise _no_such(name, known)
    model.set_params(**{name: handed.value})


def _no_such(name: str, known: set[str]) -> InputError:
    problem = f"there is no {name!r}. {suggest(name, sorted(known))}"
    return InputError(problem, option="cost_parameter")
