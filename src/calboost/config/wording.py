"""Notices for those who set options by a command's flags. This module imports nothing slow."""

from collections.abc import Collection
from html import escape

from calboost.core.notice import Wording

WITHOUT_A_FLAG = "decide", "calibration"


def flag_for(key: str) -> str:
    """The flag that sets a key. One such as `limits.features` is set by `--limits features=N`."""
    section, _, inner = key.partition(".")
    flag = f"--{section.replace('_', '-')}"
    return f"{flag} {inner}=N" if inner else flag


class ByFlag(Wording):
    """For the terminal. It advises no flag that the command lacks."""

    def __init__(self, keys: Collection[str]) -> None:
        self.keys = keys

    def option(self, name: str) -> str | None:
        section, _, _ = name.partition(".")
        return flag_for(name) if section in self.keys else None


class ForThePage(Wording):
    """HTML, with both the key and the flag, since either may have made the page."""

    def text(self, plain: str) -> str:
        return escape(plain)

    def option(self, name: str) -> str:
        if name in WITHOUT_A_FLAG:
            return f"<code>{name}</code>"
        return f"<code>{name}</code> (<code>{flag_for(name)}</code>)"
