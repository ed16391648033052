"""From config.yaml, a study and the command line to one validated config."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from calboost.config.each import expanded
from calboost.config.model import Config
from calboost.config.syntax import as_typed, read_yaml
from calboost.config.validate import validate
from calboost.core.errors import InputError, suggest
from calboost.core.plain import Plain

DEFAULT_STUDY = "paper"
EXPONENT_FORM = re.compile(r"[-+]?[\d.]+[eE][-+]?\d+")  # such as 1e-3


@cache
def catalogue() -> Plain:
    """The datasets of the two papers, by name."""
    return read_yaml(Path(__file__).with_name("catalogue.yaml"))


def load(path: Path, study_folders: list[Path], overrides: Plain) -> Config:
    """A study's top-level keys replace the file's. Overrides merge, as Snakemake's always do."""
    if not path.exists():
        raise InputError(f"There is no {path} here. `calboost init .` writes one.")
    keys = _lay({}, read_yaml(path), merge=False)
    study = str(overrides.get("study", keys.get("study", DEFAULT_STUDY)))
    if study != DEFAULT_STUDY:
        keys = _lay(keys, read_yaml(_find_study(study, study_folders)), merge=False)
    keys = _lay(keys, _with_typed_params(overrides), merge=True)
    return validate(keys | {"study": study}, Config)


def _find_study(study: str, folders: list[Path]) -> Path:
    """A later folder's study comes before an earlier one's."""
    studies = {path.stem: path for folder in folders for path in sorted(folder.glob("*.yaml"))}
    if study not in studies:
        known = [DEFAULT_STUDY, *studies]
        raise InputError(f"There is no study {study!r}. {suggest(study, known)}")
    return studies[study]


def _lay(below: Plain, above: Plain, merge: bool) -> Plain:
    """Lay one config over another. `datasets` as a list picks known datasets by name."""
    laid = _merge(below, above) if merge else below | above
    datasets = above.get("datasets")
    if isinstance(datasets, str):
        datasets = [datasets]
    if isinstance(datasets, list):
        known = catalogue()
        if isinstance(below.get("datasets"), dict):
            known = known | below["datasets"]
        laid["datasets"] = {str(name): _find_dataset(str(name), known) for name in datasets}
    elif isinstance(datasets, dict):
        built_in = [name for name, entry in datasets.items() if entry == "built-in"]
        definitions = {name: _find_dataset(str(name), catalogue()) for name in built_in}
        laid["datasets"] = expanded(laid["datasets"] | definitions)
    return laid


def _find_dataset(name: str, known: Plain) -> object:
    if name not in known:
        raise InputError(f"datasets: {name!r} is not defined. {suggest(name, known)}")
    return known[name]


def _merge(below: Plain, above: Plain) -> Plain:
    merged = dict(below)
    for key, value in above.items():
        if isinstance(value, dict) and isinstance(below.get(key), dict):
            value = _merge(below[key], value)
        merged[key] = value
    return merged


def _with_typed_params(overrides: Plain) -> Plain:
    """Give a classifier's `params` their types, which no validation knows.

    Snakemake leaves all that comes from --config as text. From a --configfile, the only numbers
    that arrive as text are those like 1e-3.
    """
    if "methods" not in overrides:
        return overrides
    all_text = all(isinstance(value, str) for value in _scalars(overrides["methods"]))

    def retype(value: object, in_params: bool) -> object:
        if isinstance(value, list):
            return [retype(item, in_params) for item in value]
        if isinstance(value, dict):
            return {
                retype(key, in_params): retype(item, in_params or key == "params")
                for key, item in value.items()
            }
        if in_params and isinstance(value, str) and (all_text or EXPONENT_FORM.fullmatch(value)):
            return as_typed(value)
        return value

    return overrides | {"methods": retype(overrides["methods"], in_params=False)}


def _scalars(value: object) -> Iterator[object]:
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list):
        yield value
        return
    for item in value:
        yield from _scalars(item)
