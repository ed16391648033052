"""A saved model's decisions on a new table."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.costs import decide
from calboost.core.errors import InputError, about
from calboost.core.notice import Notice, Remedy
from calboost.data.given import find_missing
from calboost.data.matching import places
from calboost.data.prices import Prices
from calboost.data.spec import TableSpec
from calboost.deciding.audit import Audit
from calboost.deciding.new_file import read_new_file
from calboost.deciding.new_rows import NewPrices, assess, costs_of, prices_in
from calboost.deciding.realised import labelled_rows, surprises
from calboost.deciding.reasons import reasons
from calboost.deciding.saved_model import SavedModel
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
    names: list[str]
    cells: pd.DataFrame  # the table's own, then ADDED, and then any reasons
    prices: Prices
    share: float  # of positives, that was assumed
    flagged: int
    expected: Expected | None  # if there are probabilities
    audit: Audit | None  # of the rows whose label is known
    notices: list[Notice]


class Request(NamedTuple):
    top: int | None = None  # rows to flag at most
    reasons: int = 0  # to give for each of them


def predict(saved: SavedModel, path: Path, spec: TableSpec, request: Request, name: str) -> Decided:
    """`spec` says how to read the file, and has any costs and prior that replace the model's."""
    new = NewPrices(spec.miss_cost, spec.alarm_cost, spec.action_cost, spec.success_rate)
    new.check(saved)
    _check_request(saved, spec, request.top)
    saved = replace(saved, prior=spec.prior or saved.prior)
    with about(name):
        table, notices = read_new_file(saved, path, spec)
        saved = _with_more_gaps(saved, table, spec)
        prices = prices_in(table, saved, new)
        p, schema, about_the_rows = assess(saved, table, prices, spec.decimal)
        costs = costs_of(table, prices, schema)
    notices += about_the_rows
    if file_digest(path) in saved.trained_on:
        finding = "The model learned from this very file, so it looks too good."
        notices.append(Notice("training_file", finding))

    p = saved.model.at_prior(p, saved.prior)
    saving = costs.expected_saving(p)
    acts = _at_most(request.top, decide(p, saved.model.threshold(costs)), saving)
    limit = np.inf if request.top is None else request.top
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

    added = pd.DataFrame(dict(zip(ADDED, (p, acts.astype(int), saving))), table.cells.index)
    if request.reasons:
        found = reasons(saved, schema, table.cells[acts], request.reasons)
        added = added.join(found.reindex(added.index, fill_value=""))
    names = _output_names(table, list(added), notices)
    cells = pd.concat([table.cells, added], axis=1)
    return Decided(names, cells, prices, saved.share, int(acts.sum()), expected, audit, notices)


def _at_most(top: int | None, acts: np.ndarray, saving: np.ndarray) -> np.ndarray:
    """Ties are drawn by lot, with a fixed seed, since a file's order may follow its label."""
    if top is None:
        return acts
    lot = np.random.RandomState(0).permutation(len(acts))
    best_first = np.lexsort((lot, np.where(acts, -saving, np.inf)))
    acts[best_first[top:]] = False
    return acts


def _check_request(saved: SavedModel, spec: TableSpec, top: int | None) -> None:
    if spec.prior and not saved.model.moves_threshold:
        raise InputError(
            f"{saved.method} decides by a fixed vote, so it cannot take another prior.",
            Remedy("give it to `calboost compare` instead"),
        )
    if top is not None and not saved.gives_probabilities:
        raise InputError(
            f"{saved.method} gives no probabilities, so there are no savings to go by.",
            Remedy("leave out {}", "top"),
        )


def _with_more_gaps(saved: SavedModel, table: Table, spec: TableSpec) -> SavedModel:
    """What the user lists as missing comes on top of the training table's."""
    missing = find_missing(table, spec.missing)
    place = places(saved.schema, table.names)
    fields = list(saved.schema.fields)
    for position, j in place.items():
        fields[position] = fields[position].with_missing(missing.listed(j))
    return replace(saved, schema=replace(saved.schema, fields=tuple(fields)))


def _output_names(table: Table, added: list[str], notices: list[Notice]) -> list[str]:
    """The table's own names, or its columns' numbers, and then the added ones."""
    names = []
    for number, name in enumerate(table.names, 1):
        if not table.has_header:
            name = str(number)
        if fold(name) in added:
            finding = "The table's own column {column} comes out as {renamed!r}."
            notices.append(Notice("renamed", finding, repr(name), {"renamed": f"{name}_input"}))
            name = f"{name}_input"
        names.append(name)
    return names + added
