"""Fingerprints of the code that makes a result, so that none outlives an edit or an upgrade."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata, util
from pathlib import Path

from calboost.support.digests import digest, file_digest
from calboost.support.files import PACKAGE

CODE = ".py", ".so", ".pyd"
OWN_CODE = ".py", ".html", ".css", ".js", ".yaml"
LIBRARIES = ["numpy", "numba", "scipy", "pandas", "scikit-learn", "matplotlib", "jinja2"]
LIBRARIES += ["beautifulsoup4", "clevercsv", "liac-arff", "pyarrow", "python-calamine"]
COVERED = "calboost", "sklearn"  # by `of_calboost`
INSTALLED = {"site-packages", "dist-packages"}  # the folders that pip installs into


def of_calboost() -> str:
    """Of its own files, wherever they are installed."""
    return _of_folder(PACKAGE, OWN_CODE)


@cache
def libraries() -> dict[str, str]:
    return {name: metadata.version(name) for name in LIBRARIES}


def behind(import_paths: Iterable[str]) -> str | None:
    """Of outside code, if these name any: the user's own, and the version of every package."""
    tops = {top_of(path) for path in import_paths}.difference(COVERED)
    if not tops:
        return None
    return digest(of_the_user(tops), _every_version())


def of_the_user(import_paths: Iterable[str]) -> str | None:
    """Of all the code in the folders that hold these, or None if they are installed packages."""
    own = own_folders(import_paths)
    return of_folders(own) if own else None


def own_folders(import_paths: Iterable[str]) -> list[Path]:
    tops = {top_of(path) for path in import_paths}.difference(COVERED)
    folders = {folder for top in tops for folder in _holders(top)}
    return [folder for folder in folders if not INSTALLED.intersection(folder.parts)]


def of_folders(folders: Iterable[Path]) -> str:
    return digest(sorted(_of_folder(folder, CODE) for folder in folders))


def origins(import_paths: Iterable[str]) -> dict[str, str]:
    """For readers: the release that each comes from, or a fingerprint of its folder."""
    found = {}
    for path in import_paths:
        if fingerprint := of_the_user([path]):
            found[path] = f"local code, with the fingerprint {fingerprint}"
        elif top_of(path) not in COVERED:
            names = dict.fromkeys(providers().get(top_of(path), ()))
            found[path] = ", ".join(f"{name} {metadata.version(name)}" for name in names)
    return found


def top_of(import_path: str) -> str:
    return re.split("[.:]", import_path)[0]


def _holders(top: str) -> list[Path]:
    """The folders on the import path that have this module or package. Nothing is imported."""
    spec = util.find_spec(top)
    if spec is None:
        return []
    if spec.submodule_search_locations:
        return [Path(folder).parent for folder in spec.submodule_search_locations]
    return [Path(spec.origin).parent] if spec.has_location and spec.origin else []


def _of_folder(folder: Path, suffixes: tuple[str, ...]) -> str:
    files = sorted(_files_in(folder, suffixes))
    return digest([(path.relative_to(folder).as_posix(), file_digest(path)) for path in files])


def _files_in(folder: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    """Less the folders that no import could name, and any environment."""
    for parent, folders, names in os.walk(folder):
        if "pyvenv.cfg" in names or "conda-meta" in folders:
            folders.clear()
            continue
        folders[:] = [name for name in folders if name.isidentifier() and name != "__pycache__"]
        paths = (Path(parent, name) for name in names if name.endswith(suffixes))
        yield from filter(Path.is_file, paths)


@cache
def _every_version() -> list[str]:
    return sorted({f"{one.name} {one.version}" for one in metadata.distributions()})


providers = cache(metadata.packages_distributions)
