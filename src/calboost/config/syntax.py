"""Reading YAML 1.2, in which `no` is text, `1e-3` is a number, and keys are unique."""

import re
from itertools import chain
from pathlib import Path

from ruamel.yaml import YAML, MappingNode, Node, ScalarNode, YAMLError
from ruamel.yaml.constructor import DuplicateKeyError, SafeConstructor
from ruamel.yaml.error import MarkedYAMLError

from calboost.core.errors import InputError
from calboost.support.files import Plain

WHOLE_NUMBER = re.compile(r"[-+]?(0|[1-9]\d*)")
LARGEST_KB = 300
MOST_VALUES = 100_000
DEEPEST = 40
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
    node = yaml.compose(text)
    _size_of(node, {})
    return node and yaml.constructor.construct_document(node)


def _size_of(node: Node | None, known: dict[int, int], depth: int = 0) -> int:
    """Its values, once every alias is spelled out. It refuses too many, and too deep a nest."""
    if node is None or isinstance(node, ScalarNode):
        return 1
    if depth > DEEPEST:
        raise RecursionError
    if id(node) not in known:
        parts = chain.from_iterable(node.value) if isinstance(node, MappingNode) else node.value
        known[id(node)] = 1 + sum(_size_of(part, known, depth + 1) for part in parts)
    if known[id(node)] > MOST_VALUES:
        raise OverflowError
    return known[id(node)]


def as_typed(text: str) -> object:
    """What a word would be in config.yaml: a number, true, false, null or itself."""
    return _parsed(text) if re.fullmatch(r"~|[-+.]?\w[-+.\w]*", text) else text


def read_yaml(path: Path) -> Plain:
    """Read a file that holds a mapping."""
    try:
        if path.stat().st_size > LARGEST_KB * 1000:
            raise InputError(f"{path} is over {LARGEST_KB} kB. List many datasets with `each`.")
        content = _parsed(path.read_bytes())
    except RecursionError:
        raise InputError(f"{path} nests more than {DEEPEST} levels deep.") from None
    except OverflowError:
        raise InputError(f"{path} has over {MOST_VALUES:,} values, with its aliases.") from None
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
        raise InputError(f"{path} must hold `key: value` lines, as in docs/reference/keys.md.")
    return content
