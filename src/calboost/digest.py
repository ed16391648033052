"""Short hashes of names, files and arrays."""

import hashlib
import json
from pathlib import Path
from typing import Any


def digest(*parts: object) -> str:
    """Hash values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def array_digest(*arrays: Any) -> str:
    """Hash the bytes of some arrays, in row order."""
    total = hashlib.sha256()
    for array in arrays:
        for start in range(0, len(array), 65_536):  # so that no whole copy is made
            total.update(array[start : start + 65_536].ravel().data)
    return total.hexdigest()[:16]


def derive_seed(*names: object) -> int:
    """A seed that depends on these names alone, and not on what else is run or in what order."""
    return int(digest(*names)[:8], 16)
