"""The list of every result table. The manual's list is made from it.

A table is a function of the results, and a file of results/ that is named after it.
"""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from calboost.deciding import binned, drivers, savings, totals, what_if
from calboost.evaluation import averages, comparisons, curves, ranks, summary
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.results import Results
from calboost.evaluation.scoring import Make
from calboost.replication import advice, balancing, claims, published, questions, sensitivity

When = Callable[[Experiment], object]


def always(experiment: Experiment) -> bool:
    return True


def is_2015(experiment: Experiment) -> bool:
    return experiment.replicates == 2015


def is_2016(experiment: Experiment) -> bool:
    return experiment.replicates == 2016


def is_varied(experiment: Experiment) -> bool:
    return len(experiment.trials) > len(experiment.methods)


def has_outside_classifiers(experiment: Experiment) -> bool:
    """Which may be searches."""
    configured = [method for method in experiment.methods if not method.built_in]
    return any(leaf.estimator for method in configured for leaf in method.leaves)


class Table(NamedTuple):
    make: Make
    columns: str
    holds: str
    when: When = always

    @property
    def name(self) -> str:
        return self.make.__name__

    def made(self, results: Results) -> pd.DataFrame:
        """With just its columns, and then any metrics that the config adds."""
        found = self.make(results)
        added = [name for name in results.metrics if name in found]
        return found[list(dict.fromkeys([*self.columns.split(), *added]))]


OF_ANY_RUN = [
    Table(
        summary.datasets,
        "dataset rows_read rows_dropped positives negatives instances features",
        "The paper's Table 1. Classes are counted before balancing, and `instances` after.",
    ),
    Table(
        summary.runs,
        "dataset method c repeat tp fp tn fn n_learners average_cost precision recall f_measure "
        "brier log_loss roc_auc calibration_error all_positive_cost all_negative_cost "
        "featureless_cost",
        "Each split, with any further `metrics` last. With K folds, `repeat` is K times the "
        "repetition plus the fold.",
    ),
    Table(
        summary.summary,
        "dataset method c metric mean ci_low ci_high n",
        "Each metric's mean over the `n` splits that have it.",
    ),
    Table(
        comparisons.ranking,
        "dataset method c mean ci_low ci_high constant all_positive p_constant failed featureless "
        "p_gain",
        "Methods by average cost. `constant` and `featureless` are those baselines' costs, and "
        "the p-values are for beating them. `all_positive` is the share of splits in which it "
        "acted on every row.",
    ),
    Table(
        averages.overall,
        "dataset method mean ci_low ci_high constant p_constant failed featureless p_gain",
        "The same, averaged over the ratios other than 1.",
    ),
    Table(
        averages.overall_metrics,
        "dataset method metric mean ci_low ci_high difference p_holm",
        "Every metric averaged likewise, with its gap from any `baseline`.",
    ),
    Table(
        comparisons.comparisons,
        "dataset c method other difference p p_holm",
        "Each pair's gap in cost.",
    ),
    Table(
        summary.splits,
        "dataset variation split overlap freedom intervals splits validation",
        "How the rows were split, and what the intervals come from.",
    ),
    Table(ranks.rank_scores, "dataset method value", "The numbers that are ranked, by source."),
    Table(
        ranks.ranks,
        "method mean_rank datasets friedman_p critical_difference",
        "Mean ranks, and their test.",
    ),
    Table(ranks.rank_pairs, "method other difference p", "Each pair's gap in mean rank."),
    Table(
        ranks.wilcoxon,
        "method other wins ties losses p p_holm shift",
        "Wilcoxon's test across datasets. `shift` is the typical gap.",
    ),
    Table(
        curves.reliability,
        "dataset method stage bin rows predicted observed",
        "Probabilities in up to ten equal groups, `before` and `after` calibration.",
    ),
    Table(curves.brier_curves, "dataset method z loss", "The loss of cutting at each z."),
    Table(summary.failures, "dataset method c repeat error", "Each fit that failed."),
    Table(
        summary.diagnostics,
        "dataset method predicted observed fewer_folds",
        "The mean probability, the share of positives, and the inner folds if rows were too few.",
    ),
    Table(
        summary.timings,
        "dataset method seconds",
        "The median fit's time, times the fits. Only this table varies between runs.",
    ),
    Table(
        summary.tuned,
        "dataset method c repeat parameter value",
        "With an `estimator`: what any search in it chose.",
        has_outside_classifiers,
    ),
    Table(
        summary.sweeps,
        "dataset method setting value c mean ci_low ci_high",
        "With a `sweep` or `variations`: the average cost under each.",
        is_varied,
    ),
    Table(
        averages.pooled,
        "cost metric method over_datasets over_sources",
        "In a very large study: the means that its figures show.",
        averages.is_pooled,
    ),
]

