"""How a model fares in each segment of some rows."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from calboost.core.notice import Notice
from calboost.deciding.audit import Audit
from calboost.evaluation.intervals import LEVEL, holm

LOSES = (
    "Where {column} is {segment!r}, the model clearly loses money: {loss:,.4g} a row, against the "
    "best rule without features."
)
IS_OFF = (
    "Where {column} is {segment!r}, the probabilities are clearly off: they average "
    "{predicted:.1%}, but {observed:.1%} of those rows are positive."
)


def by_segment(whole: Audit, names: list[str]) -> pd.DataFrame:
    """The two verdicts allow for the number of segments."""
    segment = np.asarray(whole.rows.segment)
    audits = {k: whole.of(segment == k) for k in np.unique(segment)}
    found = pd.DataFrame([{"segment": names[k]} | _record(one) for k, one in audits.items()])

    is_clearly_off = holm(np.array([one.p_as_predicted() for one in audits.values()])) < LEVEL
    is_far_off = np.array([one.is_far_off for one in audits.values()])
    is_clear = holm(np.array([one.p_of_gain() for one in audits.values()])) < LEVEL
    return found.assign(
        false_alarm_rate=found["fp"] / (found["rows"] - found["positives"]),
        miss_rate=found["fn"] / found["positives"],
        is_off=is_clearly_off & is_far_off,
        loses=is_clear & (found["gain"] < 0),
    )


def weak_segments(segments: pd.DataFrame, column: str) -> Iterator[Notice]:
    for row in segments.itertuples():
        if row.loses:
            facts = {"segment": row.segment, "loss": -row.gain}
            yield Notice("segment_loses", LOSES, column, facts)
        if row.is_off:
            facts = {"segment": row.segment, "predicted": row.predicted, "observed": row.observed}
            yield Notice("segment_off", IS_OFF, column, facts)


def _record(audit: Audit) -> dict[str, float]:
    caught, missed, false_alarms = audit.counts
    gain = audit.gain
    return {
        "rows": len(audit.rows.y),
        "positives": audit.rows.y.sum(),
        "flagged": caught + false_alarms,
        "tp": caught,
        "fp": false_alarms,
        "fn": missed,
        "predicted": audit.predicted,
        "observed": audit.observed,
        "gain": gain.mean,
        "gain_low": gain.low,
        "gain_high": gain.high,
    }
