"""The tables that every report shows."""

import pandas as pd

from calboost.evaluation.comparisons import has_winner, wins
from calboost.evaluation.results import Results
from calboost.report.comparison.findings import MOST_NAMED, clearly_behind
from calboost.report.comparison.protocol import ranked_by
from calboost.report.view import Best, View
from calboost.report.words import number, over, p_is, series


def datasets(results: Results) -> View:
    data = results["datasets"].set_index("dataset").loc[list(results.experiment.datasets)]
    return View(
        "The datasets. Classes are counted before "
        "balancing, and the rows that a repeat uses after it.",
        ["Dataset", "Rows read", "Dropped", "Positives", "Negatives", "Used", "Features"],
        [[name, *(f"{n:,}" for n in row)] for name, *row in data.itertuples()],
        data.reset_index(),
    )


def costs(results: Results) -> View:
    return _costs(results, results["overall"], over(results.experiment))


def costs_by_ratio(results: Results) -> View:
    return _costs(results, results["ranking"], "at each cost ratio")


def _costs(results: Results, data: pd.DataFrame, what: str) -> View:
    """Cases by methods, or the other way round if that is narrower.

    A case is a dataset and, where the data has them, a ratio.
    """
    key = ["dataset", "c"] if "c" in data else ["dataset"]
    with_a_winner = {case for case, rows in results["ranking"].groupby(key) if has_winner(rows)}
    cases = dict(iter(data.groupby(key)))
    methods = list(results["ranks"]["method"])
    datasets = list(results.experiment.datasets)

    grid = [["", *(results.labels[method] for method in methods)]]
    for case in sorted(cases, key=lambda case: datasets.index(case[0])):
        cells = _cost_cells(cases[case], marks_best=case in with_a_winner)
        grid.append([_name_of(case, datasets), *(cells[method] for method in methods)])
    if len(methods) > len(cases):
        grid = [list(column) for column in zip(*grid)]
    caption = (
        f"Average cost {what}, with 95% intervals corrected for the rows that repeats share. The "
        "lowest mean in each case is bold, if any method clearly beats the constant answer; it may "
        "not be clearly lower than the others."
    )
    return View(caption, grid[0], grid[1:], data, columns=4)


def _name_of(case: tuple[str, ...], datasets: list[str]) -> str:
    if len(case) == 1:
        return case[0]
    dataset, c = case
    return f"{dataset}, c = {c:.6g}" if len(datasets) > 1 else f"c = {c:.6g}"


def _cost_cells(rows: pd.DataFrame, marks_best: bool) -> dict[str, str]:
    """By method."""
    lowest = min(rows["mean"])
    cells = {}
    for method, mean, high in zip(rows["method"], rows["mean"], rows["ci_high"]):
        cell = number(mean)
        if pd.notna(high):
            cell += f" ± {number(high - mean)}"
        cells[method] = Best(cell) if marks_best and mean == lowest else cell
    return cells


def ranks(results: Results) -> View:
    clear = wins(results["comparisons"])
    methods = results["ranks"]["method"]
    data = results["ranks"].assign(
        won=[(clear["won"] == method).sum() for method in methods],
        lost=[(clear["lost"] == method).sum() for method in methods],
    )
    rows = [
        [results.labels[row.method], number(row.mean_rank, 2), str(row.won), str(row.lost)]
        for row in data.itertuples()
    ]
    tests_each = 2 * len(results["comparisons"]) // len(data)
    caption = (
        f"The methods, ranked on each dataset by {ranked_by(results)}; 1 is best. Won and lost "
        f"count the significant results among a method's {tests_each} paired tests, one for each "
        "rival, dataset and ratio."
    )
    bars = tuple(data["mean_rank"] / len(data))
    p = data["friedman_p"].iloc[0]
    if pd.isna(p):  # one dataset or one method, so no test
        return View(caption, ["Method", "Rank", "Won", "Lost"], rows, data, bars=bars)

    caption += f" Friedman's test of equal ranks gives {p_is(p)}; pairs go by Nemenyi's test at 5%."
    head = ["Method", "Mean rank", "Won", "Lost", "Rank clearly ahead of"]
    for row, method in zip(rows, methods):
        behind = [results.labels[other] for other in clearly_behind(results, method)]
        row.append(f"{behind[0]} and all below it" if len(behind) > MOST_NAMED else series(behind))
    return View(caption, head, rows, data, prose=True, bars=bars)


# By name. They are also written to results/latex/.
VIEWS = {view.__name__: view for view in (datasets, costs, costs_by_ratio, ranks)}
