"""The average cost against the setting that a sweep or a variation changes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from calboost.evaluation.comparisons import unequal
from calboost.evaluation.experiment import BASE, Trial
from calboost.evaluation.metrics import COST
from calboost.evaluation.results import Results
from calboost.evaluation.summary import intervals
from calboost.report import panels, style
from calboost.report.comparison.figures import families, legend_of
from calboost.report.drawing import figure
from calboost.report.words import over

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

AS_SET = "set"  # the place of the method as it is configured
NUDGE = 0.4  # of the step between two values, that all the methods spread over


def _caption(results: Results) -> str:
    return (
        f"The average cost {over(results.experiment)}, with corrected 95% intervals; lower is "
        f"better. The values are evenly spaced, and the last point, “{AS_SET}”, is the method as "
        "it is configured. These are test rows, so the best value flatters itself."
    )


@figure("Cost against each setting", _caption)
def sweeps(results: Results) -> list[Figure]:
    by_setting: dict[str, list[Trial]] = {}
    for trial in results.experiment.trials.values():
        if variation := results.experiment.variations.get(trial.variation):
            by_setting.setdefault(variation.setting, []).append(trial)
    return [page for name, trials in by_setting.items() for page in _pages(results, name, trials)]


def _pages(results: Results, setting: str, trials: list[Trial]) -> list[Figure]:
    experiment = results.experiment
    value_of = {trial.variation: experiment.variations[trial.variation].value for trial in trials}
    values = _in_order(list(dict.fromkeys(value_of.values())))
    places = {variation: values.index(value) for variation, value in value_of.items()}
    places[BASE] = len(values)
    methods = {trial.method.name for trial in trials}
    trials = [*trials, *(experiment.trials[method] for method in methods)]
    points = pd.concat(_costs(results, trial).assign(x=places[trial.variation]) for trial in trials)

    pages = []
    for looks in families(results, among=methods):
        sheets, axes = panels.grid(len(experiment.datasets), legend_of(looks, results), columns=3)
        pages += sheets
        for ax, dataset in zip(axes, experiment.datasets):
            for k, (method, look) in enumerate(looks.items()):
                line = points[(points["dataset"] == dataset) & (points["method"] == method)]
                line = line.sort_values("x")
                x = line["x"] + NUDGE * ((k + 0.5) / len(looks) - 0.5)
                ax.vlines(x, line["ci_low"], line["ci_high"], color=look["color"], linewidth=0.5)
                for part in (line["x"] < len(values), line["x"] == len(values)):
                    ax.plot(x[part], line["mean"][part], ms=3, **look)
            _label(ax, setting, [*values, AS_SET])
            panels.title(ax, dataset)
    return pages


def _in_order(values: list[str]) -> list[str]:
    """Numbers rise, and the rest follow as they were listed."""
    numbers = pd.to_numeric(pd.Series(values, index=values), errors="coerce")
    return list(numbers.sort_values(kind="stable").index)


def _costs(results: Results, trial: Trial) -> pd.DataFrame:
    runs = results["runs"]
    runs = unequal(runs[runs["method"] == trial.name])
    by_repeat = runs.groupby(["dataset", "repeat"])[COST].mean().rename("value").reset_index()
    found = intervals(by_repeat, ["dataset"], results.dependence(trial.variation))
    return found.assign(method=trial.method.name, ci_low=found["ci_low"].clip(lower=0))


def _label(ax: Axes, setting: str, values: list[str]) -> None:
    """Values that would collide are shortened."""
    room = panels.inches_across(ax) / len(values)
    labels = [style.shorten(value, room, style.SMALL) for value in values]
    ax.set_xticks(range(len(values)), labels)
    ax.set(xlabel=setting, ylabel="Average cost", xlim=(-0.5, len(values) - 0.5))
