"""The tables of the page for someone who decides. Every gain is over the featureless rule."""

import pandas as pd

from calboost.data.field import Field
from calboost.deciding import choice
from calboost.deciding.choice import chosen, winners
from calboost.deciding.what_if import NOTHING
from calboost.evaluation.results import Results
from calboost.report.deciding import segments
from calboost.report.deciding.money import GAIN, cell, size_of
from calboost.report.view import Best, View
from calboost.report.words import amount

IF_TOLD = ["if_told", "if_told_low", "if_told_high"]
COSTS = {"miss_cost": "A miss", "alarm_cost": "A false alarm", "action_cost": "Acting"}


def views(results: Results) -> dict[str, View]:
    found = {view.__name__: view(results) for view in (workload, what_if, gains)}
    if "segments" in results:
        found["segment_errors"] = segments.errors(results)
        found["segment_gains"] = segments.gains(results)
    return found


def limited(results: Results) -> pd.DataFrame:
    """The workload of the method that can take a limit, if any can."""
    data = results["workload"]
    return data[data["method"] == data["method"].iloc[-1]]


def workload(results: Results) -> View:
    data = limited(results)
    rows = []
    for _, row in data[data["limit"] != 0].iterrows():
        limit = f"{row['limit']:,.0f}"
        if pd.isna(row["limit"]):
            limit = f"{row['flagged']:,.0f}\nno limit"
        costs = f"{amount(row['total_cost'])}\n{amount(row['featureless'])}"
        rows.append([limit, f"{row['tp']:,.0f}", f"{row['fn']:,.0f}", costs, cell(row[GAIN])])
    caption = (
        f"{results.labels[data['method'].iloc[0]]} on {size_of(results):,} rows, taking the most "
        "promising first. Under its total cost is that of the featureless rule with the same "
        "limit, and the gain is the gap between the two."
    )
    no_limit = data.iloc[-1]
    is_dearer = data["total_cost"] > no_limit["total_cost"]
    if (data["gain"][is_dearer] > no_limit["gain"]).any():
        caption += (
            " A limit can hurt that rule more than the model, and so widen the gap. That is no "
            "reason to set one: go by the total cost."
        )
    if (data["total_cost"] < no_limit["total_cost"]).any():
        caption += " A limit that looks cheaper than none may be so by chance."
    return View(caption, ["Rows acted on", "Caught", "Missed", "Total cost", "Gain"], rows, data)


def what_if(results: Results) -> View:
    data = results["what_if"]
    size = size_of(results)
    rows = [
        [
            _change(row["changed"], row["factor"], results),
            amount(size * row["average_cost"]),
            cell(size * row[GAIN]),
            cell(size * row[IF_TOLD]),
        ]
        for _, row in data.iterrows()
    ]
    caption = (
        f"On {size:,} rows, with one thing changed at a time. In each line the featureless rule "
        "knows the truth. The plainer it is whether to act, the better that rule does, so the "
        "gain can shrink even where acting pays more."
    )
    head = ["If in truth", "Total cost as now", "Gain as now", "Gain once told"]
    return View(caption, head, rows, data)


def _change(changed: str, factor: float, results: Results) -> str:
    prices = choice.prices(results)
    if changed == NOTHING:
        return "All is as assumed"
    if changed == "success_rate":
        return f"Acting averts {100 * factor * prices.success_rate:.4g}% of the misses"
    price = getattr(prices, changed.removesuffix("_cost"))
    if isinstance(price, Field):
        return f"{COSTS[changed]} costs {'half' if factor < 1 else 'twice'} as much"
    return f"{COSTS[changed]} costs {factor * price:,.10g}"


def gains(results: Results) -> View:
    data = results["savings"]
    size = size_of(results)
    rows = []
    for _, row in data.iterrows():
        gain = cell(size * row[GAIN])
        is_winner = row["method"] in winners(results)
        if is_winner and row["method"] == chosen(results):
            gain = Best(gain)
        rows.append([results.labels[row["method"]], gain, "yes" if is_winner else "no"])
    caption = (
        f"Each method's gain on {size:,} rows, with the one to use, if any, in bold. The last "
        "column allows for the number of methods tried, and the intervals do not."
    )
    return View(caption, ["Method", "Gain", "Clearly beats the rule"], rows, data)
