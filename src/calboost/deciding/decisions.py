"""A saved model's decisions on a new table."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.costs import Costs
from calboost.core.costs import decide as is_above
from calboost.core.errors import InputError, about
from calboost.core.notice import Notice, Remedy
from calboost.data.download import at_hand
from calboost.data.given import find_missing
from calboost.data.matching import places
from calboost.data.prices import Prices
from calboost.data.schema import Schema
from calboost.deciding.audit import Audit
from calboost.deciding.new_file import read_new_file, without_notes
from calboost.deciding.new_rows import assess, prices_in
from calboost.deciding.realised import labelled_rows, surprises
from calboost.deciding.reasons import reasons
from calboost.deciding.saved_model import SavedModel
from calboost.keys.commands import DecideKeys
from calboost.reading.columns import fold
from calboost.reading.table import Table
from calboost.support.digests import file_digest

ADDED = ["probability", "decision", "expected_saving"]


class Expected(NamedTuple):
    """By the model's own probabilities."""

    gain: float  # over the featureless rule
    saving: float  # over acting on none


@dataclass
class Decided:
    table: Table
    added: pd.DataFrame  # a row for each of the table's: ADDED, and then any reasons
    prices: Prices
    share: float  # of positives, that was assumed
    expected: Expected | None  # if there are probabilities
    audit: Audit | None  # of the rows whose label is known
    notices: list[Notice]


class Priced(NamedTuple):
    """What each row's decision follows from."""

    probability: np.ndarray  # at the prior
    prices: Prices
    costs: Costs
    schema: Schema
    notices: list[Notice]


def decide(saved: SavedModel, rows: Table | str, keys: DecideKeys) -> Decided:
    """On a frame's table, or on a file's path or URL. It serves `decide` and `calboost predict`."""
    check_request(saved, keys)
    if isinstance(rows, Table):
        return _decide(saved, rows, keys, without_notes(rows, saved))
    with at_hand(rows, keys.limits.of_downloads) as path, about(path.name):
        table, notices = read_new_file(saved, path, keys)
        decided = _decide(saved, table, keys, notices)
        if file_digest(path) in saved.trained_on:
            finding = "The model learned from this very file, so no realised gain is given for it."
            decided.notices.insert(0, Notice("training_file", finding))
            decided.audit = None
        return decided


def check_request(saved: SavedModel, keys: DecideKeys) -> None:
    if keys.has_costs and not saved.model.moves_threshold:
        raise InputError(f"{saved.method} decides by a fixed vote, so it cannot take other costs.")
    if keys.prior and not saved.model.moves_threshold:
        raise InputError(
            f"{saved.method} decides by a fixed vote, so it cannot take another prior.",
            Remedy("give it to `calboost compare` instead"),
        )
    if keys.top is not None and not saved.gives_probabilities:
        raise InputError(
            f"{saved.method} gives no probabilities, so there are no savings to go by.",
            Remedy("leave out {}", "top"),
        )


def priced(saved: SavedModel, table: Table, keys: DecideKeys) -> Priced:
    saved = _with_more_gaps(saved, table, keys.missing)
    prices = prices_in(table, saved, keys)
    p, schema, notices = assess(saved, table, prices, keys.decimal)
    costs = prices.read(table.cells, schema.mark, np.arange(len(p)) + 1)
    return Priced(
        saved.model.at_prior(p, keys.prior or saved.prior), prices, costs, schema, notices
    )


def _decide(saved: SavedModel, table: Table, keys: DecideKeys, notices: list[Notice]) -> Decided:
    saved = replace(saved, prior=keys.prior or saved.prior)
    p, prices, costs, schema, about_the_rows = priced(saved, table, keys)
    notices = notices + about_the_rows

    saving = costs.expected_saving(p)
    acts = _at_most(keys.top, is_above(p, saved.model.threshold(costs)), saving)
    limit = np.inf if keys.top is None else keys.top
    by_the_rule = costs.featureless_within(limit, saved.share, len(p))
    expected = None
    if saved.gives_probabilities:
        expected = Expected(float(saving @ (acts - by_the_rule)), float(saving[acts].sum()))
    else:
        p = saving = np.full(len(p), np.nan)

    audit = None
    if rows := labelled_rows(saved, schema, table.cells, notices):
        known = rows.row
        audit = Audit(rows, costs.of(known), p[known], 1.0 * acts[known], by_the_rule[known])
        notices += surprises(audit, saved)

    added = pd.DataFrame(dict(zip(ADDED, (p, acts.astype(int), saving))))
    if keys.reasons:
        found = reasons(saved, schema, table.cells[acts], keys.reasons)
        added = added.join(found.set_axis(added.index[acts]).reindex(added.index, fill_value=""))
    added.index = table.cells.index
    return Decided(table, added, prices, saved.share, expected, audit, notices)


def _at_most(top: int | None, acts: np.ndarray, saving: np.ndarray) -> np.ndarray:
    """Ties are drawn by lot, with a fixed seed, since a file's order may follow its label."""
    if top is None:
        return acts
    lot = np.random.RandomState(0).permutation(len(acts))
    best_first = np.lexsort((lot, np.where(acts, -saving, np.inf)))
    acts[best_first[top:]] = False
    return acts


def _with_more_gaps(saved: SavedModel, table: Table, listed: list[str] | None) -> SavedModel:
    """What the user lists as missing comes on top of the training table's."""
    if not listed:
        return saved
    missing = find_missing(table, listed)
    place = places(saved.schema, table.names)
    fields = list(saved.schema.fields)
    for position, j in place.items():
        fields[position] = fields[position].with_missing(missing.listed(j))
    return replace(saved, schema=replace(saved.schema, fields=tuple(fields)))


def output_names(decided: Decided) -> list[str]:
    """The table's own names, or its columns' numbers, and then the added ones. A clash is noted."""
    table = decided.table
    added = list(decided.added)
    names = []
    for number, name in enumerate(table.names, 1):
        if not table.has_header:
            name = str(number)
        if fold(name) in added:
            finding = "The table's own column {column} comes out as {renamed!r}."
            renamed = {"renamed": f"{name}_input"}
            decided.notices.append(Notice("renamed", finding, repr(name), renamed))
            name = f"{name}_input"
        names.append(name)
    return names + added
