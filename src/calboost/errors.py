"""The one exception for problems that a user can fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input, with a message that names the cause and the fix. Shown without a traceback."""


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
