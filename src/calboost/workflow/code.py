"""The code that a module runs, found by following its imports without running them."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import machinery, metadata, util
from pathlib import Path
from typing import NamedTuple

from calboost.digest import digest, file_digest

checksum_of = cache(file_digest)
_providers = cache(metadata.packages_distributions)


class Code(NamedTuple):
    files: dict[Path, str]  # with their checksums
    versions: dict[str, str]  # of the installed packages that they import, and of what those need

    @property
    def key(self) -> str:
        return digest(list(self.files.values()), self.versions)


def own_code(*modules: str) -> Code:
    """Some of calboost. Its top module is left out, as that would bring in the estimators."""
    return _follow(modules, seen={"calboost"})


def classifier_code(import_paths: Iterable[str]) -> Code:
    """The whole of each classifier's package, and all that it imports."""
    packages = sorted({re.split("[.:]", path)[0] for path in import_paths})
    files, modules = {}, [*packages, "calboost.methods.classifiers"]
    for spec in filter(None, map(_find, packages)):
        for folder in map(Path, spec.submodule_search_locations or ()):
            for path in sorted(folder.rglob("*.py")):
                files[path] = checksum_of(path)
                modules.append(".".join(path.relative_to(folder.parent).with_suffix("").parts))
    code = _follow(modules, seen=set() if "calboost" in packages else {"calboost"})
    return Code(files | code.files, code.versions)


def origin(import_path: str) -> str:
    """The release that a classifier comes from, or a fingerprint of the user's own files."""
    top = re.split("[.:]", import_path)[0]
    if _is_installed(top):
        found = filter(None, map(_distribution, _providers().get(top, ())))
        return ", ".join(f"{name} {version}" for name, version, _ in found)
    return f"local code, with the fingerprint {classifier_code([import_path]).key}"


def _follow(modules: Iterable[str], seen: set[str]) -> Code:
    code, waiting = Code({}, {}), list(modules)
    while waiting:
        name = waiting.pop()
        top = name.partition(".")[0]
        if name in seen or _is_standard(top):
            continue
        seen.add(name)
        if name != top:
            waiting.append(name.rpartition(".")[0])
        elif top != "calboost":
            code.versions.update(_versions(top))
        if not _is_installed(top) and (spec := _find(name)) and spec.has_location:
            path = Path(str(spec.origin))
            code.files[path] = checksum_of(path)
            waiting += _imports(path, spec.parent or "")
    return code


@cache
def _find(name: str) -> machinery.ModuleSpec | None:
    parent = name.rpartition(".")[0]
    if not parent:
        return util.find_spec(name) if name.isidentifier() and name != "__main__" else None
    folders = (spec := _find(parent)) and spec.submodule_search_locations
    finders = (machinery.FileFinder(folder, *_LOADERS) for folder in folders or ())
    return next(filter(None, (finder.find_spec(name) for finder in finders)), None)


_LOADERS = [
    (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
    (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
]


@cache
def _is_standard(top: str) -> bool:
    return top in sys.stdlib_module_names and not Path(f"{top}.py").exists()


@cache
def _is_installed(top: str) -> bool:
    """Whether a package is known by its version, and not read."""
    spec = _find(top)
    places = [str(spec.origin), *(spec.submodule_search_locations or ())] if spec else []
    return top != "calboost" and any(re.search(r"(site|dist)-packages", place) for place in places)


@cache
def _imports(path: Path, package: str) -> list[str]:
    """Every name that a file may import, inside functions too. Some will be no modules."""

    def names(node: ast.AST) -> Iterator[str]:
        match node:
            case ast.Import(aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(module, aliases, level):
                above = package.rsplit(".", level - 1)[0] if level else ""
                base = ".".join(filter(None, [above, module]))
                yield from (f"{base}.{alias.name}" for alias in aliases)
            case ast.Call(function, [ast.Constant(str(name)), *_]):
                if ast.unparse(function).endswith(("import_module", "__import__")):
                    yield util.resolve_name(name, package) if package else name

    try:
        return [name for node in ast.walk(ast.parse(path.read_bytes())) for name in names(node)]
    except (SyntaxError, ValueError, ImportError):
        return []  # compiled, or broken; it still counts by content


@cache
def _versions(top: str) -> dict[str, str]:
    found: dict[str, str] = {}
    waiting = list(_providers().get(top, ()))
    while waiting:
        if (known := _distribution(waiting.pop())) and known[0] not in found:
            found[known[0]] = known[1]
            waiting += known[2]
    return found


@cache
def _distribution(name: str) -> tuple[str, str, list[str]] | None:
    """An installed package's name and version, and the packages that it needs."""
    try:
        facts = metadata.metadata(name)
    except metadata.PackageNotFoundError:
        return None
    needs = [need for need in facts.get_all("Requires-Dist", []) if "extra" not in need]
    return facts["Name"], facts["Version"], [re.split(r"[^\w.-]", need)[0] for need in needs]
