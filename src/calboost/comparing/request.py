"""What a caller asks of `compare`: as a config, and as the command that would ask it again."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from calboost.config.load import stem_of
from calboost.config.model import Config
from calboost.core.errors import without_passwords
from calboost.core.notice import ByFlag, ByKeyword, flag_for
from calboost.keys.base import as_list, validate_options
from calboost.keys.commands import CompareKeys
from calboost.keys.table import Dataset, TableKeys
from calboost.support.files import Plain
from calboost.support.remote import Remote, is_url

OPTIONS = [*CompareKeys.model_fields, "out"]
FLAGS = ByFlag(OPTIONS)
KEYWORDS = ByKeyword(OPTIONS)
OPTION_OF: dict[object, str] = {"costs": "cost", "split": "folds"}  # by the config's key
BINS = 256  # without which the paper's learner is nearly all of the wait on a long table
LONGEST_NAME = 60
A_FRAME = "(a frame)"  # in place of a path


class Request(NamedTuple):
    keys: CompareKeys
    source: str | None  # the table's full path or its URL, unless it is a frame
    name: str
    as_config: Plain
    config: Config

    @classmethod
    def of(cls, data: object, options: Plain) -> Self:
        keys = validate_options(options, CompareKeys)
        source = _source_of(data)
        name = name_for(source)
        as_config = _as_config(keys, name, source or A_FRAME)
        return cls(keys, source, name, as_config, validate_options(as_config, Config, OPTION_OF))

    def changed(self, table: Plain) -> Self:
        """With these keys for its table. The command stays, since it would find them again."""
        keys = self.as_config["datasets"][self.name]
        checked = validate_options(keys | table, Dataset).given()
        return self._with_table(keys | {name: checked[name] for name in table})

    def _with_table(self, keys: Plain) -> Self:
        as_config = self.as_config | {"datasets": {self.name: keys}}
        return self._replace(as_config=as_config, config=validate_options(as_config, Config))

    def with_path(self, path: str) -> Self:
        """With its file under another path. A frame and a URL stay as they are."""
        if self.source is None or is_url(self.source):
            return self
        table = self.as_config["datasets"][self.name] | {"path": path}
        return self._replace(source=path)._with_table(table)

    def seen_from(self, folder: Path) -> Self:
        """For that folder's config, which then holds when both are moved."""
        file = Path(self.source or "")
        with suppress(ValueError):  # on Windows, there is no way from one drive to another
            file = Path(os.path.relpath(file.parent.resolve() / file.name, folder.resolve()))
        return self.with_path(file.as_posix())

    def for_strangers(self) -> Self:
        """For the page, which names none of the user's folders."""
        return self.with_path(Path(self.source or "").name)

    def command(self, out: Path) -> str:
        """The same comparison."""
        given = self.keys.model_dump(mode="json", exclude_defaults=True, exclude={"cores"})
        if self.source is None:
            keywords = [f"{name}={value!r}" for name, value in given.items()]
            return f"calboost.compare(frame, {', '.join(keywords)}, out={str(out)!r})"
        words = ["calboost", "compare", without_passwords(self.source)]
        for name, value in given.items():
            values = _as_words(value)
            if any(word.startswith("-") for word in values):
                words += [f"{flag_for(name)}={word}" for word in values]
            elif values:
                words += [flag_for(name), *values]
        return shlex.join([*words, "--out", str(out)])


def name_for(source: str | None) -> str:
    """What the tables and the page call it."""
    if source is None:
        return "table"
    file = Remote([source]).filename if is_url(source) else Path(source).name
    name = re.sub(r"\W+", "_", stem_of(file)).strip("_")
    return name[:LONGEST_NAME] or "table"


def _source_of(data: object) -> str | None:
    if not isinstance(data, str | os.PathLike):
        return None
    source = os.fspath(data)
    return source if is_url(source) else os.path.abspath(os.path.expanduser(source))


def _as_config(keys: CompareKeys, name: str, path: str) -> Plain:
    table = keys.model_dump(mode="json", exclude_defaults=True, include=set(TableKeys.model_fields))
    methods = keys.methods
    if keys.save not in ("best", *methods):
        methods = [*methods, keys.save]
    config = {
        "datasets": {name: {"path": path} | table},
        "methods": methods,
        "costs": keys.cost or None,
        "split": {"folds": keys.folds},
        "repeats": keys.repeats,
        "seed": keys.seed,
        "learner": keys.learner,
        "max_bins": BINS,
        "balance": "none",
        "gaps": "keep",
        "limits": keys.limits.given() or None,
        "class_balancing": False,
        "save": keys.save,
        "internal": {"seeds_by_name": False},
    }
    return {key: value for key, value in config.items() if value is not None}


def _as_words(value: object) -> list[str]:
    if isinstance(value, dict):
        return [f"{name}={item}" for name, item in value.items()]
    return [
        str(item).removesuffix(".0") if isinstance(item, float) else str(item)
        for item in as_list(value)
    ]
