"""The answer on one table, as text."""

from calboost.core.notice import Notice, Wording
from calboost.evaluation.results import Results
from calboost.report.comparison.cautions import cautions
from calboost.report.comparison.terminal import results_text
from calboost.report.deciding import segments
from calboost.report.deciding.answer import advice
from calboost.report.deciding.warnings import warnings


def all_warnings(results: Results) -> list[Notice]:
    [info] = results.infos
    return [*cautions(results), *warnings(results, info)]


def verdict(results: Results, worded: Wording) -> str:
    [info] = results.infos
    lines = advice(results)
    lines += [f"Avoided: {worded(notice)}" for notice in info.avoided]
    lines += [f"Warning: {worded(notice)}" for notice in all_warnings(results)]
    lines += [f"Note: {worded(notice)}" for notice in info.harmless]
    if "segments" in results:
        lines += ["", segments.errors(results).as_text(), "", segments.gains(results).as_text()]
    [intervals] = results["splits"]["intervals"]
    costs = results_text(results["ranking"], results["comparisons"], intervals, bool(info.prices))
    return "\n".join([*lines, costs, "", info.reading_text()])
