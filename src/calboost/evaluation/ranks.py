"""Which method is best across cost ratios and datasets, by the tests of Demsar (2006)."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from calboost.core.errors import InputError
from calboost.evaluation.averages import by_dataset, by_source
from calboost.evaluation.chance import by_chance
from calboost.evaluation.comparisons import unequal
from calboost.evaluation.curves import areas
from calboost.evaluation.intervals import LEVEL, holm
from calboost.evaluation.metrics import COST
from calboost.evaluation.results import Results

DIGITS = 10  # to which two scores must agree, to tie


class Compared(NamedTuple):
    """On how many datasets the first method has the lower loss, the same, and the higher."""

    wins: int
    ties: int
    losses: int
    p: float
    shift: float  # the typical gap, whose sign is the one that the test is about


def signed_ranks(first: pd.Series, second: pd.Series) -> Compared:
    """Wilcoxon's test. Datasets on which either has no score are left out."""
    gaps = (first - second).dropna().round(DIGITS)
    counts = (gaps < 0).sum(), (gaps == 0).sum(), (gaps > 0).sum()
    wins, ties, losses = map(int, counts)
    untied = gaps[gaps != 0]
    return Compared(wins, ties, losses, _exact_p(untied), _shift(untied.to_numpy()))


def _shift(gaps: np.ndarray) -> float:
    """Hodges and Lehmann's: the median of the means of every two gaps."""
    means = np.add.outer(gaps, gaps)[np.triu_indices(len(gaps))] / 2
    return float(np.median(means)) if len(gaps) else 0.0


def _exact_p(gaps: pd.Series) -> float:
    """Two-sided and exact, with tied ranks too, where scipy would approximate or resample."""
    doubled_ranks = (2 * gaps.abs().rank()).astype(int)  # a tie may share half a rank
    chance = np.ones(1)  # of each sum of ranks, if every sign is the toss of a coin
    for rank in doubled_ranks:
        chance = (np.pad(chance, (0, rank)) + np.pad(chance, (rank, 0))) / 2
    smaller_sum = min(doubled_ranks[gaps < 0].sum(), doubled_ranks[gaps > 0].sum())
    return float(min(1, 2 * chance[: smaller_sum + 1].sum()))


def rank_scores(results: Results) -> pd.DataFrame:
    """The numbers that are ranked, by source. A method that never gives the metric is left out."""
    metric = results.experiment.rank_by
    if goes_by_area(results):
        scores = areas(results["brier_curves"]).unstack()
    else:
        scores = scaled(results.unvaried, metric or COST)
    scores = scores.dropna(axis="columns", how="all")
    if scores.empty:
        raise InputError(f"no method gives {metric}, so none can be ranked.", option="rank_by")
    scores = by_source(scores, results.experiment.sources).rename_axis("dataset")
    return scores.stack().rename("value").reset_index()


def goes_by_area(results: Results) -> bool:
    return results.experiment.replicates == 2016 and not results.experiment.rank_by


def ranks(results: Results) -> pd.DataFrame:
    return mean_ranks(losses(results))


def rank_pairs(results: Results) -> pd.DataFrame:
    return pairs_of_ranks(losses(results))


def wilcoxon(results: Results) -> pd.DataFrame:
    """Each pair, the better in rank first, with Holm's correction over all the pairs."""
    scores = losses(results)
    pairs = combinations(results["ranks"]["method"], 2)
    records = [(a, b, *signed_ranks(scores[a], scores[b])) for a, b in pairs]
    found = pd.DataFrame(records, columns=["method", "other", *Compared._fields])
    return found.assign(p_holm=holm(found["p"].to_numpy(float)))


def higher_is_better(results: Results) -> bool:
    return results.metric(results.experiment.rank_by or COST).better == "higher"


def losses(results: Results) -> pd.DataFrame:
    """Sources by methods, signed so that lower is better."""
    scores = results["rank_scores"].pivot(index="dataset", columns="method", values="value")
    return -scores if higher_is_better(results) else scores


def scaled(runs: pd.DataFrame, metric: str = COST) -> pd.DataFrame:
    """Datasets by methods. A cost is divided by 1 + c, so that no ratio dominates the mean."""
    runs = unequal(runs)
    return by_dataset(runs, runs[metric] / (1 + runs["c"]) if metric == COST else runs[metric])


def _ranked(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.round(DIGITS).rank(axis=1, na_option="bottom")


def mean_ranks(scores: pd.DataFrame) -> pd.DataFrame:
    """From datasets by methods: Friedman's test and Nemenyi's critical difference.

    Both go by permutation, since their usual approximations are poor with few datasets.
    """
    n, k = scores.shape
    ranked = _ranked(scores)
    sums = ranked.sum()
    p = critical = np.nan
    if n > 1 and k > 1:
        chance = by_chance(ranked.to_numpy())
        p = float(chance.p((chance.sums**2).sum(axis=1), (sums**2).sum()))
        widest = np.ptp(chance.sums, axis=1)
        gaps = np.unique(widest)
        critical = gaps[chance.p(widest, gaps) >= LEVEL].max() / n
    means = (sums / n).rename("mean_rank").rename_axis("method").reset_index()
    means = means.assign(datasets=n, friedman_p=p, critical_difference=critical)
    return means.sort_values(["mean_rank", "method"], ignore_index=True)


def pairs_of_ranks(scores: pd.DataFrame) -> pd.DataFrame:
    """Each pair, the better first. `p` is the chance that any pair would lie so far apart."""
    ranked = _ranked(scores)
    sums = ranked.sum().sort_values(kind="stable")
    pairs = pd.DataFrame(combinations(sums.index, 2), columns=["method", "other"])
    gaps = (pairs["other"].map(sums) - pairs["method"].map(sums)).to_numpy(float)
    chance = by_chance(ranked.to_numpy())
    p = chance.p(np.ptp(chance.sums, axis=1), gaps)
    return pairs.assign(difference=0 - gaps / len(scores), p=p)
