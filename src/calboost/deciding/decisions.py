"""A saved model's decisions on a new table."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.costs import Costs
from calboost.core.costs import decide as is_above
from calboost.core.errors import InputError, about
from calboost.core.notice import Notice, Remedy
from calboost.data.bands import Bands, segments_by
from calboost.data.download import at_hand
from calboost.data.field import Field
from calboost.data.given import find_missing
from calboost.data.matching import places
from calboost.data.schema import Schema
from calboost.deciding.audit import Audit
from calboost.deciding.new_file import read_new_file, without_notes
from calboost.deciding.new_rows import assess, prices_in
from calboost.deciding.realised import labelled_rows, surprises
from calboost.deciding.reasons import reasons
from calboost.deciding.saved_model import SavedModel
from calboost.deciding.segments import by_segment, weak_segments
from calboost.keys.commands import DecideKeys
from calboost.keys.table import ColumnRef
from calboost.reading.columns import fold
from calboost.reading.table import Table
from calboost.support.digests import file_digest

ADDED = ["probability", "decision", "expected_saving"]


@dataclass
class Decided:
    saved: SavedModel  # with the costs and the prior that it was given
    table: Table
    schema: Schema  # of that table
    added: pd.DataFrame  # a row for each of the table's: ADDED, and then any reasons
    by_the_rule: np.ndarray  # each row's part in what the featureless rule acts on
    notices: list[Notice]
    segments: Bands | None = None
    is_the_training_file: bool = False
    audit: Audit | None = None  # of the rows whose label is known
    as_tested: Audit | None = None  # the same with no limit, if the promise applies
    by_segment: pd.DataFrame | None = None  # of those rows


class Priced(NamedTuple):
    """What each row's decision follows from."""

    probability: np.ndarray  # at the prior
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
        return _decide(saved, table, keys, notices, file_digest(path) in saved.trained_on)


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
    return Priced(saved.model.at_prior(p, keys.prior or saved.prior), costs, schema, notices)


def _decide(
    saved: SavedModel,
    table: Table,
    keys: DecideKeys,
    notices: list[Notice],
    is_the_training_file: bool = False,
) -> Decided:
    p, costs, schema, about_the_rows = priced(saved, table, keys)
    saved = saved.told(keys)
    saving = costs.expected_saving(p)
    pays = is_above(p, saved.model.threshold(costs))
    acts = _at_most(keys.top, pays, saving)
    limit = np.inf if keys.top is None else keys.top
    by_the_rule = costs.featureless_within(limit, saved.share, len(p))
    if not saved.gives_probabilities:
        p = saving = np.full(len(p), np.nan)

    added = pd.DataFrame(dict(zip(ADDED, (p, acts.astype(int), saving))))
    if keys.reasons:
        found = reasons(saved, schema, table.cells[acts], keys.reasons)
        added = added.join(found.set_axis(added.index[acts]).reindex(added.index, fill_value=""))
    added.index = table.cells.index
    decided = Decided(saved, table, schema, added, by_the_rule, notices + about_the_rows)
    if keys.by is not None:
        decided.segments = _segments(table, schema, keys.by)

    if is_the_training_file:
        finding = "The model learned from this very file, so no realised gain is given for it."
        decided.notices.insert(0, Notice("training_file", finding))
        decided.is_the_training_file = True
    elif rows := labelled_rows(saved, schema, table.cells, decided.notices):
        known = rows.row
        if decided.segments:
            rows = rows._replace(segment=decided.segments.codes[known])
        audit = Audit(rows, costs.of(known), p[known], 1.0 * acts[known], by_the_rule[known])
        _judge(decided, audit, pays[known], str(keys.by))
    return decided


def _judge(decided: Decided, audit: Audit, pays: np.ndarray, by: str) -> None:
    """`pays` has the decisions with no limit."""
    saved = decided.saved
    decided.audit = audit
    if saved.promise and saved.is_as_tested:
        by_the_rule = audit.costs.featureless(saved.share, len(pays))
        decided.as_tested = replace(audit, acts=1.0 * pays, by_the_rule=1.0 * by_the_rule)
    decided.notices += surprises(audit, decided.as_tested, saved)
    if decided.segments:
        decided.by_segment = by_segment(audit, decided.segments.names)
        decided.notices += weak_segments(decided.by_segment, by)


def _segments(table: Table, schema: Schema, by: ColumnRef) -> Bands:
    position = table.find(by, "by")
    known = {field.position: field for field in schema.fields}
    field = known.get(position, Field(position, table.names[position]))
    table.check_readable([position])
    return segments_by(field, table.cells.iloc[:, position], schema.mark)


def _at_most(top: int | None, acts: np.ndarray, saving: np.ndarray) -> np.ndarray:
    """Ties are drawn by lot, with a fixed seed, since a file's order may follow its label."""
    if top is None:
        return acts
    lot = np.random.RandomState(0).permutation(len(acts))
    best_first = np.lexsort((lot, np.where(acts, -saving, np.inf)))
    limited = acts.copy()
    limited[best_first[top:]] = False
    return limited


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
