"""A run of `predict` in numbers: what `--summary` writes, and what the terminal says in words."""

import json

import numpy as np

from calboost.core.notice import Notice, Wording
from calboost.deciding.audit import Audit
from calboost.deciding.decisions import Decided
from calboost.reading.table import title_of
from calboost.support.files import Plain

ALARMS = "moved", "share_moved", "probabilities_off", "short"  # the kinds that trip `strict`


def summary_of(decided: Decided, wording: Wording) -> Plain:
    """Amounts are totals. What does not apply is None."""
    saved = decided.saved
    acts = decided.added["decision"].to_numpy()
    saving = decided.added["expected_saving"].to_numpy()
    expected = None
    if saved.gives_probabilities and saved.is_winner:  # or they are not to be believed
        expected = {"saving": saving @ acts, "gain": saving @ (acts - decided.by_the_rule)}
    notices = [*saved.standing_notices, *decided.notices]
    names = {title_of(name, j): name for j, name in enumerate(decided.table.names) if name}
    return {
        "method": saved.method,
        "costs": saved.prices.plain(),
        "assumed_share": saved.share,
        "rows": len(acts),
        "flagged": int(acts.sum()),
        "expected": expected,
        "labelled": decided.audit and _labelled(decided, decided.audit, bool(expected)),
        "segments": _segments(decided),
        "warnings": [_warning(notice, names, wording) for notice in notices],
        "alarm": bool(alarms_in(decided)),
    }


def alarms_in(decided: Decided) -> list[Notice]:
    """That the rows have moved, or that the gain is clearly short."""
    return [notice for notice in decided.notices if notice.kind in ALARMS]


def as_json(summary: Plain) -> bytes:
    text = json.dumps(summary, default=np.generic.item)
    without_nans = json.loads(text, parse_constant=lambda _: None)
    return (json.dumps(without_nans, indent=2, ensure_ascii=False) + "\n").encode()


def _labelled(decided: Decided, audit: Audit, is_believed: bool) -> Plain:
    """All of it is over the same rows."""
    rows = len(audit.acts)
    caught, missed, false_alarms = map(round, audit.counts)
    found: Plain = {
        "rows": rows,
        "caught": caught,
        "missed": missed,
        "false_alarms": false_alarms,
        "observed_share": audit.observed,
        "predicted_share": audit.predicted,
        "total_cost": audit.costs.total(audit.rows.y, audit.acts > 0),
        "promised": None,
        "expected": None,
        "realised": _realised(audit),
        "realised_with_no_limit": None,
    }
    if is_believed:
        found["expected"] = {
            "saving": rows * audit.expected(audit.acts),
            "gain": rows * audit.expected(audit.beyond_the_rule),
        }
    if decided.as_tested and (promise := decided.saved.promise):
        found["promised"] = {"saving": rows * promise.saving, "gain": rows * promise.gain}
        if (unlimited := _realised(decided.as_tested))["gain"] != found["realised"]["gain"]:
            found["realised_with_no_limit"] = unlimited
    return found


def _realised(audit: Audit) -> dict[str, float]:
    rows = len(audit.acts)
    gain, low, high = audit.gain.times(rows)
    saving = rows * audit.realised(audit.acts).mean
    return {"saving": saving, "gain": gain, "gain_low": low, "gain_high": high}


def _segments(decided: Decided) -> list[Plain] | None:
    if decided.segments is None:
        return None
    codes, names = decided.segments
    labelled = {}
    if decided.by_segment is not None:
        labelled = decided.by_segment.set_index("segment").to_dict("index")
    return [
        {
            "segment": names[k],
            "rows": len(rows),
            "flagged": rows["decision"].sum(),
            "labelled": labelled.get(names[k]),
        }
        for k, rows in decided.added.groupby(codes)
    ]


def _warning(notice: Notice, names: dict[str, str], wording: Wording) -> Plain:
    return {
        "kind": notice.kind,
        "column": names.get(notice.column, notice.column) or None,
        "numbers": dict(notice.numbers),
        "text": wording(notice),
    }
