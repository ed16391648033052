"""Where a run's files go, and the record of which of them calboost wrote.

Each part of the output, such as the tables, has a list of its files with their SHA-256. Only a file
that is still as it is listed is ever removed, or taken for a result.
"""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from calboost.support.digests import digest_if_there
from calboost.support.files import PARTIAL, write_together

Files = Mapping[Path, bytes]
Listed = list[tuple[Path, str]]  # a file is there twice while it is being replaced


class Folder:
    def __init__(self, root: Path = Path(), below: str = "") -> None:
        """A study other than the paper's has its files `below` results/ and figures/."""
        self.root = root
        self.results = root / "results" / below
        self.figures = root / "figures" / below
        self.store = self.results / "_store"
        self.logs = self.results / "_logs"
        self.report = self.results / "report.html"
        self.protocol = self.results / "protocol.json"
        self.model = (self.results if below else root) / "model.json"

    def table(self, name: str) -> Path:
        return self.results / f"{name}.csv"

    def write(self, parts: Mapping[str, Files]) -> None:
        """Replace these parts, and remove what they had and no longer have.

        Nothing is replaced until all has been written, and no file is ever missing from the lists.
        """
        old = {part: self.listed(part) for part in parts}
        new = {part: _checksums(files) for part, files in parts.items()}
        contents = {path: content for files in parts.values() for path, content in files.items()}
        write_together(self._lists({part: old[part] + new[part] for part in parts}) | contents)
        for listed in old.values():
            for path in _intact(listed) - contents.keys():
                path.unlink()
        write_together(self._lists(new))

    def listed(self, part: str) -> Listed:
        record = self._list_of(part)
        lines = record.read_text("utf-8").splitlines() if record.exists() else []
        pairs = (line.partition("  ") for line in lines)
        return [(self.root / name, checksum) for checksum, _, name in pairs]

    def own_files(self, *parts: str) -> set[Path]:
        """Those that are still as calboost wrote them."""
        return _intact(entry for part in parts for entry in self.listed(part))

    def clear_litter(self) -> None:
        """What a killed run left half written."""
        for folder in (self.root, self.results, self.results / "latex", self.figures):
            for scratch in folder.glob(f"{PARTIAL}*"):
                scratch.unlink()

    def _list_of(self, part: str) -> Path:
        return self.store / f"{part}.sha256"

    def _lists(self, by_part: Mapping[str, Listed]) -> dict[Path, bytes]:
        """In the format of `sha256sum`."""
        lists = {}
        for part, listed in by_part.items():
            lines = [f"{sha}  {path.relative_to(self.root).as_posix()}\n" for path, sha in listed]
            lists[self._list_of(part)] = "".join(dict.fromkeys(lines)).encode()
        return lists


def _checksums(files: Files) -> Listed:
    return [(path, hashlib.sha256(content).hexdigest()) for path, content in files.items()]


def _intact(listed: Iterable[tuple[Path, str]]) -> set[Path]:
    return {path for path, checksum in listed if digest_if_there(path) == checksum}


def within(folder: Path, files: Mapping[str, str] | Mapping[str, bytes]) -> dict[Path, bytes]:
    found = {}
    for name, content in files.items():
        found[folder / name] = content.encode() if isinstance(content, str) else content
    return found
