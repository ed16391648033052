"""The account of a prepared dataset, and its file. This module imports nothing slow."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from calboost.core.notice import Notice
from calboost.core.plain import Plain
from calboost.files import write_text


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
    remarks: list[Notice]  # the other warnings
    negative_values: list[str]  # of the label, as the table spells them
    positive_values: list[str]
    columns: list[str]  # the names of those that are features
    schema: Plain
    prices: Plain | None
    ratio: float | None  # the mean one, where there are prices

    @property
    def warnings(self) -> list[Notice]:
        return self.doubts + self.remarks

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
