"""The tables that every report shows."""

import re
from collections.abc import Callable
from functools import partial
from math import nan

import pandas as pd

from calboost.evaluation.comparisons import gaps_from, has_winner, wins
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.intervals import LEVEL
from calboost.evaluation.metrics import COST, with_the_usual
from calboost.evaluation.ranks import higher_is_better
from calboost.evaluation.results import BY_ROWS, BY_SPLITS, Results
from calboost.report.comparison.findings import MOST_NAMED, clearly_behind, ranks_decide
from calboost.report.comparison.protocol import INTERVALS, ranked_by
from calboost.report.view import Best, View
from calboost.report.words import cases, count, number, over, p_is, p_value, series, with_interval

HIGHER = "↑"
LOWER = "↓"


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
    data = results["overall"]
    if results.experiment.baseline:
        gaps = _of_metric(results, COST)[["dataset", "method", "difference", "p_holm"]]
        data = data.merge(gaps, "left")
    return _costs(results, data, over(results.experiment))


def costs_by_ratio(results: Results) -> View:
    data = results["ranking"]
    if (baseline := results.experiment.baseline) and len(results.methods) > 1:
        gaps = [
            (*case, method, *gap)
            for case, pairs in results["comparisons"].groupby(["dataset", "c"])
            for method, gap in gaps_from(baseline, pairs).items()
        ]
        columns = ["dataset", "c", "method", "difference", "p_holm"]
        data = data.merge(pd.DataFrame(gaps, columns=columns), "left")
    return _costs(results, data, "at each cost ratio")


def _costs(results: Results, data: pd.DataFrame, what: str) -> View:
    head, *rows = _grid(results, data, _cost_cells)
    how = INTERVALS[BY_ROWS if results.by_rows else BY_SPLITS]
    caption = (
        f"Average cost {what}, with 95% intervals {how}. The "
        "lowest mean in each case is bold, if any method clearly beats the featureless rule by "
        "that same measure; it may not be clearly lower than the others."
    )
    if data["failed"].any():
        caption += " A star marks a mean that lacks the splits on which its method failed."
    return View(caption + _of_the_marks(results), head, rows, data, columns=4)


def of_a_metric(name: str, results: Results) -> View:
    metric = results.metric(name)
    data = _of_metric(results, name)

    def cells(rows: pd.DataFrame) -> dict[str, str]:
        best = {"lower": rows["mean"].min(), "higher": rows["mean"].max()}.get(str(metric.better))
        by_method = zip(rows["method"], rows["mean"], _cells(rows))
        return {method: Best(cell) if mean == best else cell for method, mean, cell in by_method}

    head, *rows = _grid(results, data, cells)
    caption = (
        f"{metric.label} {over(results.experiment)}, with 95% intervals {INTERVALS[BY_SPLITS]}."
    )
    if metric.better:
        caption += f" {metric.better.capitalize()} is better; the best mean in each case is bold."
    return View(caption + _of_the_marks(results, name), head, rows, data, columns=4)


def _of_metric(results: Results, name: str) -> pd.DataFrame:
    data = results["overall_metrics"]
    return data[data["metric"] == name]


def _of_the_marks(results: Results, metric: str = COST) -> str:
    baseline = results.experiment.baseline
    if not baseline:
        return ""
    label = results.labels[baseline]
    if metric != COST and baseline not in set(_of_metric(results, metric)["method"]):
        return f" The baseline, {label}, has none to compare with."
    return (
        f" {HIGHER} and {LOWER} mark a mean that is clearly higher or lower than that of {label}, "
        "by the paired test at 5% with Holm's correction over the pairs in each case."
    )


def _grid(
    results: Results, data: pd.DataFrame, cells_of: Callable[[pd.DataFrame], dict[str, str]]
) -> list[list[str]]:
    """Cases by methods, or the other way round if that is narrower.

    A case is a dataset and, where the data has them, a ratio.
    """
    key = ["dataset", "c"] if "c" in data else ["dataset"]
    by_case = dict(iter(data.groupby(key)))
    best_first = dict.fromkeys([*results["ranks"]["method"], *results.methods])
    methods = [method for method in best_first if method in set(data["method"])]
    datasets = list(results.experiment.datasets)
    grid = [["", *(results.labels[method] for method in methods)]]
    for case in sorted(by_case, key=lambda case: datasets.index(case[0])):
        cells = cells_of(by_case[case])
        grid.append([_name_of(case, datasets), *(cells.get(m, number(nan)) for m in methods)])
    if len(methods) > len(by_case):
        return [list(column) for column in zip(*grid)]
    return grid


def _cells(rows: pd.DataFrame) -> list[str]:
    """Each mean with its interval, and its mark if it clearly differs from the baseline's."""
    cells = []
    for row in rows.itertuples():
        cell = with_interval(row.mean, row.ci_high)
        if "p_holm" in rows and row.p_holm < LEVEL:
            cell += HIGHER if row.difference > 0 else LOWER
        cells.append(cell)
    return cells


