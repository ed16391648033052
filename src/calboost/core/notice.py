"""Something to tell the user, kept as facts until the terminal, the page or Python words it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Self

from calboost.support.files import Plain

MOST_ALIKE = 4  # notices of one kind that are given in full


@dataclass(frozen=True)
class Remedy:
    """One thing that the user can do."""

    action: str  # such as "list it under {}", where the braces stand for the option
    option: str = ""  # empty for what is done by hand
    purpose: str = ""  # opens the sentence. Neighbours with one purpose are alternatives


def setting(option: str, value: str = "", purpose: str = "") -> Remedy:
    """The remedy of setting an option, to a value if one is given."""
    if value:
        return Remedy(f"set {{}} to {value}", option, purpose)
    return Remedy("set {}", option, purpose)


@dataclass(frozen=True)
class Notice:
    """`finding` is a template. Users' text enters through `column` and `numbers` alone."""

    kind: str
    finding: str
    column: str = ""
    numbers: Mapping[str, float | str] = field(default_factory=dict)
    remedies: tuple[Remedy, ...] = ()
    source: str = ""  # the file that it is about, where there are several

    def __str__(self) -> str:
        return BY_NAME(self)

    @classmethod
    def from_plain(cls, plain: Plain) -> Self:
        fields = dict(plain)
        fields["remedies"] = tuple(Remedy(**remedy) for remedy in plain["remedies"])
        return cls(**fields)


def few_of_each(notices: Iterable[Notice]) -> list[Notice]:
    """Where many columns get the same kind of notice, the later ones share a line."""
    by_kind: dict[str, list[Notice]] = {}
    for notice in notices:
        by_kind.setdefault(notice.kind, []).append(notice)
    found = []
    for kind, alike in by_kind.items():
        columns = [notice.column for notice in alike[MOST_ALIKE:]]
        if len(columns) > 1 and all(columns):
            alike[MOST_ALIKE:] = [Notice(kind, "So it is with {column}.", ", ".join(columns))]
        found += alike
    return found


class Wording:
    """Words a notice for someone who sets options by name. Each door adapts it to its users."""

    place = "on line"  # how a finding points at a row

    def __call__(self, notice: Notice) -> str:
        finding = notice.finding.format(column=notice.column, place=self.place, **notice.numbers)
        if notice.source:
            finding = f"{notice.source}: {finding}"
        sentences = [self.text(finding)]
        for purpose, remedies in groupby(notice.remedies, lambda remedy: remedy.purpose):
            actions = [action for action in map(self.action, remedies) if action]
            if actions:
                sentences.append(self._sentence(purpose, actions))
        return " ".join(sentences)

    def text(self, plain: str) -> str:
        """Text as this medium needs it written."""
        return plain

    def option(self, name: str) -> str | None:
        """What users of this door call an option, or None if they lack it."""
        return f"`{name}`"

    def action(self, remedy: Remedy) -> str | None:
        """What to do, or None if users of this door cannot do it."""
        action = self.text(remedy.action)
        if not remedy.option:
            return action
        option = self.option(remedy.option)
        if option is None:
            return None
        return action.replace("{}", option)

    def _sentence(self, purpose: str, actions: list[str]) -> str:
        choices = ", or ".join(actions)
        if purpose:
            return f"{self.text(purpose)}, {choices}."
        return f"{choices[0].upper()}{choices[1:]}."


BY_NAME = Wording()


def flag_for(key: str) -> str:
    """The flag that sets a key. One such as `limits.features` is set by `--limits features=N`."""
    section, _, inner = key.partition(".")
    flag = f"--{section.replace('_', '-')}"
    return f"{flag} {inner}=N" if inner else flag


class ByKeyword(Wording):
    """For the caller of a function. It advises no option that the function lacks."""

    def __init__(self, keys: Collection[str]) -> None:
        self.keys = keys

    def option(self, name: str) -> str | None:
        section, _, _ = name.partition(".")
        return self.spelled(name) if section in self.keys else None

    def spelled(self, name: str) -> str:
        return f"`{name}`"


class ByFlag(ByKeyword):
    """Likewise, for a command."""

    def spelled(self, name: str) -> str:
        return flag_for(name)
