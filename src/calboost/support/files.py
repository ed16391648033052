"""Writing files whole or not at all."""

import lzma
import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

Plain = dict[str, Any]  # what JSON or YAML holds, whose shape only its reader knows

PARTIAL = ".partial-"  # starts the name of a folder in which a file is being written
# What reading a damaged or locked archive can raise.
DAMAGED = (
    *(OSError, EOFError, ValueError, RuntimeError),
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=PARTIAL, dir=path.parent) as folder:
        scratch = Path(folder, path.name)
        yield scratch
        if path.exists():
            copy_access(path, scratch)
        os.replace(scratch, path)


def copy_access(old: Path, new: Path) -> None:
    """A private file stays private. Only root may give a file to another owner."""
    status = old.stat()
    with suppress(OSError, AttributeError):  # Windows has no owners
        os.chown(new, -1, status.st_gid)
        os.chown(new, status.st_uid, -1)
    shutil.copymode(old, new)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def write_if_changed(path: Path, text: str) -> None:
    """A file that has this text already keeps its date."""
    if not path.exists() or path.read_bytes() != text.encode():
        write_text(path, text)
