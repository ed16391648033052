"""Where a study's files go, relative to the working folder."""

import os
import re
from pathlib import Path

from calboost.config.datasets import Remote
from calboost.digest import digest
from calboost.workflow.store import Stored


class Layout:
    def __init__(self, study: str = "paper", root: Path = Path()) -> None:
        below = "" if study == "paper" else study
        self.results, self.figures = root / "results" / below, root / "figures" / below
        self.store, self.logs = self.results / "_store", self.results / "_logs"
        self.report, self.verdict = self.results / "report.html", self.store / "verdict.txt"
        self.model = root / "model.json" if not below else self.results / "model.json"
        self.orders = self.store / "orders"  # the jobs of the run that is under way
        self.format_1 = self.results / "_work"  # what release 2799b5a kept its work in

    def dataset(self, name: str) -> Stored:
        """Its folder has its name where that is plain, so no wildcard or shell sees an odd one."""
        plain = re.fullmatch(r"[A-Za-z0-9]\w*", name, re.ASCII)
        return Stored(name, self.store / "datasets" / (name if plain else f"_{digest(name)}"))

    def receipt(self, job: str) -> Path:
        return self.store / "receipts" / f"{job}.json"

    def log(self, job: str) -> Path:
        return self.logs / f"{job}.log"


def file_for(source: str | Remote) -> Path:
    """A local file, or where a download is kept."""
    if isinstance(source, Remote):
        return Path("data/raw", digest(source.sha256 or source.urls), source.filename)
    return Path(os.path.expanduser(source))
