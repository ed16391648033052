"""The speed-ups beside their targets, and how the time grows."""

import pandas as pd
from matplotlib.figure import Figure

from calboost.report import style


def plot(table: pd.DataFrame) -> Figure:
    figure = Figure((9, 3.4), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=[1.2, 1])
    rows = table.dropna(subset="target")[::-1]
    labels = rows["group"] + ": " + rows["case"]
    left.plot(rows["ratio"], labels, "o", color=style.BLUE, label="measured")
    left.plot(rows["target"], labels, "|", color="black", markersize=10, label="target")
    left.set(xscale="log", xlabel="Times faster than the peer")
    left.grid(axis="y", color="#eeeeee")
    left.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)

    sizes = [1, 10, 100]
    right.plot(sizes, sizes, color=style.GREY, linewidth=4, alpha=0.3, label="linear")
    for learner, dashes in (("logistic", "-o"), ("stump", "--s")):
        for axis, colour in zip(("rows", "features", "rounds"), style.COLOURS):
            chosen = (table["group"] == f"scaling, {learner}") & table["case"].str.startswith(axis)
            if len(times := table["ours"][chosen].to_numpy()):
                right.plot(
                    sizes, times / times[0], dashes, color=colour, label=f"{learner}, {axis}"
                )
    right.set(
        xscale="log", yscale="log", xlabel="Size, times the base", ylabel="Time, times the base"
    )
    right.legend(loc="lower left", bbox_to_anchor=(-0.1, 1), ncols=2)
    for axis in (left.xaxis, right.xaxis, right.yaxis):
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")
    return figure
