"""The model to keep: the chosen method, fitted to all the rows."""

from dataclasses import replace

from calboost.core.fit import Recipe, fit
from calboost.core.model import Model
from calboost.core.notice import BY_NAME
from calboost.data.arrays import Arrays
from calboost.data.info import Info
from calboost.data.prices import Prices
from calboost.data.schema import Schema
from calboost.data.splitter import Splitter
from calboost.deciding import choice
from calboost.deciding.drift import Spread
from calboost.deciding.saved_model import SavedModel
from calboost.evaluation.current import suited_to
from calboost.evaluation.results import Results

NO_WINNER = "It did not clearly beat the featureless rule, so these decisions may be no better."


def fit_to_all(recipe: Recipe, data: Arrays, seed: int, threads: int = 1) -> Model:
    recipe = suited_to(data, recipe)
    splitter = Splitter(data.y, data.units, seed)
    sample = splitter.sample(data.unweighted(), seed, threads)
    return fit(recipe, sample, splitter.parts(recipe, splitter.last_third))


def ready_to_save(
    method: str, model: Model, data: Arrays, info: Info, results: Results
) -> SavedModel:
    """The model, with all that it must know of its table and of how it fared."""
    cautions = []
    is_winner = method in choice.winners(results)
    if not is_winner:
        cautions.append(NO_WINNER)
    if results.experiment.balance_of(info.dataset) == "undersample":
        cautions.append(choice.NOT_AS_TESTED)
    for doubt in info.doubts:
        finding = BY_NAME(replace(doubt, remedies=()))  # they are no use once it is fitted
        cautions.append(f"In training: {finding}")
    schema = Schema.from_plain(info.schema)
    prices = Prices(choice.ratio(results), 1.0)
    if info.prices:
        prices = Prices.from_plain(info.prices, schema)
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
