"""What the answer says of the segments."""

import pandas as pd

from calboost.core.notice import Notice
from calboost.evaluation.results import Results
from calboost.report.deciding.money import GAIN, cell, per_row
from calboost.report.view import View
from calboost.report.words import percent

LEAST_ROWS = 30  # of a class in a segment, for its rate of errors to be named


def sentences(results: Results) -> list[str]:
    """How far the two rates of error range."""
    if "segments" not in results:
        return []
    found = results["segments"]
    negatives = found["rows"] - found["positives"]
    ranges = (
        _range("false-alarm rate", found["false_alarm_rate"], negatives, "negatives", results),
        _range("miss rate", found["miss_rate"], found["positives"], "positives", results),
    )
    return [sentence for sentence in ranges if sentence]


def _range(what: str, rate: pd.Series, among: pd.Series, noun: str, results: Results) -> str:
    rate = rate[among >= LEAST_ROWS]
    if rate.nunique() < 2:
        return ""
    names = results["segments"]["segment"]
    low, high = (
        f"{rate[k]:.0%} of {among[k]:,} {noun} for {names[k]!r}"
        for k in (rate.idxmin(), rate.idxmax())
    )
    return f"By {results.experiment.design.by}, the {what} runs from {low} to {high}."


def notices(results: Results) -> list[Notice]:
    if "segments" not in results:
        return []
    column = str(results.experiment.design.by)
    found = []
    for _, row in results["segments"].iterrows():
        if row["loses"]:
            finding = (
                "Where {column} is {segment!r}, the model clearly loses money: its gain over the "
                "featureless rule is {gain}."
            )
            facts = {"segment": row["segment"], "gain": per_row(row[GAIN], results)}
            found.append(Notice("segment_loses", finding, column, facts))
        if row["is_off"]:
            finding = (
                "Where {column} is {segment!r}, the probabilities are clearly off: they average "
                "{predicted:.1%}, but {observed:.1%} of those rows are positive."
            )
            facts = row[["segment", "predicted", "observed"]].to_dict()
            found.append(Notice("segment_off", finding, column, facts))
    return found


def errors(results: Results) -> View:
    data = results["segments"]
    rows = [
        [
            row.segment,
            *(f"{n:,.0f}" for n in (row.rows, row.flagged, row.tp)),
            f"{row.fn:,.0f}\n{percent(row.miss_rate)}",
            f"{row.fp:,.0f}\n{percent(row.false_alarm_rate)}",
        ]
        for row in data.itertuples()
    ]
    caption = (
        "The test rows of each segment. Under the misses is their share of its positives, and "
        "under the false alarms their share of its other rows."
    )
    if results.experiment.design.prior:
        caption += " These are the extract's own counts, and not weighted as the other figures are."
    column = str(results.experiment.design.by)
    head = [column, "Rows", "Acted on", "Caught", "Missed", "False alarms"]
    return View(caption, head, rows, data)


def gains(results: Results) -> View:
    data = results["segments"]
    rows = []
    for _, row in data.iterrows():
        shares = percent(row["predicted"], 1), percent(row["observed"], 1)
        rows.append([row["segment"], *shares, cell(row[GAIN])])
    caption = "The share of positives in each segment, and the gain for each of its rows."
    head = [str(results.experiment.design.by), "Predicted", "Observed", "Gain a row"]
    return View(caption, head, rows, data)
