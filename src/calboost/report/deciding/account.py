"""What `predict` says of its decisions. It imports little, so that the command starts soon."""

import numpy as np

from calboost.core.notice import Wording
from calboost.deciding.audit import Audit
from calboost.deciding.decisions import Decided
from calboost.deciding.saved_model import SavedModel
from calboost.report.deciding.assumptions import assumptions


def account(saved: SavedModel, decided: Decided, limited: bool, wording: Wording) -> str:
    """`limited` says whether only so many rows could be flagged."""
    lines = [f"Warning: {wording(notice)}" for notice in decided.notices]
    flagged = f"{decided.added['decision'].sum():,} of {len(decided.added):,} rows"
    lines.append(f"Flagged {flagged} with {saved.method}.")
    if decided.expected and saved.is_winner:  # or its probabilities are not to be believed
        gain, saving = decided.expected
        lines.append(
            f"They are expected to gain {gain:,.2f} over the featureless rule, which knows the "
            "costs and the share of positives, but no feature."
        )
        lines.append(f"Acting on them is expected to save {saving:,.2f} over acting on none.")
    if decided.audit:
        lines += [_realised(decided.audit, limited), _counts(decided.audit)]
    lines.append(assumptions(decided.prices, decided.share))
    return "\n".join(lines)


def _realised(audit: Audit, limited: bool) -> str:
    """A limit rules out acting on all."""
    y = audit.rows.y
    cost = audit.costs.total(y, audit.acts > 0)
    on_none = audit.costs.of_acting_on_none(y)
    on_all = audit.costs.of_acting_on_all(y)
    saving = f"{on_none - cost:,.2f} over acting on none"
    if on_all < on_none and not limited:
        saving += f", and {on_all - cost:,.2f} over acting on all, the cheaper constant answer"
    gain = audit.gain.times(len(y))
    interval = (
        "" if np.isnan(gain.low) else f" (95% interval {gain.low:z,.2f} to {gain.high:z,.2f})"
    )
    return (
        f"On the {len(y):,} rows with a known label, the realised cost is {cost:,.2f}. The "
        f"realised gain is {gain.mean:z,.2f} over the featureless rule{interval}. The realised "
        f"saving is {saving}."
    )


def _counts(audit: Audit) -> str:
    caught, missed, false_alarms = audit.counts
    shares = f"The observed share of positives is {audit.observed:.1%}"
    if not np.isnan(audit.predicted):
        shares += f", and the predicted share {audit.predicted:.1%}"
    return (
        f"Of their {caught + missed:,.0f} positives it caught {caught:,.0f} and missed "
        f"{missed:,.0f}, with {false_alarms:,.0f} false alarms. {shares}."
    )
