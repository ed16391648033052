"""Building a section of the config, or saying all that is wrong with it."""

from typing import TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from calboost.config.methods import MethodEntry
from calboost.core.errors import InputError, suggest
from calboost.methods.method import Method
from calboost.support.files import Plain

Validated = TypeVar("Validated", bound=BaseModel)


def validate(keys: Plain, section: type[Validated]) -> Validated:
    try:
        return section.model_validate(keys)
    except ValidationError as error:
        problems = "".join(f"\n  {_explain(problem, section)}" for problem in error.errors())
        raise InputError(f"The config is not valid (see docs/config.md):{problems}") from None


def _explain(problem: ErrorDetails, top: type[BaseModel]) -> str:
    location = [part for part in problem["loc"] if part != "[key]"]
    steps = [f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location]
    key = "".join(steps).removeprefix(".")
    match problem["type"]:
        case "extra_forbidden":
            return f"{key}: unknown key. {suggest(str(location[-1]), _keys_beside(location, top))}"
        case "missing":
            return f"{key}: missing; add it."
        case "value_error":
            cause = problem["msg"].removeprefix("Value error, ")
            return f"{key}: {cause}" if key else cause
        case "model_type" | "dict_type":
            return f"{key}: should be `key: value` pairs, not {problem['input']!r}."
        case "too_short":
            return f"{key}: is empty; give at least one."
    return f"{key}: {problem['msg'].removeprefix('Input ')}, not {problem['input']!r}."


def _keys_beside(location: list[int | str], section: type[BaseModel]) -> list[str]:
    """The keys that the section holding this location accepts."""
    for part in location[:-1]:
        if field := section.model_fields.get(str(part)):
            section = _section_in(field.annotation) or section
    return [key for key in section.model_fields if key not in ("internal", "questions")]


def _section_in(annotation: object) -> type[BaseModel] | None:
    """The section that validates a field, however deep in lists and unions it is named."""
    if annotation is Method:
        return MethodEntry
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_section_in, get_args(annotation))), None)
