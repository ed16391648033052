"""ARFF, which liac-arff parses, and KEEL's form of it."""

import re
from collections.abc import Iterable, Iterator

import arff
import pandas as pd

from calboost.core.errors import InputError
from calboost.reading.table import Grid

_DECLARATION = re.compile(r"(?i)\s*@(?:relation|attribute)\s")
_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_COMMENT = re.compile(rf"({_QUOTED})|\s*%.*")
_ATTRIBUTE = re.compile(rf"(?i)\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{?)")
_KEEL_ROLES = re.compile(r"(?i)@(input|output)s?\s+(.*)")
KEEL_GAP = "<null>"


def is_arff(lines: Iterable[str]) -> bool:
    """Whether its first line that is no comment declares a relation or an attribute."""
    for line in map(str.strip, lines):
        if line and not line.startswith("%"):
            return bool(_DECLARATION.match(line))
    return False


def read_arff(lines: Iterable[str]) -> Grid:
    """The library takes no date and no comment after a row, so it is shown neither."""
    number = 0  # of the line in hand
    nominal = []  # whether each attribute is
    declared: dict[str, list[str]] = {"input": [], "output": []}  # by KEEL
    rows = {}

    def shown() -> Iterator[str]:
        nonlocal number
        yield "@relation r"
        for number, line in enumerate(lines, 1):  # noqa: B007
            if "%" in line:
                line = _COMMENT.sub(r"\1", line)
            line = line.strip()
            if line.startswith("{"):
                raise InputError("Sparse ARFF is not supported. Save it as dense ARFF or as CSV.")
            if attribute := _ATTRIBUTE.match(line):
                nominal.append(bool(attribute[2]))
                yield f"@attribute {attribute[1]} string"
            elif roles := _KEEL_ROLES.match(line):
                declared[roles[1].lower()] = [name.strip(" '\"") for name in roles[2].split(",")]
            elif not _DECLARATION.match(line):
                yield line.rstrip(",")

    try:
        file = arff.load(shown(), return_type=arff.DENSE_GEN)
        for row in file["data"]:
            rows[number] = row
    except InputError:
        raise
    except (arff.ArffException, ValueError):
        raise InputError(
            f"Line {number} is not valid ARFF. A row needs a value for each of the {len(nominal)} "
            "attributes, in quotes if it has a space."
        ) from None
    cells = pd.DataFrame(rows.values(), index=list(rows), dtype=str).fillna("?")
    names = [name for name, _ in file["attributes"]]
    return Grid(
        cells.replace(KEEL_GAP, "?"),
        "ARFF",
        names,
        nominal={j for j, is_so in enumerate(nominal) if is_so},
        label=_label(names, nominal, declared["output"]),
        unused=_unused(names, declared["input"]),
    )


def _label(names: list[str], nominal: list[bool], outputs: list[str]) -> str | None:
    """KEEL's one output, or else the attribute `class`. By Weka's custom, it is the last one."""
    if outputs:
        return outputs[0] if len(outputs) == 1 else None
    for name in names:
        if name.lower() == "class":
            return name
    return names[-1] if nominal[-1] else None


def _unused(names: list[str], inputs: list[str]) -> set[int]:
    """A list that names no attribute, or one that the file lacks, says nothing."""
    if not inputs or not set(inputs) <= set(names):
        return set()
    return {j for j, name in enumerate(names) if name not in inputs}
