"""The folder of a comparison. calboost replaces or removes there only what it wrote itself."""

import filecmp
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from calboost.core.errors import InputError, listing, without_passwords
from calboost.core.notice import Remedy
from calboost.evaluation.experiment import Experiment
from calboost.migrations.files import unlisted_outputs
from calboost.report.contents import ONE_TABLE
from calboost.report.page import documents_of
from calboost.support.files import Plain
from calboost.support.remote import is_url
from calboost.workflow.folder import Files, Folder

PARTS = "tables", "figures", "report", "predictions", "archive", "config", "model"
STAMP = "# What `calboost compare` ran. It replaces this file at each run.\n"
ELSEWHERE = Remedy("choose another folder with {}", "out")


class Output(Folder):
    def __init__(self, root: Path) -> None:
        super().__init__(root.expanduser())
        self.config = self.root / "config.yaml"
        self.cache = self.store / "cache/compare"

    def check(self, experiment: Experiment) -> None:
        """Before any work, that this experiment's files would replace none of the user's."""
        paths = [self.config, self.model, self.protocol]
        paths += map(self.table, ONE_TABLE.tables_of(experiment))
        paths += [self.results / name for name in documents_of(experiment)]
        for drawing in ONE_TABLE.figures_of(experiment):
            paths += [self.figures / f"{drawing.name}.{kind}" for kind in ("pdf", "png")]
            paths += self.figures.glob(f"{drawing.name}_p[0-9].png")
        self._check_replaceable(paths)

    def check_it_is_for(self, source: str) -> None:
        """Of a folder that the user did not name, that it holds no results for another table."""
        text = self.config.read_text("utf-8", "replace") if self.config.is_file() else ""
        if found := re.search(r'"path": (".*")', text):
            earlier = json.loads(found[1])
            if not is_url(earlier):
                earlier = os.path.realpath(self.root / earlier)
            if _is_another_table(earlier, without_passwords(source)):
                raise InputError(f"{self.root} holds the results for {earlier}.", ELSEWHERE)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The lock dies with its process, so a killed run can just be started again."""
        self.store.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock((self.store / "lock").absolute(), blocking=False, is_singleton=True):
                self.clear_litter()
                yield
        except Timeout:
            raise InputError(f"Another comparison is running in {self.root}.") from None

    def replace(self, parts: Mapping[str, Files]) -> None:
        """A part that is not given is removed, except for the model, which may be in use."""
        self._check_replaceable(path for files in parts.values() for path in files)
        with self.locked():
            self.write(
                {part: parts.get(part, {}) for part in PARTS if part in parts or part != "model"}
            )

    def _check_replaceable(self, paths: Iterable[Path]) -> None:
        own = self.own_files(*PARTS).union(unlisted_outputs(self.root))
        theirs = [str(path) for path in paths if os.path.lexists(path) and path not in own]
        if theirs:
            raise InputError(
                f"This would replace {listing(theirs)}, which calboost did not write, or which "
                "changed since it did.",
                Remedy("move what you want to keep"),
                ELSEWHERE,
            )


def config_text(keys: Plain) -> str:
    """JSON is YAML too, so `calboost run` can take it from here."""
    return STAMP + without_passwords(json.dumps(keys, indent=2, ensure_ascii=False)) + "\n"


def _is_another_table(earlier: str, path: str) -> bool:
    """An earlier file that is gone may just have been moved."""
    if os.path.isfile(earlier) and os.path.isfile(path):
        return not filecmp.cmp(earlier, path, shallow=False)
    return earlier != path and (is_url(earlier) or os.path.isfile(earlier))
