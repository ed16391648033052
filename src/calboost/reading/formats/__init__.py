"""A module for each file format, which reading/files.py lists. One that has types keeps them."""

from calboost.core.errors import InputError, listing, suggest
from calboost.core.notice import setting


def choose(names: list[str], chosen: str | None, option: str) -> str:
    """The sheet or the member to read: the one that is asked for, or the only one."""
    if chosen is not None and chosen not in names:
        raise InputError(f"It has no {option} {chosen!r}. {suggest(chosen, names)}")
    if not names:
        raise InputError("The file is empty.")
    if chosen is None and len(names) > 1:
        raise InputError(f"It holds {listing(names)}.", setting(option, "the one to read"))
    return chosen or names[0]
