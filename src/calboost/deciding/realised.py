"""What `predict`'s decisions came to, on the new rows whose label is known."""

from dataclasses import replace

import numpy as np
import pandas as pd

from calboost.core.calibrators.corrections import shift_prior
from calboost.core.member import smaller_class
from calboost.core.notice import Notice, Remedy, setting
from calboost.data.arrays import Arrays, Units
from calboost.data.labels import among
from calboost.data.schema import Schema
from calboost.deciding.audit import Audit
from calboost.deciding.saved_model import SavedModel
from calboost.reading.columns import Column

SHORT = 0.2  # the part of what was expected that must be missing, to matter
LEVEL_OF_A_MONTH = 0.02  # of each of the two tests, so that together they stay under 5%
LEAST_TO_RECALIBRATE = 20  # rows of each class
IF_FAIR = "If those rows are a fair sample"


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


def surprises(audit: Audit, as_tested: Audit | None, saved: SavedModel) -> list[Notice]:
    """Where what happened is clearly not what the model led its user to expect.

    `as_tested` has the decisions that the promise is about, if it applies.
    """
    shortfall = short_of_the_promise(as_tested, saved) if as_tested else _unexpected(audit, saved)
    if not saved.is_winner:
        shortfall = None
    off = _probabilities_off(audit, saved)
    if shortfall and not off:
        remedy = Remedy("check that the columns mean what they did, and train on recent rows")
        shortfall = replace(shortfall, remedies=(remedy,))
    return [notice for notice in (shortfall, off) if notice]


def short_of_the_promise(audit: Audit, saved: SavedModel) -> Notice | None:
    promise = saved.promise
    if promise is None:
        return None
    p = audit.p_of_gaps(audit.gains - promise.gain, promise.gain_deviation**2, promise.gain_error)
    return _shortfall(audit, "promised", promise.gain, p)


def _unexpected(audit: Audit, saved: SavedModel) -> Notice | None:
    """What the probabilities expect is taken to be as uncertain, in proportion, as the promise."""
    expected = audit.expected(audit.beyond_the_rule)
    doubt = 0.0
    if saved.promise and saved.promise.gain > 0:
        doubt = expected * saved.promise.gain_error / saved.promise.gain
    stake = audit.beyond_the_rule * (audit.costs.gain + audit.costs.loss)
    return _shortfall(audit, "expected", expected, audit.p_as_predicted(stake, doubt))


def _shortfall(audit: Audit, what: str, due: float, p: float) -> Notice | None:
    realised = audit.gain.mean
    if p >= LEVEL_OF_A_MONTH or realised >= (1 - SHORT) * due:
        return None
    finding = (
        "The gain is clearly short of what was {what}: {realised:,.2f} against {due:,.2f}, on the "
        "rows with a known label."
    )
    rows = len(audit.acts)
    totals = {"realised": realised * rows, "due": due * rows}
    return Notice("short", finding, numbers={"what": what, **totals})


def _probabilities_off(audit: Audit, saved: SavedModel) -> Notice | None:
    """A move of the share that the probabilities have followed needs no correcting."""
    doubt = saved.promise.share_error if saved.promise else 0.0
    if not audit.is_far_off or audit.p_as_predicted(doubt=doubt) >= LEVEL_OF_A_MONTH:
        return None
    finding = (
        "The probabilities are clearly off: the model assumes {share:.1%} of positives and "
        "predicted {predicted:.1%}, but {observed:.1%} of the rows with a known label are positive."
    )
    shares = {"share": saved.share, "predicted": audit.predicted, "observed": audit.observed}
    remedies = []
    if prior := _prior_that_mends(audit, saved.share):
        remedies.append(setting("prior", str(prior), IF_FAIR))
    if smaller_class(audit.rows.y) >= LEAST_TO_RECALIBRATE:
        remedies.append(Remedy("give them to `calboost recalibrate`", purpose=IF_FAIR))
    kind = "share_moved" if prior else "probabilities_off"
    return Notice(kind, finding, numbers=shares, remedies=tuple(remedies))


def _prior_that_mends(audit: Audit, share: float) -> float | None:
    """The observed share, if correcting to it works. It does not where the features moved too."""
    prior = float(f"{audit.observed:.3g}")
    if not 0 < prior < 1 or replace(audit, p=shift_prior(audit.p, share, prior)).is_far_off:
        return None
    return prior
