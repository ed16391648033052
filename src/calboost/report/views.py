"""Result tables reshaped for reading. The page and the LaTeX files show the same ones."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from calboost.analysis import Results
from calboost.analysis.balancing import pooled
from calboost.analysis.comparisons import has_winner, leads, wins
from calboost.analysis.published import score
from calboost.report.findings import clearly_behind
from calboost.report.words import evenly, number, over, p_is, ranked_by, series, variations

MOST_ROWS = 36  # on a printed page


class Best(str):
    """The cell of the cheapest method."""


class View(NamedTuple):
    caption: str
    head: list[str]
    rows: list[list[str]]  # each starts with its name
    data: pd.DataFrame  # what it shows, unrounded
    columns: int = 6  # how many fit across a page, besides the names
    prose: bool = False  # whether the last column is words
    bars: tuple[float, ...] = ()  # lengths up to 1, for the first column of numbers

    def parts(self) -> list[list[list[str]]]:
        """Grids that each fit a page, each with the head and the names."""
        return [
            [[row[0], *(row[i] for i in columns)] for row in (self.head, *rows)]
            for columns in evenly(list(range(1, len(self.head))), self.columns)
            for rows in evenly(self.rows, MOST_ROWS)
        ]


def datasets(results: Results) -> View:
    data = results["datasets"].set_index("dataset").loc[list(results.config.datasets)]
    return View(
        "The datasets. Classes are counted before "
        "balancing, and the rows that a repeat uses after it.",
        ["Dataset", "Rows read", "Dropped", "Positives", "Negatives", "Used", "Features"],
        [[name, *(f"{n:,}" for n in row)] for name, *row in data.itertuples()],
        data.reset_index(),
    )


def _costs(results: Results, data: pd.DataFrame, cases: dict[str, pd.DataFrame], what: str) -> View:
    """Cases by methods, or the other way round if that is narrower."""
    methods, grid = list(results["ranks"]["method"]), []
    for name, block in cases.items():
        key = [column for column in ("dataset", "c") if column in block]
        named = has_winner(results["ranking"].merge(block[key][:1]))
        rows, cells = block.set_index("method").loc[methods], []
        for mean, high in zip(rows["mean"], rows["ci_high"]):
            text = number(mean) + f" ± {number(high - mean)}" * pd.notna(high)
            cells.append(Best(text) if named and mean == rows["mean"].min() else text)
        grid.append([name, *cells])
    grid = [["", *(results.labels[method] for method in methods)], *grid]
    head, *lines = map(list, zip(*grid)) if len(methods) > len(cases) else grid
    caption = (
        f"Average cost {what}, with 95% intervals corrected for the rows that repeats share. The "
        "lowest mean in each case is bold, if any method clearly beats the constant answer; it may "
        "not be clearly lower than the others."
    )
    return View(caption, head, lines, data, columns=4)


def costs(results: Results) -> View:
    data = results["overall"]
    cases = {name: data[data["dataset"] == name] for name in results.config.datasets}
    return _costs(results, data, cases, over(results.config))


def costs_by_ratio(results: Results) -> View:
    data, names = results["ranking"], results.config.datasets
    cases = {
        f"{name}, " * (len(names) > 1) + f"c = {c:.6g}": block
        for name in names
        for c, block in data[data["dataset"] == name].groupby("c")
    }
    return _costs(results, data, cases, "at each cost ratio")


def ranks(results: Results) -> View:
    data, labels, clear = results["ranks"], results.labels, wins(results["comparisons"])
    data = data.assign(
        **{side: [(clear[side] == m).sum() for m in data["method"]] for side in clear}
    )
    rows = []
    for row in data.itertuples():
        behind = [labels[method] for method in clearly_behind(results, row.method)]
        ahead = f"{behind[0]} and all below it" if len(behind) > 3 else series(behind)
        rows.append(
            [labels[row.method], number(row.mean_rank, 2), str(row.won), str(row.lost), ahead]
        )
    p, each = data["friedman_p"].iloc[0], 2 * len(results["comparisons"]) // len(data)
    caption = (
        f"The methods, ranked on each dataset by {ranked_by(results)}; 1 is best. Won and lost "
        f"count the significant results among a method's {each} paired tests, one for each rival, "
        "dataset and ratio."
    )
    head = ["Method", "Mean rank", "Won", "Lost", "Rank clearly ahead of"]
    bars = tuple(data["mean_rank"] / len(data))
    if pd.isna(p):  # one dataset or one method, so no test
        return View(
            caption, ["Method", "Rank", *head[2:4]], [row[:4] for row in rows], data, bars=bars
        )
    caption += f" Friedman's test of equal ranks gives {p_is(p)}; pairs go by Nemenyi's test at 5%."
    return View(caption, head, rows, data, prose=True, bars=bars)


def relative_costs(results: Results) -> View:
    data, labels = results["relative_costs"], results.labels
    return View(
        f"Each method's average cost {over(results.config)}, divided by that of "
        f"{labels['calibrated']} and averaged over the datasets.",
        ["Method", "Relative cost", "Datasets with a lower mean"],
        [
            [labels[r.method], number(r.ratio, 2), f"{r.lower_on} of {r.datasets}"]
            for r in data.itertuples()
        ],
        data,
    )


def advice(results: Results) -> View:
    data, labels = results["advice"], results.labels
    return View(
        "Calibration against the same learner without it. Costs are averaged "
        f"{over(results.config)}. The ratio is the median over the datasets, and the counts are of "
        "datasets, with Holm's correction over them.",
        ["Calibrated, against", "Ratio", "Lower", "Clearly lower", "Clearly higher"],
        [
            [f"{labels[a]}, {labels[b]}", number(ratio, 2), *map(str, counts)]
            for _, a, b, _, ratio, *counts, _ in data.itertuples()
        ],
        data,
    )


def _scores(data: pd.DataFrame, kind: str, labels: list[str]) -> View:
    return View(
        f"Agreement with the published points, by {kind}. The cost error is the mean distance "
        "between our average costs and the published ones.",
        [kind.capitalize(), "Points", "Agree", "Share", "Cost error"],
        [
            [
                label,
                str(row.points),
                str(row.agree),
                f"{row.agree / row.points:.0%}",
                number(row.cost_error),
            ]
            for label, row in zip(labels, data.itertuples())
        ],
        data,
    )


def agreement(results: Results) -> View:
    blocks = [*results["agreement"].groupby("dataset"), ("All", results["agreement"])]
    columns = ["dataset", "points", "agree", "cost_error"]
    data = pd.DataFrame([(name, *score(block)) for name, block in blocks], columns=columns)
    return _scores(data, "dataset", list(data["dataset"]))


def readings(results: Results) -> View:
    labels = variations(results.config)
    data = results["readings"].set_index("variation").loc[list(labels)].reset_index()
    return _scores(data, "variation", list(labels.values()))


def sensitivity(results: Results) -> View:
    labels = variations(results.config)
    data = leads(results["sensitivity"]).loc[list(labels)]
    return View(
        "On how many datasets calibrated AdaBoost's average cost is lower or higher than that of "
        f"the cheapest other method, {over(results.config)}.",
        ["Variation", "Lower", "Clearly lower", "Clearly higher"],
        [[labels[name], *map(str, row)] for name, *row in data.itertuples()],
        data.reset_index(),
    )


def brier_areas(results: Results) -> View:
    areas = results["brier_areas"]
    areas = areas.assign(distance=(areas["area"] - areas["published"]).abs())
    columns = ["area", "published", "distance", "rank", "published_rank"]
    data = areas.groupby("method")[columns].mean().sort_values("published_rank")
    return View(
        "Areas under the Brier curve, ours and the published ones, as means over the datasets. The "
        "distance is the mean absolute difference.",
        ["Method", "Our area", "Published", "Distance", "Our rank", "Published rank"],
        [
            [results.labels[name], *map(number, row, (3, 3, 3, 1, 1))]
            for name, *row in data.itertuples()
        ],
        data.reset_index(),
    )


def class_balancing(results: Results) -> View:
    means = pooled(results["class_balancing"]).groupby(["metric", "setting", "learner", "skew"])
    data = means["mean"].mean().unstack().rename(columns="K = {}".format)
    return View(
        "The class-balancing experiment, as means over datasets and repeats.",
        ["Measure, setting, learner", *data],
        [[", ".join(key).replace("_", " "), *map(number, row)] for key, *row in data.itertuples()],
        data.reset_index(),
    )


# Every run has these, and writes them to results/latex/.
FOR_PAPERS: list[Callable[[Results], View]] = [datasets, costs, costs_by_ratio, ranks]
# Each of these shows the result table of its name, if the run has that.
OPTIONAL = [advice, relative_costs, agreement, readings, sensitivity, brier_areas, class_balancing]


def views(results: Results) -> dict[str, View]:
    some = [v for v in OPTIONAL if v.__name__ in results and len(results[v.__name__])]
    return {view.__name__: view(results) for view in FOR_PAPERS + some}
