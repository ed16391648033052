"""The methods and the protocol in plain sentences."""

import math
from collections.abc import Collection
from typing import get_args

from calboost.core.calibrators.table import holds_out
from calboost.data.splitting import ENOUGH_CELLS, ENOUGH_TESTS, MOST_REPEATS, Splitting
from calboost.evaluation.experiment import BASE, SKEW, Design, Experiment, GivenSplit
from calboost.evaluation.ranks import goes_by_area
from calboost.evaluation.results import BY_BLOCKS, BY_DRIFTING_BLOCKS, BY_ROWS, BY_SPLITS, Results
from calboost.members.boosting.booster import Booster
from calboost.report.comparison.findings import other_metric, ranks_decide
from calboost.report.comparison.methods import learners
from calboost.report.words import count, in_a_sentence, over, ratio, series

BALANCING = {"none": "kept the class balance", "undersample": "undersampled the larger class"}
INTERVALS = {
    BY_SPLITS: "corrected for the rows that repeats share",
    BY_ROWS: "from the test rows' own losses",
    BY_BLOCKS: "forecasts for later rows, from the test rows' losses in order of time",
    BY_DRIFTING_BLOCKS: "forecasts for later rows, which allow for the drift that was found",
}
SOURCES = {BY_SPLITS: " (Nadeau and Bengio, 2003)", BY_ROWS: " (Bayle et al., 2020)"}
FILLED = "a gap was flagged, and filled from the training rows for a learner that needs numbers."


def priced(results: Results) -> str:
    """How costs in money are handled."""
    experiment = results.experiment
    sentences = [f"On {info.dataset}, {info.prices}." for info in results.infos if info.prices]
    sentences.append(
        "There c is what acting saves on a positive, over what it wastes on a negative."
    )
    sentences.append("Methods that move the threshold cut each row at its own ratio.")

    trained = [method.name for method in experiment.methods if method.learns_costs]
    if trained:
        sentences.append(f"These trained on the mean ratio: {series(trained)}.")
    heedless = [
        method.name
        for method in experiment.methods
        if not (method.learns_costs or experiment.recipe(method).moves_threshold)
    ]
    if heedless:
        sentences.append(f"These ignored the costs: {series(heedless)}.")
    return " ".join(sentences)


def protocol(results: Results) -> str:
    """A paragraph for a paper's methods section."""
    experiment = results.experiment
    methods = series(results.labels.values())
    sentences = [f"We ran {methods} on {count(len(experiment.datasets), 'dataset')}."]
    if experiment.ratios:
        costs = series(map(ratio, experiment.costs))
        sentences.append(f"A missed positive cost c and a false alarm 1, for c = {costs}.")
    if SKEW in experiment.ratios:
        sentences.append("The skew is each dataset's negatives per positive.")
    if experiment.priced:
        sentences.append(priced(results))
    for name, design in experiment.datasets.items():
        if design.prior:
            sentences.append(
                f"On {name}, test rows were weighted and probabilities corrected to a share of "
                f"{100 * design.prior:.4g}% positives."
            )
    sentences.append(_gaps(experiment))
    sentences += _splits(results)
    sentences += _as_they_came_out(results)
    sentences += _fits(results)
    sentences += _statistics(results)
    return " ".join(sentences)


def ranked_by(results: Results) -> str:
    if metric := other_metric(results):
        best = "highest" if metric.better == "higher" else "lowest"
        return f"their {in_a_sentence(metric.label)} {over(results.experiment)}, {best} first"
    if goes_by_area(results):
        return "their area under the Brier curve"
    return f"their average cost divided by 1 + c, {over(results.experiment)}"


def _gaps(experiment: Experiment) -> str:
    kept = [name for name, design in experiment.datasets.items() if design.keeps_gaps]
    if not kept:
        return "Rows with a missing value were dropped."
    if len(kept) == len(experiment.datasets):
        return f"Rows with a missing value were kept: {FILLED}"
    return f"Rows with a missing value were dropped, except on {series(kept)}: there {FILLED}"


def _splits(results: Results) -> list[str]:
    experiment = results.experiment
    sentences = []
    drawn = {name: d for name, d in experiment.datasets.items() if not d.given_split}
    if drawn:
        sentences += _drawn_splits(experiment, drawn, _repeats(results, drawn))
    for way in get_args(GivenSplit):
        names = [name for name, d in experiment.datasets.items() if d.given_split == way]
        if names:
            sentences.append(
                f"On {series(names)}, a given {way} decided the test rows, once and with no "
                "undersampling."
            )
    return [*sentences, "Every method and ratio saw the same splits."]


def _as_they_came_out(results: Results) -> list[str]:
    """Of folds, whose number and whose rows for validation may follow from groups and times."""
    experiment = results.experiment
    folds = experiment.protocol.splitting.folds
    shares: dict[bool, list[int]] = {}  # in percent, by whether they go by time
    fewer = []
    for row in results["splits"].itertuples():
        if row.variation != BASE:
            continue
        design = experiment.datasets[row.dataset]
        if folds or design.given_split:
            shares.setdefault(design.by_time, []).append(round(100 * row.validation))
        if folds and not design.given_split and row.splits % folds:
            fewer.append(f"{row.dataset} allowed only {count(row.splits, 'fold')} in all.")

    sentences = []
    for by_time, found in sorted(shares.items()):
        share = " to ".join(f"{percent}%" for percent in sorted({min(found), max(found)}))
        if by_time:
            sentences.append(
                f"By time, the latest {share} of the earlier rows were for validation."
            )
        else:
            sentences.append(f"Of the rows that a split did not test, {share} were for validation.")
    return sentences + fewer


