"""The list of every result table and every figure, and which of them a run has.

A table is a function of the results, and a file of results/ that is named after it. A figure is a
function under `@figure`. Each is made only where the condition beside it holds.
"""

from collections.abc import Callable
from typing import NamedTuple

from calboost.core.notice import Wording
from calboost.deciding import binned, drivers, savings, totals, what_if
from calboost.evaluation import averages, comparisons, curves, ranks, summary
from calboost.evaluation.averages import is_pooled
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.results import Results
from calboost.evaluation.scoring import Make
from calboost.replication import advice, balancing, claims, published, questions, sensitivity
from calboost.report import study
from calboost.report.comparison import figures as of_any
from calboost.report.comparison import probability_figures as of_probabilities
from calboost.report.comparison import rank_figure, sweep_figure
from calboost.report.deciding import figures as of_a_table
from calboost.report.deciding import page, terminal
from calboost.report.drawing import Drawing
from calboost.report.replication import figures as of_the_papers
from calboost.report.replication.questions import planned_pairs
from calboost.support.files import Plain

When = Callable[[Experiment], object]


def always(experiment: Experiment) -> bool:
    return True


def is_2015(experiment: Experiment) -> bool:
    return experiment.replicates == 2015


def is_2016(experiment: Experiment) -> bool:
    return experiment.replicates == 2016


def is_varied(experiment: Experiment) -> bool:
    return len(experiment.trials) > len(experiment.methods)


def has_sweeps_to_show(experiment: Experiment) -> bool:
    """Calibration's advantage under each variation has a figure of its own."""
    is_swept = any(variation.is_swept for variation in experiment.variations.values())
    return is_swept or (is_varied(experiment) and not sensitivity.can_be_judged(experiment))


def has_outside_classifiers(experiment: Experiment) -> bool:
    """Which may be searches."""
    configured = [method for method in experiment.methods if not method.built_in]
    return any(leaf.estimator for method in configured for leaf in method.leaves)


TABLES: dict[Make, When] = {
    summary.datasets: always,
    summary.runs: always,
    summary.splits: always,
    summary.summary: always,
    summary.tuned: has_outside_classifiers,
    summary.sweeps: is_varied,
    summary.failures: always,
    summary.diagnostics: always,
    summary.timings: always,
    comparisons.ranking: always,
    comparisons.comparisons: always,
    averages.overall: always,
    averages.overall_metrics: always,
    averages.pooled: is_pooled,
    curves.reliability: always,
    curves.brier_curves: always,
    ranks.rank_scores: always,
    ranks.ranks: always,
    ranks.rank_pairs: always,
    ranks.wilcoxon: always,
    advice.advice: advice.has_several_learners,
    advice.relative_costs: advice.has_rivals,
    balancing.class_balancing: lambda e: e.thinning,
    balancing.class_balancing_weights: lambda e: e.thinning,
    claims.claim_numbers: is_2015,
    claims.claims: is_2015,
    published.agreement: is_2015,
    published.readings: lambda e: is_2015(e) and e.other_protocols,
    published.brier_areas: is_2016,
    questions.question_pairs: lambda e: e.questions,
    questions.questions: lambda e: e.questions,
    sensitivity.sensitivity: sensitivity.can_be_judged,
}
TABLES_OF_ONE_TABLE: dict[Make, When] = {
    savings.savings: always,
    savings.trust: lambda e: e.with_probabilities,
    savings.switching: lambda e: e.has_current,
    savings.promise: always,
    totals.totals: always,
    totals.workload: always,
    binned.binned: always,
    what_if.what_if: always,
    savings.segments: lambda e: e.design.by,
    drivers.drivers: lambda e: e.with_probabilities,
    drivers.words: lambda e: e.with_probabilities and e.design.has_text,
    drivers.directions: lambda e: e.with_probabilities,
}

FIGURES: dict[Drawing, When] = {
    of_any.fig2_average_cost: always,
    of_any.fig3_f_measure: always,
    of_any.fig4_precision_recall: always,
    of_probabilities.reliability: of_probabilities.may_give_probabilities,
    of_probabilities.brier_curves: lambda e: (
        of_probabilities.may_give_probabilities(e) or is_2016(e)
    ),
    sweep_figure.sweeps: has_sweeps_to_show,
    planned_pairs: lambda e: e.questions,
    rank_figure.critical_difference: lambda e: e.source_count > 1 and len(e.methods) > 1,
    of_the_papers.published: is_2015,
    of_the_papers.sensitivity: sensitivity.can_be_judged,
    of_the_papers.brier_areas: is_2016,
    of_the_papers.class_balancing: lambda e: e.thinning,
}
FIGURES_OF_ONE_TABLE: dict[Drawing, When] = {
    of_a_table.capacity: lambda e: e.with_probabilities,
    of_a_table.trust: lambda e: e.with_probabilities,
    of_a_table.drivers: lambda e: e.with_probabilities,
    of_a_table.directions: lambda e: e.with_probabilities,
}


class Contents(NamedTuple):
    """What a run makes. A door hands one to the steps, which never ask which it is."""

    tables: dict[Make, When]
    figures: dict[Drawing, When]
    template: str
    parts: Callable[[Results], Plain]  # of the page
    verdict: Callable[[Results, Wording], str]
    rows_if_able: bool  # whether intervals come from the rows' own losses, where the split allows

    def tables_of(self, experiment: Experiment) -> dict[str, Make]:
        found = {make.__name__: make for make, when in self.tables.items() if when(experiment)}
        return dict(sorted(found.items()))

    def figures_of(self, experiment: Experiment) -> list[Drawing]:
        return [drawing for drawing, when in self.figures.items() if when(experiment)]


# A study asks about the methods, and its splits show how those vary with the training rows.
STUDY = Contents(TABLES, FIGURES, "study.html", study.parts_of, study.verdict, rows_if_able=False)
# Someone with one table asks about their model, which the rows' own losses answer.
ONE_TABLE = Contents(
    TABLES | TABLES_OF_ONE_TABLE,
    FIGURES | FIGURES_OF_ONE_TABLE,
    "decision.html",
    page.parts_of,
    terminal.verdict,
    rows_if_able=True,
)
CONTENTS = {"study": STUDY, "one table": ONE_TABLE}
