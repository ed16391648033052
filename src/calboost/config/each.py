"""`each`: one entry under `datasets` that stands for a dataset for each file."""

import glob
import os
import re
from pathlib import Path

from calboost.config.base import as_list
from calboost.core.errors import InputError
from calboost.core.plain import Plain

ENDING = r"(?i)\.[a-z]+(\.(gz|zip))?$"  # but not the .2024 of sales.2024.csv
PLACES = {"path", "urls", "parts", "bundled", "sha256", "test"}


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
