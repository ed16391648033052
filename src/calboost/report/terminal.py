"""One dataset's results as plain text."""

import pandas as pd

from calboost.analysis.comparisons import beaten_by, has_winner


def results_text(ranking: pd.DataFrame, comparisons: pd.DataFrame, priced: bool = False) -> str:
    lines = []
    for c, rows in ranking.groupby("c"):
        lines += _ranking(float(c), rows, comparisons, priced)
    note = "Intervals and tests are corrected for the rows that the repeats share."
    return "\n".join([*lines, "", note])


def _ranking(c: float, rows: pd.DataFrame, comparisons: pd.DataFrame, priced: bool) -> list[str]:
    best, constant = rows["method"].iloc[0], rows["constant"].iloc[0]
    dearer = beaten_by(best, comparisons, c)
    width = max(6, *map(len, rows["method"]))
    digits = max(7, len(f"{rows['mean'].max():.4f}"))
    lines = [
        "",
        f"Average cost per row. Methods that train on costs use the mean ratio, {c:.4g}:"
        if priced
        else f"Average cost per row, where a missed positive costs {c:g} and a false alarm 1:",
        f"  {'method':{width}} {'cost':>{digits}}  95% interval",
    ]
    for row in rows.itertuples():
        interval = f"{row.ci_low:.4f} to {row.ci_high:.4f}" if pd.notna(row.ci_low) else "none"
        remark = "clearly dearer" if row.method in dearer else "not clearly dearer"
        remark = "cheapest" if row.method == best else remark
        remark = remark if has_winner(rows) else ""
        lines.append(
            f"  {row.method:{width}} {row.mean:{digits}.4f}  {interval}  {remark}".rstrip()
        )
    lines.append(f"  The cheaper constant answer costs {constant:.4f}.")
    if priced and "constant" in set(rows["method"]):
        lines.append("  The method constant goes by each row's costs alone, with no features.")
    if not has_winner(rows):
        lines.append("No method clearly beats the constant answer, so there is no winner.")
    for row in rows[(rows["all_positive"] > 0) & (rows["method"] != "constant")].itertuples():
        share = f"{row.all_positive:.0%} of the repeats"
        lines.append(f"Warning: {row.method} calls every row positive in {share}.")
    return lines
