"""How the chosen method fares in each segment of the table."""

import numpy as np
import pandas as pd

from calboost.deciding import choice
from calboost.deciding.audit import Audit
from calboost.deciding.choice import audit_of
from calboost.evaluation.comparisons import holm
from calboost.evaluation.intervals import LEVEL
from calboost.evaluation.results import Results


def segments(results: Results) -> pd.DataFrame:
    """The two verdicts allow for the number of segments."""
    method = choice.chosen(results)
    whole = audit_of(results, method)
    names = results.infos[0].segments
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
        method=method,
    )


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