def _name_of(case: tuple[str, ...], datasets: list[str]) -> str:
    if len(case) == 1:
        return case[0]
    dataset, c = case
    return f"{dataset}, c = {c:.6g}" if len(datasets) > 1 else f"c = {c:.6g}"


def _cost_cells(rows: pd.DataFrame) -> dict[str, str]:
    """By method."""
    lowest = rows["mean"][rows["failed"] == 0].min()
    marks_best = has_winner(rows)
    cells: dict[str, str] = {}
    for row, cell in zip(rows.itertuples(), _cells(rows)):
        if row.failed:
            cell += "*"
        elif marks_best and row.mean == lowest:
            cell = Best(cell)
        cells[row.method] = cell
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
    tests_each = 2 * len(results["comparisons"]) // len(results.methods)
    caption = (
        f"The methods, ranked on {cases(results.experiment)} by {ranked_by(results)}; 1 is best. "
        f"Won and lost count the significant results among a method's {tests_each} paired tests of "
        "average cost, one for each rival, dataset and ratio."
    )
    if unranked := sorted(set(results.methods) - set(methods)):
        caption += f" That is not defined for {series(results.labels[m] for m in unranked)}."
    bars = tuple(data["mean_rank"] / len(data))
    p = data["friedman_p"].iloc[0]
    if not ranks_decide(results):
        caption += " The order is no test: the planned pairs answer the questions."
    if pd.isna(p) or not ranks_decide(results):
        return View(caption, ["Method", "Rank", "Won", "Lost"], rows, data, bars=bars)

    caption += f" Friedman's test of equal ranks gives {p_is(p)}; pairs go by Nemenyi's test at 5%."
    head = ["Method", "Mean rank", "Won", "Lost", "Rank clearly ahead of"]
    for row, method in zip(rows, methods):
        behind = [results.labels[other] for other in clearly_behind(results, method)]
        row.append(f"{behind[0]} and all below it" if len(behind) > MOST_NAMED else series(behind))
    return View(caption, head, rows, data, prose=True, bars=bars)


def rank_scores(results: Results) -> View:
    data = results["rank_scores"]
    methods = list(results["ranks"]["method"])
    scores = data.pivot(index="dataset", columns="method", values="value")[methods].round(10)
    best = scores.max(axis=1) if higher_is_better(results) else scores.min(axis=1)
    grid = [["", *(results.labels[method] for method in methods)]]
    for name, row in scores.iterrows():
        grid.append([name, *(Best(number(x)) if x == best[name] else number(x) for x in row)])
    if len(methods) > len(scores):
        grid = [list(column) for column in zip(*grid)]
    caption = (
        f"What the methods are ranked by: {ranked_by(results)}. The best in each case is bold, "
        "whether or not it is clearly so."
    )
    if results.experiment.shares_sources:
        caption += " Each case is the mean over the datasets of one source."
    return View(caption, grid[0], grid[1:], data, columns=5)


def wilcoxon(results: Results) -> View:
    """Of all the pairs, those with the method that ranks first."""
    data = results["wilcoxon"]
    first = results["ranks"]["method"].iloc[0]
    rows = []
    for row in data[data["method"] == first].itertuples():
        counts = map(str, (row.wins, row.ties, row.losses))
        rows.append([results.labels[row.other], *counts, p_value(row.p), p_value(row.p_holm)])
    caption = (
        f"{results.labels[first]} against each other method, on {cases(results.experiment)}, by "
        f"{ranked_by(results)}. The test is Wilcoxon's, exact and two-sided. Holm's correction is "
        f"over all {count(len(data), 'pair')} of methods, which wilcoxon.csv lists."
    )
    least_p = len(data) * 2 / 2**results.experiment.source_count
    if least_p > LEVEL / 2:
        caption += (
            f" With so many pairs for so few cases, even winning them all gives a Holm's p of "
            f"{min(least_p, 1):.2g}, so a large one says little."
        )
    return View(caption, ["Against", "Better", "Tied", "Worse", "p", "Holm's p"], rows, data)


def tuned(results: Results) -> View:
    data = results["tuned"]
    rows = []
    for (method, parameter), chosen in data.groupby(["method", "parameter"])["value"]:
        shares = chosen.value_counts(normalize=True)
        commonest = [shares.index[0], f"{shares.iloc[0]:.0%}"]
        rows.append([f"{results.label(method)}: {parameter}", str(len(shares)), *commonest])
    caption = "What each search chose, over all its fits. The saved table has every choice."
    return View(caption, ["Parameter", "Values chosen", "Commonest", "Its share"], rows, data)


def table_of(metric: str) -> str:
    """The name of a metric's table, and of its file."""
    return "costs" if metric == COST else re.sub(r"[^\w.]", ".", metric)


def views_of(experiment: Experiment) -> dict[str, Callable[[Results], View]]:
    """By name. They are also written to results/latex/."""
    others = [name for name in with_the_usual(experiment.metrics) if name != COST]
    usual = datasets, costs, costs_by_ratio, ranks, rank_scores, wilcoxon
    views: dict[str, Callable[[Results], View]] = {view.__name__: view for view in usual}
    return views | {table_of(name): partial(of_a_metric, name) for name in others}
