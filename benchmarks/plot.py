"""The speed-ups over the peers, and how the time grows."""

import pandas as pd
from matplotlib.figure import Figure

from calboost.report import panels, style


def plot(table: pd.DataFrame) -> Figure:
    figure = Figure((panels.WIDTH, 7.5), layout="constrained")
    above, below = figure.subplots(2, 1, height_ratios=[2, 1])
    rows = table.dropna(subset="peer").query("unit == 's'")[::-1]
    labels = rows["group"] + ": " + rows["case"]
    above.plot(rows["ratio"], labels, "o", color=style.BLUE)
    above.axvline(1, color="black", linewidth=0.6)
    above.set(xscale="log", xlabel="Times faster than the peer")
    above.grid(axis="y", color="#eeeeee")

    sizes = [1, 10, 100]
    below.plot(sizes, sizes, color=style.GREY, linewidth=4, alpha=0.3, label="linear")
    for learner, dashes in (("logistic", "-o"), ("stump", "--s")):
        for axis, colour in zip(("rows", "features", "rounds"), style.COLOURS):
            chosen = (table["group"] == f"scaling, {learner}") & table["case"].str.startswith(axis)
            if len(times := table["ours"][chosen].to_numpy()):
                below.plot(
                    sizes, times / times[0], dashes, color=colour, label=f"{learner}, {axis}"
                )
    below.set(
        xscale="log", yscale="log", xlabel="Size, times the base", ylabel="Time, times the base"
    )
    below.legend(loc="lower left", bbox_to_anchor=(-0.1, 1), ncols=2)
    for axis in (above.xaxis, below.xaxis, below.yaxis):
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")
    return figure
