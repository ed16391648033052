"""What a figure in money takes for granted, which is said beside every answer."""

from calboost.data.prices import Prices

RULE = "the best rule without features"  # the featureless rule, as an answer calls it
RULE_LOSES = "That is more than the whole saving, because the rule loses money."


def assumptions(prices: Prices, share: float) -> str:
    clauses = [f"This assumes that {prices}."]
    if prices.success_rate == 1:
        clauses.append("Acting on a positive row is taken to avert the whole cost of missing it.")
    if not prices.action:
        clauses.append("Acting rightly is taken to be free.")
    if prices.fields:
        clauses.append("Each row's costs must be known when deciding.")
    clauses.append(
        f"Rows in use must be like those learned from, with {100 * share:.3g}% positive."
    )
    return " ".join(clauses)
