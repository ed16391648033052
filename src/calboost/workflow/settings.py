"""A job's settings: its part of the config, and digests of the code and the data that it reads.

They are a small input file that is named after its content. So a change to any of them gives the
job a new input, and Snakemake reruns it, with or without its own records in .snakemake/.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import yaml

from calboost.core.errors import InputError
from calboost.support.digests import digest, digest_if_there
from calboost.support.files import Plain, write_if_changed
from calboost.workflow import code


class Settings:
    def __init__(self, path: Path, keys: Plain) -> None:
        self.path = path
        self.keys = keys

    @classmethod
    def write(
        cls,
        folder: Path,
        step: str,
        keys: Plain,
        after: Sequence[Self] = (),
        files: Iterable[Path] = (),
    ) -> Self:
        """`after` are the settings of the jobs that it follows, and `files` are made by no job."""
        checksums = {path.as_posix(): digest_if_there(path) for path in files}
        for earlier in after:
            checksums |= earlier.keys["files"]
        keys = keys | {
            "step": step,
            "code": code.digest_of(step),
            "libraries": code.versions_of(step),
            "files": checksums,
            "after": [earlier.path.stem for earlier in after],
        }
        text = as_yaml(keys)
        path = folder / f"{digest(text)}.yaml"
        write_if_changed(path, text)
        return cls(path, keys)

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(path, yaml.safe_load(path.read_bytes()))

    def verify(self) -> None:
        """Stop if anything was edited since the run began, lest a result get the wrong name."""
        planned = self.keys["files"]
        changed = [name for name in planned if digest_if_there(Path(name)) != planned[name]]
        if code.digest_of(self.keys["step"]) != self.keys["code"]:
            changed.append("calboost's code")
        if changed:
            raise InputError(f"{changed[0]} changed while the run was under way. Run it again.")

    def remove_others(self) -> None:
        """If the job's earlier settings return, they must be newer than its outputs."""
        for path in self.path.parent.glob("*.yaml"):
            if path != self.path:
                path.unlink()


def as_yaml(keys: Plain) -> str:
    """Not JSON, which would turn the keys of a `class_weight` into text."""
    return yaml.safe_dump(keys, sort_keys=False, allow_unicode=True, default_flow_style=None)