def _repeats(results: Results, datasets: Collection[str]) -> int | None:
    """As many as were run, if that is the same for all these. Otherwise, as many as were asked."""
    splitting = results.experiment.protocol.splitting
    splits = results["splits"]
    counts = splits["splits"][splits["dataset"].isin(datasets) & (splits["variation"] == BASE)]
    found = {math.ceil(count / (splitting.folds or 1)) for count in counts}
    return found.pop() if len(found) == 1 else splitting.repeats


def _drawn_splits(
    experiment: Experiment, designs: dict[str, Design], repeats: int | None
) -> list[str]:
    """The commonest way in which the datasets are balanced and split, and then the others."""
    splitting = experiment.protocol.splitting
    datasets: dict[tuple[str, str], list[str]] = {}
    for name, design in designs.items():
        way = BALANCING[experiment.balance_of(name)], _what_is_split(design, splitting)
        datasets.setdefault(way, []).append(name)
    commonest, *others = sorted(datasets, key=lambda way: -len(datasets[way]))

    train = 1 - splitting.validation - splitting.test
    parts = (
        f"{100 * train:g}% for training, {100 * splitting.validation:g}% for validation and "
        f"{100 * splitting.test:g}% for testing"
    )
    if splitting.folds:
        parts = f"{splitting.folds} folds. Each was tested in turn"
    each = "One repeat" if repeats == 1 else f"Each of {repeats} repeats"
    if repeats is None:
        each = (
            f"Each repeat, until {ENOUGH_TESTS:,} rows or {ENOUGH_CELLS:,} cells had been tested "
            f"or {MOST_REPEATS} were done"
        )
    sentences = [
        f"{each} (seed {splitting.seed}) {commonest[0]}, then split {commonest[1]} into {parts}."
    ]
    for way in others:
        sentences.append(f"On {series(datasets[way])}, it {way[0]} and split {way[1]}.")
    return sentences


def _what_is_split(design: Design, splitting: Splitting) -> str:
    window = "a rolling window of half the rows in order of time"
    if splitting.folds:
        window = (
            "the later half of the rows once, in order of time and learning only from the past,"
        )
    if design.by_time and design.by_group:
        return f"{window.rstrip(',')}, with each group in one part,"
    if design.by_time:
        return window
    if design.by_group:
        return "whole groups at random"
    if splitting.stratify or splitting.folds:
        return "the rows at random within each class"
    return "the rows at random"


def _fits(results: Results) -> list[str]:
    experiment = results.experiment
    sentences = []
    if any(holds_out(method.calibration) and not method.cv for method in experiment.methods):
        sentences.append("Calibrators were fitted to the validation rows, unless cross-fitted.")
    if experiment.protocol.train_on_validation:
        sentences.append("Methods that hold no rows out trained on the validation rows too.")

    by_learner: dict[str, list[str]] = {}
    for method in experiment.methods:
        [booster, *_] = experiment.recipe(method).members
        if method.is_booster and isinstance(booster, Booster):
            by_learner.setdefault(_boosted(booster), []).append(results.labels[method.name])
    for boosted, labels in by_learner.items():
        who = "Every method" if len(labels) == len(experiment.methods) else series(labels)
        sentences.append(f"{who} ran for up to {boosted}.")
    return sentences


def _boosted(booster: Booster) -> str:
    clauses = [f"{count(booster.rounds, 'round')} of {learners(booster.learner, booster.depth)}"]
    if booster.max_bins and booster.learner != "tree":
        clauses.append(f"on features rounded to {booster.max_bins} quantiles")
    if booster.authors:
        clauses.append("in a reconstruction of the original authors' code")
    return ", ".join(clauses)


def _statistics(results: Results) -> list[str]:
    intervals = results["splits"]["intervals"].iloc[0]
    how = INTERVALS[intervals] + SOURCES.get(intervals, "")
    sentences = [
        f"Intervals of the average cost and paired tests were {how}, with Holm's correction over "
        "the pairs of methods."
    ]
    designs = results.experiment.datasets.values()
    is_tied = any(design.by_group or design.by_time for design in designs)
    if is_tied and intervals in (BY_SPLITS, BY_ROWS):
        sentences.append(
            "In splits by group or time, the degrees of freedom were those of the independent "
            "groups or windows."
        )
    if len(results.experiment.datasets) > 1 and len(results.methods) > 1:
        test = "and compared by permutation forms of Friedman's and Nemenyi's tests"
        if not ranks_decide(results):
            test = (
                "and the planned pairs were compared by Wilcoxon's exact signed-rank test, with "
                "Holm's correction within each question"
            )
        sentences.append(
            f"Across datasets, methods were ranked by {ranked_by(results)}, {test}, at 5%."
        )
    if results.experiment.shares_sources:
        sources = count(results.experiment.source_count, "source")
        sentences.append(f"Datasets made from one table were averaged first, which left {sources}.")
    return sentences
