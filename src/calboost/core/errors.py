"""The one exception for problems that a user can fix, and helpers for what users name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from pkgutil import resolve_name

from calboost.core.notice import BY_NAME, Notice, Remedy, Wording

MOST_LISTED = 8
LARGEST_COST = 1e15  # of one row, in any currency. A larger one is refused
MOST_OFFERED = 30

EXTRAS = {"imblearn": "imbalanced-learn"}  # by the name that each is imported under


class InputError(ValueError):
    """Bad input: its cause and what to do about it. It is shown without a traceback.

    `option` is the one whose value is at fault. `context` is notices that may explain the problem.
    """

    def __init__(
        self,
        problem: str | Notice,
        *remedies: Remedy,
        option: str = "",
        context: Sequence[Notice] = (),
    ) -> None:
        if isinstance(problem, str):
            facts = {"problem": without_passwords(problem)}
            problem = Notice("error", "{problem}", numbers=facts, remedies=remedies)
        self.notices = [problem, *context]
        self.option = option
        self.subjects: list[str] = []  # such as a dataset and its file, the outermost first
        self.wording = BY_NAME  # until a door says how its users name the options
        super().__init__(str(self))

    def __str__(self) -> str:
        opening = list(self.subjects)
        if self.option and (option := self.wording.option(self.option)):
            opening.append(option)
        message = " ".join(map(self.wording, self.notices))
        return without_passwords(": ".join([*opening, message]))

    def advise(self, remedy: Remedy) -> None:
        problem = self.notices[0]
        self.notices[0] = replace(problem, remedies=(*problem.remedies, remedy))


class FitFailed(InputError):
    """A classifier from outside calboost could not cope with these rows. Others may suit it."""


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Say what any InputError from the block is about."""
    try:
        yield
    except InputError as error:
        error.subjects.insert(0, subject)
        raise


@contextmanager
def explained_by(notices: Sequence[Notice]) -> Iterator[None]:
    """Add to any InputError from the block what may have led to it."""
    try:
        yield
    except InputError as error:
        error.notices += notices
        raise


@contextmanager
def worded(wording: Wording) -> Iterator[None]:
    """Word any InputError from the block so."""
    try:
        yield
    except InputError as error:
        error.wording = wording
        raise


def without_passwords(text: str) -> str:
    """Hide the password of every address in a text."""
    return re.sub(r"(//[^/:\s]*):(?!\d+/)\S*@", r"\1:***@", text)


def listing(items: Iterable[object], most: int = MOST_LISTED) -> str:
    """Quote the first few items."""
    quoted = [repr(item) for item in items]
    shown = ", ".join(quoted[:most])
    if len(quoted) > most:
        return f"{shown} and {len(quoted) - most} more"
    return shown


def suggest(word: str, known: Iterable[str]) -> str:
    """Offer the known names nearest to `word`, or all of them if none is near."""
    names = {name.casefold(): name for name in known}
    near = get_close_matches(word.casefold(), names)
    if near:
        return f"Did you mean {' or '.join(repr(names[name]) for name in near)}?"
    return f"Choose from {listing(names.values(), MOST_OFFERED)}."


def imported(path: str) -> object:
    try:
        return resolve_name(path)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        advice = "Give it as module.name."
        if isinstance(error, ModuleNotFoundError) and error.name in EXTRAS:
            advice = f"Install it with `pip install {EXTRAS[error.name]}`."
        raise InputError(f"cannot import {path} ({error}). {advice}") from None


def is_import_path(name: str) -> bool:
    return "." in name or ":" in name
