"""A new calibrator for a saved model, from newer rows. Its members stay as they are."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from calboost.core.calibrators.base import Calibrator, HeldOut
from calboost.core.calibrators.sigmoid import Sigmoid, platt
from calboost.core.calibrators.table import CALIBRATIONS
from calboost.core.costs import decide as is_above
from calboost.core.errors import InputError
from calboost.core.member import smaller_class
from calboost.core.model import Model
from calboost.core.notice import Notice, Remedy, setting
from calboost.data.splitter import Splitter
from calboost.deciding.audit import Audit
from calboost.deciding.decisions import Decided, decide
from calboost.deciding.promise import Promise
from calboost.deciding.realised import LEAST_TO_RECALIBRATE, short_of_the_promise
from calboost.deciding.saved_model import NO_WINNER, SavedModel
from calboost.evaluation.intervals import Estimate
from calboost.keys.commands import DecideKeys
from calboost.reading.table import Table
from calboost.support.digests import array_digest

FOLDS = 5
MENDED = "short", "share_moved", "probabilities_off"  # notices about the old calibrator
ALREADY_SEEN = (
    "The model learned from these very rows, so its scores for them are too good to calibrate on. "
    "Give it rows that came later."
)


class Recalibrated(NamedTuple):
    saved: SavedModel
    before: Audit
    after: Audit  # each row by a calibrator that was fitted without it
    notices: list[Notice]

    @property
    def worth(self) -> Estimate:
        """What the new calibrator saves over the old, per row."""
        return self.after.realised(self.after.acts - self.before.acts)


def recalibrate(saved: SavedModel, rows: Table | str, keys: DecideKeys) -> Recalibrated:
    """The rows are taken for a fair sample, unless the keys have a prior."""
    model = saved.model
    if not (saved.gives_probabilities and model.moves_threshold):
        raise InputError(f"{saved.method} gives no probabilities, so it has no calibrator to fit.")
    decided = decide(saved, rows, keys)
    before = _labelled(decided, keys.prior)
    y = before.rows.y
    cells = decided.table.cells.iloc[before.rows.row]
    X = np.ascontiguousarray(decided.schema.apply(cells))
    if array_digest(X, y) in saved.trained_on:
        raise InputError(ALREADY_SEEN)
    s = model.offered(model.raw_scores(X, decided.schema.beside(cells)))
    month = HeldOut(s, y, np.ones(len(y)), is_share=model.members[0].offers_a_share)

    p = np.empty(len(y))
    for part in Splitter(y, before.rows.units).folds(FOLDS):
        others = month.of(np.asarray(part.train))
        calibrator = _like_its_own(model, others)
        of_the_others = replace(model, base_rate=others.y.mean())
        p[part.held_out] = of_the_others.at_prior(calibrator(s[part.held_out]), keys.prior)
    share = keys.prior or float(y.mean())
    acts = is_above(p, before.costs.threshold)
    by_the_rule = before.costs.featureless(share, len(y))
    after = replace(before, p=p, acts=1.0 * acts, by_the_rule=1.0 * by_the_rule)

    model = replace(model, calibrator=_like_its_own(model, month), base_rate=float(y.mean()))
    new = replace(_as_it_fared(decided.saved, after, share), model=model, prior=keys.prior)
    notices = [notice for notice in decided.notices if notice.kind not in MENDED]
    return Recalibrated(new, before, after, notices)


def _labelled(decided: Decided, prior: float | None) -> Audit:
    saved = decided.saved
    audit = decided.audit
    if decided.is_the_training_file:
        raise InputError(ALREADY_SEEN)
    if audit is None:
        raise InputError(
            f"Recalibrating needs rows whose label is known, in column {saved.schema.label.title}.",
            context=decided.notices,
        )
    y = audit.rows.y
    if smaller_class(y) < LEAST_TO_RECALIBRATE:
        raise InputError(
            f"Too few rows to recalibrate: {y.sum()} are positive and {(~y).sum()} negative, and "
            f"it takes {LEAST_TO_RECALIBRATE} of each.",
            Remedy("gather more"),
        )
    if prior:
        return replace(audit, rows=audit.rows.at_prior(prior))
    if saved.prior and abs(y.mean() - saved.model.base_rate) < abs(y.mean() - saved.prior):
        raise InputError(
            f"{y.mean():.1%} of these rows are positive, where the model assumes {saved.prior:.1%}."
            " So they may be an extract, as its training table was.",
            setting("prior", "the real share"),
        )
    return audit


def _like_its_own(model: Model, rows: HeldOut) -> Calibrator:
    """A sigmoid gets a new slope and intercept, so a blend's members keep their proportions."""
    old = model.calibrator
    if isinstance(old, Sigmoid):
        new = platt(old.log_odds(rows.s), rows.y, rows.weight)
        slope = -float(np.asarray(new.A))
        return Sigmoid(tuple((slope * np.ravel(old.A)).tolist()), slope * old.B + new.B)
    for calibration in CALIBRATIONS.values():
        if calibration.holds_out and isinstance(old, calibration.makes):
            return calibration.fit(rows)
    return CALIBRATIONS["platt"].fit(rows)  # in place of a correction that had nothing to fit


def _as_it_fared(old: SavedModel, after: Audit, share: float) -> SavedModel:
    """A short month may show no clear gain. A winner then stays one, unless it fell short."""
    is_winner = after.gain.low > 0 or (old.is_winner and not short_of_the_promise(after, old))
    cautions = tuple(caution for caution in old.cautions if caution != NO_WINNER)
    return replace(
        old,
        promise=Promise.of(after, after.realised(after.acts).mean, after.gain, share),
        is_as_tested=True,
        is_winner=is_winner,
        cautions=cautions if is_winner else (NO_WINNER, *cautions),
    )
