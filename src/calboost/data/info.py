"""The account of a prepared dataset, and its file. This module imports nothing slow."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from calboost.core.notice import Notice
from calboost.support.files import Plain, write_text

# The kinds of notice that are notes, and no warnings: a column that could be of no use is left out.
HARMLESS = "id", "id_or_text", "index", "empty", "no_input"


@dataclass(frozen=True)
class Info:
    dataset: str
    rows_read: int
    positives: int
    negatives: int
    features: int  # after encoding
    fingerprint: str
    files: list[tuple[str, str]]  # each one's name and SHA-256
    notes: list[str]  # on how they were read
    doubts: list[Notice]  # reasons not to believe the results
    remarks: list[Notice]  # the other notices
    negative_values: list[str]  # of the label, as the table spells them
    positive_values: list[str]
    columns: list[str]  # the names of those that are features
    categories: list[list[str]]  # of each of those, as the table spells them
    segments: list[str]  # their names
    schema: Plain
    prices: Plain | None
    ratio: float | None  # the mean one, where there are prices

    @property
    def warnings(self) -> list[Notice]:
        return self.doubts + [notice for notice in self.remarks if notice.kind not in HARMLESS]

    @property
    def harmless(self) -> list[Notice]:
        return [notice for notice in self.remarks if notice.kind in HARMLESS]

    def reading_text(self) -> str:
        return "\n".join([f"Read {self.dataset}:", *(f"  {note}" for note in self.notes)])

    def save(self, path: Path) -> None:
        write_text(path, json.dumps(asdict(self), indent=1))

    @classmethod
    def load(cls, path: Path) -> Self:
        plain = json.loads(path.read_bytes())
        for name in ("doubts", "remarks"):
            plain[name] = [Notice.from_plain(notice) for notice in plain[name]]
        return cls(**plain)
