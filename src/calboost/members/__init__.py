"""The parts that models are made of. Each follows the protocols in calboost.core.member.

A new member is one module here. `@basis` lets the config ask for it, and `@saved` lets a model.json
hold it.
"""

from collections.abc import Callable
from typing import TypeVar

from calboost.core.member import Fitted, Member
from calboost.discover import import_all

MakesMember = TypeVar("MakesMember", bound=Callable[[], Member])
FittedClass = TypeVar("FittedClass", bound=type[Fitted])

_BASES: dict[str, Member] = {}
_KINDS: dict[str, type[Fitted]] = {}


def basis(name: str) -> Callable[[MakesMember], MakesMember]:
    """Register a member that takes no options, under the name that a method gives as its basis."""

    def register(make: MakesMember) -> MakesMember:
        _BASES[name] = make()
        return make

    return register


def saved(fitted: FittedClass) -> FittedClass:
    """Register a fitted member under its `kind`."""
    _KINDS[fitted.kind] = fitted
    return fitted


def bases() -> dict[str, Member]:
    import_all(__name__, subpackages=False)  # boosting would import numba, which is slow
    return _BASES


def saved_kinds() -> dict[str, type[Fitted]]:
    import_all(__name__)
    return _KINDS
