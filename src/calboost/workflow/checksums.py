"""Lists of files with their SHA-256, so that no job takes a file edited by hand for a result."""

from collections.abc import Iterable
from pathlib import Path

from calboost.core.errors import InputError
from calboost.support.digests import file_digest
from calboost.support.files import write_text

SUFFIX = ".sha256"


def write(path: Path, files: Iterable[Path]) -> None:
    """In the format of `sha256sum`."""
    write_text(path, "".join(f"{file_digest(file)}  {file.as_posix()}\n" for file in files))


def listed(path: Path) -> dict[Path, str]:
    lines = (line.split("  ", 1) for line in path.read_text("utf-8").splitlines())
    return {Path(name): checksum for checksum, name in lines}


def verified(path: Path) -> list[Path]:
    """The listed files, once they are known to be as their rule wrote them."""
    files = listed(path)
    for file, checksum in files.items():
        if not file.is_file() or file_digest(file) != checksum:
            raise InputError(f"{file} was changed by hand. To write it again, delete {path}.")
    return list(files)
