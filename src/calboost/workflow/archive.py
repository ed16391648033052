"""One zip from which a study's tables can be made again, on a machine that has only Python."""

import ast
import json
import platform
import sys
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from calboost import __version__
from calboost.support import code
from calboost.support.files import PACKAGE, PROJECT, write_together
from calboost.workflow import INCLUDES_THE_SNAKEFILE

Files = dict[str, bytes]  # by their paths in a zip

WHEEL = f"calboost-{__version__}-py3-none-any.whl"
# What a wheel holds of a checkout, besides the package. pyproject.toml lists the same.
OF_THE_PROJECT = "Snakefile config.yaml environment.yml workflow data/reference data/published"
REFERENCE = "data/reference/paper"  # where a config with no `study` has it
READABLE = 0o100644 << 16  # a zip's form of a file's mode
README = f"""\
# A calboost study

With Python {platform.python_version()} or near it, in a new environment, run this here:

    python -m pip install -r requirements.txt
    python -m calboost run all check

That writes results/report.html and every table, and fails if a number differs from those that
were archived, in {REFERENCE}. The data files are under data/. They keep their own licences.
"""


def archive(
    config: str, data: Mapping[str, str], import_paths: Iterable[str], summary: Iterable[Path]
) -> bytes:
    """`data` has each data file's path here, by its path in the zip."""
    modules, packages = _code_behind(import_paths)
    reference = {f"{REFERENCE}/{path.name}": path.read_bytes() for path in summary}
    protocol = f"{REFERENCE}/protocol.json"
    reference[protocol] = _for_these_modules(reference[protocol], modules)
    texts = {
        "README.md": README,
        "Snakefile": INCLUDES_THE_SNAKEFILE,
        "config.yaml": config,
        "requirements.txt": _lines(["-c versions.txt", f"./{WHEEL}", *sorted(packages)]),
        "versions.txt": _lines(_pins()),
    }
    files = {name: text.encode() for name, text in texts.items()}
    files |= {name: Path(path).read_bytes() for name, path in data.items()}
    return _zipped(files | modules | reference | {WHEEL: _wheel()})


def _code_behind(import_paths: Iterable[str]) -> tuple[Files, set[str]]:
    """The user's modules that these name or import, and no others; and the installed packages."""
    modules: Files = {}
    packages: set[str] = set()
    seen = {"calboost", *sys.stdlib_module_names}
    pending = set(map(code.top_of, import_paths)) - seen
    while pending:
        top = pending.pop()
        seen.add(top)
        folders = code.own_folders([top])
        if not folders:
            packages.update(code.providers().get(top, ()))
        for folder in folders:
            found = _files_under(folder, [top, f"{top}.py"])
            modules |= found
            for name, content in found.items():
                if name.endswith(".py"):
                    pending |= set(_imported_by(content)) - seen
    return modules, packages


def _imported_by(source: bytes) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (code.top_of(alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield code.top_of(node.module)


def _for_these_modules(protocol: bytes, modules: Files) -> bytes:
    """A reference knows the user's code by all that is in its folder, and less is archived."""
    source = json.loads(protocol)
    with TemporaryDirectory() as folder:
        write_together({Path(folder, name): content for name, content in modules.items()})
        source["own_code"] = dict.fromkeys(source["own_code"], code.of_folders([Path(folder)]))
    return json.dumps(source, indent=1, sort_keys=True).encode()


def _pins() -> list[str]:
    """Of every installed package. pip installs only those that are needed."""
    versions = {one.name: one.version for one in reversed(list(metadata.distributions()))}
    return sorted(f"{name}=={version}" for name, version in versions.items() if name != "calboost")


def _wheel() -> bytes:
    """This very calboost, which may be a checkout with edits, and is in no registry."""
    files = _files_under(PACKAGE.parent, [PACKAGE.name])
    project = _files_under(PROJECT, OF_THE_PROJECT.split())
    files |= {f"calboost/_project/{name}": content for name, content in project.items()}

    installed = metadata.distribution("calboost")
    info = f"calboost-{__version__}.dist-info"
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        files[f"{info}/{name}"] = str(installed.read_text(name)).encode()
    record = f"{info}/RECORD"
    files[record] = _lines(f"{name},," for name in (*files, record)).encode()
    return _zipped(files)


def _files_under(root: Path, names: Iterable[str]) -> Files:
    """Each name is a file or a folder. What is hidden or compiled is left out."""
    files = {}
    for name in names:
        for path in sorted([root / name, *(root / name).rglob("*")]):
            inside = path.relative_to(root)
            is_litter = any(part.startswith((".", "__pycache__")) for part in inside.parts)
            if path.is_file() and not is_litter:
                files[inside.as_posix()] = path.read_bytes()
    return files


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _zipped(files: Files) -> bytes:
    """With no dates, so that the same study gives the same bytes."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as file:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.external_attr = READABLE
            file.writestr(entry, content, ZIP_DEFLATED)
    return buffer.getvalue()
