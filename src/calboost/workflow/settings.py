"""A job's settings: its part of the config, and digests of the code and the data that it reads.

They are a small input file that is named after its content. So a change to any of them gives the
job a new input, and Snakemake reruns it, with or without its own records in .snakemake/.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Self

import yaml

from calboost.core.errors import InputError
from calboost.support import code
from calboost.support.digests import digest, digest_if_there
from calboost.support.files import Plain, write_if_changed

_of_calboost = cache(code.of_calboost)  # as it was when the run was planned
_behind = cache(code.behind)


class Settings:
    def __init__(self, path: Path, keys: Plain) -> None:
        self.path = path
        self.keys = keys

    @classmethod
    def write(
        cls,
        folder: Path,
        keys: Plain,
        after: Sequence[Self] = (),
        files: Iterable[Path] = (),
        import_paths: Sequence[str] = (),
    ) -> Self:
        """`after` are the settings of the jobs that it follows.

        `files` are made by no job, and `import_paths` name the outside code that it runs.
        """
        checksums = {path.as_posix(): digest_if_there(path) for path in files}
        for earlier in after:
            checksums |= earlier.keys["files"]
        keys = keys | {
            "code": _of_calboost(),
            "libraries": code.libraries(),
            "import_paths": list(import_paths),
            "outside_code": _behind(tuple(import_paths)),
            "files": checksums,
            "after": [earlier.path.stem for earlier in after],
        }
        text = as_yaml(keys)
        path = folder / f"{digest(text)}.yaml"
        write_if_changed(path, text)
        return cls(path, keys)

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(path, yaml.load(path.read_bytes(), yaml.CSafeLoader))

    def verify(self) -> None:
        """Stop if anything was edited since the run began, lest a result get the wrong name."""
        planned = self.keys["files"]
        changed = [name for name in planned if digest_if_there(Path(name)) != planned[name]]
        if code.of_calboost() != self.keys["code"]:
            changed.append("calboost's code")
        if code.behind(self.keys["import_paths"]) != self.keys["outside_code"]:
            changed.append("Your own code, or a package,")
        if changed:
            raise InputError(f"{changed[0]} changed while the run was under way. Run it again.")

    def remove_others(self) -> None:
        """If the job's earlier settings return, they must be newer than its outputs."""
        for path in self.path.parent.glob("*.yaml"):
            if path != self.path:
                path.unlink()


def as_yaml(keys: Plain) -> str:
    """Not JSON, which would turn the keys of a `class_weight` into text."""
    return yaml.dump(
        keys, None, yaml.CSafeDumper, sort_keys=False, allow_unicode=True, default_flow_style=None
    )
