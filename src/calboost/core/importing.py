"""Finding what a user names by its import path."""

from pkgutil import resolve_name

from calboost.core.errors import InputError

EXTRAS = {"imblearn": "imbalanced-learn"}  # by the name that each is imported under


def imported(path: str) -> object:
    try:
        return resolve_name(path)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        advice = "Give it as module.name."
        if isinstance(error, ModuleNotFoundError) and error.name in EXTRAS:
            advice = f"Install it with `pip install {EXTRAS[error.name]}`."
        raise InputError(f"cannot import {path} ({error}). {advice}") from None


def is_import_path(name: str) -> bool:
    return "." in name or ":" in name
