"""Work that a job keeps between its runs, so that it need only fit what is new."""

import json
import shutil
from collections.abc import Collection
from pathlib import Path
from zipfile import ZipFile

from calboost.support.files import DAMAGED, Plain, atomic, write_text

FINISHED = "finished"  # the file that says which inputs the job last finished on


class Cache:
    """A key is `basis/name`. The basis is a digest of the rows and the code that made an entry."""

    def __init__(self, folder: Path, inputs: str) -> None:
        """`inputs` is a digest of all that the job reads.

        A job that runs on the very inputs that it last finished on was forced, or has lost an
        output. Then it starts afresh.
        """
        self.folder = folder
        finished = folder / FINISHED
        if finished.exists() and finished.read_text() == inputs:
            self.keep_only(())
        finished.unlink(missing_ok=True)

    def keep_only(self, bases: Collection[str]) -> None:
        for path in self.folder.glob("*"):
            if path.is_dir() and path.name not in bases:
                shutil.rmtree(path)

    def note(self, key: str) -> Plain | None:
        """What was noted beside an entry, or None if it is missing or damaged."""
        try:
            with ZipFile(self.folder / key) as entry:
                is_sound = entry.testzip() is None
                return json.loads(entry.read("note")) if is_sound else None
        except (*DAMAGED, KeyError):
            return None

    def has(self, key: str) -> bool:
        return self.note(key) is not None

    def read(self, key: str) -> bytes:
        with ZipFile(self.folder / key) as entry:
            return entry.read("content")

    def write(self, key: str, content: bytes, note: Plain | None = None) -> None:
        with atomic(self.folder / key) as scratch, ZipFile(scratch, "w") as entry:
            entry.writestr("note", json.dumps(note or {}))
            entry.writestr("content", content)

    def finish(self, inputs: str) -> None:
        write_text(self.folder / FINISHED, inputs)
