"""From config.yaml, a study and the command line to one validated config."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from calboost.config.model import Config
from calboost.config.syntax import as_typed, read_yaml
from calboost.errors import InputError, suggest


@cache
def catalogue() -> dict[str, Any]:
    """The datasets of the two papers, by name."""
    return read_yaml(Path(__file__).with_name("catalogue.yaml"))


def load(
    path: Path, study_folders: list[Path], overrides: dict[str, Any], typed: Collection[str] = ()
) -> Config:
    """A study's top-level keys replace the file's. Overrides merge, as Snakemake's always do.

    `typed` names the overrides that come from --config, in which Snakemake leaves all as text.
    """
    if "methods" in overrides:
        overrides = overrides | {"methods": _retype(overrides["methods"], "methods" in typed)}
    if not path.exists():
        raise InputError(f"There is no {path} here. `calboost init .` writes one.")
    raw = _lay({}, read_yaml(path), merge=False)
    study = str(overrides.get("study", raw.get("study", "paper")))
    if study != "paper":
        studies = {p.stem: p for folder in study_folders for p in sorted(folder.glob("*.yaml"))}
        if study not in studies:
            raise InputError(f"There is no study {study!r}. {suggest(study, ['paper', *studies])}")
        raw = _lay(raw, read_yaml(studies[study]), merge=False)
    config: Config = validate(_lay(raw, overrides, merge=True) | {"study": study})
    return config


def validate(raw: dict[str, Any], section: Any = Config) -> Any:
    """Build the config, or a section of it, or list all that is wrong with it."""
    try:
        return section.model_validate(raw)
    except ValidationError as error:
        problems = "".join(f"\n  {_explain(problem)}" for problem in error.errors())
        raise InputError(f"The config is not valid (see docs/config.md):{problems}") from None


def _lay(below: dict[str, Any], above: dict[str, Any], merge: bool) -> dict[str, Any]:
    """Lay one config over another. `datasets` as a list picks known datasets by name."""

    def find(name: str, known: dict[str, Any]) -> Any:
        if name not in known:
            raise InputError(f"datasets: {name!r} is not defined. {suggest(name, known)}")
        return known[name]

    result = _merge(below, above) if merge else below | above
    if isinstance(names := above.get("datasets"), list | str):
        own = below.get("datasets")
        known = catalogue() | (own if isinstance(own, dict) else {})
        names = [names] if isinstance(names, str) else names
        result["datasets"] = {str(name): find(str(name), known) for name in names}
    elif isinstance(names, dict):
        built_in = [name for name, entry in names.items() if entry == "built-in"]
        result["datasets"] = result["datasets"] | {n: find(str(n), catalogue()) for n in built_in}
    return result


def _retype(value: Any, all_text: bool, in_params: bool = False) -> Any:
    """Give a classifier's `params` their types, which nothing else knows.

    From a --configfile, the only numbers that arrive as text are those like 1e-3.
    """
    if isinstance(value, list):
        return [_retype(item, all_text, in_params) for item in value]
    if isinstance(value, dict):
        return {
            _retype(key, all_text, in_params): _retype(item, all_text, in_params or key == "params")
            for key, item in value.items()
        }
    lost = isinstance(value, str) and (all_text or re.fullmatch(r"[-+]?[\d.]+[eE][-+]?\d+", value))
    return as_typed(value) if in_params and lost else value


def _merge(below: Any, above: Any) -> Any:
    if not (isinstance(below, dict) and isinstance(above, dict)):
        return above
    return below | {key: _merge(below.get(key), value) for key, value in above.items()}


def _explain(problem: ErrorDetails) -> str:
    location = [part for part in problem["loc"] if part != "[key]"]
    key = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in location)[1:]
    match problem["type"]:
        case "extra_forbidden":
            return f"{key}: unknown key. {suggest(str(location[-1]), _keys_beside(location))}"
        case "missing":
            return f"{key}: missing; add it."
        case "value_error":
            return f"{key}: {problem['msg'].removeprefix('Value error, ')}"
        case "model_type" | "dict_type":
            return f"{key}: should be `key: value` pairs, not {problem['input']!r}."
        case "too_short":
            return f"{key}: is empty; give at least one."
    return f"{key}: {problem['msg'].removeprefix('Input ')}, not {problem['input']!r}."


def _keys_beside(location: list[int | str]) -> list[str]:
    """The keys that the section holding this location accepts."""

    def section_in(annotation: Any) -> type[BaseModel] | None:
        if isinstance(annotation, type) and issubclass(annotation, BaseModel):
            return annotation
        return next(filter(None, map(section_in, get_args(annotation))), None)

    section: type[BaseModel] = Config
    for part in location[:-1]:
        if field := section.model_fields.get(str(part)):
            section = section_in(field.annotation) or section
    return [key for key in section.model_fields if key != "internal"]
