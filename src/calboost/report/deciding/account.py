"""What `predict` and `recalibrate` say. It imports little, so that they start soon."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from calboost.core.notice import Notice, Wording, few_of_each
from calboost.deciding.decisions import Decided
from calboost.report.deciding.assumptions import RULE, RULE_LOSES, assumptions
from calboost.report.text import as_text
from calboost.support.files import Plain

if TYPE_CHECKING:
    from calboost.deciding.recalibration import Recalibrated

COLUMNS = {
    "promised": "Promised",
    "realised_with_no_limit": "Realised with no limit",
    "expected": "Expected",
    "realised": "Realised",
}
AMOUNTS = {"saving": "Saving", "gain": "Gain"}
NONE = "-"
A_CENT = 0.01


def account(decided: Decided, summary: Plain, wording: Wording) -> str:
    saved = decided.saved
    lines = _warnings([*saved.standing_notices, *decided.notices], wording)
    lines.append(f"Flagged {summary['flagged']:,} of {summary['rows']:,} rows with {saved.method}.")
    if expected := summary["expected"]:
        lines.append(
            f"That is expected to save {expected['saving']:,.2f} against doing nothing. The "
            f"model's own part, its gain over {RULE}, is {expected['gain']:,.2f}."
        )
        if expected["gain"] - expected["saving"] > A_CENT:
            lines.append(RULE_LOSES)
    if labelled := summary["labelled"]:
        lines += [_counts(labelled), "", _side_by_side(labelled), "", *_notes(labelled, decided)]
    if summary["segments"]:
        lines += ["", _segments(summary["segments"]), ""]
    lines.append(assumptions(saved.prices, saved.share))
    return "\n".join(lines)


def _warnings(notices: list[Notice], wording: Wording) -> list[str]:
    return [f"Warning: {wording(notice)}" for notice in few_of_each(notices)]


def _counts(labelled: Plain) -> str:
    sentence = (
        "On the {rows:,} rows with a known label, it caught {caught:,} and missed {missed:,}, with "
        "{false_alarms:,} false alarms, at a total cost of {total_cost:,.2f}. The observed share "
        "of positives is {observed_share:.1%}"
    )
    if not math.isnan(labelled["predicted_share"]):
        sentence += ", and the predicted share {predicted_share:.1%}"
    return f"{sentence}.".format(**labelled)


def _side_by_side(labelled: Plain) -> str:
    shown = [key for key in COLUMNS if labelled[key]]
    rows = [
        [name, *(f"{labelled[key][amount]:z,.2f}" for key in shown)]
        for amount, name in AMOUNTS.items()
    ]
    return as_text(["On those rows", *(COLUMNS[key] for key in shown)], rows)


def _notes(labelled: Plain, decided: Decided) -> list[str]:
    realised = labelled["realised"]
    notes = []
    if not math.isnan(realised["gain_low"]):
        interval = "{gain_low:z,.2f} to {gain_high:z,.2f}".format(**realised)
        notes.append(f"The realised gain has the 95% interval {interval}.")
    if labelled["realised_with_no_limit"]:
        notes.append("The promise is for no limit. A limit binds the rule without features too.")
    if not labelled["promised"]:
        why = "was for other costs or another prior" if decided.saved.promise else "is not on file"
        notes.append(f"What the model promised {why}.")
    return notes


def _segments(segments: list[Plain]) -> str:
    head = ["Segment", "Rows", "Flagged"]
    rows = [[one["segment"], f"{one['rows']:,}", f"{one['flagged']:,}"] for one in segments]
    if any(one["labelled"] for one in segments):
        head += ["Caught", "Missed", "Predicted", "Observed", "Gain a row"]
        for row, one in zip(rows, segments):
            row += _of_a_segment(one["labelled"]) if one["labelled"] else [NONE] * 5
    return as_text(head, rows)


def _of_a_segment(found: Plain) -> list[str]:
    predicted = NONE if math.isnan(found["predicted"]) else f"{found['predicted']:.1%}"
    counts = f"{found['tp']:,.0f}", f"{found['fn']:,.0f}"
    return [*counts, predicted, f"{found['observed']:.1%}", f"{found['gain']:z,.2f}"]


def of_recalibrating(done: Recalibrated, wording: Wording) -> str:
    rows = len(done.after.acts)
    worth, low, high = done.worth.times(rows)
    if low > 0:
        verdict = "Use the new model: recalibrating clearly pays."
    elif high < 0:
        verdict = "Keep the old model: recalibrating clearly costs more."
    else:
        verdict = "Recalibrating makes no clear difference, so the old model will do."
    head = [f"With {done.after.observed:.1%} positive", "Predicted", "Flagged", "Saving"]
    table = [
        [
            name,
            f"{audit.predicted:.1%}",
            f"{rows * audit.cases.mean(audit.acts):,.0f}",
            f"{rows * audit.realised(audit.acts).mean:z,.2f}",
        ]
        for name, audit in (("The old model", done.before), ("Recalibrated", done.after))
    ]
    lines = [
        *_warnings([*done.saved.standing_notices, *done.notices], wording),
        f"{verdict} On {rows:,} labelled rows it saves {worth:z,.2f} more (95% interval "
        f"{low:z,.2f} to {high:z,.2f}), with each row held out of the calibrator that decides it.",
        "",
        as_text(head, table),
        "",
        assumptions(done.saved.prices, done.saved.share),
    ]
    return "\n".join(lines)
