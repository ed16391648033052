"""The list of every figure, and which tables and figures a run has.

A figure is a function under `@figure`. Each is drawn only where the condition beside it holds.
"""

from collections.abc import Callable
from typing import NamedTuple

from calboost.core.notice import Wording
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.results import Results
from calboost.evaluation.scoring import Make
from calboost.replication import sensitivity
from calboost.report import study
from calboost.report.comparison import figures as of_any
from calboost.report.comparison import probability_figures as of_probabilities
from calboost.report.comparison import rank_figure, sweep_figure
from calboost.report.deciding import figures as of_a_table
from calboost.report.deciding import page, terminal
from calboost.report.drawing import Drawing
from calboost.report.replication import figures as of_the_papers
from calboost.report.replication.questions import planned_pairs
from calboost.report.tables import (
    OF_ANY_RUN,
    OF_ONE_TABLE,
    OF_THE_PAPERS,
    Table,
    When,
    always,
    is_2015,
    is_2016,
    is_varied,
)
from calboost.support.files import Plain


def has_sweeps_to_show(experiment: Experiment) -> bool:
    """Calibration's advantage under each variation has a figure of its own."""
    is_swept = any(variation.is_swept for variation in experiment.variations.values())
    return is_swept or (is_varied(experiment) and not sensitivity.can_be_judged(experiment))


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

    tables: list[Table]
    figures: dict[Drawing, When]
    template: str
    parts: Callable[[Results], Plain]  # of the page
    verdict: Callable[[Results, Wording], str]
    rows_if_able: bool  # whether intervals come from the rows' own losses, where the split allows

    def tables_of(self, experiment: Experiment) -> dict[str, Make]:
        found = {table.name: table.made for table in self.tables if table.when(experiment)}
        return dict(sorted(found.items()))

    def figures_of(self, experiment: Experiment) -> list[Drawing]:
        return [drawing for drawing, when in self.figures.items() if when(experiment)]


TABLES = OF_ANY_RUN + OF_THE_PAPERS
# A study asks about the methods, and its splits show how those vary with the training rows.
STUDY = Contents(TABLES, FIGURES, "study.html", study.parts_of, study.verdict, rows_if_able=False)
# Someone with one table asks about their model, which the rows' own losses answer.
ONE_TABLE = Contents(
    TABLES + OF_ONE_TABLE,
    FIGURES | FIGURES_OF_ONE_TABLE,
    "decision.html",
    page.parts_of,
    terminal.verdict,
    rows_if_able=True,
)
CONTENTS = {"study": STUDY, "one table": ONE_TABLE}
