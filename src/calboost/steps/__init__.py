"""Internal. One module per rule of the workflow: it reads its inputs and writes its outputs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Job:
    spec: dict[str, Any]  # the rule's slice of the config
    inputs: list[Path]
    outputs: list[Path]
    threads: int

    def input(self, name: str) -> Path:
        return next(path for path in self.inputs if path.name == name)

    def output(self, name: str) -> Path:
        return next(path for path in self.outputs if path.name == name)
