"""The folder that `compare` writes. It never holds a mix of two comparisons."""

import filecmp
import json
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from calboost.core.errors import InputError
from calboost.support.digests import file_digest
from calboost.support.files import Plain, copy_access, write_text
from calboost.support.remote import is_url
from calboost.workflow.layout import Layout

ELSEWHERE = "Choose a folder with --out."
PRIVATE = 0o700
STAMP = "# Written by `calboost compare`, which replaces this file at each run.\n"


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.layout = Layout(root=root)
        self.config = root / "config.yaml"
        self.previous = root / ".calboost-previous"  # the last comparison, until the next has ended

    def check_replaceable(self, table: str | None) -> None:
        """Keep a user's own files and, if a table is given, the results for any other."""
        if not self.config.exists():
            if self.layout.model.exists():
                raise InputError(f"{self.root} has a model.json of its own. {ELSEWHERE}")
            return
        text = self.config.read_text("utf-8", "replace")
        if not text.startswith(STAMP):
            raise InputError(f"{self.root} has a config.yaml of its own. {ELSEWHERE}")
        found = re.search(r'"path": (".*")', text)
        if table and found:
            earlier = json.loads(found[1])
            if _is_another_table(earlier, table):
                raise InputError(f"{self.root} holds the results for {earlier}. {ELSEWHERE}")

    def begin(self, keys: Plain, table: str) -> bool:
        """Write the config, having set aside any other comparison. Say whether it is a new one."""
        text = STAMP
        if not is_url(table):
            text += f"# The table's SHA-256 is {file_digest(Path(table))}.\n"
        text += json.dumps(keys, indent=2, ensure_ascii=False) + "\n"
        if self.config.exists() and self.config.read_bytes() == text.encode():
            return False

        self._forget()
        self.previous.mkdir(PRIVATE)
        for path in self._outputs():
            _move(path, self._aside(path))
        for path in filter(Path.exists, self._work()):  # copied, since its fits may serve again
            shutil.copytree(path, self._aside(path), symlinks=True)
        if self.config.exists():
            shutil.copy2(self.config, self._aside(self.config))
        write_text(self.config, text)
        return True

    def finish(self) -> None:
        """A new file is as private as the one that it replaces."""
        for path in self._outputs():
            if self._aside(path).exists():
                copy_access(self._aside(path), path)
        self._forget()

    def undo(self) -> None:
        """Put everything back as it was before `begin`."""
        for path in (*self._outputs(), self.config):
            path.unlink()
        for path in self._work():
            shutil.rmtree(path, ignore_errors=True)
        for folder in (self.layout.results / "latex", self.layout.results, self.layout.figures):
            with suppress(OSError):  # unless it is empty
                folder.rmdir()

        if self._aside(self.config).exists():  # first, lest a model be taken for the user's own
            _move(self._aside(self.config), self.config)
        for path in self._work():
            if self._aside(path).exists():
                _move(self._aside(path), path)
        for path in [path for path in self.previous.rglob("*") if path.is_file()]:
            _move(path, self.root / path.relative_to(self.previous))
        self._forget()

    def _forget(self) -> None:
        shutil.rmtree(self.previous, ignore_errors=True)

    def _outputs(self) -> list[Path]:
        """The files that a comparison has written for its user, the model and the page first."""
        if not any(map(Path.exists, (self.layout.model, self.layout.results, self.layout.figures))):
            return []
        from calboost.workflow.plan import all_outputs  # slow to import

        return [path for path in all_outputs(self.layout) if path.exists()]

    def _work(self) -> list[Path]:
        return [self.layout.store, self.layout.logs, self.root / ".snakemake"]

    def _aside(self, path: Path) -> Path:
        return self.previous / path.relative_to(self.root)


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)


def _is_another_table(earlier: str, path: str) -> bool:
    """An earlier file that is gone may just have been moved."""
    if os.path.isfile(earlier) and os.path.isfile(path):
        return not filecmp.cmp(earlier, path, shallow=False)
    return earlier != path and (is_url(earlier) or os.path.isfile(earlier))
