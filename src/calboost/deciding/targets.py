"""Refusing to write over what a command reads."""

import os
from collections.abc import Iterable
from pathlib import Path

from calboost.core.errors import InputError

STANDARD_OUTPUT = 1


def check_target(target: Path | None, option: str, inputs: Iterable[Path | str]) -> None:
    """None is standard output, which may have been sent to one of the inputs too."""
    if target and target.is_dir():
        raise InputError(f"{target} is a folder. Name a file.", option=option)
    for path in map(os.path.expanduser, inputs):
        if _is_the_same(target, Path(path)):
            raise InputError(f"That would write over {path}. Name another file.", option=option)


def _is_the_same(target: Path | None, path: Path) -> bool:
    if target is None:
        return os.path.exists(path) and os.path.samestat(os.fstat(STANDARD_OUTPUT), path.stat())
    if os.path.exists(path) and target.exists():
        return target.samefile(path)
    return os.path.realpath(target) == os.path.realpath(path)
