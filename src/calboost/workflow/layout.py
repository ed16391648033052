"""Where calboost's own files are, and where a study's go. The rules name the rest."""

import re
from pathlib import Path

from calboost.support.digests import digest
from calboost.support.remote import Remote

PACKAGE = Path(__file__).parents[1]
# A checkout holds the workflow at its root, and a wheel holds a copy.
PROJECT = PACKAGE / "_project" if (PACKAGE / "_project").exists() else PACKAGE.parents[1]

DOWNLOADS = Path("data/raw")
PLAIN_NAME = r"[A-Za-z0-9][A-Za-z0-9_-]*"


class Layout:
    def __init__(self, study: str = "paper", root: Path = Path()) -> None:
        below = "" if study == "paper" else study
        self.results = root / "results" / below
        self.figures = root / "figures" / below
        self.store = self.results / "_store"
        self.logs = self.results / "_logs"
        self.report = self.results / "report.html"
        self.verdict = self.store / "verdict.txt"
        self.model = (self.results if below else root) / "model.json"
        self.model_note = self.store / "model.txt"


def wildcard(dataset: str) -> str:
    """A dataset's name in paths: its own where that is plain, so that no shell sees an odd one."""
    return dataset if re.fullmatch(PLAIN_NAME, dataset) else f"_{digest(dataset)}"


def download_path(dataset: str, remote: Remote) -> Path:
    """Another address or checksum is another file."""
    return DOWNLOADS / wildcard(dataset) / digest(remote.identity) / remote.filename
