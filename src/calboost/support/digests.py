"""Short hashes of names, files and arrays."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

LENGTH = 16  # hexadecimal digits
BLOCK_ROWS = 65_536  # hashed at a time, so that no whole array is copied


def digest(*parts: object) -> str:
    """Hash values that JSON can hold."""
    text = json.dumps(parts, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:LENGTH]


def file_digest(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_if_there(path: Path) -> str | None:
    return file_digest(path) if path.is_file() else None


def array_digest(*arrays: np.ndarray) -> str:
    """Hash the bytes of some arrays, in row order."""
    total = hashlib.sha256()
    for array in arrays:
        for start in range(0, len(array), BLOCK_ROWS):
            total.update(array[start : start + BLOCK_ROWS].ravel().data)
    return total.hexdigest()[:LENGTH]


def derive_seed(*names: object) -> int:
    """A seed that depends on these names alone, and not on what else is run or in what order."""
    return int(digest(*names)[:8], 16)
