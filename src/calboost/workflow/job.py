"""A job, and the receipt that says whether its files are still what it would make.

Snakemake's own record lives in .snakemake/, goes by dates, and knows nothing of imported code. A
receipt lies beside the results and goes by content, so it survives a copy and notices an edit.
"""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from calboost.digest import digest, file_digest
from calboost.errors import InputError
from calboost.files import write_text


def checksum(path: Path) -> str | None:
    return file_digest(path) if path.is_file() else None


@dataclass
class Job:
    name: str  # its step, then its batch of datasets if it has one: "fit/churn"
    receipt: Path
    log: Path
    arguments: dict[str, Any]
    settings: dict[str, Any]  # arguments that decide no result, such as a timeout
    after: list[Path]  # the receipts of the jobs whose files it reads
    watched: dict[Path, str | None]  # the data and code that it depends on, as they were planned
    versions: dict[str, str]
    outputs: list[Path] = field(default_factory=list)  # those that users see
    owns: list[Path] = field(default_factory=list)  # all that it could write under any config
    threads: int = 1

    @property
    def step(self) -> str:
        return self.name.partition("/")[0]

    @cached_property
    def key(self) -> str:
        """Files count by their order and content, and not by where they are installed."""
        return digest(repr(self.arguments), list(self.watched.values()), self.versions)

    def verify(self) -> None:
        """Stop if a file was edited since the run began, lest a result get the wrong key."""
        for path, planned in self.watched.items():
            if checksum(path) != planned:
                raise InputError(f"{path} changed while the run was under way. Run it again.")

    def sign(self, written: list[Path]) -> None:
        files = {str(path): file_digest(path) for path in written}
        record = {"key": self.key, "after": self._upstream(), "files": files}
        write_text(self.receipt, json.dumps(record, indent=1))

    def current(self) -> bool:
        signed = read_record(self.receipt)
        return signed.get("key") == self.key and not self.orphaned() and not altered(self.receipt)

    def orphaned(self) -> bool:
        """Whether what it read has since been replaced."""
        return read_record(self.receipt).get("after") != self._upstream()

    def _upstream(self) -> list[str | None]:
        return [checksum(receipt) for receipt in self.after]


def read_record(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError):
        return {}


def altered(receipt: Path) -> list[str]:
    """The files that are no longer as their job left them."""
    files = read_record(receipt).get("files", {})
    return [path for path, signed in files.items() if checksum(Path(path)) != signed]
