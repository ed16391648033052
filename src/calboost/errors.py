"""The one exception for problems that a user can fix."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

KEY = re.compile(r"`([a-z_.]+)`")  # how a message names a key of the config


class InputError(ValueError):
    """Bad input, with a message that names the cause and the fix. Shown without a traceback."""

    def __init__(self, message: str) -> None:
        super().__init__(without_passwords(message))


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Say what any InputError from the block is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject}: {error}") from None


def without_passwords(text: str) -> str:
    """Hide the password of every address in a text."""
    return re.sub(r"(//[^/:\s]*):(?!\d+/)\S*@", r"\1:***@", text)


def flag_for(key: str) -> str:
    """The flag of `calboost compare` that sets a key."""
    section, _, inner = key.partition(".")
    return f"--{section.replace('_', '-')}" + f" {inner}=N" * bool(inner)


def listing(items: Iterable[object], most: int = 8) -> str:
    """Quote the first few items."""
    quoted = [repr(item) for item in items]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def suggest(word: str, known: Iterable[str]) -> str:
    """Offer the known names nearest to `word`, or all of them if none is near."""
    names = {name.casefold(): name for name in known}
    if near := get_close_matches(word.casefold(), names):
        return f"Did you mean {' or '.join(repr(names[name]) for name in near)}?"
    return f"Choose from {listing(names.values(), most=30)}."
