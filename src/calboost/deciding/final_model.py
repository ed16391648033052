"""The model to keep: the chosen method, fitted to all the rows."""

import json
from dataclasses import replace

from calboost.core.model import Model
from calboost.core.notice import BY_NAME
from calboost.data.arrays import Arrays
from calboost.data.field import Field
from calboost.data.prices import Prices
from calboost.data.schema import Schema
from calboost.deciding import choice
from calboost.deciding.drift import Spread
from calboost.deciding.last_fit import LastFit
from calboost.deciding.model_file import json_text, model_from_json, model_to_json
from calboost.deciding.promise import Promise
from calboost.deciding.saved_model import NO_WINNER, SavedModel
from calboost.evaluation.cache import Cache
from calboost.evaluation.results import Results
from calboost.support.digests import array_digest, digest


def final_model(results: Results, data: Arrays, cache: Cache, threads: int) -> SavedModel | None:
    """None if no model was asked for, or none of the methods can be saved."""
    method = choice.kept(results)
    if method is None:
        return None
    [info] = results.infos
    last = LastFit.of(results, data, method)

    def fitted() -> bytes:
        return json_text(model_to_json(last.model(threads))).encode()

    basis = cache.basis(info.fingerprint, results.experiment.method(method).import_paths())
    key = f"{basis}/{digest(repr(last.recipe), last.seed)}"
    model = model_from_json(json.loads(cache.made(key, fitted)), last.data.X.shape[1])
    return _ready_to_save(method, model, last.data, results)


def _ready_to_save(method: str, model: Model, data: Arrays, results: Results) -> SavedModel:
    """The model, with all that it must know of its table and of how it fared."""
    [info] = results.infos
    cautions = []
    is_winner = method in choice.winners(results)
    if not is_winner:
        cautions.append(NO_WINNER)
    for doubt in info.doubts:
        finding = BY_NAME(replace(doubt, remedies=()))  # they are no use once it is fitted
        cautions.append(f"In training: {finding}")
    schema = info.schema
    prices = choice.prices(results).with_columns(lambda f: Field(f.position, f.name, "cost"))
    if results.experiment.method(method).takes_scores:
        schema = _of_the_scores(schema, prices)
    return SavedModel(
        method=method,
        model=model,
        gives_probabilities=method in results.with_probabilities,
        schema=schema,
        negative=tuple(info.negative_values),
        positive=tuple(info.positive_values),
        prices=prices,
        spreads=tuple(map(Spread.of, data.X.T, schema.features)),
        cautions=tuple(cautions),
        trained_on=(*(checksum for _, checksum in info.files), array_digest(data.X, data.y)),
        prior=data.prior,
        is_winner=is_winner,
        promise=Promise(*results["promise"].iloc[0][list(Promise._fields)].astype(float)),
    )


def _of_the_scores(schema: Schema, prices: Prices) -> Schema:
    """The scores are then the one feature. Of the other features, only costs are still needed."""
    costs = {price.position for price in prices.fields}
    fields = []
    for field in schema.fields:
        if field.role == "scores":
            field = replace(field, role="feature")
        elif field.role == "feature":
            field = replace(field, role="cost" if field.position in costs else "left out")
        fields.append(field)
    return replace(schema, fields=tuple(fields))
