"""The sentences that answer a report's question, the chief ones first."""

from calboost.evaluation.results import Results
from calboost.report.comparison import findings as comparison
from calboost.report.deciding import findings as deciding
from calboost.report.replication import findings as replication

# Each writer speaks if the experiment has the table beside it.
WRITERS = [
    ("savings", deciding.advice),
    ("claims", replication.main_claim),
    ("brier_areas", replication.brier_areas),
    ("readings", replication.seeds),
    ("sensitivity", replication.sensitivity),
    ("advice", replication.advice),
    ("ranks", comparison.cheapest),
    ("claims", replication.claims),
    ("agreement", replication.agreement),
]
IN_THE_TERMINAL = 2  # sentences


def in_full(results: Results) -> list[str]:
    return [sentence for name, write in WRITERS if name in results for sentence in write(results)]


def in_brief(results: Results) -> list[str]:
    if "savings" in results:
        return deciding.advice(results)
    return [*in_full(results), *comparison.all_positive(results)][:IN_THE_TERMINAL]
