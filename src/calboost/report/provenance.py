"""Which code made a result."""

import json
import platform
import shutil
import subprocess
from importlib import metadata

from calboost.files import PACKAGE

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


def versions() -> dict[str, str]:
    return {"Python": platform.python_version()} | {p: metadata.version(p) for p in PACKAGES}


def commit() -> str:
    """The checkout's commit, or the one that pip installed from."""
    root = PACKAGE.parents[1]
    if (root / ".git").exists() and shutil.which("git"):
        head, changes = (
            subprocess.run(["git", "-C", root, *words], capture_output=True, text=True).stdout
            for words in (["rev-parse", "HEAD"], ["status", "--porcelain", "src", "workflow"])
        )
        return head.strip() + (" with uncommitted changes to the code" if changes else "")
    origin = json.loads(metadata.distribution("calboost").read_text("direct_url.json") or "{}")
    return str(origin.get("vcs_info", {}).get("commit_id", "not known: not installed from git"))
