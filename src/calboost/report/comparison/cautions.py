"""What a reader must know of how the fits went, before believing the numbers."""

from collections.abc import Iterator

import pandas as pd

from calboost.core.notice import Notice, setting
from calboost.evaluation.experiment import BASE, Experiment, varied
from calboost.evaluation.rebalancing import too_many_positives
from calboost.evaluation.results import Results
from calboost.members.tilt import Tilt, tilt_of
from calboost.methods.method import Method
from calboost.report.words import count, series, some


def cautions(results: Results) -> list[Notice]:
    checks = too_many_positives, _failures, _one_split, _fewer_folds, _no_difference
    found = [notice for check in checks for notice in check(results)]
    return [*of_the_config(results.experiment), *found]


def of_the_config(experiment: Experiment) -> list[Notice]:
    """What is valid, but unlikely to be meant. It is known before any fit."""
    return [*_unreached(experiment), *_nothing_to_rebalance(experiment)]


def _unreached(experiment: Experiment) -> Iterator[Notice]:
    for name, variation in experiment.variations.items():
        methods = [method.name for method in variation.methods]
        if left := [method for method in methods if varied(method, name) not in experiment.trials]:
            yield Notice(
                "unreached",
                "The variation {name} changes nothing of {methods}. So nothing is shown for that "
                "under it, and any comparison there takes it as it is configured.",
                numbers={"name": name, "methods": series(left)},
            )


def _no_difference(results: Results) -> Iterator[Notice]:
    """Only the results can show that a classifier ignores a parameter."""
    experiment = results.experiment
    if not experiment.variations:
        return
    runs = results["runs"].set_index(["dataset", "c", "repeat"])
    outcomes = {name: rows[results.metrics] for name, rows in runs.groupby("method")}
    differs: dict[tuple[str, str], bool] = {}  # by method and setting
    for name, trial in experiment.trials.items():
        if trial.variation != BASE and name in outcomes:
            variation = experiment.variations[trial.variation]
            setting = variation.setting if variation.is_swept else trial.variation
            as_configured = outcomes[trial.method.name].reindex(outcomes[name].index)
            key = trial.method.name, setting
            differs[key] = differs.get(key, False) or not outcomes[name].equals(as_configured)
    for (method, setting), has_an_effect in differs.items():
        if not has_an_effect:
            yield Notice(
                "no_difference",
                "{setting} made no difference to {method} on any split, so it may not reach it.",
                numbers={"setting": setting, "method": results.labels[method]},
            )


def _nothing_to_rebalance(experiment: Experiment) -> list[Notice]:
    if all(experiment.balance_of(name) == "none" for name in experiment.datasets):
        return []
    return [
        Notice(
            "nothing_to_rebalance",
            "{method} rebalances the classes, but undersampling has already made them equal, which "
            "leaves it nothing to do.",
            numbers={"method": method.name},
            remedies=(setting("balance", "none", "To test it"),),
        )
        for method in experiment.methods
        if not method.built_in and _rebalances(method)
    ]


def _rebalances(method: Method) -> bool:
    for leaf in method.leaves:
        if leaf.decide == "rebalanced" or leaf.start == "balanced":
            return True
        if leaf.estimator and tilt_of(leaf.classifier(1.0).build(seed=0)) != Tilt.NONE:
            return True
    return False


def _failures(results: Results) -> Iterator[Notice]:
    failures = results["failures"].drop_duplicates(["dataset", "method", "repeat"])
    for method, rows in failures.groupby("method"):
        yield Notice(
            "failed",
            "{method} failed on {splits}, of {datasets}, and has no result there. Its means are "
            "over its other splits, and failures.csv lists them all. It said: {error}",
            numbers={
                "method": results.label(method),
                "splits": count(len(rows), "split"),
                "datasets": some(rows["dataset"].unique()),
                "error": " ".join(rows["error"].iloc[0].split()),
            },
        )


def _one_split(results: Results) -> Iterator[Notice]:
    untested = [name for name, shared in results.dependence().items() if not shared.freedom]
    if untested and not results.by_rows:
        yield Notice(
            "one_split",
            "There is in effect one split of {datasets}. That allows no interval and no test, so "
            "no method can be called clearly better there, however large its lead.",
            numbers={"datasets": some(untested)},
        )


def _fewer_folds(results: Results) -> Iterator[Notice]:
    fits = results["diagnostics"]
    fits = fits[pd.notna(fits["fewer_folds"])]
    if len(fits):
        methods = [results.label(method) for method in fits["method"].unique()]
        yield Notice(
            "fewer_folds",
            "On {datasets}, there were too few rows of a class, groups or times for the inner "
            "folds of {methods}. So fewer were used, down to {folds:.0f}.",
            numbers={
                "datasets": some(fits["dataset"].unique()),
                "methods": some(methods),
                "folds": fits["fewer_folds"].min(),
            },
        )
