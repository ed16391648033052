"""Reading YAML 1.2, in which `no` is text, `1e-3` is a number, and keys are unique."""

import re
from pathlib import Path

from ruamel.yaml import YAML, ScalarNode, YAMLError
from ruamel.yaml.constructor import DuplicateKeyError, SafeConstructor
from ruamel.yaml.error import MarkedYAMLError

from calboost.core.errors import InputError
from calboost.support.files import Plain

WHOLE_NUMBER = re.compile(r"[-+]?(0|[1-9]\d*)")
NOTHING = "", "~", "null"


class _AsInATable(SafeConstructor):
    """A value may name a cell or a column, such as 007, NULL or 2024-01-31, so those stay text."""

    def as_typed(self, node: ScalarNode) -> object:
        if WHOLE_NUMBER.fullmatch(node.value):
            return int(node.value)
        return None if node.value in NOTHING else node.value


for _tag in ("int", "null", "timestamp", "value"):
    _AsInATable.add_constructor(f"tag:yaml.org,2002:{_tag}", _AsInATable.as_typed)


def _parsed(text: str | bytes) -> object:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _AsInATable
    return yaml.load(text)


def as_typed(text: str) -> object:
    """What a word would be in config.yaml: a number, true, false, null or itself."""
    return _parsed(text) if re.fullmatch(r"~|[-+.]?\w[-+.\w]*", text) else text


def read_yaml(path: Path) -> Plain:
    """Read a file that holds a mapping."""
    try:
        content = _parsed(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        problem = error.problem
        if isinstance(error, DuplicateKeyError):  # its values could hold a password
            problem = f"{problem.partition(' with value')[0]}; remove or rename one"
        raise InputError(f"{path}, line {line}: {problem}.") from None
    except YAMLError:
        raise InputError(f"{path} is not UTF-8 text; save it as that.") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold `key: value` lines, as in docs/config.md.")
    return content
