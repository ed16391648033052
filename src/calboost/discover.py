"""Finding the rows of a table that is spread over a package's modules."""

import pkgutil
from functools import cache
from importlib import import_module


@cache
def import_all(package: str, subpackages: bool = True) -> None:
    """Import a package's modules, so that each can register what it defines."""
    for module in pkgutil.iter_modules(import_module(package).__path__, f"{package}."):
        if not module.ispkg:
            import_module(module.name)
        elif subpackages:
            import_all(module.name)
