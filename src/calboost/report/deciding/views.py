"""The tables for someone who decides. Every saving is against doing nothing."""

import pandas as pd

from calboost.deciding.choice import chosen, winners
from calboost.deciding.totals import EVERYTHING, NOTHING, RULE
from calboost.evaluation.results import Results
from calboost.report.deciding import segments, switching
from calboost.report.deciding.money import GAIN, SAVING, cell, counts, size_of
from calboost.report.view import Best, View
from calboost.report.words import amount

BASELINES = {NOTHING: "Do nothing", EVERYTHING: "Act on all", RULE: "Best rule, no features"}
COUNTS = ["Acted on", "Caught", "Missed", "False alarms"]


def views(results: Results) -> dict[str, View]:
    found = {view.__name__: view(results) for view in (totals, workload, gains)}
    if "segments" in results:
        found["segment_errors"] = segments.errors(results)
        found["segment_gains"] = segments.gains(results)
    return found


def totals(results: Results) -> View:
    data = results["totals"]
    rows = []
    for _, row in data.iterrows():
        name = "The model in use" if switching.is_current(row["method"], results) else "The model"
        numbers = [f"{count:,}" for count in counts(row)]
        rows.append([BASELINES.get(row["option"], name), *numbers, amount(row["total_cost"])])
    caption = (
        f"What each choice comes to on {size_of(results):,} rows. The best rule without features "
        "goes by each row's costs and the share of positives alone."
    )
    return View(caption, ["", *COUNTS, "Total cost"], rows, data)


def limited(results: Results) -> pd.DataFrame:
    """The workload of the method that can take a limit, if any can."""
    data = results["workload"]
    return data[data["method"] == data["method"].iloc[-1]]


def workload(results: Results) -> View:
    data = limited(results)
    rows = []
    for _, row in data[data["limit"] != 0].iterrows():
        acted_on, caught, missed, _ = counts(row)
        limit = f"{acted_on:,}\nno limit" if pd.isna(row["limit"]) else f"{row['limit']:,.0f}"
        rows.append([limit, f"{caught:,}", f"{missed:,}", cell(row[SAVING])])
    caption = (
        f"{results.labels[data['method'].iloc[0]]} on {size_of(results):,} rows, taking the most "
        "promising first. The saving is against doing nothing, with its 95% interval under it."
    )
    if (data["saving"] > data["saving"].iloc[-1]).any():
        caption += " A limit that seems to save more than none may do so by chance."
    return View(caption, [*COUNTS[:3], "Saving"], rows, data)


def gains(results: Results) -> View:
    data = results["savings"]
    size = size_of(results)
    if_left = results["totals"].set_index("option")["total_cost"][NOTHING]
    rows = []
    for _, row in data.iterrows():
        saving = amount(if_left - size * (row["featureless"] - row["gain"]))
        is_winner = row["method"] in winners(results)
        if is_winner and row["method"] == chosen(results):
            saving = Best(saving)
        own = cell(size * row[GAIN])
        rows.append([results.labels[row["method"]], saving, own, "yes" if is_winner else "no"])
    caption = (
        f"What each method saves on {size:,} rows, with the one to use, if any, in bold. Its own "
        "part is beyond the best rule without features. The last column allows for the number of "
        "methods tried, and the intervals do not."
    )
    return View(caption, ["Method", "Saving", "Own part", "Clearly beats the rule"], rows, data)
