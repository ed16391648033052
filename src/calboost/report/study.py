"""What a study shows: the sentences that answer its question, the chief ones first."""

from collections.abc import Callable
from typing import NamedTuple

from calboost.core.notice import Wording
from calboost.evaluation.results import Results
from calboost.replication import published
from calboost.report.comparison import findings as comparison
from calboost.report.comparison.cautions import cautions
from calboost.report.comparison.views import table_of, tuned
from calboost.report.replication import findings as replication
from calboost.report.replication import questions, views
from calboost.report.words import series
from calboost.support.files import Plain


class Writer(NamedTuple):
    table: str  # it speaks if the experiment has this one
    write: Callable[[Results], list[str]]
    question: str = ""  # the page's title, if it is the first to speak


WRITERS = [
    Writer("questions", questions.sentences),
    Writer("brier_areas", replication.brier_areas, "Do we get the 2016 follow-up's numbers?"),
    Writer("readings", replication.seeds, "Do the published numbers return under other seeds?"),
    Writer("sensitivity", replication.sensitivity, "Does calibration lead under other protocols?"),
    Writer("claims", replication.main_claim, "Does AdaBoost need cost-sensitive variants?"),
    Writer("claims", replication.best_of_family),
    Writer("ranks", comparison.best, "Which method should you use?"),
    Writer("advice", replication.advice),
    Writer("claims", replication.claims),
    Writer("agreement", replication.agreement),
]
IN_THE_TERMINAL = 2  # sentences
MOST_CURVES = 6  # in a figure that opens the page


class Answer(NamedTuple):
    question: str
    sentences: list[str]


def in_full(results: Results) -> Answer:
    spoken = [(w.question, w.write(results)) for w in WRITERS if w.table in results]
    question = next(question for question, sentences in spoken if question and sentences)
    if results.experiment.topic and results.experiment.questions:
        question = results.experiment.topic.title
    return Answer(question, [sentence for _, sentences in spoken for sentence in sentences])


def in_brief(results: Results) -> list[str]:
    if "questions" in results:
        return questions.sentences(results)
    return [*in_full(results).sentences, *comparison.all_positive(results)][:IN_THE_TERMINAL]


def verdict(results: Results, worded: Wording) -> str:
    """For the terminal."""
    lines = in_brief(results)
    lines += [f"Warning: {worded(notice)}" for notice in cautions(results)]
    for info in results.infos:
        lines += [f"Warning about {info.dataset}: {worded(doubt)}" for doubt in info.doubts]
    return "\n".join(lines)


def parts_of(results: Results) -> Plain:
    """For the page, by the names that its template has for them."""
    shown = questions.views(results)
    if "pooled" in results:
        shown |= {name: view(results) for name, view in views.POOLED.items()}
    if "tuned" in results and len(results["tuned"]):
        shown["tuned"] = tuned(results)
    for name, view in views.VIEWS.items():
        if name in results and len(results[name]):
            shown[name] = view(results)
    return {
        "reconstructed": results.experiment.protocol.boosting.reconstructed,
        "answer": in_full(results),
        "class_balancing": replication.class_balancing,
        "all_positive": comparison.all_positive(results),
        "key_figures": _key_figures(results),
        "claims": views.claims(results) if "claims" in results else [],
        "metrics": {table_of(name): results.metric(name) for name in results.metrics},
        "ranks_decide": comparison.ranks_decide(results),
        "varied": _varied(results),
        "published": published,
        "views": shown,
    }


def _varied(results: Results) -> dict[str, str]:
    """The methods that were run under each variation, or at the values of each swept setting."""
    experiment = results.experiment
    labels: dict[str, dict[str, None]] = {}
    for trial in experiment.trials.values():
        if variation := experiment.variations.get(trial.variation):
            name = variation.setting if variation.is_swept else trial.variation
            labels.setdefault(name, {})[results.labels[trial.method.name]] = None
    return {name: series(methods) for name, methods in labels.items()}


def _key_figures(results: Results) -> list[str]:
    """The first of these that is drawn shows the answer."""
    preferred = ["planned_pairs", "brier_areas", "sensitivity", "sweeps"]
    if len(results.methods) > MOST_CURVES or comparison.other_metric(results):
        preferred.append("critical_difference")
    return [*preferred, "fig2_average_cost"]
