"""What a page says of the code and the config that made it."""

import json
import platform
import shutil
import subprocess
from importlib import metadata
from pathlib import Path

from calboost import __version__
from calboost.config.experiment import published_datasets
from calboost.config.model import DEFAULT_STUDY, Config
from calboost.core.errors import is_import_path, without_passwords
from calboost.keys.table import Dataset
from calboost.report.page import Provenance
from calboost.support import code
from calboost.support.files import PROJECT, Plain
from calboost.support.remote import Remote
from calboost.workflow.settings import as_yaml

PACKAGES = ["numpy", "numba", "scipy", "pandas", "scikit-learn", "matplotlib", "snakemake"]


def provenance_of(config: Config) -> Provenance:
    return Provenance(
        study=None if config.study == DEFAULT_STUDY else config.study,
        config=without_passwords(as_yaml(standalone(config))),
        effective_config=without_passwords(as_yaml(config.effective())),
        commit=commit(PROJECT),
        versions=versions(),
        origins=code.origins([*import_paths(config), *own_metrics(config)]),
        as_shipped=False,
        addresses={name: _addresses(dataset) for name, dataset in config.datasets.items()},
    )


def import_paths(config: Config) -> list[str]:
    return sorted({path for method in config.methods_run for path in method.import_paths()})


def own_metrics(config: Config) -> list[str]:
    names = [entry.name for entry in config.metrics]
    return sorted(set(filter(is_import_path, [*names, config.rank_by or ""])))


def _addresses(dataset: Dataset) -> list[str]:
    remotes = [source for source in dataset.sources if isinstance(source, Remote)]
    return [without_passwords(remote.urls[0]) for remote in remotes]


def standalone(config: Config) -> Plain:
    """The config as a user would write it, with no study to lay over it."""
    keys = config.effective()
    keys["datasets"] |= dict.fromkeys(published_datasets(config), "built-in")
    del keys["study"]
    return keys


def versions() -> dict[str, str]:
    own = {"Python": platform.python_version(), "calboost": __version__}
    return own | {p: metadata.version(p) for p in PACKAGES}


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