OF_THE_PAPERS = [
    Table(
        advice.relative_costs,
        "method ratio lower_on datasets",
        "With rivals of `calibrated`: their cost over its own.",
        advice.has_rivals,
    ),
    Table(
        advice.advice,
        "method other other_uses ratio lower_on clearly_lower clearly_higher datasets",
        "With several learners: each one calibrated, against itself uncalibrated.",
        advice.has_several_learners,
    ),
    Table(
        sensitivity.sensitivity,
        "variation dataset other advantage ci_low ci_high",
        "With `variations`: the lead of `calibrated` over its best rival.",
        sensitivity.can_be_judged,
    ),
    Table(
        balancing.class_balancing,
        "dataset skew learner setting metric mean ci_low ci_high n",
        "With `class_balancing`: its measures.",
        lambda e: e.thinning,
    ),
    Table(
        balancing.class_balancing_weights,
        "dataset skew learner setting round positive_share closed_form",
        "Likewise: the positives' share of the weight.",
        lambda e: e.thinning,
    ),
    Table(
        claims.claims,
        "name claim rule verdict passes fails within_noise source",
        "In the 2015 experiment: each claim's verdict.",
        is_2015,
    ),
    Table(
        claims.claim_numbers,
        "name dataset outcome of value ci_low ci_high",
        "Likewise: the numbers behind it.",
        is_2015,
    ),
    Table(
        published.agreement,
        "dataset method c metric mean half_width published published_half_width agrees",
        "Likewise: each published point beside ours.",
        is_2015,
    ),
    Table(
        published.readings,
        "variation points agree cost_error",
        "Likewise: that agreement under each variation.",
        lambda e: is_2015(e) and e.other_protocols,
    ),
    Table(
        published.brier_areas,
        "dataset method area published rank published_rank",
        "On the 2016 protocol: each published area beside ours.",
        is_2016,
    ),
    Table(
        questions.questions,
        "name question answer pairs better worse",
        "In a study with planned pairs: its answers.",
        lambda e: e.questions,
    ),
    Table(
        questions.question_pairs,
        "name method other value other_value wins ties losses p shift p_holm outcome",
        "Likewise: each pair.",
        lambda e: e.questions,
    ),
]

OF_ONE_TABLE = [
    Table(
        totals.totals,
        "option method flagged tp fp fn total_cost saving saving_low saving_high",
        "Totals for acting on `nothing`, on `all`, by the `rule` and by a `model`. The saving is "
        "against doing nothing.",
    ),
    Table(
        totals.workload,
        "method limit flagged tp fp fn total_cost featureless gain gain_low gain_high saving "
        "saving_low saving_high",
        "The same, if at most `limit` rows can be acted on. The featureless rule has that limit "
        "too.",
    ),
    Table(
        savings.savings,
        "dataset method c constant acts_on saving ci_low ci_high p_constant gain gain_low "
        "gain_high p_gain featureless rule_saving rule_low rule_high promised",
        "Per row. Here a saving is over the cheaper constant answer. `promised` is the gain, or "
        "less if that falls with time.",
    ),
    Table(
        savings.promise,
        "method saving gain gain_error gain_deviation share share_error",
        "What the saved model promises per row, and the share of positives that it assumes.",
    ),
    Table(
        what_if.what_if,
        "method changed factor average_cost gain gain_low gain_high if_told if_told_low "
        "if_told_high flagged_if_told",
        "The gain per row if a cost is really `factor` times the guess, and `if_told` of that.",
    ),
    Table(
        binned.binned,
        "option method positive rows score acts miss alarm action",
        "The bins from which the page works out other costs.",
    ),
    Table(
        savings.switching,
        "method other adds adds_low adds_high",
        "With `scores`: what a method adds per row to `current`, or that to `uncalibrated`.",
        lambda e: e.has_current,
    ),
    Table(
        savings.segments,
        "segment rows positives flagged tp fp fn predicted observed gain gain_low gain_high "
        "false_alarm_rate miss_rate is_off loses method",
        "With `by`: each segment, and its two warnings.",
        lambda e: e.design.by,
    ),
    Table(
        savings.trust,
        "method observed predicted ci_low ci_high",
        "Ten equal groups of rows, by their probability.",
        lambda e: e.with_probabilities,
    ),
    Table(
        drivers.drivers,
        "method column rise ci_low ci_high",
        "The Brier score's rise when a column is shuffled.",
        lambda e: e.with_probabilities,
    ),
    Table(
        drivers.directions,
        "method column band rows predicted observed",
        "Each band of a leading column's values.",
        lambda e: e.with_probabilities,
    ),
    Table(
        drivers.words,
        "method column word weight",
        "With free text: the terms that move the log odds most.",
        lambda e: e.with_probabilities and e.design.has_text,
    ),
]
