"""Fits that are kept from one run to the next, so that only new ones need be made."""

import re
import shutil
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

from calboost.support import code
from calboost.support.digests import LENGTH, digest
from calboost.support.files import write_together

UNPACKED = 0  # zlib's level. It is there for its checksum


class Cache:
    """A key is `basis/name`. The basis is a digest of the rows and the code that made an entry."""

    def __init__(self, folder: Path | None = None) -> None:
        """With no folder, it lasts as long as the object."""
        self.folder = folder
        self._in_memory: dict[str, bytes] = {}
        self._bases: set[str] = set()
        self._code = code.of_calboost(), code.libraries()

    def basis(self, rows: object, import_paths: Iterable[str] = ()) -> str:
        basis = digest(rows, self._code, code.behind(import_paths))
        self._bases.add(basis)
        return basis

    def get(self, key: str) -> bytes | None:
        """None if it is missing or damaged."""
        if self.folder is None:
            return self._in_memory.get(key)
        try:
            return zlib.decompress((self.folder / key).read_bytes())
        except (FileNotFoundError, zlib.error):
            return None

    def __getitem__(self, key: str) -> bytes:
        content = self.get(key)
        if content is None:
            raise OSError(f"{key} was removed from {self.folder} during the run. Run it again.")
        return content

    def __setitem__(self, key: str, content: bytes) -> None:
        if self.folder is None:
            self._in_memory[key] = content
        else:
            write_together({self.folder / key: zlib.compress(content, UNPACKED)})

    def made(self, key: str, make: Callable[[], bytes]) -> bytes:
        content = self.get(key)
        if content is None:
            content = self[key] = make()
        return content

    def prune(self) -> None:
        """Remove the fits to other rows, or by other code, than those that were asked for."""
        for path in self.folder.glob("*") if self.folder else ():
            is_a_basis = re.fullmatch(f"[0-9a-f]{{{LENGTH}}}", path.name)
            if is_a_basis and path.name not in self._bases:
                shutil.rmtree(path)
