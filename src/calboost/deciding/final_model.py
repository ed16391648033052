"""The model to keep: the chosen method, fitted to all the rows."""

import json
from dataclasses import replace

from calboost.core.fit import Recipe, fit
from calboost.core.model import Model
from calboost.core.notice import BY_NAME
from calboost.data.arrays import Arrays
from calboost.data.field import Field
from calboost.data.prices import Prices
from calboost.data.schema import Schema
from calboost.data.splitter import Splitter
from calboost.deciding import choice
from calboost.deciding.drift import Spread
from calboost.deciding.model_file import json_text, model_from_json, model_to_json
from calboost.deciding.saved_model import SavedModel
from calboost.evaluation.cache import Cache
from calboost.evaluation.current import as_seen_by, suited_to
from calboost.evaluation.results import Results
from calboost.support.digests import digest

NO_WINNER = "It did not clearly beat the featureless rule, so these decisions may be no better."


def final_model(results: Results, data: Arrays, cache: Cache, threads: int) -> SavedModel | None:
    """None if no model was asked for, or none of the methods can be saved."""
    method = choice.kept(results)
    if method is None:
        return None
    experiment = results.experiment
    [info] = results.infos
    c = data.ratio_to_train_on(choice.ratio(results))
    recipe = experiment.recipe(experiment.method(method), c)
    data = as_seen_by(recipe, data)
    seed = experiment.protocol.splitting.seed_for(info.dataset, "all rows")

    def fitted() -> bytes:
        return json_text(model_to_json(fit_to_all(recipe, data, seed, threads))).encode()

    basis = cache.basis(info.fingerprint, experiment.method(method).import_paths())
    key = f"{basis}/{digest(repr(recipe), seed)}"
    model = model_from_json(json.loads(cache.made(key, fitted)), data.X.shape[1])
    return _ready_to_save(method, model, data, results)


def fit_to_all(recipe: Recipe, data: Arrays, seed: int, threads: int = 1) -> Model:
    recipe = suited_to(data, recipe)
    splitter = Splitter(data.y, data.units, seed)
    sample = splitter.sample(data.unweighted(), seed, threads)
    return fit(recipe, sample, splitter.parts(recipe, splitter.last_third))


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
        spreads=tuple(Spread.of(column) for column in data.X.T),
        cautions=tuple(cautions),
        trained_on=tuple(checksum for _, checksum in info.files),
        prior=data.prior,
        is_winner=is_winner,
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
