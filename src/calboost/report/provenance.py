"""Which code and data made a result."""

import json
import os
import platform
import shlex
import shutil
import subprocess
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from calboost.data.info import Info

NEW_ROWS = "next_month.csv"
PACKAGES = [
    "calboost",
    "numpy",
    "numba",
    "scipy",
    "pandas",
    "scikit-learn",
    "matplotlib",
    "snakemake",
]


class Provenance(NamedTuple):
    study: str | None  # None for the paper's
    config: str  # as YAML that a user could run
    datasets: list[Info]
    commit: str
    versions: dict[str, str]
    origins: dict[str, str]  # of each classifier from outside calboost
    as_shipped: bool  # whether a clone runs this very config under that study's name
    addresses: dict[str, list[str]]  # by dataset, the first for each file that is downloaded
    seconds: float  # of all the fits
    command: str | None  # `calboost compare` with its flags, if that made the result
    model: str | None  # the path of the saved one, from the run's folder

    @property
    def predict_command(self) -> str:
        """`compare` is not run from its own folder, so its model goes by the full path."""
        model = os.path.abspath(str(self.model)) if self.command else str(self.model)
        return shlex.join(["calboost", "predict", model, NEW_ROWS, "--out", "decisions.csv"])


def versions() -> dict[str, str]:
    return {"Python": platform.python_version()} | {p: metadata.version(p) for p in PACKAGES}


def commit(root: Path) -> str:
    """The commit of the checkout at `root`, or the one that pip installed from."""
    if not _is_checkout(root):
        origin = json.loads(metadata.distribution("calboost").read_text("direct_url.json") or "{}")
        return str(origin.get("vcs_info", {}).get("commit_id", "not known: not installed from git"))

    head = _git(root, "rev-parse", "HEAD").strip()
    if is_edited(root, "src", "workflow"):
        return f"{head} with uncommitted changes to the code"
    return head


def is_edited(root: Path, *paths: str) -> bool:
    return _is_checkout(root) and bool(_git(root, "status", "--porcelain", *paths))


def _is_checkout(root: Path) -> bool:
    return (root / ".git").exists() and bool(shutil.which("git"))


def _git(root: Path, *words: str) -> str:
    return subprocess.run(["git", "-C", root, *words], capture_output=True, text=True).stdout
