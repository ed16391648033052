"""The code from outside calboost that a fit ran, such as a user's classifier and its helpers.

As a compiler lists the headers that it read, a fit lists the files and packages that it imported,
each with its checksum or version. The list is an input of the fit, and each run brings it up to
date first. So an edit changes an input, and Snakemake reruns the job.
"""

import json
import re
import sys
import sysconfig
import time
from collections.abc import Iterable
from functools import cache
from importlib import util
from pathlib import Path
from typing import NamedTuple, Self

from calboost.core.errors import InputError
from calboost.support.digests import digest, digest_if_there, file_digest
from calboost.support.files import write_if_changed

BEGAN = time.time()
INSTALLED = "installed"


class Imports(NamedTuple):
    files: dict[str, str | None]  # the user's own, with their checksums
    packages: dict[str, str | None]  # with their versions

    @classmethod
    def loaded(cls, import_paths: list[str]) -> Self:
        """All that this process has imported, as far as these classifiers could depend on it."""
        if not import_paths:
            return cls({}, {})
        files = []
        if any(location(path) != INSTALLED for path in import_paths):
            files = sorted(set(_own_files()))
        for path in files:
            if BEGAN < path.stat().st_mtime <= time.time():
                raise InputError(f"{path} changed while the run was under way. Run it again.")
        packages = sorted({name for top in list(sys.modules) for name in _providers().get(top, ())})
        return cls(dict.fromkeys(map(str, files)), dict.fromkeys(packages)).now()

    @classmethod
    def union(cls, several: Iterable[Self]) -> Self:
        every = cls({}, {})
        for imports in several:
            every.files.update(imports.files)
            every.packages.update(imports.packages)
        return every

    def now(self) -> Self:
        """The same files and packages, as they are now. What is gone has None."""
        files = {name: digest_if_there(Path(name)) for name in self.files}
        return type(self)(files, {name: _version(name) for name in self.packages})

    def save(self, path: Path) -> None:
        write_if_changed(path, json.dumps(self._asdict(), indent=1, sort_keys=True))


def bring_up_to_date(path: Path) -> None:
    listed = Imports(**json.loads(path.read_bytes())) if path.exists() else Imports({}, {})
    listed.now().save(path)


def state_of(import_paths: list[str]) -> list[str | None]:
    """What changes with the code behind these, once this process has imported them."""
    files = Imports.loaded(import_paths).files
    modules = [checksum for name, checksum in files.items() if name.endswith(".py")]
    return [*map(origin, import_paths), *modules]


def location(import_path: str) -> str:
    """Where a classifier's package would be found now, since another may come to hide it."""
    places = _places(import_path)
    if any(map(_is_installed, places)):
        return INSTALLED
    return ", ".join(str(_relative(place)) for place in places)


def origin(import_path: str) -> str:
    """For readers: the release that a classifier comes from, or a fingerprint of its package."""
    if location(import_path) == INSTALLED:
        names = dict.fromkeys(_providers().get(_top(import_path), ()))
        return ", ".join(f"{name} {_version(name)}" for name in names)
    files = []
    for place in _places(import_path):
        files += sorted(place.rglob("*.py")) if place.is_dir() else [place]
    return f"local code, with the fingerprint {digest([file_digest(path) for path in files])}"


def _top(import_path: str) -> str:
    return re.split("[.:]", import_path)[0]


def _places(import_path: str) -> list[Path]:
    """The file of a top-level module, or the folders of a package. Nothing is imported."""
    top = _top(import_path)
    if not top.isidentifier() or top == "__main__":
        return []
    spec = util.find_spec(top)
    if spec is None:
        return []
    if spec.submodule_search_locations:
        return [Path(folder) for folder in spec.submodule_search_locations]
    return [Path(spec.origin)] if spec.has_location and spec.origin else []


def _own_files() -> Iterable[Path]:
    for module in list(sys.modules.values()):
        file = getattr(module, "__file__", None)
        if isinstance(file, str) and not _is_installed(Path(file)) and Path(file).is_file():
            yield _relative(Path(file))


def _is_installed(path: Path) -> bool:
    in_standard_library = path.is_relative_to(sysconfig.get_path("stdlib"))
    return in_standard_library or bool({"site-packages", "dist-packages"} & set(path.parts))


def _relative(path: Path) -> Path:
    """A file in the working folder goes with it, when the folder is copied."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


@cache
def _providers() -> dict[str, list[str]]:
    from importlib import metadata  # slow, and not needed without a classifier

    return dict(metadata.packages_distributions())


@cache
def _version(package: str) -> str | None:
    from importlib import metadata

    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None
