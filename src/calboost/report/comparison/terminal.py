"""One dataset's results as plain text."""

import pandas as pd

from calboost.evaluation.comparisons import beaten_by, has_winner
from calboost.report.comparison.protocol import INTERVALS
from calboost.report.view import as_text


def results_text(
    ranking: pd.DataFrame, comparisons: pd.DataFrame, intervals: str, priced: bool = False
) -> str:
    lines = []
    for c, rows in ranking.groupby("c"):
        if priced:
            heading = f". Any method that trains on costs uses the mean ratio, {c:.4g}"
        else:
            heading = f", where a missed positive costs {c:g} and a false alarm 1"
        lines += ["", f"Average cost per row{heading}:"]
        lines += _table(rows, beaten_by(rows["method"].iloc[0], comparisons, c))
        lines += _notes(rows)
    lines += ["", f"Intervals and tests are {INTERVALS[intervals]}."]
    return "\n".join(lines)


def _table(rows: pd.DataFrame, dearer: list[str]) -> list[str]:
    grid = []
    for place, row in enumerate(rows.itertuples()):
        interval = f"{row.ci_low:.4f} to {row.ci_high:.4f}" if pd.notna(row.ci_low) else "none"
        if not has_winner(rows):
            remark = ""
        elif row.failed:
            remark = "failed on some splits"
        elif place == 0:
            remark = "cheapest"
        elif row.method in dearer:
            remark = "clearly dearer"
        else:
            remark = "not clearly dearer"
        grid.append([row.method, f"{row.mean:.4f}", interval, remark])
    head = ["method", "cost", "95% interval", ""]
    return [as_text(head, grid, ["left", "right", "left", "left"])]


def _notes(rows: pd.DataFrame) -> list[str]:
    first = rows.iloc[0]
    rule = "The featureless rule"
    if "constant" in set(rows["method"]):
        rule += ", which is the method constant,"
    lines = [
        f"  {rule} costs {first['featureless']:.4f}.",
        f"  The cheaper constant answer costs {first['constant']:.4f}.",
    ]
    if not has_winner(rows):
        lines.append("No method clearly beats the featureless rule, so there is no winner.")
    for row in rows.query("all_positive > 0 and method != 'constant'").itertuples():
        share = f"{row.all_positive:.0%} of the repeats"
        lines.append(f"Warning: {row.method} calls every row positive in {share}.")
    return lines
