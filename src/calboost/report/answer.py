"""The sentences that answer a study's question, the chief ones first."""

from collections.abc import Callable
from typing import NamedTuple

from calboost.evaluation.results import Results
from calboost.report.comparison import findings as comparison
from calboost.report.replication import findings as replication


class Writer(NamedTuple):
    table: str  # it speaks if the experiment has this one
    write: Callable[[Results], list[str]]
    question: str = ""  # the page's title, if it is the first to speak


WRITERS = [
    Writer("questions", replication.questions, "Does rebalancing help?"),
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


class Answer(NamedTuple):
    question: str
    sentences: list[str]


def in_full(results: Results) -> Answer:
    spoken = [(w.question, w.write(results)) for w in WRITERS if w.table in results]
    question = next(question for question, sentences in spoken if sentences)
    return Answer(question, [sentence for _, sentences in spoken for sentence in sentences])


def in_brief(results: Results) -> list[str]:
    if "questions" in results:
        return replication.questions(results)
    return [*in_full(results).sentences, *comparison.all_positive(results)][:IN_THE_TERMINAL]
