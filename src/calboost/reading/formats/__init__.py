"""A module for each file format. A format that has types keeps them.

A function under `@reads` in any module here reads the files that it recognises. The rest are text.
"""

from collections.abc import Callable
from typing import IO

from calboost.core.errors import InputError, listing, suggest
from calboost.core.notice import setting
from calboost.discover import import_all
from calboost.reading.options import ReadOptions
from calboost.reading.table import Table

OPENING = 20  # bytes that tell a format

Reader = Callable[[IO[bytes], ReadOptions], Table]
Recogniser = Callable[[bytes, IO[bytes]], bool]  # of a file's opening, and the file itself

_READERS: dict[Recogniser, Reader] = {}


def reads(recognises: Recogniser) -> Callable[[Reader], Reader]:
    def register(read: Reader) -> Reader:
        _READERS[recognises] = read
        return read

    return register


def reader_for(file: IO[bytes]) -> Reader | None:
    """It leaves the file at its start."""
    import_all(__name__)
    file.seek(0)
    opening = file.read(OPENING)
    found = next((read for recognises, read in _READERS.items() if recognises(opening, file)), None)
    file.seek(0)
    return found


def choose(names: list[str], chosen: str | None, option: str) -> str:
    """The sheet or the member to read: the one that is asked for, or the only one."""
    if chosen is not None and chosen not in names:
        raise InputError(f"It has no {option} {chosen!r}. {suggest(chosen, names)}")
    if not names:
        raise InputError("The file is empty.")
    if chosen is None and len(names) > 1:
        raise InputError(f"It holds {listing(names)}.", setting(option, "the one to read"))
    return chosen or names[0]
