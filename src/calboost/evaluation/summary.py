"""The datasets, the runs, their means with 95% intervals, and how the fits went."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from calboost.evaluation.experiment import varied
from calboost.evaluation.intervals import Dependence
from calboost.evaluation.metrics import COST, metric_named
from calboost.evaluation.results import Results

KEY = ["dataset", "method", "c"]
ENDS = ["ci_low", "ci_high"]
BY_METHOD = ["dataset", "method"]


def datasets(results: Results) -> pd.DataFrame:
    """Table 1. Classes are counted before balancing, and instances after."""
    records = []
    for info in results.infos:
        kept = instances = info.positives + info.negatives
        if results.experiment.balance_of(info.dataset) == "undersample":
            instances = 2 * min(info.positives, info.negatives)
        records.append(
            {
                "dataset": info.dataset,
                "rows_read": info.rows_read,
                "rows_dropped": info.rows_read - kept,
                "positives": info.positives,
                "negatives": info.negatives,
                "instances": instances,
                "features": info.features,
            }
        )
    return pd.DataFrame(records)


def runs(results: Results) -> pd.DataFrame:
    return results["scores"].sort_values([*KEY, "repeat"], ignore_index=True)


def splits(results: Results) -> pd.DataFrame:
    return results["dependence"]


def half_widths(stats: pd.DataFrame, shared: Mapping[str, Dependence]) -> np.ndarray:
    """From each row's `std` and `count`, under the dependence of the dataset in its index."""
    half = np.empty(len(stats))
    datasets = stats.index.get_level_values("dataset")
    for name in datasets.unique():
        rows = stats[datasets == name]
        dependence = shared.get(name, Dependence())
        half[datasets == name] = dependence.half_width(rows["std"].round(14), rows["count"])
    return half


def intervals(long: pd.DataFrame, key: list[str], shared: Mapping[str, Dependence]) -> pd.DataFrame:
    """The mean of `value` in each group, its interval, and how many values were defined."""
    stats = long.groupby(key)["value"].agg(["mean", "std", "count"])
    half = half_widths(stats, shared)
    bounds = {"ci_low": stats["mean"] - half, "ci_high": stats["mean"] + half}
    return stats[["mean"]].assign(**bounds, n=stats["count"]).reset_index()


def summary(results: Results) -> pd.DataFrame:
    """A cost has the interval of `ranking`, except on the paper's random splits.

    There it has the paper's own, which takes the repeats as independent, since the published points
    and the references are in those terms.
    """
    long = results["runs"].melt(KEY, results.metrics, "metric")
    always = [name for name in results.metrics if metric_named(name).needs == "decisions"]
    long = long[long["metric"].isin(always) | long["value"].notna()]
    not_random = results["splits"].query("split != 'random'")
    parts = []
    for variation in results.experiment.protocols:
        tied = set(not_random["dataset"][not_random["variation"] == variation])
        shared = {name: d for name, d in results.dependence(variation).items() if name in tied}
        rows = long["method"].isin([varied(method, variation) for method in results.methods])
        parts.append(intervals(long[rows], [*KEY, "metric"], shared))
    found = pd.concat(parts).sort_values([*KEY, "metric"], ignore_index=True)
    if results.by_rows:
        costs = found[found["metric"] == COST]
        found.update(costs[KEY].join(results["ranking"].set_index(KEY)[ENDS], on=KEY)[ENDS])
    return found


def sweeps(results: Results) -> pd.DataFrame:
    """The average cost under each variation, with the corrected interval that `ranking` has."""
    experiment = results.experiment
    runs = results["runs"]
    parts = []
    for name, trial in experiment.trials.items():
        if variation := experiment.variations.get(trial.variation):
            costs = runs[runs["method"] == name]
            shared = results.dependence(trial.variation)
            found = intervals(costs.assign(value=costs[COST]), ["dataset", "c"], shared)
            found["ci_low"] = found["ci_low"].clip(lower=0)
            names = {"setting": variation.setting, "value": variation.value}
            parts.append(found.assign(method=trial.method.name, **names))
    return pd.concat(parts).sort_values([*BY_METHOD, "setting"], kind="stable")


def tuned(results: Results) -> pd.DataFrame:
    """With `cv`, each fold's model has a row."""
    fits = results["fits"]
    records = [
        (*key, parameter, value)
        for *key, choices in fits[[*KEY, "repeat", "tuned"]].itertuples(index=False)
        for parameter, value in choices
    ]
    found = pd.DataFrame(records, columns=[*KEY, "repeat", "parameter", "value"])
    return found.sort_values([*KEY, "repeat", "parameter"], kind="stable")


def failures(results: Results) -> pd.DataFrame:
    fits = results["fits"]
    failed = fits[fits["failure"] != ""].rename(columns={"failure": "error"})
    return failed.sort_values([*KEY, "repeat"])


def diagnostics(results: Results) -> pd.DataFrame:
    """The mean probability beside the share of positives, and the fewest folds if rows lacked."""
    fits = results["fits"]
    finished = fits[fits["failure"] == ""].groupby(BY_METHOD)
    found = finished.agg({"predicted": "mean", "observed": "mean", "fewer_folds": "min"})
    return found.reset_index()


def timings(results: Results) -> pd.DataFrame:
    """All of a method's fits to a dataset, with their predictions.

    Each counts as the median one, which leaves out the first fit's imports and compiling.
    """
    fits = results["fits"].drop_duplicates([*BY_METHOD, "fit", "repeat"])
    seconds = fits.groupby(BY_METHOD)["seconds"]
    return (seconds.median() * seconds.count()).round(4).reset_index()
