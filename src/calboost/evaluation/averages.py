"""Averages over the cost ratios, over the datasets of one source, and over the sources."""

from collections.abc import Iterator
from itertools import compress, groupby

import numpy as np
import pandas as pd

from calboost.evaluation.comparisons import (
    Losses,
    against_baselines,
    gaps_from,
    losses_in,
    of_splits,
    pairwise,
    unequal,
)
from calboost.evaluation.experiment import SKEW, Experiment, Ratio, ratio_on
from calboost.evaluation.metrics import CONSTANTS, COST, FEATURELESS
from calboost.evaluation.results import Results

OF_METRICS = ["dataset", "method", "metric", "mean", "ci_low", "ci_high", "difference", "p_holm"]
MOST_CURVES = 500  # datasets times methods, beyond which nobody would read a panel for each dataset


def overall(results: Results) -> pd.DataFrame:
    """Average cost over the ratios other than 1, with its intervals."""
    runs = unequal(results.unvaried)
    records = [row for losses in over_the_ratios(results) for row in against_baselines(losses)]

    failed = runs[COST].isna().groupby([runs[name] for name in ("dataset", "method", "repeat")])
    failed = failed.any().groupby(level=["dataset", "method"]).sum().rename("failed")
    return pd.DataFrame(records).join(failed, on=["dataset", "method"])


def overall_metrics(results: Results) -> pd.DataFrame:
    """The same for every metric, with its paired difference from the `baseline`."""
    records = []
    for metric in results.metrics:
        for one in over_the_ratios(results, metric):
            gives_it = ~np.isnan(one.costs).all(axis=0)
            methods = list(compress(one.methods, gives_it))
            one = one._replace(methods=methods, costs=one.costs[:, gives_it])
            gaps = {}
            if results.experiment.baseline in methods:
                gaps = gaps_from(str(results.experiment.baseline), pairwise([one]))
            for method, *interval in zip(methods, *one.shared.interval(one.costs)):
                gap = gaps.get(method, (np.nan, np.nan))
                records.append((one.dataset, method, metric, *interval, *gap))
    found = pd.DataFrame(records, columns=OF_METRICS)
    found["ci_low"] = found["ci_low"].mask((found["metric"] == COST) & (found["ci_low"] < 0), 0)
    return found


def over_the_ratios(results: Results, metric: str = COST) -> Iterator[Losses]:
    """For each dataset, each case's mean over the ratios other than 1."""
    runs = unequal(results.unvaried)
    ratios = set(zip(runs["dataset"], runs["c"]))
    every = losses_in(results) if metric == COST else of_splits(runs, results.dependence(), metric)
    losses = (one for one in every if (one.dataset, one.c) in ratios)
    for _, of_dataset in groupby(losses, lambda one: one.dataset):
        yield _mean_of(list(of_dataset))


def _mean_of(by_ratio: list[Losses]) -> Losses:
    """The cheaper constant answer is picked at each ratio, and stands for both."""
    constant: np.ndarray = np.mean([one.constant for one in by_ratio], axis=0)
    baselines = dict.fromkeys(CONSTANTS, constant)
    baselines[FEATURELESS] = np.mean([one.featureless for one in by_ratio], axis=0)
    costs = sum(one.costs for one in by_ratio) / len(by_ratio)
    return by_ratio[0]._replace(costs=np.asarray(costs), baselines=baselines)


def is_pooled(experiment: Experiment) -> bool:
    """Whether it is so large that its figures show means over the datasets."""
    curves = len(experiment.datasets) * len(experiment.methods)
    return curves > MOST_CURVES and not experiment.priced


def pooled(results: Results) -> pd.DataFrame:
    """Each metric at each of the configured ratios, as a mean over datasets and over sources."""
    found = {}
    for ratio in results.experiment.costs:
        runs = at_ratio(results, ratio, results.unvaried)
        for metric in results.metrics:
            scores = by_dataset(runs, runs[metric]).dropna(axis="columns", how="all")
            means = {
                "over_datasets": scores.mean(skipna=False),
                "over_sources": by_source(scores, results.experiment.sources).mean(skipna=False),
            }
            found[name_of(ratio), metric] = pd.DataFrame(means)
    return pd.concat(found, names=["cost", "metric"]).reset_index()


def name_of(ratio: Ratio) -> str:
    return SKEW if ratio == SKEW else f"{ratio:.10g}"


def at_ratio(results: Results, ratio: Ratio, runs: pd.DataFrame) -> pd.DataFrame:
    """Those of the runs at one of the configured ratios."""
    datasets = results["datasets"].itertuples()
    c = {row.dataset: ratio_on(ratio, row.positives, row.negatives) for row in datasets}
    return runs[runs["c"] == runs["dataset"].map(c)]


def cheaper_constant(runs: pd.DataFrame) -> pd.Series:
    """Each run's cost under the constant answer that is cheaper on its dataset, at its ratio."""
    means = runs.groupby(["dataset", "c"])[CONSTANTS].transform("mean")
    on_all, on_none = CONSTANTS
    return runs[on_all].where(means[on_all] <= means[on_none], runs[on_none])


def by_dataset(runs: pd.DataFrame, value: pd.Series) -> pd.DataFrame:
    """Datasets by methods, from a value for each run."""
    by_split = runs.assign(value=value).pivot(
        index=["dataset", "c", "repeat"], columns="method", values="value"
    )
    case = by_split.index.droplevel("repeat").to_flat_index()
    return _filled(by_split, case).groupby(level="dataset").mean()


def by_source(scores: pd.DataFrame, sources: dict[str, str]) -> pd.DataFrame:
    """Sources by methods, from datasets by methods."""
    source = scores.index.map(sources)
    return _filled(scores, source).groupby(source).mean()


def _filled(scores: pd.DataFrame, within: pd.Index) -> pd.DataFrame:
    """A method that lacks a hard case must not gain by it, nor lose by lacking an easy one.

    It is taken to lie as far from the methods' median there as it does in its other cases.
    """
    median = scores.median(axis="columns")
    usual_gap = scores.sub(median, axis="index").groupby(within).transform("mean")
    return scores.fillna(usual_gap.add(median, axis="index"))
