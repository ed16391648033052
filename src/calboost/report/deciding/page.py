"""The sentences of the page on one table, by the names that its template has for them."""

from calboost.deciding import choice
from calboost.evaluation.results import Results
from calboost.report.deciding import distrust, findings, readings, segments
from calboost.report.provenance import NEW_ROWS, Provenance


def parts_of(results: Results, provenance: Provenance) -> dict[str, object]:
    [info] = provenance.datasets
    method = choice.chosen(results)
    what_if = results["what_if"]
    can_be_told = method in results.with_probabilities or what_if["flagged_if_told"].nunique() > 1
    return {
        "info": info,
        "method": method,
        "is_winner": method in choice.winners(results),
        "can_be_told": can_be_told,
        "c": choice.ratio(results),
        "positive": readings.positive(info),
        "action": readings.action(results, info),
        "verdict": findings.answer(results),
        "assumed": findings.assumed(results),
        "rivals": findings.rivals(results),
        "warnings": distrust.with_the_standing_ones(results, info),
        "grave": distrust.GRAVE,
        "by_segment": segments.sentences(results),
        "readings": readings,
        "new_rows": NEW_ROWS,
    }
