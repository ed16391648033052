"""model.json, as docs/reference/outputs.md describes it. Every earlier format must still open."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from calboost import __version__
from calboost.core.calibrators.base import Calibrator
from calboost.core.calibrators.table import CALIBRATIONS
from calboost.core.errors import InputError, about
from calboost.core.member import Fitted
from calboost.core.model import Model
from calboost.core.saved_numbers import checked_numbers, checked_share, count_packed, pack, unpacked
from calboost.data.field import TEXT
from calboost.data.prices import Prices
from calboost.data.schema import Schema
from calboost.deciding.drift import Spread
from calboost.deciding.promise import Promise
from calboost.deciding.saved_model import SavedModel
from calboost.members.boosting.ensemble import Ensemble
from calboost.members.boosting.trees.forest import Forest
from calboost.members.regressions import Regression
from calboost.members.scores import Curve, Decisions
from calboost.members.text import Words
from calboost.migrations.files import model_of_format_1, schema_of_model
from calboost.support.files import Plain

FORMAT = 4
MEMBERS: list[type[Fitted]] = [Ensemble, Forest, Regression, Words, Curve, Decisions]
LARGEST_MB = 500
NUMBERS_TO_A_BYTE = 4  # of the file. A blend has under 1
FEW_NUMBERS = 10**7  # that a file of any size may hold
CHECKED = "schema", "model"  # the costs and the texts may be edited
# What reading JSON of another shape can raise.
MALFORMED = ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError


def content_of(saved: SavedModel) -> bytes:
    """Each key gets a line, so that the short ones are easy to read and to edit."""
    plain = {
        "format": FORMAT,
        "calboost": __version__,
        "method": saved.method,
        "gives_probabilities": saved.gives_probabilities,
        "classes": {"negative": saved.negative, "positive": saved.positive},
        "costs": saved.prices.plain(),
        "learned_costs": None if saved.model.moves_threshold else saved.prices.plain(),
        "prior": saved.prior,
        "is_winner": saved.is_winner,
        "promise": saved.promise and saved.promise._asdict(),
        "tested_at": _terms_of(saved) if saved.is_as_tested else None,
        "cautions": saved.cautions,
        "trained_on": saved.trained_on,
        "schema": asdict(saved.schema),
        "spreads": [spread._asdict() for spread in saved.spreads],
        "model": model_to_json(saved.model),
    }
    texts = {key: json_text(value) for key, value in plain.items()}
    texts["checksum"] = json_text(checksum({key: json.loads(texts[key]) for key in CHECKED}))
    lines = ",\n".join(f'"{key}": {text}' for key, text in texts.items())
    return f"{{\n{lines}\n}}\n".encode()


def load(path: Path) -> SavedModel:
    try:
        size = path.stat().st_size
        if size > LARGEST_MB * 1e6:
            raise InputError(f"{path} is over {LARGEST_MB} MB, which no model is.")
        plain = json.loads(path.read_bytes())
        if count_packed(plain) > max(FEW_NUMBERS, NUMBERS_TO_A_BYTE * size):
            raise ValueError("it would unpack to far more numbers than a file of its size can hold")
        if plain["format"] > FORMAT:
            raise InputError(
                f"{path} has format {plain['format']}, and this calboost reads up to {FORMAT}. "
                "Upgrade calboost to use it."
            )
        if plain["checksum"] != checksum(plain):
            raise ValueError("its checksum does not match")
        with about(f"{path}, under costs"):
            return _from_json(plain)
    except FileNotFoundError:
        raise InputError(f"There is no such model: {path}") from None
    except InputError:
        raise
    except MALFORMED as error:
        if isinstance(error, json.JSONDecodeError):
            raise InputError(
                f"{path} is damaged, or no calboost model: it is not valid JSON at line "
                f"{error.lineno}, column {error.colno}. If you edited it, mend that."
            ) from None
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(
            f"{path} is damaged, or no calboost model ({cause}). Make it again with "
            "`calboost compare`."
        ) from None


def _from_json(plain: Plain) -> SavedModel:
    schema = Schema.from_plain(schema_of_model(plain))
    saved = SavedModel(
        method=str(plain["method"]),
        model=model_from_json(plain["model"], len(schema.features)),
        gives_probabilities=bool(plain["gives_probabilities"]),
        schema=schema,
        negative=tuple(map(str, plain["classes"]["negative"])),
        positive=tuple(map(str, plain["classes"]["positive"])),
        prices=_prices_of(plain, schema),
        spreads=tuple(map(Spread.from_plain, plain["spreads"])),
        cautions=tuple(map(str, plain["cautions"])),
        trained_on=tuple(plain["trained_on"]),
        prior=_prior_of(plain),
        is_winner=bool(plain.get("is_winner", True)),
        promise=_promise_of(plain),
    )
    saved = replace(saved, is_as_tested=plain.get("tested_at") == _terms_of(saved))
    has_classes = saved.negative and saved.positive and schema.label
    if not has_classes or len(saved.spreads) != len(schema.features):
        raise ValueError("its parts do not fit together")
    texts = {j for j, field in enumerate(schema.features) if field.form == TEXT}
    for member in saved.model.members:
        if isinstance(member, Words) and any(v.column not in texts for v in member.vocabularies):
            raise ValueError("it has words for a column that is no text")
    return model_of_format_1(saved) if plain["format"] == 1 else saved


def _prior_of(plain: Plain) -> float | None:
    prior = plain.get("prior")
    if prior is not None and not (isinstance(prior, float) and 0 < prior < 1):
        raise ValueError("its prior does not lie between 0 and 1")
    return prior


def _terms_of(saved: SavedModel) -> Plain:
    """The costs may be edited, and the promise then no longer applies."""
    return {"costs": saved.prices.plain(), "prior": saved.prior}


def _promise_of(plain: Plain) -> Promise | None:
    if not plain.get("promise"):
        return None
    numbers = [plain["promise"][name] for name in Promise._fields]
    return Promise(*checked_numbers(numbers, len(numbers)).tolist())


def _prices_of(plain: Plain, schema: Schema) -> Prices:
    prices = Prices.from_plain(plain["costs"], schema)
    if not plain.get("learned_costs"):
        return prices
    learned = Prices.from_plain(plain["learned_costs"], schema)
    if prices != learned:
        raise InputError(
            f"{plain['method']} decides by a fixed vote, so it cannot take other costs. Put them "
            f"back: {learned}."
        )
    return prices


def model_to_json(model: Model) -> Plain:
    calibrator = model.calibrator
    return {
        "members": [{"kind": member.kind} | member.to_json() for member in model.members],
        "moves_threshold": model.moves_threshold,
        "base_rate": model.base_rate,
        "calibrator": calibrator and {"kind": calibrator.kind} | vars(calibrator),
        "kinds": model.kinds,
    }


def model_from_json(plain: Plain, columns: int) -> Model:
    classes = {member.kind: member for member in MEMBERS}
    parts = map(unpacked, plain["members"])
    members = [classes[member["kind"]].from_json(member, columns) for member in parts]
    kinds = int(plain["kinds"])
    base_rate = checked_share(plain["base_rate"])
    if not members or kinds < 1 or len(members) % kinds or base_rate in (0, 1):
        raise ValueError("its parts do not fit together")
    calibrator = None
    if plain["calibrator"]:
        calibrator = _calibrator_from_json(unpacked(plain["calibrator"]))
        calibrator.check(kinds)
    return Model(members, bool(plain["moves_threshold"]), base_rate, calibrator, kinds)


def _calibrator_from_json(plain: Plain) -> Calibrator:
    classes = {row.makes.kind: row.makes for row in CALIBRATIONS.values()}
    values = {key: np.array(value, float)[()] for key, value in plain.items() if key != "kind"}
    return classes[plain["kind"]](**values)


def json_text(value: object) -> str:
    return json.dumps(
        value,
        default=pack,
        separators=(",", ":"),
        ensure_ascii=False,
        allow_nan=False,
    )


def checksum(plain: Plain) -> str:
    """Of the values, and not of their spelling, so that the file may be laid out anew."""
    total = hashlib.sha256()
    for piece in _as_bytes({key: plain[key] for key in CHECKED}):
        total.update(piece)
    return total.hexdigest()


def _as_bytes(value: object) -> Iterator[bytes]:
    if isinstance(value, dict):
        for key in sorted(value):
            yield from _as_bytes(key)
            yield from _as_bytes(value[key])
    elif isinstance(value, str):
        yield value.encode() + b"\0"
    elif isinstance(value, list) and value and isinstance(value[0], str | list | dict):
        for item in value:
            yield from _as_bytes(item)
    else:  # a number, a list of them, or null
        numbers = np.array(0 if value is None else value, "<f8")
        yield (numbers + 0.0).tobytes()  # -0.0 is 0.0
