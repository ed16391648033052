"""From config.yaml, a study and the command line to one validated config."""

import glob
import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from calboost.config.model import DEFAULT_STUDY, Config, config_of
from calboost.config.syntax import as_typed, read_yaml
from calboost.core.errors import InputError, suggest
from calboost.keys.base import as_list
from calboost.support.files import Plain

EXPONENT_FORM = re.compile(r"[-+]?[\d.]+[eE][-+]?\d+")  # such as 1e-3

ENDING = r"(?i)\.[a-z]+(\.(gz|zip))?$"  # but not the .2024 of sales.2024.csv
PLACES = {"path", "urls", "parts", "bundled", "sha256", "test"}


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
    return config_of(keys | {"study": study})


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
                retype(key, in_params): retype(item, in_params or key in ("params", "sweep"))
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


def stem_of(file_name: str) -> str:
    return re.sub(ENDING, "", file_name)


def expanded(datasets: Plain) -> Plain:
    found: Plain = {}
    for name, entry in datasets.items():
        several = {name: entry}
        if isinstance(entry, dict) and "each" in entry:
            several = _for_each(name, entry)
        if twice := sorted(several.keys() & found.keys()):
            raise _named_twice(twice[0])
        found |= several
    return found


def _for_each(name: str, entry: Plain) -> Plain:
    keys = dict(entry)
    patterns = as_list(keys.pop("each"))
    if clashing := sorted(PLACES & keys.keys()):
        raise InputError(f"datasets.{name}: `each` finds the files; remove `{clashing[0]}`.")
    datasets = {}
    for pattern in map(str, patterns):
        matches = glob.glob(os.path.expanduser(pattern), recursive=True)
        paths = sorted(filter(os.path.isfile, matches))
        if not paths:
            raise InputError(f"datasets.{name}: no file matches {pattern!r} from {Path.cwd()}.")
        for path in paths:
            stem = stem_of(Path(path).name)
            if stem in datasets:
                raise _named_twice(stem)
            datasets[stem] = keys | {"path": path}
    return datasets


def _named_twice(name: str) -> InputError:
    return InputError(
        f"datasets: two would be called {name!r}, since `each` names them after their files. "
        "Rename one, or narrow the pattern."
    )
