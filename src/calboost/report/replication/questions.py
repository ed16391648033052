"""A study's planned pairs: in sentences, in tables and in one figure. One test decides them all."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from calboost.evaluation.experiment import Question
from calboost.evaluation.metrics import COST
from calboost.evaluation.results import Results
from calboost.replication.questions import BETTER, UNCLEAR, WORSE, scores_for
from calboost.report import panels, style
from calboost.report.drawing import figure
from calboost.report.view import View
from calboost.report.words import count, number, over, p_is, p_value, ratio, series

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LOOKS: dict[str, style.Look] = {
    BETTER: {"color": style.BLUE, "marker": "o", "ls": ""},
    UNCLEAR: {"color": style.GREY, "marker": "o", "mfc": "white", "ls": ""},
    WORSE: {"color": style.RED, "marker": "s", "ls": ""},
}
CASE: style.Look = {"color": style.PALE, "marker": "|", "ls": ""}
MEASURES = {"brier": "Brier score", "area": "Area under the Brier curve"}
MOST_NAMED = 6  # pairs with one outcome, in a sentence
LONGEST_PAIR = 3.3  # inches
SHOWN = 0.9  # the share of the cases' gaps that an axis holds, at least
MARGIN = 1.1


def _pairs_of(results: Results, question: Question) -> pd.DataFrame:
    pairs = results["question_pairs"]
    return pairs[pairs["name"] == question.name]


def _cases(results: Results) -> str:
    return "source" if results.experiment.shares_sources else "dataset"


def _measure(results: Results, question: Question) -> str:
    if question.metric != COST:
        return MEASURES[question.metric]
    where = f"at c = {ratio(question.at)}" if question.at else over(results.experiment)
    return f"Average cost {where}"


def sentences(results: Results) -> list[str]:
    answers = results["questions"].set_index("name")["answer"]
    return [
        f"{question.text} {answers[question.name].capitalize()}. {_grounds(results, question)}"
        for question in results.experiment.questions
    ]


def _grounds(results: Results, question: Question) -> str:
    pairs = _pairs_of(results, question)
    if len(pairs) == 1:
        [pair] = pairs.itertuples()
        cases = count(pair.wins + pair.ties + pair.losses, _cases(results))
        test = p_is(pair.p_holm)
        return f"Of {cases}, it is better on {pair.wins} and worse on {pair.losses} ({test})."

    clauses = []
    for outcome in (BETTER, WORSE):
        found = pairs[pairs["outcome"] == outcome]
        clause = f"{outcome} in {len(found) or 'none'}"
        if 0 < len(found) < len(pairs) and len(found) <= MOST_NAMED:
            clause += f" ({_which(results, pairs, found)})"
        clauses.append(clause)
    return f"Of {len(pairs)} comparisons, it is {', and '.join(clauses)}."


def _which(results: Results, pairs: pd.DataFrame, found: pd.DataFrame) -> str:
    """Some of a question's pairs, by what tells them from the rest."""
    experiment = results.experiment
    if not pairs["method"].isin(results.methods).any():
        changes = [experiment.variations[experiment.trials[m].variation] for m in found["method"]]
        setting = changes[0].setting.replace("_", " ")
        return f"at {series(change.value for change in changes)} {setting}"
    if pairs["method"].nunique() == 1:
        return f"against {series(map(results.label, found['other']))}"
    return "; ".join(map(results.label, found["method"]))


def _name_of(results: Results, method: str, other: str) -> str:
    """A variation that the two share is named once."""
    trials = results.experiment.trials
    if trials[method].variation == trials[other].variation:
        other = trials[other].method.name
    return f"{results.label(method)} against {results.label(other)}"


def views(results: Results) -> dict[str, View]:
    return {f"question_{q.name}": _view(results, q) for q in results.experiment.questions}


def _view(results: Results, question: Question) -> View:
    data = _pairs_of(results, question)
    rows = [
        [
            _name_of(results, row.method, row.other),
            number(row.value, 2),
            number(row.other_value, 2),
            f"{row.wins}, {row.losses}",
            p_value(row.p_holm),
            row.outcome,
        ]
        for row in data.itertuples()
    ]
    caption = (
        f"{question.text} {_measure(results, question)}, divided by that of a model that knows no "
        f"feature; lower is better. The test is Wilcoxon's across the {_cases(results)}s."
    )
    head = ["Comparison", "First", "Second", "Won, lost", "Holm's p", "The first is"]
    return View(caption, head, rows, data, prose=True)


def _caption(results: Results) -> str:
    return (
        f"Each pale tick is one {_cases(results)}: the first method's score less the second's, "
        "where a model that knows no feature scores 1. Left of the line, the first is better. The "
        "marker is the typical gap, coloured by the test that answers the question. The furthest "
        "ticks may lie off the axis."
    )


@figure("The planned pairs", _caption)
def planned_pairs(results: Results) -> list[Figure]:
    questions = results.experiment.questions
    blocks = [
        (question.text, [_name_of(results, *pair) for pair in question.pairs])
        for question in questions
    ]
    legend = [(f"The first is {outcome}", look) for outcome, look in LOOKS.items()]
    pages, axes = panels.stacked_rows(blocks, LONGEST_PAIR, legend)
    for ax, question in zip(axes, questions):
        _draw(ax, _pairs_of(results, question), scores_for(question, results))
    return pages


def _draw(ax: Axes, pairs: pd.DataFrame, scores: pd.DataFrame) -> None:
    ax.axvline(0, color="black", linewidth=0.6)
    gaps = [scores[pair.method] - scores[pair.other] for pair in pairs.itertuples()]
    for y, pair in enumerate(pairs.itertuples()):
        ax.plot(gaps[y], [y] * len(gaps[y]), **CASE)
        if gaps[y].notna().any():
            ax.plot(pair.shift, y, markersize=4.5, **LOOKS[pair.outcome])
    reach = max(pd.concat(gaps).abs().quantile(SHOWN), pairs["shift"].abs().max())
    if reach > 0:
        ax.set_xlim(-MARGIN * reach, MARGIN * reach)
