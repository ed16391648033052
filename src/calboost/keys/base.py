"""What every group of keys shares, and saying what is wrong with one."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from calboost.core.errors import InputError, suggest
from calboost.support.files import Plain

INTERNAL = "internal", "questions", "topic"  # keys that calboost writes for itself
Validated = TypeVar("Validated", bound=BaseModel)


class Section(BaseModel):
    """A mapping in which a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    def given(self) -> Plain:
        """The values that differ from the defaults. A key added later leaves this unchanged."""
        return self.model_dump(mode="json", exclude_defaults=True)


def key(description: str, default: object = None, metavar: str = "X", several: bool = False) -> Any:
    """As a flag, it takes one value or `several`, or none if it is False."""
    flag: Plain = {"metavar": metavar, "several": several}
    return Field(default, description=description, json_schema_extra=flag)


def as_list(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _as_text(value: object) -> object:
    return str(value) if isinstance(value, int | float) else value


def _no_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number, not true or false")
    return value


OneOrMany = BeforeValidator(as_list)
Text = Annotated[str, BeforeValidator(_as_text)]
Count = Annotated[int, BeforeValidator(_no_boolean), Field(ge=1)]
NotNegative = Annotated[float, BeforeValidator(_no_boolean), Field(ge=0)]
Positive = Annotated[float, BeforeValidator(_no_boolean), Field(gt=0)]


Entries = Mapping[type, type[BaseModel]]  # the section that validates each other kind of value


def validate(keys: Plain, section: type[Validated], entries: Entries | None = None) -> Validated:
    """For a config, whose problems are all listed together."""
    try:
        return section.model_validate(keys)
    except ValidationError as error:
        lines = ["The config is not valid (see docs/reference/keys.md):"]
        for problem in error.errors():
            location = [part for part in problem["loc"] if part != "[key]"]
            steps = [f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location]
            where = "".join(steps).removeprefix(".")
            cause = _cause(problem, _keys_beside(location, section, entries or {}))
            lines.append(f"{where}: {cause}" if where else cause)
        raise InputError("\n  ".join(lines)) from None


def validate_options(
    keys: Plain, section: type[Validated], renamed: Mapping[object, str] | None = None
) -> Validated:
    """For a call or a command. It names the first problem, under the option that is at fault.

    An option that is None counts as not given.
    """
    given = {name: _in_python(value) for name, value in keys.items() if value is not None}
    try:
        return section.model_validate(given)
    except ValidationError as error:
        problem, *_ = error.errors()
    if isinstance(original := problem.get("ctx", {}).get("error"), InputError):
        raise original
    cause = _cause(problem, _keys_beside(list(problem["loc"]), section, {}))
    first, *_ = *problem["loc"], ""
    if problem["type"] == "extra_forbidden":
        raise InputError(f"{'.'.join(map(str, problem['loc']))}: {cause}")
    raise InputError(cause, option=(renamed or {}).get(first, str(first)))


def _in_python(value: Any) -> object:
    """NumPy's numbers and arrays, and pandas' lists of columns, as plain ones."""
    if isinstance(value, list | tuple):
        return [_in_python(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _cause(problem: ErrorDetails, known: list[str]) -> str:
    match problem["type"]:
        case "extra_forbidden":
            return f"unknown key. {suggest(str(problem['loc'][-1]), known)}"
        case "missing":
            return "missing; add it."
        case "value_error":
            return problem["msg"].removeprefix("Value error, ")
        case "model_type" | "dict_type":
            return f"should be `key: value` pairs, not {problem['input']!r}."
        case "too_short":
            return "is empty; give at least one."
    return f"{problem['msg'].removeprefix('Input ')}, not {problem['input']!r}."


def _keys_beside(
    location: list[int | str], section: type[BaseModel], entries: Entries
) -> list[str]:
    """The keys that the section holding this location accepts."""
    for part in location[:-1]:
        if field := section.model_fields.get(str(part)):
            section = _section_in(field.annotation, entries) or section
    return [name for name in section.model_fields if name not in INTERNAL]


def _section_in(annotation: object, entries: Entries) -> type[BaseModel] | None:
    """The section that validates a field, however deep in lists and unions it is named."""
    if isinstance(annotation, type):
        return annotation if issubclass(annotation, BaseModel) else entries.get(annotation)
    inner = (_section_in(argument, entries) for argument in get_args(annotation))
    return next(filter(None, inner), None)
