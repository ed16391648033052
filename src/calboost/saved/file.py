"""model.json. docs/outputs.md describes it. Every format that was ever written must still open."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from calboost import __version__
from calboost.data.costs import Costs
from calboost.data.schema import Field, Schema
from calboost.errors import InputError
from calboost.files import write_text
from calboost.saved.drift import Spread
from calboost.saved.members import Plain, read_model, write_model
from calboost.saved.record import Saved

FORMAT = 1
CHECKED = "schema", "model"  # the costs and the texts may be edited


def save(saved: Saved, path: Path) -> None:
    plain = {
        "format": FORMAT,
        "calboost": __version__,
        "method": saved.method,
        "gives_probabilities": saved.gives_probabilities,
        "classes": {"negative": saved.negative, "positive": saved.positive},
        "costs": saved.costs.plain(),
        "cautions": saved.cautions,
        "trained_on": saved.trained_on,
        "schema": asdict(saved.schema),
        "spreads": [spread._asdict() for spread in saved.spreads],
        "model": write_model(saved.model),
    }
    texts = {key: _json(value) for key, value in plain.items()}
    texts["checksum"] = _json(_checksum({key: json.loads(texts[key]) for key in CHECKED}))
    write_text(
        path, "{\n" + ",\n".join(f'"{key}": {text}' for key, text in texts.items()) + "\n}\n"
    )


def load(path: Path) -> Saved:
    advice = "Make it again with `calboost compare`."
    try:
        plain = json.loads(path.read_bytes())
        if plain["format"] > FORMAT:
            raise InputError(
                f"{path} has format {plain['format']}, and this calboost reads up to {FORMAT}. "
                "Upgrade calboost to use it."
            )
        if plain["checksum"] != _checksum(plain):
            raise ValueError("its checksum does not match")
        return _read(plain)
    except FileNotFoundError:
        raise InputError(f"There is no such model: {path}") from None
    except InputError:
        raise
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
        StopIteration,
    ) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is damaged, or no calboost model ({cause}). {advice}") from None


def read_costs(plain: Plain) -> Costs:
    costs = Costs(
        *(_field(c) if isinstance(c := plain[k], dict) else float(c) for k in Costs._fields)
    )
    if not all(isinstance(cost, Field) or 0 <= cost < np.inf for cost in costs):
        raise ValueError("a cost is negative")
    return costs


def read_schema(plain: Plain) -> Schema:
    return Schema(tuple(map(_field, plain["fields"])), tuple(plain["missing"]), plain["as_codes"])


def _field(plain: Plain) -> Field:
    categories = None if plain["categories"] is None else tuple(plain["categories"])
    return Field(
        int(plain["position"]), str(plain["name"]), plain["role"], categories, str(plain["unit"])
    )


def _read(plain: Plain) -> Saved:
    schema, classes = read_schema(plain["schema"]), plain["classes"]
    spreads = (
        Spread(np.array(s["cuts"], float), np.array(s["shares"], float)) for s in plain["spreads"]
    )
    saved = Saved(
        str(plain["method"]),
        read_model(plain["model"], len(schema.features)),
        bool(plain["gives_probabilities"]),
        schema,
        tuple(map(str, classes["negative"])),
        tuple(map(str, classes["positive"])),
        read_costs(plain["costs"]),
        tuple(spreads),
        tuple(map(str, plain["cautions"])),
        tuple(plain["trained_on"]),
    )
    sizes = [len(spread.shares) - len(spread.cuts) for spread in saved.spreads]
    if sizes != [1] * len(schema.features) or not (
        saved.negative and saved.positive and saved.label
    ):
        raise ValueError("its parts do not fit together")
    return saved


def _json(value: Any) -> str:
    options: Plain = {"separators": (",", ":"), "ensure_ascii": False, "allow_nan": False}
    return json.dumps(value, default=lambda array: array.tolist(), **options)


def _checksum(plain: Plain) -> str:
    """Of the values, and not of their spelling, so that the file may be laid out anew."""
    total = hashlib.sha256()

    def add(value: Any) -> None:
        if isinstance(value, dict):
            value = [item for pair in sorted(value.items()) for item in pair]
        if isinstance(value, list) and value and isinstance(value[0], str | list | dict):
            for item in value:
                add(item)
        elif isinstance(value, str):
            total.update(value.encode() + b"\0")
        else:
            total.update((np.array(0 if value is None else value, "<f8") + 0.0).tobytes())

    add({key: plain[key] for key in CHECKED})
    return total.hexdigest()
