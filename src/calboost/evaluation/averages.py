"""Averages over the cost ratios, over the datasets of one source, and over the sources."""

from itertools import groupby

import numpy as np
import pandas as pd

from calboost.evaluation.comparisons import Losses, against_baselines, losses_in, unequal
from calboost.evaluation.experiment import SKEW, Experiment, Ratio, ratio_on
from calboost.evaluation.metrics import CONSTANTS, COST, FEATURELESS
from calboost.evaluation.results import Results

OVERALL = ["dataset", "method", "mean", "ci_low", "ci_high", "constant", "p_constant", "failed"]


OVERALL += ["featureless", "p_gain"]
MOST_CURVES = 500  # datasets times methods, beyond which nobody would read a panel for each dataset


def overall(results: Results) -> pd.DataFrame:
    """Average cost over the ratios other than 1, with its intervals."""
    runs = unequal(results.unvaried)
    ratios = set(zip(runs["dataset"], runs["c"]))
    losses = (one for one in losses_in(results) if (one.dataset, one.c) in ratios)
    records = []
    for _, of_dataset in groupby(losses, lambda one: one.dataset):
        records += against_baselines(_mean_of(list(of_dataset)))
    failed = runs[COST].isna().groupby([runs[name] for name in ("dataset", "method", "repeat")])
    failed = failed.any().groupby(level=["dataset", "method"]).sum().rename("failed")
    return pd.DataFrame(records).join(failed, on=["dataset", "method"])[OVERALL]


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
        runs = at_ratio(results, ratio)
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


def at_ratio(results: Results, ratio: Ratio) -> pd.DataFrame:
    """The runs at one of the configured ratios."""
    datasets = results["datasets"].itertuples()
    c = {row.dataset: ratio_on(ratio, row.positives, row.negatives) for row in datasets}
    runs = results.unvaried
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


def brier_curves(results: Results) -> pd.DataFrame:
    """The mean of Q = (1 - z) FNR + z FPR at each z = 1/(1+c)."""
    runs = results.unvaried
    z = 1 / (1 + runs["c"])
    loss = (1 - z) * (1 - runs["recall"]) + z * runs["fp"] / (runs["fp"] + runs["tn"])
    by_point = runs.assign(z=z, loss=loss).groupby(["dataset", "method", "z"])
    return by_point["loss"].mean().reset_index()


def areas(curves: pd.DataFrame) -> pd.Series:
    """The area under each Brier curve: the trapezoid rule, with no end points added."""
    by_curve = curves.groupby(["dataset", "method"])[["loss", "z"]]
    return by_curve.apply(lambda curve: np.trapezoid(curve["loss"], curve["z"]))
