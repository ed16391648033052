"""The code that each step runs. Snakemake cannot see an edit to it, so settings carry its digest.

A test checks these lists against what each step imports.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from calboost.support.digests import digest, file_digest
from calboost.workflow.layout import PACKAGE


class Code(NamedTuple):
    parts: list[str]  # of calboost: folders and files
    libraries: list[str]


BASICS = ["support", "discover.py", "progress.py", "core"]
READING = ["reading", "data", "members/__init__.py", "members/encoding.py"]
FITTING = [
    "members",
    "methods",
    "data",
    "evaluation/current.py",
    "evaluation/drivers.py",
    "evaluation/experiment.py",
    "evaluation/fitting.py",
    "evaluation/forecast.py",
    "evaluation/predictions.py",
    "replication/thinning.py",
]
TABLES = ["version.py", *READING, *FITTING, "evaluation", "replication", "deciding"]
NUMERICS = ["numpy", "numba", "scipy", "scikit-learn"]
READERS = ["beautifulsoup4", "clevercsv", "liac-arff", "openpyxl", "pandas", "pyarrow"]

STEPS = {
    "prepare": Code(READING, [*NUMERICS, *READERS]),
    "fit": Code(FITTING, NUMERICS),
    "score": Code(TABLES, ["pandas"]),
    "model": Code(TABLES, NUMERICS),
    "predictions": Code(FITTING, ["pyarrow"]),
    "figures": Code([*TABLES, "report"], ["matplotlib"]),
    "report": Code([*TABLES, "report", "config/wording.py"], ["jinja2"]),
}


def files_of(step: str) -> list[Path]:
    files = set()
    for part in (*BASICS, *STEPS[step].parts, f"workflow/steps/{step}.py"):
        files.update(_files_in(PACKAGE / part))
    return sorted(files)


def digest_of(step: str) -> str:
    """It goes by content, and not by where calboost is installed."""
    return digest([_checksum(path) for path in files_of(step)])


def versions_of(step: str) -> dict[str, str]:
    return {library: _version(library) for library in STEPS[step].libraries}


@cache
def _files_in(part: Path) -> list[Path]:
    if part.is_file():
        return [part]
    return [path for path in part.rglob("*") if path.suffix in (".py", ".html", ".css")]


_checksum = cache(file_digest)


@cache
def _version(library: str) -> str:
    from importlib import metadata  # which jobs do not need

    return metadata.version(library)
