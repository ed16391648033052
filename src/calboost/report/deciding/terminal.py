"""What `predict` says of its decisions."""

from calboost.core.notice import Wording
from calboost.deciding.predict import Decided, Realised
from calboost.deciding.saved_model import SavedModel
from calboost.report.deciding.assumptions import assumptions


def account(saved: SavedModel, decided: Decided, limited: bool, wording: Wording) -> str:
    """`limited` says whether only so many rows could be flagged."""
    lines = [f"Warning: {wording(notice)}" for notice in decided.notices]
    flagged = f"{decided.flagged:,} of {len(decided.cells):,} rows"
    lines.append(f"Flagged {flagged} with {saved.method}.")
    if decided.expected and saved.is_winner:  # or its probabilities are not to be believed
        gain, saving = decided.expected
        lines.append(
            f"They are expected to gain {gain:,.2f} over the featureless rule, which knows the "
            "costs and the share of positives, but no feature."
        )
        lines.append(f"Acting on them is expected to save {saving:,.2f} over acting on none.")
    if decided.realised:
        lines.append(_realised(decided.realised, limited))
    lines.append(assumptions(decided.prices, decided.share))
    return "\n".join(lines)


def _realised(realised: Realised, limited: bool) -> str:
    """A limit rules out acting on all."""
    saving = f"{realised.acting_on_none - realised.cost:,.2f} over acting on none"
    if realised.acting_on_all < realised.acting_on_none and not limited:
        over_all = realised.acting_on_all - realised.cost
        saving += f", and {over_all:,.2f} over acting on all, the cheaper constant answer"
    return (
        f"On the {realised.rows:,} rows with a known label, the realised cost is "
        f"{realised.cost:,.2f}. The realised gain is {realised.gain:,.2f} over the featureless "
        f"rule. The realised saving is {saving}."
    )
