"""What `predict`'s decisions came to, on the new rows whose label is known."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from calboost.core.notice import Notice, Remedy, setting
from calboost.data.arrays import Arrays, Units
from calboost.data.labels import among
from calboost.data.schema import Schema
from calboost.deciding.audit import Audit
from calboost.deciding.saved_model import SavedModel
from calboost.evaluation.intervals import LEVEL
from calboost.reading.columns import Column

SHORT = 0.2  # the part of what was expected that must be missing, to matter


def labelled_rows(
    saved: SavedModel, schema: Schema, cells: pd.DataFrame, notices: list[Notice]
) -> Arrays | None:
    """Those with a label that the model knows. `row` is their place among all."""
    label = schema.with_role("label")
    if label is None:
        return None
    column = Column.of(cells.iloc[:, label.position], label.missing)
    positive = column.by_row(among(column, saved.positive, schema.mark), gap=False)
    negative = column.by_row(among(column, saved.negative, schema.mark), gap=False)
    known = np.flatnonzero(positive ^ negative)
    if not len(known):
        if len(column.without_gap_words().values):
            finding = "No value of {column} is a label that the model knows."
            notices.append(Notice("unknown_labels", finding, label.title))
        return None

    units = Units()
    if group := schema.with_role("group"):
        units = Units(Column.of(cells.iloc[:, group.position]).codes[known])
    return Arrays(np.empty((len(known), 0)), positive[known], known, units=units)


def surprises(audit: Audit, saved: SavedModel) -> Iterator[Notice]:
    """Where what happened is clearly not what the model expected."""
    if not saved.gives_probabilities:
        return
    shortfall = _shortfall(audit) if saved.is_winner else None
    moved = _moved_share(audit, saved.share)
    if shortfall and not moved:
        remedy = Remedy("check that the columns mean what they did, and train on recent rows")
        shortfall = replace(shortfall, remedies=(remedy,))
    yield from filter(None, (shortfall, moved))


def _shortfall(audit: Audit) -> Notice | None:
    stake = audit.costs.gain + audit.costs.loss
    rows = len(audit.acts)
    for what, acts in (("gain", audit.beyond_the_rule), ("saving", audit.acts)):
        expected = audit.expected(acts)
        realised = audit.realised(acts).mean
        if realised < (1 - SHORT) * expected and audit.p_as_predicted(acts * stake) < LEVEL:
            finding = (
                "The {what} is clearly short of what was expected: {realised:,.2f} against "
                "{expected:,.2f}, on the rows with a known label."
            )
            totals = {"realised": realised * rows, "expected": expected * rows}
            return Notice("short", finding, numbers={"what": what, **totals})
    return None


def _moved_share(audit: Audit, share: float) -> Notice | None:
    """A move that the probabilities have followed needs no correcting."""
    as_assumed = replace(audit, p=np.full(len(audit.p), share))
    if not all(one.is_far_off and one.p_as_predicted() < LEVEL for one in (audit, as_assumed)):
        return None
    finding = (
        "The share of positives has moved: the model assumes {share:.1%} and predicted "
        "{predicted:.1%}, but {observed:.1%} of the rows with a known label are positive."
    )
    shares = {"share": share, "predicted": audit.predicted, "observed": audit.observed}
    value = f"{audit.observed:.3g}" if 0 < audit.observed < 1 else ""
    remedy = setting("prior", value, "If those rows are a fair sample")
    return Notice("share_moved", finding, numbers=shares, remedies=(remedy,))
