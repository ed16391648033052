"""Where calboost's own files are, and writing files whole or not at all."""

import lzma
import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

Plain = dict[str, Any]  # what JSON or YAML holds, whose shape only its reader knows

PACKAGE = Path(__file__).parents[1]
# A checkout holds the workflow at its root, and a wheel holds a copy.
PROJECT = PACKAGE / "_project" if (PACKAGE / "_project").exists() else PACKAGE.parents[1]

PARTIAL = ".calboost-partial-"  # starts the name of a file that is being written
PRIVATE = 0o600
# What reading a damaged or locked archive can raise.
DAMAGED = (
    *(OSError, EOFError, ValueError, RuntimeError),
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` in one step, if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(PARTIAL + os.urandom(8).hex())
    try:
        if path.exists():
            scratch.touch(PRIVATE)
        yield scratch
        if path.exists():
            _copy_access(path, scratch)
        os.replace(scratch, path)
    except OSError as error:
        if error.filename not in (None, str(scratch)):
            raise
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_together(files: Mapping[Path, bytes]) -> None:
    """No file is replaced until all have been written. They are then replaced in this order."""
    with ExitStack() as stack:
        for path, content in reversed(list(files.items())):
            stack.enter_context(atomic(path)).write_bytes(content)


def _copy_access(old: Path, new: Path) -> None:
    """A private file stays private. Only root may give a file to another owner."""
    status = old.stat()
    with suppress(OSError, AttributeError):  # Windows has no owners
        os.chown(new, -1, status.st_gid)
        os.chown(new, status.st_uid, -1)
    shutil.copymode(old, new)


def write_text(path: Path, text: str) -> None:
    write_together({path: text.encode()})


def write_if_changed(path: Path, text: str) -> None:
    """A file that has this text already keeps its date."""
    if not path.exists() or path.read_bytes() != text.encode():
        write_text(path, text)
