"""The account of a prepared dataset, and its file."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from calboost.core.notice import Notice
from calboost.data.prices import Prices
from calboost.data.schema import Schema
from calboost.support.files import write_text

# The kinds of notice that are notes, and no warnings.
HARMLESS = "id", "id_or_text", "index", "empty", "no_input", "read_as", "encoding"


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
    categories: list[list[str]]  # of each feature, as the table spells them
    segments: list[str]  # their names
    schema: Schema
    prices: Prices | None  # where it has costs in money
    avoided: list[Notice] = field(default_factory=list)  # the traps, and what was done about each

    @property
    def warnings(self) -> list[Notice]:
        return self.doubts + [notice for notice in self.remarks if notice.kind not in HARMLESS]

    @property
    def harmless(self) -> list[Notice]:
        return [notice for notice in self.remarks if notice.kind in HARMLESS]

    def reading_text(self) -> str:
        return "\n".join([f"Read {self.dataset}:", *(f"  {note}" for note in self.notes)])

    def save(self, path: Path) -> None:
        plain = asdict(self) | {"prices": self.prices and self.prices.plain()}
        write_text(path, json.dumps(plain, indent=1))

    @classmethod
    def load(cls, path: Path) -> Self:
        plain = json.loads(path.read_bytes())
        for name in ("doubts", "remarks", "avoided"):
            plain[name] = [Notice.from_plain(notice) for notice in plain[name]]
        plain["schema"] = Schema.from_plain(plain["schema"])
        if plain["prices"]:
            plain["prices"] = Prices.from_plain(plain["prices"], plain["schema"])
        return cls(**plain)
