"""What the answer says of the segments."""

import pandas as pd

from calboost.core.notice import Notice
from calboost.deciding.segments import weak_segments
from calboost.evaluation.results import Results
from calboost.report.deciding.money import GAIN, cell
from calboost.report.view import View
from calboost.report.words import percent

LEAST_ROWS = 30  # of a class in a segment, for its rate of errors to be named
UNWEIGHTED = "The segments have the table's own counts, which are not rescaled."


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
    return list(weak_segments(results["segments"], str(results.experiment.design.by)))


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
        caption += f" {UNWEIGHTED}"
    column = str(results.experiment.design.by)
    head = [column, "Rows", "Acted on", "Caught", "Missed", "False alarms"]
    return View(caption, head, rows, data)


def gains(results: Results) -> View:
    data = results["segments"]
    rows = []
    for _, row in data.iterrows():
        shares = percent(row["predicted"], 1), percent(row["observed"], 1)
        rows.append([row["segment"], *shares, cell(row[GAIN])])
    caption = "The share of positives in each segment, and the model's own saving a row."
    head = [str(results.experiment.design.by), "Predicted", "Observed", "Own part a row"]
    return View(caption, head, rows, data)
